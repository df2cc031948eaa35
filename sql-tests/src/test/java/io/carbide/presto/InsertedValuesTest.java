package io.carbide.presto;

import static io.carbide.presto.TestServer.connect;
import static io.carbide.presto.TestServer.rows;
import static io.carbide.presto.TestServer.update;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.testing.TestWarehouse;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A value is stored as it would be without the other rows of its VALUES. */
class InsertedValuesTest {
    private static final String TOKYO = "TIMESTAMP '2024-01-01 00:00 Asia/Tokyo'";

    @ParameterizedTest
    @ValueSource(strings = {"carbondata", "parquet"})
    void eachValueIsConvertedAlone(String format) throws SQLException {
        String table = "alone_" + format;
        TestWarehouse.sql("CREATE TABLE " + table + " (i INT, s STRING, n BIGINT, at TIMESTAMP) USING " + format);
        String insert = "INSERT INTO " + table;
        try (Connection trino = connect("trino")) {
            update(trino, insert + " (s, i) VALUES (1.5, 1), (2.25, 2), (7, 3), (NULL, 4), ('x', 5)");
            update(trino, insert + " (i, s, n) (VALUES (6, 9007199254740993, 9007199254740993), (7, 1e0, 1e0))");
            update(
                    trino,
                    insert + " (i, s, at) VALUES (8, DATE '2024-01-01', DATE '2024-01-01'), (9, " + TOKYO + ", " + TOKYO
                            + "), (10, TIMESTAMP '2024-01-01 01:02:03', NULL), (11, (SELECT 1.5), NULL)");
            update(
                    trino,
                    "EXECUTE IMMEDIATE '" + insert + " (i, s) VALUES (12, ?), (13, ?), (14, ?)' USING DECIMAL '1.5', "
                            + "DECIMAL '2.25', TIMESTAMP '2024-01-01 00:00:00.123456 UTC'");
            assertThat(rows(trino, "SELECT s FROM " + table + " ORDER BY i"))
                    .extracting(row -> row.get(0))
                    .containsExactly(
                            "1.5",
                            "2.25",
                            "7",
                            null,
                            "x",
                            "9007199254740993",
                            "1.0",
                            "2024-01-01",
                            "2024-01-01 00:00:00.000 Asia/Tokyo",
                            "2024-01-01 01:02:03",
                            "1.5",
                            "1.5",
                            "2.25",
                            "2024-01-01 00:00:00.123456 UTC");
            assertThat(rows(trino, "SELECT max(n), min(n), min(at) = " + TOKYO + ", count(at) FROM " + table))
                    .containsExactly(List.of(9007199254740993L, 1L, true, 2L));
            assertThatThrownBy(() -> update(trino, insert + " (n) VALUES 1, DATE '2024-01-01'"))
                    .hasMessageContaining("Cannot write DATE to column n");
            assertThatThrownBy(() -> update(trino, insert + " (n) VALUES 1, missing"))
                    .hasMessageContaining("missing");
        }
    }

    @Test
    void everyWriteKeepsAZoneInText() throws SQLException {
        try (Connection trino = connect("trino")) {
            update(trino, "CREATE TABLE zone_texts (i integer, s varchar, at timestamp)");
            update(trino, "INSERT INTO zone_texts SELECT 1, %1$s, %1$s".formatted(TOKYO));
            update(trino, "INSERT INTO zone_texts (i) VALUES 2");
            update(trino, "UPDATE zone_texts SET s = %1$s, at = %1$s WHERE i = 2".formatted(TOKYO));
            update(
                    trino,
                    "MERGE INTO zone_texts t USING (VALUES (3, %s)) AS g (i, z) ON t.i = g.i WHEN NOT MATCHED THEN INSERT VALUES (g.i, z, z)"
                            .formatted(TOKYO));
            assertThat(rows(trino, "SELECT s, at = " + TOKYO + ", count(*) FROM zone_texts GROUP BY 1, 2"))
                    .containsExactly(List.of("2024-01-01 00:00:00.000 Asia/Tokyo", true, 3L));
        }
    }

    @Test
    void rowsThatAreSortedOrUnitedHaveOneType() throws SQLException {
        try (Connection trino = connect("trino")) {
            update(trino, "CREATE TABLE one_type (n double)");
            update(trino, "INSERT INTO one_type VALUES 7, 2.25, 1e1 ORDER BY 1 LIMIT 1");
            update(trino, "INSERT INTO one_type (VALUES 1, 2.5) EXCEPT VALUES 1.0, 3");
            assertThat(rows(trino, "SELECT n FROM one_type ORDER BY n")).hasToString("[[2.25], [2.5]]");
        }
    }
}
