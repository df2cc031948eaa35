package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbide.testing.MetastoreService;
import io.carbide.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** One warehouse on remote storage, PostgreSQL and a Spark cluster, with a read-only server whose answers are checked throughout. Each test goes on from where the one before left it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class ClusterSteps<S extends RemoteStorage> {
    private static final String LEFT = Calls.totals(id -> id % 10 != 3);

    private final Deque<AutoCloseable> started = new ArrayDeque<>();
    Path folder;
    private Postgres postgres;
    S storage;
    SparkCluster spark;
    Server server;
    private Server alone;
    private Server reader;
    private Onlooker<LongPredicate> onlooker;

    abstract S newStorage(Path place) throws IOException;

    private String[] sharedWithHive() {
        return ArrayUtils.addAll(
                postgres.metastoreSettings(), storage.hadoopSettings().toArray(String[]::new));
    }

    <T extends AutoCloseable> T keep(T part) {
        started.push(part);
        return part;
    }

    private Server newServer(String name, String settings) throws IOException {
        return keep(new Server(folder.resolve(name), sharedSettings() + settings));
    }

    private String sharedSettings() {
        return postgres.settings() + storageSettings() + "spark.driver.host = 127.0.0.1\n";
    }

    private String storageSettings() {
        return "storage.warehouse = " + storage.url("carbide") + "\nallow.folders = " + storage.url("shared")
                + "\nload.server-paths = " + storage.url("shared") + "\n" + storage.configuration();
    }

    @BeforeAll
    void start() throws IOException {
        folder = Distribution.folder(getClass().getSimpleName());
        postgres = keep(new Postgres(folder));
        storage = keep(newStorage(folder.resolve("storage")));
        spark = keep(new SparkCluster(folder.resolve("spark")));
        server = newServer(
                        "first",
                        "spark.master = " + spark.url() + "\nspark.authenticate.secret = " + SparkCluster.SECRET
                                + "\nspark.executor.extraJavaOptions = -XX:TieredStopAtLevel=1\nspark.scheduler.minRegisteredResourcesRatio = 1\nspark.cores.max = 2\n")
                .restoredFrom(ReleasedData.unpack(61, folder))
                .launch();
        reader = keep(Server.readOnly(folder.resolve("reader"), sharedSettings()))
                .launch();
        Calls.create(server.awaitHealth(200));
        onlooker = keep(new Onlooker<>(reader.awaitHealth(200), id -> false, Calls.questions()));
    }

    @AfterAll
    void stop() throws Exception {
        for (AutoCloseable part : started) {
            part.close();
        }
    }

    @Test
    @Order(1)
    void aBackupOfOneMachineIsServedByTheCluster() {
        ReleasedData.assertWhole(server);
    }

    @Test
    @Order(2)
    void loadsLooksUpAndFiltersOnTimestamps() throws IOException {
        onlooker.mayBecome(id -> id % 2 == 0);
        onlooker.mayBecome(id -> true);
        Calls.fill(server, folder);
        onlooker.is(id -> true);

        JsonNode lookup = server.sql("SELECT id FROM calls WHERE caller = 'c7' ORDER BY id LIMIT 3");
        assertThat(Server.rowsOf(lookup)).containsExactly("7", "1007", "2007");
        assertThat(lookup.at("/stats/route").asText()).isEqualTo("lookup");
        assertThat(server.rows("SELECT caller FROM calls WHERE id = 59999")).containsExactly("c999");
        JsonNode day = server.onSpark(Calls.TOTALS + " WHERE started < '2025-01-02 00:00:00'");
        assertThat(Server.rowsOf(day)).containsExactly(Calls.totals(id -> id < 24 * 60));
        assertThat(day.at("/stats/partitionsRead").asInt()).isEqualTo(1);
        assertThat(server.data().resolve("warehouse")).doesNotExist();
        assertThat(server.data().resolve("metastore")).doesNotExist();
        assertThat(server.data().resolve("state")).doesNotExist();
    }

    @Test
    @Order(2)
    void executorsWriteAndReadSummaries() {
        server.sql("CREATE TABLE summed AS SELECT id % 3 AS k, id AS n FROM range(30000)");
        server.sql(
                "CREATE MATERIALIZED VIEW sums AS SELECT k, sum(n * 2), approx_count_distinct(k) FROM summed GROUP BY k");
        server.sql("INSERT INTO summed SELECT 0, 1 FROM range(5)");

        assertThat(server.rows("SHOW MATERIALIZED VIEWS ON summed"))
                .singleElement()
                .asString()
                .containsPattern("summed\\|(\\d+)\\|\\1\\|");
        String report = "SELECT sum(n * 2), approx_count_distinct(k) FROM summed";
        assertThat(List.of(server.sql(report), server.onSpark(report)))
                .extracting(reply ->
                        reply.at("/stats/route").asText() + reply.at("/stats/summaries") + Server.rowsOf(reply))
                .containsExactly("direct[\"default.sums\"][899970010|3]", "spark[\"default.sums\"][899970010|3]");
    }

    @Test
    @Order(2)
    void executorsWarnOfLostDigits() {
        assertThat(server.sql("CREATE TABLE instants AS SELECT timestamp_micros(id) AS at FROM range(2)")
                        .at("/warnings/0")
                        .asText())
                .startsWith("Timestamps cut to milliseconds in column at");
    }

    @Test
    @Order(3)
    void splitsCompactsDeletesAndJoinsBuckets() {
        server.sql("ALTER TABLE calls SPLIT PARTITION (1) INTO ('2025-01-11', '2025-01-21')");
        server.sql("ALTER TABLE calls COMPACT 'major'");
        assertThat(server.rows("SHOW PARTITIONS calls").stream().map(row -> StringUtils.substringAfterLast(row, "|")))
                .containsExactly("0", "2", "2", "2");
        onlooker.mayBecome(id -> id % 10 != 3);
        server.sql("DELETE FROM calls WHERE id % 10 = 3");
        onlooker.is(id -> id % 10 != 3);
        server.sql("ANALYZE TABLE calls COMPUTE STATISTICS FOR ALL COLUMNS");
        server.sql(
                "CREATE TABLE callers CLUSTERED BY (caller) INTO 4 BUCKETS AS SELECT concat('c', id) AS caller FROM range(500)");

        String join = "SELECT id FROM calls JOIN callers USING (caller)";
        Map<String, String> noBroadcast =
                Map.of("spark.sql.autoBroadcastJoinThreshold", "-1", "carbide.route", "spark");
        assertThat(server.post("/api/v1/sql", Server.statement("EXPLAIN " + join, noBroadcast))
                        .join()
                        .body())
                .contains("Join", "Buckets: 2")
                .doesNotContain("Exchange");
        assertThat(Server.rowsOf(Server.json(server.post(
                                "/api/v1/sql",
                                Server.statement(Calls.TOTALS.replace("calls", "(" + join + ")"), noBroadcast))
                        .join())))
                .containsExactly(Calls.totals(id -> id % 10 != 3 && id % 1000 < 500));
    }

    @Test
    @Order(3)
    void executorsPlaceRowsAtTwoLevels() {
        server.sql("CREATE TABLE grid AS SELECT id, id % 7 AS k FROM range(20000)");
        server.sql(
                "ALTER TABLE grid REPARTITION BY (id, k)"
                        + " TBLPROPERTIES ('PARTITION_INTERVAL'='10000', 'SUBPARTITION_TYPE'='LIST', 'SUBPARTITION_LIST_INFO'='0')");
        assertThat(server.rows("SHOW PARTITIONS grid").stream().map(row -> row.split("\\|")[1]))
                .containsExactly("0", "0", "8571", "1429", "8571", "1429");
    }

    @Test
    @Order(4)
    void executorsCopyRowsOutAndReadThemAgain() {
        String copy = storage.url("shared/calls");
        server.sql("COPY (SELECT *, id % 2 AS half FROM calls) TO '" + copy + "' PARTITIONED BY (half)");
        String totals = Calls.TOTALS.replace("calls", "parquet.`" + copy + "`");
        assertThat(reader.rows(totals)).containsExactly(LEFT);
        Server.json(server.post("/api/v1/load?table=copied&create=true&server-path=" + copy, "")
                .join());
        assertThat(server.rows(Calls.TOTALS.replace("calls", "copied WHERE half = 0")))
                .containsExactly(Calls.totals(id -> id % 2 == 0));
    }

    @Test
    @Order(4)
    void stockCarbonDataReadsEachRowOnce() throws IOException {
        try (StockReader stock = new StockReader(folder.resolve("stock"), sharedWithHive())) {
            assertThat(stock.rows(Calls.TOTALS)).containsExactly(LEFT);
        }
    }

    @Test
    @Order(5)
    void aBackupIsRestoredOnOneMachine() throws IOException {
        String backup = storage.url("backups/it's one");
        assertThat(Distribution.run(folder, "backup", "--url", server.url(), backup)
                        .succeed())
                .contains("Backed up");
        alone = keep(new Server(folder.resolve("alone"), storage.configuration()))
                .restoredFrom(backup);
    }

    @Test
    @Order(6)
    void aWorkerKilledInMidQueryChangesNoAnswer() throws IOException {
        String slow =
                "SELECT count(*), count(DISTINCT id), sum(id) FROM (SELECT /*+ REPARTITION(20) */ * FROM calls) WHERE length(sha2(repeat(caller, 4000), 256)) = 64 OR rand() > 2";
        String query = "/api/v1/queries/"
                + Server.json(server.post("/api/v1/queries", Server.statement(slow, Map.of()))
                                .join())
                        .path("id")
                        .asText();
        await().atMost(Daemon.PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .until(() -> Server.json(server.get(query)).path("progress").asDouble() > 0.2);
        spark.killWorker(1);
        assertThat(Server.json(server.get(query)).path("state").asText()).isEqualToIgnoringCase("running");

        await().atMost(Daemon.PATIENCE)
                .until(() ->
                        !Server.json(server.get(query)).path("state").asText().equalsIgnoreCase("running"));
        JsonNode result = Server.json(server.get(query + "/result"));
        assertThat(Server.rowsOf(result)).containsExactly(LEFT);
        assertThat(result.at("/stats/route").asText()).isEqualTo("spark");
        assertThat(server.data().resolve("logs/carbide.log"))
                .content()
                .contains("Lost executor")
                .doesNotContain(SparkCluster.SECRET);
    }

    @Test
    @Order(7)
    void healthFollowsTheStorageAndTheDatabase() throws IOException {
        onlooker.during(() -> {
            storage.takeAway();
            assertThat(server.awaitHealth(503).get("/health").body()).contains("storage");
            storage.bringBack();
            server.awaitHealth(200);

            postgres.stop();
            assertThat(server.awaitHealth(503).get("/health").body()).contains("state database");
            assertThat(reader.awaitHealth(503).get("/health").body()).contains("state database");
            postgres.start();
            server.awaitHealth(200);
            reader.awaitHealth(200);
        });
        server.sql("CREATE TABLE afterwards AS SELECT * FROM calls");
        assertThat(server.rows(Calls.TOTALS.replace("calls", "afterwards"))).containsExactly(LEFT);

        spark.killWorker(2);
        assertThat(server.awaitHealth(503).get("/health").body()).contains("Spark");
    }

    @Test
    @Order(8)
    void aStandbyTakesOverFromAFrozenServerWhichThenExits() throws IOException {
        int port = Ports.reserve();
        keep(Distribution.program(
                        folder,
                        MetastoreService.class,
                        ArrayUtils.addAll(new String[] {String.valueOf(port)}, sharedWithHive())))
                .awaitPort(port);
        Server standby = newServer("standby", "metastore.uris = thrift://127.0.0.1:" + port)
                .launch();
        standby.process().awaitUntil(() -> Files.readString(standby.data().resolve("logs/carbide.log"))
                .contains("Standing by"));

        server.process().signal("STOP");
        onlooker.assertAnswers();
        standby.awaitHealth(200).sql("CREATE TABLE late (id BIGINT) STORED AS orc");
        standby.sql("INSERT INTO late VALUES (7), (13)");
        server.process().signal("CONT");

        assertThat(server.process().exitStatus()).isEqualTo(1);
        assertThat(server.process().output()).contains("Another server has taken over");
        assertThat(standby.rows("SELECT caller FROM calls JOIN late USING (id)"))
                .containsExactly("c7");
        ReleasedData.assertWhole(standby);
        assertThat(reader.rows("SELECT caller FROM calls JOIN late USING (id)")).containsExactly("c7");
        assertThat(reader.submit("DROP TABLE late").join().body()).contains("READ_ONLY", standby.url());
        onlooker.assertAnswers();
        onlooker.close();
        standby.process().signal("TERM");
        standby.process().exitStatus();
    }

    @Test
    @Order(9)
    void thatMachineNeedsNothingOfTheCluster() throws IOException {
        storage.takeAway();
        assertThat(alone.start().rows(Calls.TOTALS)).containsExactly(LEFT);
        ReleasedData.assertWhole(alone);
    }
}
