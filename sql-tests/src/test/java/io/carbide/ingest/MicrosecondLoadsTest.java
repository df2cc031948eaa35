package io.carbide.ingest;

import static io.carbide.ingest.TestLoads.feed;
import static io.carbide.ingest.TestLoads.load;
import static io.carbide.ingest.TestLoads.records;
import static io.carbide.ingest.TestLoads.rowsOf;
import static io.carbide.ingest.TestLoads.write;
import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.statement.Identity;
import io.carbide.router.Request;
import io.carbide.router.format.ArrowRows;
import io.carbide.router.result.Reply;
import io.carbide.testing.TestWarehouse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** TIMESTAMP(6) through loads, streams and COPY. */
class MicrosecondLoadsTest {
    private static final List<String> EDGES =
            List.of("1|0001-01-01T00:00:00.000001", "2|1969-12-31T23:59:59.999999", "3|9999-12-31T23:59:59.999999");

    @Test
    void countsOfMicrosecondsSurviveEveryFormat() throws IOException {
        load(
                "micros_counted",
                "id,at\n1,-62135596799999999\n2,-1\n3,253402300799999999\n",
                "create",
                "types=at TIMESTAMP(6)",
                "timestamp-format=epoch-micros");
        assertThat(rowsOf("micros_counted")).isEqualTo(EDGES);

        for (String format : List.of("parquet", "csv", "jsonl")) {
            Path folder = TestWarehouse.newFolder().resolve("out");
            sql("COPY (SELECT * FROM micros_counted) TO '%s' FORMAT %s".formatted(folder, format));
            assertThat(sql("SELECT string(at) FROM read_files('%s', types => 'at TIMESTAMP(6)') WHERE id = 2"
                            .formatted(folder)))
                    .containsExactly(List.of("1969-12-31 23:59:59.999999"));
            String table = "micros_" + format;
            sql("CREATE TABLE " + table + " LIKE micros_counted");
            try (Stream<Path> files = Files.list(folder)) {
                for (Path file : files.filter(each -> each.toString().contains("." + format))
                        .toList()) {
                    load(Identity.OWNER, table, Files.readAllBytes(file));
                }
            }
            assertThat(rowsOf(table)).as(format).isEqualTo(EDGES);
        }

        sql("CREATE TABLE micros_arrow LIKE micros_counted");
        ByteArrayOutputStream arrow = new ByteArrayOutputStream();
        try (Reply reply = TestWarehouse.shared().execute(Request.of("SELECT * FROM micros_counted"))) {
            assertThat(reply.columns().get(1).declaredType().sql()).isEqualTo("TIMESTAMP(6)");
            ArrowRows.write(reply.columns(), reply.exactRows(), arrow);
        }
        load(Identity.OWNER, "micros_arrow", arrow.toByteArray());
        assertThat(rowsOf("micros_arrow")).isEqualTo(EDGES);
    }

    @Test
    void eachColumnIsCutToItsOwnPrecision() {
        sql("CREATE TABLE micros_cut (at TIMESTAMP(6), plain TIMESTAMP, seen ARRAY<TIMESTAMP(6)>)");
        LoadReport report = load(
                "micros_cut",
                """
                {"at": "1969-12-31T23:59:59.9999999Z", "plain": "2025-03-01 12:00:00.123456", "seen": ["2025-03-01T13:00:00.000001+01:00"]}""");

        assertThat(rowsOf("micros_cut"))
                .containsExactly("1969-12-31T23:59:59.999999|2025-03-01T12:00:00.123|[2025-03-01T12:00:00.000001]");
        assertThat(report.warnings())
                .containsExactly("Timestamps cut to milliseconds: 1", "Timestamps cut to microseconds: 1");
    }

    @Test
    void aFeedFollowsAWidenedColumn() {
        sql(
                "CREATE TABLE micros_fed (at TIMESTAMP) PARTITIONED BY (slot TIMESTAMP) TBLPROPERTIES ('MAPPING.at'='at + INTERVAL 1 HOUR')");
        RecordLoad feed = feed("micros_fed", "timestamp-format=epoch-micros");
        write(feed, records("{\"at\": 1001}"));
        sql("ALTER TABLE micros_fed ALTER COLUMN at TYPE TIMESTAMP(6)");
        write(feed, records("{\"at\": 1003}"));

        assertThat(rowsOf("micros_fed WHERE at < timestamp_millis(2)"))
                .containsExactly(
                        "1970-01-01T00:00:00.001003|1970-01-01T01:00:00.001003",
                        "1970-01-01T00:00:00.001|1970-01-01T01:00:00.001");
    }

    @Test
    void aPredicateTakesAPrecision() {
        sql("CREATE TABLE micros_replaced (at TIMESTAMP(6))");
        load("micros_replaced", "at\n2025-01-01 10:00:00.123456\n2025-01-01 10:00:00.124\n");
        load(
                "micros_replaced",
                "at\n2025-01-01 10:00:00.123999\n",
                "overwrite-where=CAST(at AS TIMESTAMP(3)) = '2025-01-01 10:00:00.123'");

        assertThat(rowsOf("micros_replaced")).containsExactly("2025-01-01T10:00:00.123999", "2025-01-01T10:00:00.124");
    }
}
