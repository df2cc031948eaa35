package io.carbide.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
    @ValueSource(strings = {"snappy", "gzip", "zstd", "uncompressed", "lz4_raw", "brotli"})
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
    void readsZonelessTimesAtAnyDepth() throws SQLException {
        Path file = parquet(
                """
                SELECT {'at': TIMESTAMP '2025-03-04 15:30:00'} AS s, [TIMESTAMP_NS '2025-03-04 15:30:00'] AS l,
                  MAP {7: [{'on': DATE '2025-03-04', 'at': TIMESTAMPTZ '2025-03-04 15:30:00+00'}, NULL]} AS m""",
                "");
        Reading reading = Reading.of(List.of(file), "", "timezone=Asia/Tokyo", "date-format=yyyy-dd-MM");
        assertThat(reading.types())
                .isEqualTo(
                        "s STRUCT<at: TIMESTAMP>, l ARRAY<TIMESTAMP>, m MAP<STRING, ARRAY<STRUCT<on: DATE, at: TIMESTAMP>>>");
        assertThat(reading.rows())
                .containsExactly(
                        "{2025-03-04 06:30:00}|[2025-03-04 06:30:00]|{7 -> [{2025-03-04, 2025-03-04 15:30:00}, null]}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"V1", "V2"})
    void tellsNullFromEmptyAtEachDepth(String version) throws SQLException {
        Path file = parquet(
                """
                SELECT * FROM (VALUES ([[{'a': 1, 'b': ['x', NULL]}, NULL, {'a': NULL, 'b': []}], [], NULL], 0.5::DOUBLE),
                  (NULL, NULL), ([], 1e-5), ([[{'a': 2, 'b': NULL}]], -0.25)) t(v, f)""",
                ", PARQUET_VERSION " + version);
        assertThat(Reading.of(List.of(file), "").rows())
                .containsExactly(
                        "[[{1, [x, null]}, null, {null, []}], [], null]|0.5",
                        "NULL|NULL",
                        "[]|1.0E-5",
                        "[[{2, null}]]|-0.25");
        assertThat(Reading.of(List.of(file), "v STRING, f STRING").rows())
                .first()
                .isEqualTo("[[{\"a\":1,\"b\":[\"x\",null]},null,{\"a\":null,\"b\":[]}],[],null]|0.5");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
            8613000000001::DOUBLE       | STRING            | 8613000000001
            [8613000000001::DOUBLE]     | ARRAY<STRING>     | [8613000000001]
            12345678.5::DOUBLE          | STRING            | 12345678.5
            0.0001::DOUBLE              | STRING            | 0.0001
            4611686018427387904::DOUBLE | BIGINT            | 4611686018427387904
            2147483648::FLOAT           | BIGINT            | 2147483648
            0.1::FLOAT                  | DOUBLE            | 0.1
            [0.1::FLOAT, 'NaN', 3e38]   | ARRAY<FLOAT>      | [0.1, NaN, 3.0E38]
            [(-128)::TINYINT]           | ARRAY<TINYINT>    | [-128]
            [255::UTINYINT]             | ARRAY<SMALLINT>   | [255]
            encode('é')                 | STRING            | é
            {'k': [encode('é')]}        | STRUCT<K: ARRAY<STRING>> | {[é]}
            [''::BLOB, NULL, 'a'::BLOB] | ARRAY<BINARY>     | [, null, a]
            ''::BLOB                    | BINARY            | ""
            """)
    void loadsIntoAnotherType(String value, String type, String expected) throws SQLException {
        assertThat(Reading.of(List.of(parquet("SELECT " + value + " AS v", "")), "v " + type)
                        .rows())
                .containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
            TIME '01:02:03'                               | 01:02:03
            TIME '01:02:00'                               | 01:02:00
            TIME '24:00:00'                               | 24:00:00
            INTERVAL '14 months 2 days 3 seconds'         | P1Y2M2DT3S
            '00112233-4455-6677-8899-aabbccddeeff'::UUID  | 00112233-4455-6677-8899-aabbccddeeff
            'b'::ENUM('a', 'b')                           | b
            """)
    void loadsAsTextWhatNoTableHolds(String value, String expected) throws SQLException {
        Reading reading = Reading.of(List.of(parquet("SELECT " + value + " AS v", "")), "");
        assertThat(reading.types()).isEqualTo("v STRING");
        assertThat(reading.rows()).containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
            8986001234567890123::DOUBLE | STRING        | is a code that a spreadsheet has reformatted
            TIME '01:02:03'             | BIGINT        | '01:02:03' is not a number
            'infinity'::TIMESTAMP       | TIMESTAMP     | is outside the years 1 to 9999
            [0.123456789012::DOUBLE]    | ARRAY<FLOAT>  | has more digits than FLOAT holds
            unhex('ff')                 | STRING        | row 1, column iccid: it is not UTF-8 text
            '1234'::BLOB                | INT           | stores iccid as BINARY
            [1234]                      | ARRAY<BINARY> | stores iccid as ARRAY<INT>
            1::VARIANT                  | STRING        | Cannot read the column iccid of in.parquet: it is a VARIANT
            MAP {[1]: 2}                | STRING        | the keys of its map are ARRAY<INT>
            """)
    void refusesWhatItCannotLoadExactly(String value, String type, String message) throws SQLException {
        refusal(parquet("SELECT " + value + " AS iccid", ""), "iccid " + type).hasMessageContaining(message);
    }

    @Test
    void leavesOutColumnsThatItCannotRead() throws SQLException {
        Path file = parquet("SELECT 1::VARIANT AS odd, 7 AS n, unhex('ff') AS raw", "");
        assertThat(Reading.of(List.of(file), "n INT", "ignore-extra").rows()).containsExactly("7");
        Reading created = Reading.of(List.of(file), "", "ignore-extra");
        assertThat(created.types()).isEqualTo("n INT, raw BINARY");
        assertThat(created.warnings()).singleElement().asString().contains("left out the column 'odd'", "VARIANT");
        refusal(file, "").hasMessageContaining("column odd").hasMessageContaining("--ignore-extra");
    }

    @Test
    void takesNamesByPositionOnlyIfNoneChangesItsColumn() throws SQLException {
        Path file = parquet("SELECT 1 AS a, 2 AS b", "");
        assertThat(Reading.of(List.of(file), "x INT", "columns=-,x").rows()).containsExactly("2");
        assertThat(Reading.of(List.of(file), "a INT, b INT", "columns=b,a").rows())
                .containsExactly("1|2");
        refusal(file, "x INT", "columns=x").hasMessageContaining("--columns names 1, but in.parquet has 2: a, b");
    }

    @Test
    void refusesAFileThatIsNotWhole() throws SQLException, IOException {
        byte[] bytes = Files.readAllBytes(parquet("SELECT 1 AS n", ""));
        refusal(write("cut", Arrays.copyOf(bytes, 60)), "n INT").hasMessageContaining("cut short");
        refusal(write("text", "n\n1\n"), "n INT", "format=parquet").hasMessageContaining("not a Parquet file");
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        refusal(write("packed", packed.toByteArray()), "n INT")
                .hasMessageContaining("Parquet that has been compressed as a whole");
        assertThat(Reading.of(List.of(write("at 10:30", bytes)), "n INT").rows())
                .containsExactly("1");
    }

    @Test
    @Tag("slow")
    void meetsDamageWithAnErrorOfItsOwn() throws SQLException, IOException {
        Path file = parquet("SELECT [range % 2, NULL] AS l, 'a' AS s FROM range(9)", "");
        Damage.isRefusedOrHarmless(file, "l ARRAY<INT>, s STRING", "format=parquet");
    }
}
