package io.carbide.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files come from DuckDB, a writer that shares no code with the reader. */
class ParquetTest extends FileTestBase {
    private Path parquet(String query, String options) throws SQLException {
        Path file = folder.resolve("in.parquet");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("COPY (" + query + ") TO '" + file + "' (FORMAT parquet" + options + ")");
        }
        return file;
    }

    @ParameterizedTest
    @ValueSource(strings = {"snappy", "gzip", "zstd", "uncompressed"})
    void keepsTypesAndValues(String codec) throws SQLException {
        Path file = parquet(
                """
                SELECT 7::INT AS "Cell ID", '007' AS code, 12.5::DECIMAL(10,2) AS charge, 0.1::DOUBLE AS share,
                  DATE '1500-01-02' AS d, true AS b, [1, NULL] AS list, {'a': 'x'} AS pair, 'hi'::BLOB AS raw, NULL::INT AS nothing""",
                ", COMPRESSION " + codec);
        Reading reading = Reading.of(List.of(file), "", "decimal-mark=comma");
        assertThat(reading.types())
                .isEqualTo(
                        "cell_id INT, code STRING, charge DECIMAL(10,2), share DOUBLE, d DATE, b BOOLEAN, list ARRAY<INT>, pair STRUCT<a: STRING>, raw BINARY, nothing INT");
        assertThat(reading.rows()).containsExactly("7|007|12.50|0.1|1500-01-02|true|[1, null]|{x}|hi|NULL");
    }

    @Test
    void readsLocalTimesInTheLoadsZoneAndInstantsAsTheyAre() throws SQLException {
        Path file = parquet(
                """
                SELECT TIMESTAMP '2025-03-04 08:00:00' AS wall, TIMESTAMP_NS '2025-03-04 08:00:00.123456789' AS fine,
                  TIMESTAMP_MS '2025-03-04 08:00:00.5' AS coarse, TIMESTAMPTZ '2025-03-04 08:00:00+00' AS instant""",
                "");
        Reading reading = Reading.of(List.of(file), "", "timezone=Asia/Shanghai");
        assertThat(reading.rows())
                .containsExactly(
                        "2025-03-04 00:00:00|2025-03-04 00:00:00.123|2025-03-04 00:00:00.5|2025-03-04 08:00:00");
        assertThat(reading.tally().remarks().cutTimestamps()).isEqualTo(1);
    }

    @Test
    void checksValuesInEveryRowGroup() throws SQLException {
        Path file = parquet(
                "SELECT range AS n, repeat(md5(range::TEXT), 20) AS pad FROM range(40000)", ", ROW_GROUP_SIZE 4096");
        refusal(file, "n SMALLINT, pad STRING")
                .hasMessageStartingWith("in.parquet, row 32769, column n: '32768' is outside the range");
        assertThat(Reading.of(List.of(file), "n INT", "ignore-extra").rows())
                .isEqualTo(IntStream.range(0, 40_000).mapToObj(String::valueOf).toList());
    }

    @Test
    void readsUnsignedNumbersWhole() throws SQLException {
        Path file = parquet("SELECT 18446744073709551615::UBIGINT AS big, 4294967295::UINTEGER AS small", "");
        assertThat(Reading.of(List.of(file), "").rows()).containsExactly("18446744073709551615|4294967295");
    }

    @Test
    void refusesWhatItCannotRead() throws SQLException, IOException {
        Path file = parquet("SELECT 'hi'::BLOB AS raw", "");
        refusal(file, "raw STRING").hasMessageContaining("stores raw as BINARY");
        refusal(write("cut", Arrays.copyOf(Files.readAllBytes(file), 60)), "raw BINARY")
                .hasMessageContaining("cut short");
        refusal(parquet("SELECT INTERVAL 1 DAY AS n", ""), "n BIGINT")
                .hasMessageContaining("Cannot read in.parquet as Parquet")
                .hasMessageContaining("INTERVAL");
    }
}
