package io.carbide.service.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.carbide.service.TestServer;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In each statement a caret stands before the place that its error must name. */
class ErrorPositionsTest {
    @BeforeAll
    static void createTable() {
        String table = "CREATE TABLE placed (k INT, s STRING, ts TIMESTAMP) PARTITIONED BY (d DATE)"
                + " TBLPROPERTIES ('PARTITION_INTERVAL'='1 day')";
        assertThat(errorOf(table, "spark").isMissingNode()).isTrue();
    }

    private static JsonNode errorOf(String sql, String dialect) {
        ObjectNode request = JsonNodeFactory.instance.objectNode().put("sql", sql);
        request.putObject("settings").put("carbide.dialect", dialect);
        return TestServer.json(TestServer.shared().send("POST", "/api/v1/sql", request.toString()))
                .path("error");
    }

    private static void assertPlaced(String marked, String dialect) {
        String[] lines = StringUtils.substringBefore(marked, '^').split("\n", -1);
        long column = lines[lines.length - 1].codePoints().count() + 1;

        JsonNode error = errorOf(marked.replace("^", ""), dialect);

        assertThat(error.path("line") + ":" + error.path("column"))
                .as("%s in %s", error, dialect)
                .isEqualTo(lines.length + ":" + column);
        assertThat(error.path("message").asText())
                .containsOnlyOnce(" at line ")
                .endsWith(" at line " + lines.length + ", column " + column);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT '😀',\r\n\t'😀漢', ^nope FROM placed",
                "SELECT '😀', 1 +^) FROM placed",
                "SELECT 'a''😀', ^nope(k) FROM placed",
                "SELECT k FROM ^nope",
                "SELECT 1\n ^/* open",
                "EXPLAIN\n SELECT ^nope FROM placed",
                "EXPLAIN ANALYZE\n SELECT 1 +^) FROM placed",
                "SHOW VERSIONS\n FOR ^TABEL placed",
                "UPDATE placed SET k =\n ^nope WHERE k = 1",
                "CREATE VIEW placed_view AS\n SELECT ^nope FROM placed",
                "CREATE MATERIALIZED VIEW placed_sums AS\n SELECT ^nope, count(*) FROM placed GROUP BY 1",
                "CREATE MAPPING ON placed (ts)\n AS ^nope(ts)",
                "CREATE ROW FILTER f ON placed FOR ROLE r\n AS s = '😀' AND k = ^nope",
                "CREATE ROW FILTER f ON placed FOR ROLE r\n AS k = 1 AND\n k IN (SELECT 1 FROM ^nope)",
                "CREATE MASK m ON placed (s) FOR ROLE r\n AS upper(^nope)"
            })
    void inBothDialects(String marked) {
        assertPlaced(marked, "spark");
        assertPlaced(marked, "trino");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "EXPLAIN SHOW VERSIONS\n FOR ^TABEL placed",
                "EXPLAIN ANALYZE\n ^CHECK TABLE placed",
                "ALTER TABLE placed CHANGE k k ^STRNG",
                "CREATE MAPPING ON placed (ts)\n AS to_date(ts +^)",
                "CREATE ROW FILTER f ON placed FOR ROLE r\n AS k = 1 ^1 1",
                "CREATE ROW FILTER f ON placed FOR ROLE r\n AS k =^",
                "CREATE ROW FILTER f ON placed FOR ROLE r\n AS s = ^reflect('a', 'b')",
                "RESTORE TABLE placed TO TIMESTAMP AS OF\n ^nope(1)",
                "RESTORE TABLE placed TO TIMESTAMP AS OF\n 1 ^1 1",
                "COPY (SELECT\n 1 +^) TO 'nowhere'"
            })
    void inSparksDialect(String marked) {
        assertPlaced(marked, "spark");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nope(1)", "1 + nope"})
    void aDefaultIsQuotedSinceOnlyItsTextIsKept(String value) {
        JsonNode error = errorOf("CREATE TABLE unplaced (a INT,\n b INT DEFAULT " + value + ")", "spark");

        assertThat(error.has("line")).isFalse();
        assertThat(error.path("message").asText()).contains("DEFAULT " + value).doesNotContain("at line");
    }
}
