package io.carbide.engine.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.state.error.CarbideException;
import io.carbide.state.error.CarbideException.Position;
import io.carbide.state.error.ErrorCode;
import java.util.List;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CutOffStatementsTest {
    /** A ^ stands before the keyword that is blamed. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM t ^WHERE",
                "delete from t ^where /* a = 1 */ ;",
                "DELETE FROM t ^AND",
                "DELETE FROM t ^AS",
                "DELETE FROM t ^LIMIT",
                "DELETE FROM t ^PARTITION",
                "DELETE FROM t ^WHER",
                "DELETE FROM t ^wheree",
                "DELETE FROM t ^WERE",
                "DELETE FROM t ^WHARE",
                "DELETE FROM t ^WEHRE",
                "DELETE FROM t ^WHEN",
                "DELETE FROM t ^IF",
                "DELETE FROM t ^IN",
                "DELETE FROM t ^NOT",
                "DELETE FROM t ^LATERAL",
                "DELETE FROM t ^returning;",
                "EXPLAIN DELETE FROM t ^WHER",
                "DELETE FROM t WHERE a IN (SELECT a FROM u ^LIMIT)",
                "DELETE FROM t WHERE a IN (SELECT a FROM u ^WHERE)",
                "UPDATE t ^WHERE SET a = 1",
                "UPDATE t SET (a, b) = ((SELECT max(a) FROM u ^WHERE), 1)",
                "MERGE INTO t USING (SELECT * FROM u ^WHERE) s ON t.a = s.a WHEN MATCHED THEN DELETE",
                "MERGE INTO t USING u ^WHERE ON true WHEN MATCHED THEN DELETE",
                "INSERT OVERWRITE t SELECT * FROM u ^WHERE",
                "INSERT INTO t VALUES (1) ^IS",
                "CREATE TABLE t AS SELECT * FROM u ^LIMIT",
                "CREATE VIEW v AS SELECT * FROM u ^WHERE",
                "EXPLAIN SELECT * FROM u ^GROUP",
                "SELECT a FROM t ^WHERE GROUP BY a",
                "SELECT a FROM t ^WHERE UNION SELECT 1",
                "SELECT a FROM t ^WHERE (a, b)",
                "SELECT count(*) FROM t ^HAVING",
                "SELECT limit FROM t ^LIMIT;",
                "SELECT * FROM limit.t ^LIMIT",
                "SELECT * FROM (SELECT 1) ^ORDER",
                "SELECT * FROM t JOIN u ^WHERE",
                "SELECT * FROM t ^OUTER JOIN u ON t.a = u.a",
                "SELECT * FROM t LATERAL VIEW explode(a) ^WHERE",
                "SELECT * FROM t LATERAL VIEW explode(a) e ^WHERE",
                "SELECT * FROM t UNPIVOT (v FOR k IN (a)) ^UNION",
                "SELECT count(*) ^FROM",
                "SELECT 1 ^UNION",
                "SELECT 1 ^WHERE",
                "SELECT true ^AND",
                "SELECT a ^OR, b FROM t",
                "FROM t SELECT a ^BETWEEN"
            })
    void aKeywordWithoutItsClauseIsRefused(String marked) {
        assertThatThrownBy(() -> parse(marked.replace("^", "")))
                .isInstanceOfSatisfying(CarbideException.class, failure -> {
                    assertThat(failure.code()).isEqualTo(ErrorCode.SYNTAX_ERROR);
                    assertThat(failure.position()).contains(new Position(1, marked.indexOf('^') + 1));
                })
                .hasMessageContaining("if the word is meant as an alias, write `");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM t AS where",
                "SELECT * FROM t `where`",
                "SELECT where.a FROM t where",
                "SELECT `order`.a FROM t ORDER",
                "SELECT order.* FROM t order",
                "SELECT /*+ BROADCAST(limit) */ 1 FROM t limit",
                "SELECT * FROM orders order WHERE a = 1",
                "SELECT * FROM orders order, u",
                "SELECT * FROM orders order LEFT JOIN u USING (a)",
                "SELECT * FROM (SELECT 1) outer",
                "SELECT outer.a FROM t outer JOIN u",
                "SELECT * FROM divisions div",
                "SELECT * FROM VALUES (1, 2) AS (a, b)",
                "SELECT * FROM t LATERAL VIEW explode(a) AS limit",
                "SELECT * FROM t LATERAL VIEW explode(a) order AS o",
                "SELECT 1 in, 2 from, 3 limit FROM t",
                "SELECT 1 sort, 2 end",
                "SELECT u.limit FROM (SELECT 1 limit) u",
                "SELECT or FROM (SELECT 1 or)",
                "SELECT limit FROM t WHERE order = 1 ORDER BY group",
                "UPDATE t where SET where.a = 1",
                "SELECT * FROM (SELECT 1) pivot",
                "SELECT * FROM (SELECT 1 filter) x",
                "SELECT * FROM (SELECT 1 limit) x",
                "SELECT id FROM t sort GROUP BY id",
                "SELECT id FROM t window LIMIT 1",
                "SELECT 1 limit UNION ALL SELECT 2",
                "SELECT id FROM orders order ORDER BY id",
                "SELECT id FROM t group LIMIT 1",
                "SELECT * FROM (SELECT 1) order (a)",
                "SELECT 1 where FROM t",
                "DELETE FROM cdr c",
                "DELETE FROM t whe",
                "DELETE FROM t `wher`",
                "DELETE FROM t AS when",
                "DELETE FROM t here WHERE a = 1",
                "DELETE FROM t partition WHERE a = 1",
                "DELETE FROM t x"
            })
    void anAliasIsReadAsSparkReadsIt(String sql) throws ParseException {
        assertThat(shapeOf(parse(sql))).isEqualTo(shapeOf(new SparkSqlParser().parsePlan(sql)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"pivot", "sort", "window", "filter", "cluster", "partition", "offset", "fetch", "over", "div"})
    void aLikelyNameIsAnAliasEvenAtTheEnd(String name) throws ParseException {
        for (String start : List.of("SELECT 1 ", "SELECT * FROM t ", "VALUES (1) ")) {
            anAliasIsReadAsSparkReadsIt(start + name);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"DIV", "LIKE", "IS", "LIMIT"})
    void anExpressionOnItsOwnDoesNotEndWithAKeyword(String keyword) {
        String text = "7 " + keyword;

        assertThatThrownBy(() -> CutOffStatements.refuse(text, SparkGrammar.parseAsSpark(text)))
                .hasMessageContaining("incomplete after " + keyword);
    }

    private static String shapeOf(LogicalPlan plan) {
        return plan.toString().replaceAll("#\\d+", "");
    }

    private static LogicalPlan parse(String sql) {
        return SparkGrammar.parse(new Tokens(sql), List.of());
    }
}
