package io.carbide.engine.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
    private static List<String> split(String text) {
        return Script.parse(text).all().stream()
                .map(statement -> statement.sql().strip())
                .toList();
    }

    @Test
    void splitsAtSemicolonsAndSkipsEmptyStatements() {
        assertThat(split(";select 1;; \r\n SELECT 2\r\n")).containsExactly("select 1", "SELECT 2");
        assertThat(split(" -- nothing; here\n/* or; here */ ;")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select 'a;b'",
                "select \"a;b\"",
                "select 1 as `a;``b`",
                "select 'it\\'s; fine'",
                "select '\\\\'",
                "select 'it''s; fine', \"a\"\";b\"",
                "select '😀;😀'",
                "select '--', '/*'",
                "select -- it's; a comment\r\n 1",
                "select /* a; /* nested; */ it's; */ 1",
                "select /*+ REPARTITION(2) */ 1"
            })
    void keepsQuotesAndCommentsWhole(String statement) {
        assertThat(split(statement + "; select 2")).containsExactly(statement, "select 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"select 'a; drop table t;", "select `a; drop table t;", "/* a; drop table t;"})
    void anOpenQuoteOrCommentTakesTheRest(String open) {
        Script script = Script.parse("select 1; " + open);

        assertThat(script.ended()).extracting(Script.Statement::sql).containsExactly("select 1");
        assertThat(script.rest().map(Script.Statement::sql)).contains(open);
    }

    @Test
    void knowsTheLineOnWhichEachStatementStarts() {
        assertThat(Script.parse("-- title\r\nselect\r\n1;\r\n\r\nselect 2").all())
                .extracting(Script.Statement::line)
                .containsExactly(2, 5);
    }

    @Test
    void aBackslashEscapesNothingInARawString() {
        assertThat(Script.parse("select r'\\'; select R\"\\\"; select a or'\\';'")
                        .all())
                .extracting(Script.Statement::sql)
                .containsExactly("select r'\\'", "select R\"\\\"", "select a or'\\';'");
    }

    @Test
    void aStartIsAnIndexIntoTheString() {
        String text = "select '\uD83D\uDE00;'; /* \uD83D\uDE00 */ select 2;select '\uD83D\uDE00'";

        assertThat(Script.parse(text).all())
                .extracting(Script.Statement::start)
                .containsExactly(0, text.indexOf("select 2"), text.lastIndexOf("select"));
    }

    @Test
    void beelinesOwnLinesEndWithoutASemicolon() {
        assertThat(Script.parseAsBeeline("# it's; a note\n!set force true\nselect 1 where\n! false;\n!quit")
                        .all())
                .containsExactly(
                        new Script.Statement("!set force true", 2, 15),
                        new Script.Statement("select 1 where\n! false", 3, 31),
                        new Script.Statement("!quit", 5, 55));
    }
}
