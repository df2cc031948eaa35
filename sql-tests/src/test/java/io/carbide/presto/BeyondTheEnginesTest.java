package io.carbide.presto;

import static io.carbide.presto.TestServer.connect;
import static io.carbide.presto.TestServer.rows;
import static io.carbide.presto.TestServer.update;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Where the dialect meets what only Spark has, so that the real engines cannot be asked. */
class BeyondTheEnginesTest {
    private static final String ANSI_INTERVALS = "SET SESSION spark.sql.legacy.interval.enabled = false";

    @Test
    void answersDoNotDependOnWhichIntervalsSparkUses() throws SQLException {
        String sql =
                """
                SELECT CAST(DATE '2025-03-01' - DATE '2025-01-31' AS VARCHAR),
                  CAST(DATE '2025-01-31' + INTERVAL '1' MONTH AS VARCHAR),
                  CAST(TIMESTAMP '2025-03-01 12:00:00' - TIMESTAMP '2025-03-01 10:30:00' AS VARCHAR),
                  typeof(DATE '2025-01-31' + INTERVAL '1' DAY)""";

        List<Object> expected = List.of("29 00:00:00.000", "2025-02-28", "0 01:30:00.000", "date");

        try (Connection connection = connect("trino")) {
            assertThat(rows(connection, sql)).containsExactly(expected);
            update(connection, ANSI_INTERVALS);
            assertThat(rows(connection, sql)).containsExactly(expected);
        }
    }

    @Test
    void aNewFieldShiftsNoPositionInAViewOrASummary() throws SQLException {
        try (Connection trino = connect("trino")) {
            update(trino, "CREATE TABLE grown_rows AS SELECT CAST(ROW(1, 2) AS ROW(a INTEGER, b INTEGER)) AS t");
            update(trino, "CREATE VIEW grown_first AS SELECT t[1] AS x FROM grown_rows");
            update(
                    trino,
                    "CREATE MATERIALIZED VIEW grown_counts AS SELECT t[1] AS x, t.b, count(*) AS n FROM grown_rows GROUP BY 1, 2");
            TestWarehouse.sql("ALTER TABLE grown_rows ADD COLUMN t.y INT");
            String first = "ALTER TABLE grown_rows ADD COLUMN t.z INT FIRST";
            assertThatThrownBy(() -> TestWarehouse.sql(first))
                    .hasMessageContaining("could change the answers of the materialized view default.grown_counts");
            assertThat(rows(trino, "SELECT * FROM grown_counts")).containsExactly(List.of(1, 2, 1L));

            update(trino, "DROP MATERIALIZED VIEW grown_counts");
            TestWarehouse.sql(first);
            assertThat(rows(trino, "SELECT x FROM grown_first")).containsExactly(List.of(1));
            assertThat(rows(trino, "SHOW INDEXES ON grown_rows EXTENDED")).isEmpty();
        }
    }

    @Test
    void readsFiles() throws IOException, SQLException {
        Path file = Files.writeString(TestWarehouse.newFolder().resolve("a.csv"), "title\nn;s\n1;\\N\n2; b\n");
        String call = "read_files(path => '" + file
                + "', delimiter => ';', null => '\\N', escape => '\\', skip_lines => 1, keep_spaces => true)";
        try (Connection trino = connect("trino");
                Connection presto = connect("presto")) {
            assertThat(rows(trino, "SELECT f.s FROM TABLE(" + call + ") f WHERE s IS NOT NULL"))
                    .containsExactly(List.of(" b"));
            assertThat(rows(presto, "SELECT sum(k) FROM " + call + " AS f (k, v)"))
                    .containsExactly(List.of(3L));
            assertThat(rows(trino, "SELECT count(*) FROM csv.\"" + file + "\"")).containsExactly(List.of(2L));
        }
    }

