package io.carbide.ingest;

import static io.carbide.ingest.TestLoads.load;
import static io.carbide.ingest.TestLoads.rowsOf;
import static io.carbide.ingest.TestLoads.versionOf;
import static io.carbide.testing.TestWarehouse.sql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.engine.statement.Identity;
import io.carbide.testing.TestWarehouse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SmallLoadTest {
    /** Upkeep has jobs of its own at any time, so only those that this thread starts count. */
    private static int jobsOf(Runnable work) {
        SparkContext spark = TestWarehouse.shared().engine().spark();
        AtomicInteger jobs = new AtomicInteger();
        SparkListener counter = new SparkListener() {
            @Override
            public void onJobStart(SparkListenerJobStart start) {
                if (start.properties().getProperty("test.counted") != null) {
                    jobs.incrementAndGet();
                }
            }
        };
        spark.addSparkListener(counter);
        spark.setLocalProperty("test.counted", "true");
        try {
            work.run();
            spark.listenerBus().waitUntilEmpty();
        } catch (TimeoutException e) {
            throw new AssertionError(e);
        } finally {
            spark.setLocalProperty("test.counted", null);
            spark.removeSparkListener(counter);
        }
        return jobs.get();
    }

    @Test
    void aSmallLoadStartsNoSparkJob() {
        sql("CREATE TABLE small_load (id INT, at TIMESTAMP) PARTITIONED BY (day DATE)"
                + " TBLPROPERTIES ('PARTITION_INTERVAL'='1 day', 'MAPPING.at'='to_date(at)')");
        assertThat(jobsOf(() -> {
                    LoadReport report = load("small_load", "id,at\n1,2025-03-01\n2,2025-03-02\n", "label=a");
                    assertThat(report.partitions()).isEqualTo(2);
                    load("small_load", "{\"id\": 3, \"at\": \"2025-03-02\", \"plan\": 7}", "add-columns");
                    load("small_created", "id\n1\n", "create");
                }))
                .isZero();
        assertThat(rowsOf("small_load")).hasSize(3);
    }

    @Test
    @Tag("slow")
    void aSmallFileThatUnpacksToMuchIsReadByTasks() throws IOException {
        sql("CREATE TABLE small_packed (note STRING)");
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(("note\n" + ("x".repeat(1000) + "\n").repeat(10_000)).getBytes(UTF_8));
        }
        assertThat(jobsOf(() -> load(Identity.OWNER, "small_packed", packed.toByteArray())))
                .isPositive();
        assertThat(sql("SELECT count(*) FROM small_packed")).containsExactly(List.of(10_000L));
    }

    @Test
    void aFieldBecomesAColumnWithItsFirstValue() {
        sql("CREATE TABLE small_grows (id INT)");
        LoadReport empty = load("small_grows", "id,Rate Plan\n1,\n", "add-columns");
        assertThat(empty.addedColumns()).isEmpty();
        assertThat(empty.warnings()).singleElement().asString().contains("'Rate Plan'", "no row has a value");

        String file = "id,Rate Plan,zip\n2,7,10115\n";
        long before = versionOf("small_grows");
        assertThat(load("small_grows", file, "add-columns", "dry-run").addedColumns())
                .hasSize(2);
        assertThatThrownBy(() -> load("small_grows", file + "x,,\n", "add-columns"))
                .hasMessageContaining("line 3");
        assertThat(load("small_grows", file, "add-columns", "types=zip STRING").addedColumns())
                .containsExactly("rate_plan BIGINT", "zip STRING");
        assertThat(versionOf("small_grows")).isEqualTo(before + 1);
        assertThat(rowsOf("small_grows")).containsExactly("1|null|null", "2|7|10115");
    }
}
