package io.carbide.table;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.router.Request;
import io.carbide.store.Author;
import io.carbide.store.Pins;
import io.carbide.store.Transaction;
import io.carbide.store.manifest.Version;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableName;
import io.carbide.table.write.TableWriter;
import io.carbide.testing.Running;
import io.carbide.testing.TableFiles;
import io.carbide.testing.TestWarehouse;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConcurrencyTest {
    private static List<List<Object>> uncached(String query) {
        return TestWarehouse.rows(Request.of(query).withSettings(Map.of("carbide.result_cache", "false")));
    }

    /** Repeats each check on a thread of its own for as long as the work takes. */
    private static void during(Runnable work, Runnable... checks) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        AtomicBoolean isDone = new AtomicBoolean();
        List<Future<?>> running = Arrays.stream(checks)
                .<Future<?>>map(check -> threads.submit(() -> {
                    do {
                        check.run();
                    } while (!isDone.get());
                }))
                .toList();
        try {
            work.run();
        } finally {
            isDone.set(true);
            threads.shutdown();
        }
        for (Future<?> each : running) {
            each.get();
        }
    }

    @Test
    void readersSeeEveryRowOnceAndLoadsLandRightWhileATableIsReshaped() throws Exception {
        sql(
                "CREATE TABLE moving (k INT, amount INT) PARTITIONED BY (c INT) TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='40', 'SORT_COLUMNS'='k')");
        sql("INSERT INTO moving SELECT id % 10, 1, id % 100 FROM range(1000)");
        AtomicLong loaded = new AtomicLong();
        during(
                () -> Stream.of(
                                "ALTER TABLE moving ADD PARTITION ('60', '80')",
                                "ALTER TABLE moving SPLIT PARTITION (1) INTO ('10', '20', '40')",
                                "UPDATE moving SET c = 99 - c WHERE amount = 1",
                                "ALTER TABLE moving DROP PARTITION FOR ('15')",
                                "ALTER TABLE moving COMPACT 'major'",
                                "ALTER TABLE moving SPLIT PARTITION FOR ('50') INTO ('50', '60')",
                                "ALTER TABLE moving DROP PARTITION FOR ('70')",
                                "ALTER TABLE moving REPARTITION BY (k, c) TBLPROPERTIES ('PARTITION_INTERVAL'='5', 'SUBPARTITION_INTERVAL'='50')",
                                "ALTER TABLE moving REPARTITION BY ()")
                        .forEach(TestWarehouse::sql),
                () -> assertThat(uncached("SELECT sum(amount), sum(IF(c < 50, amount, 0)) FROM moving"))
                        .containsExactly(List.of(1000L, 500L)),
                // Two scans in one statement see one version, however many loads commit in between.
                () -> assertThat(uncached("SELECT (SELECT count(*) FROM moving) - (SELECT count(c) FROM moving)"))
                        .containsExactly(List.of(0L)),
                () -> assertThat(uncached("SELECT amount FROM moving WHERE k = 3"))
                        .hasSize(100),
                () -> {
                    sql("INSERT INTO moving VALUES (-1, 0, 55)");
                    loaded.incrementAndGet();
                });
        assertThat(sql("SELECT count(*) FROM moving WHERE c = 55 AND amount = 0"))
                .containsExactly(List.of(loaded.get()));
    }

    @Test
    void appendsAndACompactionCommitWhileAnotherAppendIsWritingAndAgreeOnNewPartitions() throws Exception {
        sql("CREATE TABLE shared_out (n INT) PARTITIONED BY (day INT) TBLPROPERTIES ('PARTITION_INTERVAL'='10')");
        TableName name = new TableName("default", "shared_out");
        CountDownLatch hasWritten = new CountDownLatch(1);
        CompletableFuture<Void> mayCommit = new CompletableFuture<>();
        Command slowAppend = context -> {
            try (Transaction transaction =
                    TestWarehouse.shared().store().beginAppend(name, Author.of(Version.Kind.INSERT, context))) {
                TableWriter writer = new TableWriter(transaction, context);
                writer.append(context.session()
                        .sql("SELECT * FROM VALUES (1, 15), (1, 35) AS v (n, day)")
                        .queryExecution()
                        .analyzed());
                hasWritten.countDown();
                mayCommit.join();
                writer.commit();
                return Result.none();
            }
        };
        CompletableFuture<Void> slow = CompletableFuture.runAsync(
                () -> TestWarehouse.shared()
                        .execute(Request.of("a slow append"), slowAppend)
                        .close(),
                task -> new Thread(task).start());
        try {
            assertThat(hasWritten.await(1, TimeUnit.MINUTES)).isTrue();
            Stream.of(
                            "INSERT INTO shared_out VALUES (2, 16), (2, 25)",
                            "INSERT INTO shared_out VALUES (3, 17)",
                            "ALTER TABLE shared_out COMPACT 'major'")
                    .forEach(statement -> Running.start(statement).result());
            assertThat(sql("SHOW PARTITIONS shared_out")).hasSize(3);

            Running update = Running.start("UPDATE shared_out SET n = -n");
            await().until(update.query()::isWaiting);
            mayCommit.complete(null);
            slow.get();
            assertThat(update.result()).containsExactly(List.of(5L));
        } finally {
            mayCommit.complete(null);
        }
        assertThat(sql("SHOW PARTITIONS shared_out"))
                .map(row -> row.get(0) + ": " + row.get(1))
                .containsExactly(
                        "0, day = DEFAULT: 0", "1, 10 <= day < 20: 3", "3, 20 <= day < 30: 1", "2, 30 <= day < 40: 1");
    }

    @Test
    void insertsThatReadTheirOwnTableTakeTurns() {
        sql("CREATE TABLE numbered AS SELECT 0 AS n");
        sql("CREATE VIEW highest AS SELECT max(n) AS n FROM numbered");
        Stream.generate(() -> Running.start("INSERT INTO numbered SELECT n + 1 FROM highest"))
                .limit(4)
                .toList()
                .forEach(Running::result);
        assertThat(sql("SELECT n FROM numbered ORDER BY n"))
                .map(row -> row.get(0))
                .containsExactly(0, 1, 2, 3, 4);
    }

    @Test
    void aLargeInsertIntoOnePartitionIsWrittenByAllCoresAndACompactionByOne() {
        sql("CREATE TABLE spread (n BIGINT, s STRING) PARTITIONED BY (day INT) TBLPROPERTIES ('SORT_COLUMNS'='n')");
        sql("INSERT INTO spread SELECT id, md5(string(id)), 1 FROM range(0, 150000, 1, 4)");
        assertThat(TableFiles.snapshot("spread").files())
                .extracting(DataFile::rows)
                .containsExactly(75_000L, 75_000L);
        sql("ALTER TABLE spread COMPACT 'major'");
        assertThat(TableFiles.snapshot("spread").files()).hasSize(1);
        assertThat(sql("SELECT count(DISTINCT n), max(n) FROM spread")).containsExactly(List.of(150_000L, 149_999L));
    }

    /** CarbonData's own commit deletes the status file before it renames the next, and a missing one reads as empty. */
    @Test
    void theStatusFileIsNeverMissingOrPartial() throws Exception {
        sql("CREATE TABLE steady AS SELECT 1 AS n");
        Path status = TableFiles.folder("steady").resolve("Metadata/tablestatus");
        during(
                () -> IntStream.range(0, 8).forEach(n -> sql("INSERT INTO steady VALUES (" + n + ")")),
                () -> assertThat(status).content().startsWith("[{").endsWith("}]"));
    }

    @Test
    void supersededFilesStayUntilTheLastReaderEnds() {
        sql("CREATE TABLE pinned TBLPROPERTIES ('VERSION_RETENTION'='0 seconds') AS SELECT 1 AS n");
        Path folder = TableFiles.folder("pinned");
        TableName name = new TableName("default", "pinned");
        Pins reader = new Pins(TestWarehouse.shared().store());
        Path old = Path.of(reader.get(name).files().get(0).toString());
        sql("INSERT OVERWRITE pinned VALUES (2)");
        assertThat(old).exists();
        reader.close();
        await().untilAsserted(() -> assertThat(old).doesNotExist());

        Path last = Path.of(reader.get(name).files().get(0).toString());
        sql("DROP TABLE pinned");
        assertThat(last).exists();
        reader.close();
        await().untilAsserted(() -> assertThat(folder).doesNotExist());
    }
}
