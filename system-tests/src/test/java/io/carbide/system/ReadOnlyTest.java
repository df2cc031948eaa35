package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbide.testing.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** A writer and two read-only servers. The tests of a higher order stop a server or turn sign-in on. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReadOnlyTest {
    private static final String ADDRESS = "https://writer.example.com";
    private static final String NO_HISTORY = " TBLPROPERTIES ('VERSION_RETENTION'='0 seconds')";

    private int hivePort;
    private Path folder;
    private Postgres postgres;
    private Storage storage;
    private Server writer;
    private Server reader;
    private Server second;

    @BeforeAll
    void start() throws IOException {
        folder = Distribution.folder("read-only");
        postgres = new Postgres(folder);
        storage = Storage.local(folder.resolve("warehouse"));
        String settings = postgres.settings() + storage.settings() + "allow.folders = "
                + Files.createDirectories(folder.resolve("out")) + "\n";
        hivePort = Ports.reserve();
        int writersHivePort = Ports.reserve();
        reader = Server.readOnly(
                folder.resolve("reader"),
                settings + "hive.port = " + hivePort
                        + "\nfallback.engines = hive\nfallback.hive.dialect = hive\nfallback.hive.url = "
                        + hiveUrl(writersHivePort));
        assertThat(reader.launch().process().exitStatus()).isNotZero();
        assertThat(reader.process().output()).contains("holds no warehouse", "Start the writer first");

        writer = new Server(
                        folder.resolve("writer"),
                        settings + "hive.port = " + writersHivePort + "\nserver.public-url = " + ADDRESS)
                .start();
        reader.launch();
        second = Server.readOnly(folder.resolve("second"), settings).launch();
        writer.sql("CREATE TABLE fixed TBLPROPERTIES ('AUTO_ANALYZE'='false') AS SELECT id FROM range(3)");
        reader.awaitHealth(200);
        second.awaitHealth(200);
    }

    @AfterAll
    void stop() throws IOException {
        List.of(second, reader, writer).forEach(Server::close);
        postgres.close();
    }

    private static String hiveUrl(int port) {
        return "jdbc:hive2://" + Daemon.LOOPBACK + ":" + port + "/default";
    }

    private List<Path> dataFilesOf(String table) {
        return storage.files().get().stream()
                .filter(file -> file.toString().matches(".*/" + table + "-.*\\.carbondata"))
                .toList();
    }

    private static void assertRefused(HttpResponse<String> reply) {
        assertThat(reply.body()).contains("READ_ONLY", ADDRESS);
        assertThat(reply.statusCode()).isEqualTo(409);
    }

    /** It comes first, while there is no other table whose upkeep changes files. */
    @Test
    @Order(0)
    void writesAreRefusedWithTheWritersAddress() throws IOException {
        writer.sql("CREATE TABLE plain (id BIGINT) USING parquet");
        List<Path> before = storage.files().get();
        for (String write : List.of(
                "INSERT INTO fixed VALUES (7)",
                "WITH s AS (SELECT 7) INSERT INTO fixed SELECT * FROM s",
                "INSERT INTO plain VALUES (7)",
                "UPDATE fixed SET id = 7",
                "DELETE FROM fixed",
                "MERGE INTO fixed USING plain ON fixed.id = plain.id WHEN MATCHED THEN DELETE",
                "TRUNCATE TABLE fixed",
                "CREATE TABLE other AS SELECT 1 AS id",
                "CREATE TABLE other LIKE fixed",
                "CREATE VIEW other AS SELECT 1 AS id",
                "CREATE DATABASE other",
                "CREATE MATERIALIZED VIEW other AS SELECT id, count(*) FROM fixed GROUP BY id",
                "ALTER TABLE fixed COMPACT 'major'",
                "ALTER TABLE fixed RENAME TO other",
                "ALTER TABLE IF EXISTS other ADD COLUMN n INT",
                "COMMENT ON COLUMN fixed.id IS 'key'",
                "ANALYZE TABLE fixed COMPUTE STATISTICS",
                "CHECK TABLE fixed REPAIR",
                "RESTORE TABLE fixed TO VERSION AS OF 1",
                "DROP TABLE fixed",
                "DROP TABLE plain",
                "UNDROP TABLE other",
                "CREATE ROLE other",
                "GRANT SELECT ON fixed TO ROLE public",
                "DROP STREAM other",
                "BACKUP TO '" + folder.resolve("refused") + "'")) {
            assertRefused(reader.submit(write).join());
        }
        assertRefused(reader.post("/api/v1/load?table=fixed", "id\n7\n").join());
        assertThat(askPresto("INSERT INTO fixed VALUES (7)")).contains("READ_ONLY_VIOLATION", ADDRESS);
        Daemon user = Distribution.run(
                folder,
                "user",
                "add",
                "eve",
                "--no-password",
                "--data",
                reader.data().toString());
        assertThat(user.exitStatus()).isNotZero();
        assertThat(user.output()).contains("read-only", ADDRESS);

        reader.sql("SHOW ADVICE");
        assertThat(storage.files().get()).isEqualTo(before);
        assertThat(folder.resolve("refused")).doesNotExist();
        assertThat(writer.rows("SELECT sum(id) FROM fixed")).containsExactly("3");
    }

    @Test
    @Order(1)
    void aHiveClientsWriteIsRefusedAndDoesNotFallBack() throws IOException {
        String beyondSpark = "CREATE TABLE skewed (id INT) SKEWED BY (id) ON (1)";
        String refusal = "> 25006 READ_ONLY: This server is read-only. Send writes to " + ADDRESS;

        String output = Distribution.program(
                        folder,
                        HiveClient.class,
                        hiveUrl(hivePort),
                        "SELECT * FROM fixed",
                        "DELETE FROM fixed",
                        beyondSpark)
                .succeed();

        assertThat(output.lines().filter(line -> line.startsWith("> "))).containsExactly("> done", refusal, refusal);
    }

    @Test
    @Order(1)
    void aQueryIsCopiedToAFolder() throws IOException {
        Path target = folder.resolve("out/sum");

        reader.sql("COPY (SELECT sum(id) AS total FROM fixed) TO '" + target + "' FORMAT jsonl");

        try (Stream<Path> files =
                Files.list(target).filter(file -> file.toString().endsWith(".jsonl"))) {
            assertThat(files)
                    .singleElement(InstanceOfAssertFactories.PATH)
                    .content()
                    .isEqualToIgnoringWhitespace("{\"total\":3}");
        }
    }

    /** All replies to a Trino client. */
    private String askPresto(String sql) {
        JsonNode page = Server.json(Server.send(HttpRequest.newBuilder(URI.create(reader.url() + "/v1/statement"))
                        .header("X-Trino-User", "ann")
                        .header("X-Trino-Schema", "default")
                        .POST(HttpRequest.BodyPublishers.ofString(sql)))
                .join());
        StringBuilder all = new StringBuilder(page.toString());
        while (page.has("nextUri")) {
            page = Server.json(Server.send(HttpRequest.newBuilder(
                            URI.create(page.path("nextUri").asText())))
                    .join());
            all.append(page);
        }
        return all.toString();
    }

    @Test
    @Order(1)
    void sessionsListingsAndPlansWork() {
        String session = Server.json(reader.post("/api/v1/sessions", "").join())
                .path("id")
                .asText();
        List<String> rows = new ArrayList<>();
        for (String sql : List.of(
                "USE default",
                "SET carbide.max_lag_seconds = 60",
                "CREATE TEMPORARY VIEW doubled AS SELECT id * 2 AS n FROM fixed",
                "SELECT sum(n) FROM doubled",
                "DROP VIEW doubled")) {
            rows.addAll(Server.rowsOf(Server.json(
                    reader.post("/api/v1/sql", "{\"sql\": \"%s\", \"session\": \"%s\"}".formatted(sql, session))
                            .join())));
        }
        assertThat(rows).containsExactly("carbide.max_lag_seconds|60", "6");
        for (String listing : List.of(
                "DESCRIBE fixed",
                "SHOW CREATE TABLE fixed",
                "SHOW VERSIONS FOR TABLE fixed",
                "SHOW STATS FOR fixed",
                "SHOW STREAMS")) {
            assertThat(reader.rows(listing)).isEqualTo(writer.rows(listing));
        }
        assertThat(reader.rows("EXPLAIN INSERT INTO fixed SELECT * FROM fixed"))
                .singleElement()
                .asString()
                .contains("Route:");
        assertThat(askPresto("SHOW TABLES")).contains("fixed");

        assertThat(reader.get("/health").body()).isEqualTo("{\"status\":\"ok\",\"readOnly\":true}");
        assertThat(reader.get("/metrics").body()).contains("carbide_read_only 1.0");
        assertThat(writer.get("/metrics").body()).contains("carbide_read_only 0.0", "carbide_read_only_servers 2.0");
    }

    @Test
    @Order(1)
    void eachChangeIsSeenByTheNextStatement() {
        writer.sql("CREATE DATABASE fresh");
        for (String change : List.of(
                "CREATE TABLE fresh.t TBLPROPERTIES ('SORT_COLUMNS'='id', 'AUTO_ANALYZE'='false') AS SELECT id, id % 3 AS n FROM range(100)",
                "CREATE VIEW fresh.v AS SELECT id, n FROM fresh.t",
                "ALTER VIEW fresh.v AS SELECT id, n + 1 AS n FROM fresh.t",
                "DELETE FROM fresh.t WHERE id = 5",
                "UPDATE fresh.t SET n = 9 WHERE id = 7",
                "CREATE MATERIALIZED VIEW fresh.sums AS SELECT n, sum(id) FROM fresh.t GROUP BY n",
                "ANALYZE TABLE fresh.t COMPUTE STATISTICS FOR ALL COLUMNS",
                "RESTORE TABLE fresh.t TO VERSION AS OF 2",
                "ALTER TABLE fresh.t RENAME TO fresh.u",
                "CREATE TABLE fresh.t USING parquet AS SELECT 7 AS id, 8 AS n",
                "INSERT INTO fresh.t VALUES (7, 1)",
                "DROP TABLE fresh.t",
                "ALTER TABLE fresh.u RENAME TO fresh.t",
                "DROP TABLE fresh.t",
                "UNDROP TABLE fresh.t",
                "CREATE OR REPLACE TABLE fresh.t TBLPROPERTIES ('AUTO_ANALYZE'='false') AS SELECT id, id AS n FROM range(10)",
                "DROP DATABASE fresh CASCADE")) {
            writer.sql(change);
            for (String query : List.of(
                    "SELECT n FROM fresh.v WHERE id = 7 ORDER BY n",
                    "SELECT n, sum(id) FROM fresh.t GROUP BY n ORDER BY n",
                    "SHOW STATS FOR fresh.t",
                    "SHOW TABLES IN fresh")) {
                assertThat(outcomeOf(reader, query))
                        .as("%s after %s", query, change)
                        .isEqualTo(outcomeOf(writer, query));
            }
        }
    }

    private static String outcomeOf(Server server, String query) {
        HttpResponse<String> reply = server.submit(query).join();
        if (reply.statusCode() != 200) {
            return reply.body();
        }
        return Server.rowsOf(Server.json(reply)) + " " + Server.json(reply).at("/stats/summaries");
    }

    @Test
    @Order(1)
    void aRunningStatementKeepsItsFiles() {
        writer.sql("CREATE TABLE brief" + NO_HISTORY + " AS SELECT id FROM range(4)");
        List<Path> files = dataFilesOf("brief");
        String endless =
                "SELECT max(sha2(CAST(a.id + b.id AS STRING), 512)) FROM brief a, range(0, 50000000000, 1, 1) b";
        CompletableFuture<HttpResponse<String>> reply = reader.submit(endless);
        String running = "SELECT id FROM system.running_queries WHERE state = 'RUNNING' AND statement LIKE '%sha2%'";
        String id = await().atMost(Daemon.PATIENCE)
                .until(() -> reader.rows(running), ids -> ids.size() == 1)
                .get(0);

        writer.sql("INSERT OVERWRITE brief VALUES (9)");
        writer.sql("DROP TABLE brief");
        // It ends only once each read-only server has reported since the drop.
        writer.sql("CREATE TABLE passing (id INT)");
        writer.sql("PURGE TABLE passing");

        assertThat(files).isNotEmpty().allMatch(Files::exists);
        reader.sql("CANCEL QUERY '" + id + "'");
        assertThat(reply.join().body()).contains("CANCELLED");
        await().atMost(Daemon.PATIENCE).until(() -> dataFilesOf("brief").isEmpty());
    }

    private String submitted(String sql) {
        String query = "/api/v1/queries/"
                + Server.json(reader.post("/api/v1/queries", Server.statement(sql, Map.of()))
                                .join())
                        .path("id")
                        .asText();
        await().atMost(Daemon.PATIENCE)
                .until(() -> reader.get(query + "/result").statusCode() == 200);
        return query + "/result";
    }

    @Test
    @Order(1)
    void aPurgeErasesFilesAndResultsBeforeItEnds() {
        writer.sql("CREATE TABLE people AS SELECT id FROM range(100)");
        List<Path> files = dataFilesOf("people");
        String result = submitted("SELECT * FROM people");
        writer.sql("DELETE FROM people WHERE id = 7");
        assertThat(reader.rows("SELECT id FROM people VERSION AS OF 1 WHERE id = 7"))
                .containsExactly("7");

        writer.sql("PURGE TABLE people");

        assertThat(reader.get(result).body()).contains("RESULT_PURGED");
        assertThat(files).anyMatch(Files::notExists);
        assertThat(reader.submit("SELECT id FROM people VERSION AS OF 1").join().body())
                .contains("VERSION_NOT_FOUND");

        result = submitted("SELECT * FROM people");
        writer.sql("DROP TABLE people PURGE");
        assertThat(reader.get(result).body()).contains("RESULT_PURGED");
    }

    @Test
    @Order(1)
    void historyAndLineageAreThoseOfAllServers() {
        writer.sql("CREATE TABLE used AS SELECT 1 AS id");
        List.of(reader, writer, second, reader).forEach(server -> server.sql("SELECT id FROM used"));
        for (Server server : List.of(writer, reader)) {
            await().atMost(Daemon.PATIENCE).untilAsserted(() -> {
                assertThat(server.rows(
                                "SELECT count(*) FROM system.query_history WHERE statement = 'SELECT id FROM used'"))
                        .containsExactly("4");
                assertThat(server.rows("SELECT max(statements) FROM system.column_usage WHERE table_name = 'used'"))
                        .containsExactly("4");
            });
        }
    }

    @Test
    @Order(1)
    void aBackupKnowsOfNoReadOnlyServer() {
        writer.sql("BACKUP TO '" + folder.resolve("backup") + "'");
        assertThat(folder.resolve("backup/state.jsonl"))
                .content()
                .contains("manifest_file")
                .doesNotContain("reader_", "last_change");
    }

    @Test
    @Order(2)
    void aFrozenServerKeepsFilesUntilItsLeaseLapsesAndThenExits() throws IOException {
        writer.sql("CREATE TABLE chilled" + NO_HISTORY + " AS SELECT id FROM range(4)");
        List<Path> files = dataFilesOf("chilled");
        assertThat(second.rows("SELECT sum(id) FROM chilled")).containsExactly("6");

        second.process().signal("STOP");
        writer.sql("INSERT OVERWRITE chilled VALUES (9)");
        assertThat(files).isNotEmpty().allMatch(Files::exists);
        await().atMost(Daemon.PATIENCE).until(() -> files.stream().noneMatch(Files::exists));
        CompletableFuture<String> late = second.post(
                        "/api/v1/sql",
                        Server.statement("SELECT sum(id) FROM chilled", Map.of("carbide.max_lag_seconds", "600")))
                .handle((reply, cutOff) -> reply == null ? "UNAVAILABLE" : reply.body());
        second.process().signal("CONT");

        assertThat(late.join()).contains("UNAVAILABLE");
        assertThat(second.process().exitStatus()).isEqualTo(1);
        assertThat(second.process().output()).contains("silent for longer than its lease");
    }

    @Test
    @Order(3)
    void onlyAStatementThatAllowsALagDoesWithoutTheStateDatabase() throws IOException {
        String lookup = "SELECT id FROM fixed WHERE id = 2";
        String lagging = Server.statement(lookup, Map.of("carbide.max_lag_seconds", "600"));
        Server.json(reader.post("/api/v1/sql", lagging).join());

        postgres.stop();
        assertThat(Server.rowsOf(Server.json(reader.post("/api/v1/sql", lagging).join())))
                .containsExactly("2");
        assertThat(reader.submit(lookup).join().body()).contains("UNAVAILABLE");
        await().atMost(Daemon.PATIENCE).until(() -> reader.post("/api/v1/sql", lagging)
                .join()
                .body()
                .contains("lease in the state database has lapsed"));
        for (String statement : List.of("SHOW TABLES", "SELECT count(*) FROM system.audit")) {
            assertThat(reader.post("/api/v1/sql", Server.statement(statement, Map.of("carbide.max_lag_seconds", "600")))
                            .join()
                            .body())
                    .contains("UNAVAILABLE");
        }

        postgres.start();
        writer.awaitHealth(200).sql("INSERT OVERWRITE chilled VALUES (10)");
        assertThat(reader.awaitHealth(200).rows("SELECT id FROM chilled")).containsExactly("10");
    }

    private String manage(String... command) throws IOException {
        List<String> line = new ArrayList<>(List.of(command));
        line.addAll(List.of("--data", writer.data().toString()));
        return Distribution.run(folder, line.toArray(String[]::new)).succeed();
    }

    private String tokenOfNewUser(String name, String rank) throws IOException {
        manage("user", "add", name, rank, "--no-password");
        return manage("token", "create", name)
                .lines()
                .filter(line -> !line.contains(" "))
                .findFirst()
                .orElseThrow();
    }

    @Test
    @Order(4)
    void usersGrantsAndTheAuditAreTheWriters() throws IOException {
        String root = tokenOfNewUser("root", "--admin");
        String ann = tokenOfNewUser("ann", "--groups=staff");
        String lookup = "SELECT id FROM fixed WHERE id = 2";
        await().atMost(Daemon.PATIENCE).until(() -> reader.submit(lookup).join().statusCode() == 401);
        await().atMost(Daemon.PATIENCE)
                .until(() -> reader.submitAs("ann", ann, "SELECT 1").statusCode() == 200);

        Server.json(writer.submitAs("root", root, "GRANT SELECT ON fixed TO USER ann"));
        assertThat(Server.rowsOf(Server.json(reader.submitAs("ann", ann, lookup))))
                .containsExactly("2");
        Server.json(writer.submitAs("root", root, "CREATE MASK far ON fixed (id) FOR ann AS id + 100"));
        assertThat(Server.rowsOf(Server.json(reader.submitAs("ann", ann, lookup))))
                .isEmpty();
        Server.json(writer.submitAs("root", root, "DROP MASK far ON fixed"));
        Server.json(writer.submitAs("root", root, "REVOKE SELECT ON fixed FROM USER ann"));
        assertThat(reader.submitAs("ann", ann, lookup).body()).contains("PERMISSION_DENIED");
        assertThat(Server.rowsOf(Server.json(writer.submitAs(
                        "root", root, "SELECT user FROM system.audit WHERE event = 'PERMISSION_DENIED'"))))
                .containsExactly("ann");

        manage("user", "remove", "ann");
        await().atMost(Daemon.PATIENCE)
                .until(() -> reader.submitAs("ann", ann, "SELECT 1").statusCode() == 401);
    }

    @Test
    @Order(5)
    void aDirectorysUsersComeInOnlyUnderTheWritersRules() throws Exception {
        String keeper = tokenOfNewUser("keeper", "--admin");
        Server.json(writer.submitAs("keeper", keeper, "CREATE ROLE staff"));
        Server.json(writer.submitAs("keeper", keeper, "GRANT SELECT ON fixed TO staff"));
        String lookup = "SELECT id FROM fixed WHERE id = 2";
        try (Ldap ldap = new Ldap(folder)) {
            restartWith(ldap.settings(), reader);
            assertThat(reader.submitAs("kim", Ldap.PASSWORD, lookup).body())
                    .contains("UNAVAILABLE", "differ from the writer's");
            assertThat(reader.submitAs("keeper", keeper, lookup).statusCode()).isEqualTo(200);

            restartWith(ldap.settings(), writer);
            await().atMost(Daemon.PATIENCE)
                    .until(() -> reader.submitAs("kim", Ldap.PASSWORD, lookup).statusCode() == 200);
            assertThat(reader.submitAs("kim", "a guess", lookup).statusCode()).isEqualTo(401);
        }
    }

    private static void restartWith(String settings, Server server) throws IOException {
        server.process().signal("TERM");
        server.process().exitStatus();
        Files.writeString(server.config(), settings, StandardOpenOption.APPEND);
        server.start();
    }

    @Test
    @Order(6)
    void aMigrationEndsTheReadOnlyServers() throws IOException {
        postgres.execute(
                "UPDATE carbide.flyway_schema_history SET version = '999' WHERE installed_rank = (SELECT max(installed_rank) FROM carbide.flyway_schema_history)");

        assertThat(reader.process().exitStatus()).isEqualTo(1);
        assertThat(reader.process().output()).contains("now has format 999");
    }
}