    @Test
    void computesWithSparksTimesAndIntervals() throws SQLException {
        try (Connection spark = connect("trino", "?sessionProperties=carbide.dialect:spark");
                Connection trino = connect("trino")) {
            update(spark, ANSI_INTERVALS);
            update(
                    spark,
                    """
                    CREATE VIEW spark_times AS SELECT TIMESTAMP_NTZ '2025-01-31 12:00:00' AS seen,
                      INTERVAL '90' MINUTE AS pause, INTERVAL '1' MONTH AS term, array(INTERVAL '1' DAY) AS pauses""");

            assertThat(rows(
                            trino,
                            "SELECT CAST(seen + pause + term AS VARCHAR), pause > INTERVAL '1' HOUR FROM spark_times"))
                    .containsExactly(List.of("2025-02-28 13:30:00.000", true));
            assertThatThrownBy(() -> rows(trino, "SELECT array_max(pauses) FROM spark_times"))
                    .hasMessageContaining("an interval inside ARRAY");
        }
    }

    @Test
    void rowsWhoseFieldsAreInTwoOrdersAreNotWritten() throws SQLException {
        String swapped = "CAST(ROW(20, 10) AS ROW(lon INT, lat INT))";
        String both = "VALUES (2, CAST(ROW(10, 20) AS ROW(lat INT, lon INT))), (3, " + swapped + ")";
        try (Connection trino = connect("trino")) {
            update(trino, "CREATE TABLE two_orders (id INT, pos ROW(lat INT, lon INT))");
            update(trino, "INSERT INTO two_orders VALUES (1, " + swapped + ")");
            for (String write : List.of(
                    "UPDATE two_orders SET pos = IF(id = 99, " + swapped + ", pos)",
                    "UPDATE two_orders SET pos = coalesce(pos, ARRAY[pos, " + swapped + "][2])",
                    "INSERT INTO two_orders SELECT * FROM (" + both + ")")) {
                assertThatThrownBy(() -> update(trino, write)).hasMessageContaining("their fields in one order");
            }
            assertThat(rows(trino, "SELECT pos.lat, pos = " + swapped + " FROM two_orders"))
                    .containsExactly(List.of(10, false));
            // The INSERT's own rows get no common type, so each goes by its names.
            update(trino, "INSERT INTO two_orders " + both);
            assertThat(rows(trino, "SELECT pos.lat, pos.lon, count(*) FROM two_orders GROUP BY 1, 2"))
                    .containsExactly(List.of(10, 20, 3L));
        }
    }

    @Test
    void comparisonsOfDoublesNestWithoutDoubling() throws SQLException {
        String nested = "if(".repeat(30) + "x" + " >= 1e0, x, 0e0)".repeat(30);
        try (Connection trino = connect("trino")) {
            assertThat(rows(
                            trino,
                            "SELECT " + nested + ", if(x > 9e0, 0e0, x) BETWEEN 1e0 AND 1.5e0"
                                    + " FROM (VALUES (1, 2e0), (2, nan()), (3, NULL)) t (k, x) ORDER BY k"))
                    .hasToString("[[2.0, false], [0.0, false], [0.0, null]]");
        }
    }

    /** The text is what the release on Spark 3.1 wrote for OFFSET, ROLLUP and a subquery's column names. */
    @Test
    void earlierTranslationsInViewsStillRun() throws SQLException {
        try (Connection spark = connect("trino", "?sessionProperties=carbide.dialect:spark")) {
            assertThat(
                            rows(
                                    spark,
                                    """
                    SELECT * FROM (SELECT /*+ COALESCE(1) */ * FROM (
                      SELECT `x`, count(*) AS `n` FROM (SELECT * FROM (SELECT 1 AS `_col0`) AS `t` (`x`)) AS `t`
                      WHERE trino_keep_total() AND (trino_operand(`x`) > 1) GROUP BY GROUPING SETS ((`x`), ())
                      LIMIT int(least(bigint(0) + 5, 2000000000)))) WHERE monotonically_increasing_id() >= 0"""))
                    .hasToString("[[null, 0]]");
        }
    }
}
