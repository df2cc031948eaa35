package io.carbide.presto.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.presto.function.Flavor;
import io.carbide.state.error.CarbideException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TranslatorTest {
    private static final Environment PRESTO = new Environment(Flavor.PRESTO, false, "tester", "default");
    private static final Environment SPARK = new Environment(Flavor.PRESTO, true, "tester", "default");

    private final Translator translator = new Translator();

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '~',
            textBlock =
                    """
            SELECT soundex('a')                                    # soundex
            SELECT presto_add(1, 2)                                # presto_add
            SELECT CAST(1 AS CHAR(3))                              # CHAR
            SELECT TIME '01:02:03 +08:00'                          # TIME WITH TIME ZONE
            SELECT CAST(x AS time(3) with time zone)               # TIME WITH TIME ZONE
            SELECT CAST(x AS ROW(a int, a int))                    # field names
            SELECT (r).* FROM t                                    # .* after
            SELECT t.* AS (a, b) FROM t                            # columns of *
            SELECT rank() OVER (w ORDER BY x) FROM t               # extends a named window
            SELECT x FROM a JOIN b JOIN c ON x ON y                # join inside another
            SELECT * FROM json_table(x, 'lax $' COLUMNS (a int))   # JSON_TABLE
            WITH FUNCTION f() RETURNS int RETURN 1 SELECT f()      # WITH FUNCTION
            SELECT listagg(x, '' ON OVERFLOW TRUNCATE) FROM t      # ON OVERFLOW TRUNCATE
            SELECT INTERVAL '1 2' DAY TO HOUR                      # interval of several units
            SELECT 1 > ALL (SELECT 2)                              # > ALL
            SELECT min(x, 2) FROM t                                # form of min
            SELECT sum(x) IGNORE NULLS OVER (ORDER BY x) FROM t    # form of sum
            SELECT abs(DISTINCT x) FROM t                          # form of abs
            SELECT * FROM t TABLESAMPLE BERNOULLI (5 + 1)          # TABLESAMPLE
            SELECT * FROM t, LATERAL (u)                           # SELECT
            SELECT * FROM t FETCH FIRST ROW WITH TIES              # WITH TIES
            SELECT * FROM hive.default.t                           # the only catalog
            WITH RECURSIVE r (x) AS (SELECT 1) SELECT * FROM r     # RECURSIVE
            EXPLAIN (FORMAT JSON) SELECT 1                         # FORMAT JSON
            CREATE TABLE t (x INTEGER) WITH (a = 1, A = 2)         # given twice
            CREATE TABLE t (x TIMESTAMP(9))                        # microseconds
            START TRANSACTION ISOLATION LEVEL SERIALIZABLE         # SERIALIZABLE
            SELECT 'a                                              # quote ' is not closed
            SELECT 1 /* a                                          # comment is not closed
            SELECT 1; SELECT 2                                     # end of the statement
            ;                                                      # Expected a statement
            DELETE FROM t WHERE                                    # found the end of the statement
            INSERT INTO u SELECT * FROM t limit;                   # incomplete after LIMIT
            SELECT limit FROM t LIMIT                              # write "LIMIT") at line 1, column 21
            SELECT * FROM (SELECT * FROM t LIMIT) u                # incomplete after LIMIT
            DELETE FROM t WHER                                     # WHER
            SELECT 1 LIMIT                                         # incomplete after LIMIT
            """)
    void whatCannotBeTranslatedIsRefusedByName(String sql, String named) {
        assertThatThrownBy(() -> translator.read(sql, PRESTO))
                .isInstanceOf(CarbideException.class)
                .hasMessageContaining(named);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM t AS limit",
                "SELECT * FROM t \"limit\"",
                "SELECT \"limit\".a FROM t limit",
                "SELECT max(a) limit FROM t",
                "SELECT 1 limit UNION ALL SELECT 2",
                "SELECT * FROM (SELECT 1 limit) x",
                "SELECT * FROM t limit LIMIT 1",
                "SELECT limit FROM (SELECT 1 limit)"
            })
    void aClausesKeywordMayBeAnAlias(String sql) {
        assertThat(((Translation) translator.read(sql, PRESTO))
                        .bind(List.of(), table -> "[]")
                        .sql())
                .contains("AS `limit`");
    }

    @ParameterizedTest
    @ValueSource(strings = {"window", "offset", "fetch"})
    void aLikelyNameIsAnAlias(String name) {
        for (String sql : List.of("SELECT 1 %s", "SELECT id FROM t %s", "SELECT id FROM t %s LIMIT 1")) {
            assertThat(((Translation) translator.read(sql.formatted(name), PRESTO))
                            .bind(List.of(), table -> "[]")
                            .sql())
                    .contains("AS `" + name + "`");
        }
    }

    @Test
    void prestosOwnFormsOfSetAreNotLeftToSpark() {
        assertThat(List.of("SET SESSION a = 1", "SET ROLE ALL", "set path a.b")).noneMatch(Translator::isSparkSetting);
        assertThat(List.of("SET", "SET a=1", "RESET a")).allMatch(Translator::isSparkSetting);
    }

    @Test
    void deepNestingIsRefusedBeforeTheStackRunsOut() {
        for (String opening : List.of("(", "abs(", "NOT ", "- ", "(SELECT ", "1 + ", "ARRAY[")) {
            assertThatThrownBy(() -> translator.read("SELECT " + opening.repeat(50_000) + "1", PRESTO))
                    .hasMessageContaining("nested too deeply");
        }
    }

    @Test
    void eachKindOfSubqueryNestsAHundredDeep() {
        for (String level : List.of("SELECT * FROM (", "SELECT 1 WHERE 1 IN (", "SELECT 1 + (")) {
            assertThat(translator.read(level.repeat(100) + "SELECT 1" + ")".repeat(100), PRESTO))
                    .isInstanceOf(Translation.class);
            assertThatThrownBy(() -> translator.read(level.repeat(101) + "SELECT 1" + ")".repeat(101), PRESTO))
                    .hasMessageContaining("nested too deeply");
        }
    }

    @Test
    void parametersFollowTheirMarksWhenArgumentsAreReordered() {
        Translation translation =
                (Translation) translator.read("\uFEFFSELECT position(? IN ?)\r\nFROM t WHERE a = ?;", PRESTO);
        Translation.Bound bound = translation.bind(
                List.of(new Argument.Value("b"), new Argument.Value("abc"), new Argument.Value(7)), table -> "[]");

        assertThat(bound.sql())
                .isEqualTo("SELECT presto_strpos(?, ?) AS `_col0` FROM `t` WHERE presto_operand(`a`) = ?");
        assertThat(bound.parameters()).containsExactly("abc", "b", 7);
        assertThatThrownBy(() -> translation.bind(List.of(), table -> "[]"))
                .hasMessageContaining("expected 3 but found 0");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '~',
            textBlock =
                    """
            SELECT 'INSERT INTO', '\\''                        # false
            WITH x AS (SELECT 1) INSERT INTO t SELECT * FROM x # true
            FROM x INSERT OVERWRITE TABLE t SELECT *           # true
            EXPLAIN INSERT INTO t VALUES (1)                   # false
            EXPLAIN ANALYZE DELETE FROM t                      # true
            /* a */ clean files for table t                    # true
            """)
    void whateverMayWriteIsKnownInSparksDialectToo(String sql, boolean writes) {
        assertThat(((Translation) translator.read(sql, SPARK)).effect().writes())
                .isEqualTo(writes);
    }
}
