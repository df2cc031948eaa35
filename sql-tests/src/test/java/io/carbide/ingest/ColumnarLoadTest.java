package io.carbide.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.statement.Identity;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads what Spark writes into real tables. */
@Tag("slow")
class ColumnarLoadTest {
    private static final String VALUES =
            """
            SELECT 7Y AS small, 0.1F AS share, -1.50BD AS charge, 'é' AS name, X'00ff' AS raw, X'' AS blank, DATE '0001-01-01' AS first,
              TIMESTAMP '1500-01-02 03:04:05.678' AS early, array(0.1F, NULL) AS floats, array(-128Y) AS tiny,
              map(7, array(named_struct('at', TIMESTAMP '1969-12-31 23:59:58.5', 'raw', X''))) AS nested,
              TIMESTAMP_NTZ '2025-03-04 15:30:00' AS wall, make_dt_interval(1, 2) AS gap, make_ym_interval(1, 2) AS term""";

    private static byte[] written(String format, String query, Map<String, String> settings) throws IOException {
        Path folder = TestWarehouse.newFolder().resolve("out");
        TestLoads.inStatement(context -> {
            SparkSession spark = context.session().cloneSession();
            settings.forEach((key, value) -> spark.conf().set("spark.sql." + key, value));
            spark.sql(query).coalesce(1).write().format(format).save(folder.toString());
            return true;
        });
        try (Stream<Path> files = Files.list(folder)) {
            return Files.readAllBytes(
                    files.filter(file -> file.getFileName().toString().startsWith("part-"))
                            .findAny()
                            .orElseThrow());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "parquet, INT96, CORRECTED, false",
        "parquet, INT96, LEGACY, true",
        "parquet, TIMESTAMP_MICROS, LEGACY, false",
        "parquet, TIMESTAMP_MILLIS, CORRECTED, true",
        "orc, INT96, CORRECTED, false"
    })
    void createsATableWithSparksValues(String format, String timestamps, String calendar, String legacyLayout)
            throws IOException {
        byte[] file = written(
                format,
                VALUES,
                Map.of(
                        "parquet.outputTimestampType", timestamps,
                        "parquet.datetimeRebaseModeInWrite", calendar,
                        "parquet.int96RebaseModeInWrite", calendar,
                        "parquet.writeLegacyFormat", legacyLayout));
        assertThat(new String(file, StandardCharsets.ISO_8859_1).contains("legacyDateTime"))
                .isEqualTo(calendar.equals("LEGACY"));
        String table =
                String.join("_", "columnar", format, timestamps, calendar).toLowerCase(Locale.ROOT);
        TestLoads.load(Identity.OWNER, table, file, "create");
        assertThat(TestWarehouse.value(
                        "SELECT concat_ws('|', small, share, charge, name, hex(raw), length(blank), first, early,"
                                + " CAST(floats AS STRING), CAST(tiny AS STRING), nested['7'][0].at, length(nested['7'][0].raw), wall, gap, term) FROM "
                                + table))
                .isEqualTo(
                        "7|0.1|-1.50|é|00FF|0|0001-01-01|1500-01-02 03:04:05.678|[0.1, null]|[-128]|1969-12-31 23:59:58.5|0"
                                + "|2025-03-04 15:30:00|PT26H|P1Y2M");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc"})
    void readsManyRowsInTasks(String format) throws IOException {
        byte[] file = written(
                format,
                "SELECT id, CAST(id + 8613000000000 AS DOUBLE) AS msisdn, array(id) AS ids FROM range(120000)",
                Map.of());
        String table = "columnar_many_" + format;
        TestWarehouse.sql("CREATE TABLE " + table + " (id INT, msisdn STRING, ids ARRAY<INT>)");
        TestLoads.load(Identity.OWNER, table, file);
        assertThat(TestWarehouse.value("SELECT count(DISTINCT id) FROM " + table
                        + " WHERE msisdn = CAST(ids[0] + 8613000000000 AS STRING)"))
                .isEqualTo(120_000L);
    }
}
