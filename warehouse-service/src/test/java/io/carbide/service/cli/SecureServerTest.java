package io.carbide.service.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.collect.ObjectArrays;
import com.google.common.collect.Streams;
import com.nimbusds.jose.JOSEException;
import com.unboundid.ldap.sdk.LDAPException;
import io.carbide.service.TestIssuer;
import io.carbide.service.TestKeys;
import io.carbide.service.TestLdap;
import io.carbide.service.TestServer;
import io.carbide.service.cli.SecureServer.Route;
import io.carbide.service.http.HttpServer;
import io.carbide.state.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Sign-in, grants and lineage as clients meet them: over TLS, through the HTTP API, both JDBC drivers and the command line. */
@Tag("slow")
class SecureServerTest {
    private static final String DENIED = "Permission denied";

    /** What the user holds already, the privilege that is lacking, the statement, and a part of its answer. {@code $} is the route. */
    private static final String CASES =
            """
                              | SELECT (k, cell) ON cdr    | SELECT cell FROM cdr WHERE k = 1                               | 10
            SELECT (k) ON cdr | SELECT (cell) ON cdr       | SELECT sum(cell) FROM cdr                                      | 30
            SELECT (k) ON cdr | SELECT (peer) ON cdr       | SELECT k FROM cdr WHERE peer = 'y'                             | 2
            SELECT ON cells   | SELECT (cell) ON cdr       | SELECT site FROM cells JOIN cdr ON cdr.cell = cells.cell       | hill
            SELECT ON cells   | SELECT (cell) ON cdr       | SELECT site FROM cells WHERE cell IN (SELECT cell FROM cdr)    | hill
            SELECT ON cdr     | SELECT ON peers            | SELECT peer FROM peers WHERE k = 1                             | x
            SELECT ON peers   | SELECT (k, peer) ON cdr    | SELECT peer FROM peers WHERE k = 2                             | y
            SELECT (k) ON cdr | SELECT ON cdr              | EXPLAIN SELECT k FROM cdr                                      | Route
            SELECT (k) ON cdr | SELECT ON cdr              | SHOW ADVICE FOR TABLE cdr                                      |
            SELECT (k) ON cdr | SELECT ON cdr              | SHOW MAPPINGS ON cdr                                           | learned
            SELECT (k) ON cdr | SELECT ON cdr              | SHOW PARTITIONS cdr                                            | north
            SELECT (k) ON cdr | SELECT ON cdr              | SHOW CREATE TABLE cdr                                          | peer
                              | SELECT ON DATABASE default | SELECT * FROM cells                                            | hill
            SELECT ON cdr     | CREATE ON DATABASE default | CREATE TABLE made_$ AS SELECT k FROM cdr                       |
            SELECT ON made_$  | INSERT ON made_$           | INSERT INTO made_$ VALUES (3)                                  |
            SELECT ON made_$  | UPDATE ON made_$           | UPDATE made_$ SET k = 4 WHERE k = 3                            |
            SELECT ON made_$  | DELETE ON made_$           | DELETE FROM made_$ WHERE k = 4                                 |
            SELECT ON made_$  | ALTER ON made_$            | CREATE INDEX by_k ON made_$ (k)                                |
            INSERT ON hives; SELECT (k) ON cdr | SELECT (peer) ON cdr | INSERT INTO hives SELECT peer FROM cdr                         |
            CREATE ON DATABASE default | SELECT (peer) ON cdr | CREATE VIEW seen_$ AS SELECT peer FROM cdr                  |
            SELECT ON seen_$  | DROP ON DATABASE default   | DROP VIEW seen_$                                               |
            """;

    private static Path folder;
    private static SecureServer server;
    private static TestLdap ldap;
    private static TestIssuer issuer;
    private static String token;

    @BeforeAll
    static void start(@TempDir Path temporary)
            throws IOException, GeneralSecurityException, LDAPException, JOSEException {
        folder = temporary;
        TestKeys keys = TestKeys.in(folder);
        ldap = new TestLdap(keys);
        issuer = new TestIssuer(keys);
        server = new SecureServer(
                folder, keys, ldap.settings(ldap.url("starttls")) + issuer.settings() + DirectoryCases.SETTINGS);
        token = server.manage("", "token", "create", "ann");
        Stream.of(
                        "CREATE TABLE cdr (k INT, cell INT, peer STRING) PARTITIONED BY (region STRING) TBLPROPERTIES ('SORT_COLUMNS'='k')",
                        "CREATE MAPPING ON cdr (cell)",
                        "INSERT INTO cdr VALUES (1, 10, 'x', 'north'), (2, 20, 'y', 'south')",
                        "CREATE TABLE cells AS SELECT 10 AS cell, 'hill' AS site",
                        "CREATE TABLE hives (peer STRING) CLUSTERED BY (peer) INTO 2 BUCKETS STORED AS ORC",
                        "CREATE VIEW peers AS SELECT k, peer FROM cdr")
                .forEach(server::asRoot);
    }

    @AfterEach
    void revokeAll() {
        server.asRoot("REVOKE ALL ON DATABASE default FROM ann");
    }

    @AfterAll
    static void stop() {
        server.close();
        ldap.close();
        issuer.close();
    }

    @Test
    void theCommandLineNamesWhatIsWrongWithTls(@TempDir Path other) throws IOException {
        String url = "--url=" + server.url();
        String trusted = "--ca-cert=" + server.certificate();

        assertThat(errorOf(url.replace("https:", "http:")))
                .contains("Use https://")
                .doesNotContain("taken effect");
        assertThat(errorOf(url.replace("127.0.0.1", "localhost"), trusted))
                .contains("does not name the host localhost")
                .doesNotContain("--ca-cert");
        assertThat(errorOf(url)).contains("use --ca-cert");
        Path rows = Files.writeString(other.resolve("rows.csv"), "k\n1\n");
        Cli load = Cli.run("load", url.replace("https:", "http:"), "--table=cdr", "--label=a", rows.toString());
        assertThat(load.err()).contains("Use https://").doesNotContain("safe to repeat");
        assertThat(load.status()).isEqualTo(1);
        assertThat(errorOf(url, "--ca-cert=" + TestKeys.in(other).certificate()))
                .contains("No certificate in the file of --ca-cert");
    }

    private static String errorOf(String... options) {
        Cli cli = Cli.run(ObjectArrays.concat(new String[] {"sql", "-e", "SELECT 1"}, options, String.class));
        assertThat(cli.status()).isEqualTo(1);
        return cli.err();
    }

    @Test
    void everyUserSeesTheNamesOfTheSystemTables() {
        assertThat(server.call(token, "sql", "--format=csv", "-e", "SHOW TABLES IN system")
                        .out())
                .startsWith("database,tableName,isTemporary\n")
                .contains("system,query_history,false");
    }

    static Stream<Arguments> cases() {
        return Stream.of(Route.values()).flatMap(route -> CASES.lines()
                .map(line -> Splitter.on('|').trimResults().splitToList(line.replace("$", route.name())))
                .map(cells -> Arguments.of(route, cells.get(0), cells.get(1), cells.get(2), cells.get(3))));
    }

    @ParameterizedTest(name = "{0}: {3} takes {2}")
    @MethodSource("cases")
    void aStatementRunsOnlyWhileItsPrivilegeIsHeld(
            Route route, String held, String lacking, String sql, String answer) {
        Splitter.on(';')
                .omitEmptyStrings()
                .split(held)
                .forEach(privilege -> server.rows(route, "root", "GRANT " + privilege + " TO ann"));
        assertThat(server.run(route, "ann", sql).error()).contains(DENIED);
        server.rows(route, "root", "GRANT " + lacking + " TO ann");
        assertThat(server.rows(route, "ann", sql)).contains(answer);
        // By now the lookup lane has the statement's plan, or the cache its result.
        server.rows(route, "root", "REVOKE " + lacking + " FROM ann");
        assertThat(server.run(route, "ann", sql).error()).contains(DENIED);
    }

    @ParameterizedTest
    @EnumSource
    void noGrantMakesAnAdministrator(Route route) {
        server.asRoot("GRANT ALL ON DATABASE default TO ann");
        for (String sql : List.of(
                "BACKUP TO '" + folder.resolve("backup") + "'",
                "GRANT SELECT ON cdr TO bob",
                "CREATE ROLE mine",
                "CREATE SCHEMA mine",
                "SHOW BLACKLIST",
                "SELECT * FROM system.audit",
                "SELECT * FROM system.blacklist")) {
            assertThat(server.run(route, "ann", sql).error()).as(sql).contains("only an administrator");
        }
        assertThat(folder.resolve("backup")).doesNotExist();
    }

    @ParameterizedTest
    @EnumSource(names = {"PRESTO", "TRINO"})
    void aDriversListingsHoldOnlyWhatIsGranted(Route driver) throws SQLException {
        server.asRoot("GRANT SELECT (k) ON cdr TO ann");
        try (Connection connection = server.connect(driver, "ann")) {
            assertThat(SecureServer.textOf(
                            connection.getMetaData().getColumns(null, "default", "%", "%"),
                            "TABLE_NAME",
                            "COLUMN_NAME"))
                    .isEqualTo("cdr k");
            assertThat(SecureServer.run(connection, "SHOW TABLES").rows()).isEqualTo("cdr");
            assertThat(SecureServer.run(connection, "DESCRIBE cdr").rows())
                    .startsWith("k integer")
                    .doesNotContain("peer");
            assertThatThrownBy(() ->
                            connection.prepareStatement("SELECT peer FROM cdr").getMetaData())
                    .hasMessageContaining(DENIED);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PRESTO", "TRINO"})
    void aDriverSignsInWithATokenUntilItIsRevoked(Route driver) throws SQLException {
        String own = server.manage("", "token", "create", "bob", "--name", "driver", "--days", "1");
        try (Connection connection = server.connect(driver, Map.of("user", "bob", "accessToken", own))) {
            assertThat(SecureServer.run(connection, "SELECT current_user").rows())
                    .isEqualTo("bob");
            assertThat(server.manage("", "user", "list"))
                    .contains("bob\tuser\ttoken driver until")
                    .doesNotContain(own);
            server.manage("", "token", "revoke", "bob", "--name", "driver");
            assertThat(SecureServer.run(connection, "SELECT 1").error()).contains("Authentication failed");
        }
    }

    @Test
    void everyRouteButTheOpenOnesAsksForSignIn() {
        JsonNode routes =
                TestServer.json(server.send("ann", "GET", "/api/v1", "")).get("routes");
        List<String> open = Streams.stream(routes)
                .map(JsonNode::asText)
                .filter(route -> {
                    String[] parts = route.replaceAll("[{}]", "").split(" ", 2);
                    return server.send(server.request(parts[0], parts[1], "").header("X-Trino-User", "root"))
                                    .statusCode()
                            != 401;
                })
                .toList();
        assertThat(routes.toString()).contains("GET /metrics", "POST /v1/statement");
        assertThat(open)
                .containsExactlyInAnyOrder("GET /", "GET /console/{file}", "GET /health", "GET /api/v1/openapi.yaml");
    }

    @Test
    void aRouteThatNamesNoAudienceIsForAdministratorsWhateverItsPath() {
        try (HttpServer other = server.serve(routes -> routes.get("/v1/new", context -> context.result("seen")))) {
            String url = other.url() + "/v1/new";
            assertThat(server.send("ann", "GET", url, "").body()).contains("is for administrators");
            assertThat(server.send("root", "GET", url, "").body()).isEqualTo("seen");
        }
    }

    @Test
    void behindAProxyFailuresCountAndAreAuditedByTheClientsAddress() {
        server.addUser("finn");
        BiFunction<String, String, Integer> signIn =
                (chain, password) -> server.send(server.request("GET", "/api/v1", "")
                                .header("Authorization", SecureServer.basic("finn", password))
                                .header("X-Forwarded-For", chain))
                        .statusCode();
        assertThat(Stream.of(1, 2, 3, 4).map(made -> signIn.apply("198.51.100." + made + ", 192.0.2.1", "guess")))
                .containsExactly(401, 401, 401, 429);
        assertThat(signIn.apply("192.0.2.2", SecureServer.passwordOf("finn"))).isEqualTo(200);
        assertThat(server.asRoot("SELECT DISTINCT origin FROM system.audit WHERE user = 'finn'"))
                .isEqualTo("192.0.2.1");
    }

    /** These share the server, which takes long to start. */
    @Nested
    class Directory extends DirectoryCases {
        Directory() {
            super(server, ldap, issuer);
        }
    }

    @Nested
    class Impersonation extends ImpersonationCases {
        Impersonation() {
            super(server);
        }
    }

    @Test
    void healthIsOpenAndForeignPagesStayOut() {
        assertThat(server.send(server.request("GET", "/health", "")).statusCode())
                .isEqualTo(200);
        assertThat(server.send(server.request("POST", "/api/v1/sql", TestServer.statement("SELECT 1"))
                                .header("Authorization", "Bearer " + token)
                                .header("Origin", "https://elsewhere.example"))
                        .statusCode())
                .isEqualTo(403);
    }

    @Test
    void failedSignInsAreAuditedAndEndInALockout() {
        server.addUser("carl");
        List<Integer> statuses = Stream.of("guess-1", "guess-2", "guess-3", SecureServer.passwordOf("carl"))
                .map(password -> server.send(server.request("POST", "/api/v1/sessions", "")
                                .header("Authorization", SecureServer.basic("carl", password)))
                        .statusCode())
                .toList();
        assertThat(statuses).containsExactly(401, 401, 401, 429);
        assertThat(server.asRoot("SELECT event, count(*) FROM system.audit WHERE user = 'carl' GROUP BY 1"))
                .isEqualTo("SIGN_IN_FAILED 3");
    }

    @Test
    void aChangeToAUserHoldsForTheNextStatement() {
        server.addUser("dora", "--admin");
        assertThat(server.rows(Route.HTTP, "dora", "SELECT peer FROM cdr WHERE k = 1"))
                .isEqualTo("x");
        server.manage("", "user", "set", "dora", "--no-admin");
        assertThat(server.run(Route.HTTP, "dora", "SELECT peer FROM cdr WHERE k = 1")
                        .error())
                .contains(DENIED);
        server.manage("another password\n", "user", "password", "dora");
        assertThat(server.run(Route.HTTP, "dora", "SELECT 1").error()).contains("password is wrong");
        server.manage("", "user", "remove", "dora");
        assertThat(server.manage("", "user", "list"))
                .contains("root\tadministrator")
                .doesNotContain("dora");
    }

    @Test
    void usersSeeAndCancelOnlyTheirOwnStatements() {
        String endless = TestServer.statement("SELECT max(hash(id)) FROM range(0, 1000000000000000, 1, 1)");
        String id = TestServer.json(server.send("ann", "POST", "/api/v1/queries", endless))
                .get("id")
                .asText();
        String path = "/api/v1/queries/" + id;
        String listing = "SELECT user FROM system.running_queries WHERE id = '" + id + "'";
        try {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> server.rows(Route.HTTP, "ann", listing).equals("ann"));
            for (Route route : Route.values()) {
                assertThat(server.rows(route, "bob", listing.replace("user", "id")))
                        .isEmpty();
                assertThat(server.run(route, "bob", "CANCEL QUERY '" + id + "'").error())
                        .contains("No statement");
            }
            assertThat(Stream.of("GET", "DELETE")
                            .map(method -> server.send("bob", method, path, "").statusCode()))
                    .containsOnly(404);
        } finally {
            assertThat(server.send("ann", "DELETE", path, "").statusCode()).isEqualTo(202);
        }
        String session = TestServer.json(server.send("ann", "POST", "/api/v1/sessions", ""))
                .get("id")
                .asText();
        assertThat(server.send("bob", "POST", "/api/v1/sql", "{\"sql\": \"SET\", \"session\": \"" + session + "\"}")
                        .body())
                .contains("SESSION_NOT_FOUND");
    }

    @ParameterizedTest
    @EnumSource
    void aSettingIsClampedWithAWarningAndForItsSenderAlone(Route route) {
        String key = "spark.sql.shuffle.partitions";
        String before = server.asRoot("SET " + key);
        String set = route == Route.HTTP ? "SET " : "SET SESSION ";
        assertThat(server.run(route, "ann", set + key + " = 5000").warnings()).contains("The value used is 8");
        assertThat(server.rows(Route.HTTP, "bob", "SET " + key)).isEqualTo(before);
    }

    @Test
    void aLoadTakesItsPrivilegesAndLeavesLineage() throws IOException {
        String file = Files.writeString(folder.resolve("landing/day.csv"), "k,peer\n1,x\n")
                .toString();
        assertThat(server.call(token, "load", "--table", "landed", "--create", file)
                        .err())
                .contains("lacks CREATE");
        assertThat(server.call(token, "load", "--table", "cdr", file).err()).contains("lacks INSERT");
        server.asRoot("GRANT CREATE ON DATABASE default TO ann");
        Cli created = server.call(token, "load", "--table", "landed", "--create", file);
        assertThat(created.status()).as(created.err()).isZero();
        for (String path : List.of(file, file + ".missing")) {
            assertThat(server.call(token, "load", "--table", "landed", "--server-path", path)
                            .err())
                    .contains("server-path is for administrators");
        }
        server.asRoot("REVOKE SELECT, DELETE ON landed FROM ann");
        String[] overwrite = {"load", "--table", "landed", "--overwrite-where", "peer = 'x'", file};
        assertThat(server.call(token, overwrite).err()).contains("lacks DELETE");
        server.asRoot("GRANT DELETE ON landed TO ann");
        assertThat(server.call(token, overwrite).err()).contains("lacks SELECT");
        assertThat(server.send("root", "POST", "/api/v1/load?table=landed&server-path=" + file, "")
                        .statusCode())
                .isEqualTo(200);

        server.asRoot("CREATE VIEW loud AS SELECT upper(peer) AS name FROM landed WHERE k > 0");
        JsonNode upstream =
                lineage("root", "loud?column=name&direction=upstream").get("upstream");
        assertThat(upstream.get(0).get("columns"))
                .hasToString("[{\"source\":\"peer\",\"target\":\"name\",\"relation\":\"COMPUTE\"}]");
        assertThat(upstream.get(0).get("uses").toString()).contains("{\"column\":\"k\",\"purpose\":\"FILTER\"}");
        assertThat(upstream.get(1).at("/source/files").asText()).endsWith("day.csv");
        assertThat(lineage("root", "landed").at("/downstream/0/target/table").asText())
                .isEqualTo("loud");
        assertThat(lineage("bob", "landed"))
                .isEqualTo(JsonNodeFactory.instance
                        .objectNode()
                        .put("database", "default")
                        .put("table", "landed")
                        .setAll(Maps.toMap(
                                List.of("upstream", "downstream", "usage"),
                                any -> JsonNodeFactory.instance.arrayNode())));
        await().ignoreExceptions()
                .untilAsserted(() ->
                        assertThat(folder.resolve("events.jsonl")).content().contains("load.default.landed"));
    }

    @Test
    void theConfigurationChoosesTheShapeOfHivesListings() throws SQLException {
        try (Connection hive = server.connectToHive("root", "")) {
            assertThat(SecureServer.run(hive, "SET carbide.hive_listings").rows())
                    .endsWith("spark");
            assertThat(SecureServer.run(hive, "SHOW TABLES LIKE 'cells'").rows())
                    .isEqualTo("default cells false");
        }
    }

    @Test
    void aRunThatStartsAlsoEnds() {
        server.asRoot("CREATE TABLE runs (n BIGINT)");
        server.asRoot("INSERT INTO runs SELECT cell FROM cells");
        assertThat(server.run(Route.HTTP, "bob", "INSERT INTO runs VALUES (1)").error())
                .contains(DENIED);
        assertThat(server.run(Route.HTTP, "root", "INSERT INTO runs SELECT raise_error('private') FROM cells")
                        .error())
                .contains("private");
        String endless = "INSERT INTO runs SELECT sum(hash(id)) FROM range(0, 1000000000000, 1, 100000)";
        String id = TestServer.json(server.send("root", "POST", "/api/v1/queries", TestServer.statement(endless)))
                .get("id")
                .asText();
        await().ignoreExceptions()
                .untilAsserted(() -> assertThat(insertsIntoRuns()).containsEntry(id, "START"));
        server.send("root", "DELETE", "/api/v1/queries/" + id, "");
        await().ignoreExceptions()
                .untilAsserted(() -> assertThat(insertsIntoRuns().values())
                        .containsExactly("START COMPLETE", "START FAIL", "START ABORT"));
        assertThat(folder.resolve("events.jsonl")).content().doesNotContain("private");
    }

    /** The types of the events, by their run's id. */
    private static Map<String, String> insertsIntoRuns() throws IOException {
        Map<String, String> runs = new LinkedHashMap<>();
        Files.readAllLines(folder.resolve("events.jsonl")).stream()
                .map(line -> Json.read(line, JsonNode.class))
                .filter(event -> event.at("/job/name").asText().endsWith("insert.default.runs"))
                .forEach(event -> runs.merge(
                        event.at("/run/runId").asText(), event.get("eventType").asText(), (a, b) -> a + " " + b));
        return runs;
    }

    private static JsonNode lineage(String user, String path) {
        return TestServer.json(server.send(user, "GET", "/api/v1/lineage/default/" + path, ""));
    }

    @Test
    void noSecretIsKeptOrShown() throws IOException {
        server.send(server.request("POST", "/api/v1/sessions", "")
                .header("Authorization", SecureServer.basic("typed-secret", "x")));
        String set = server.run(Route.HTTP, "ann", "SET fs.s3a.secret.key=cloud-secret")
                .toString();
        assertThat(set).contains("is blocked");
        List<String> texts = List.of(
                set,
                server.call(token, "sql", "-e", "SET -v").out(),
                server.run(Route.HTTP, "root", "SET spark.authenticate.secret").toString(),
                server.asRoot("EXPLAIN EXTENDED SELECT count(*) FROM cdr"),
                server.asRoot("SELECT * FROM system.audit"),
                server.asRoot("SELECT user, statement, parameters, error_message FROM system.query_history"),
                Files.readString(folder.resolve("data/users.json")),
                Files.readString(folder.resolve("data/logs/carbide.log")));
        assertThat(texts).allSatisfy(text -> assertThat(text)
                .isNotEmpty()
                .doesNotContain(
                        token,
                        SecureServer.passwordOf("ann"),
                        SecureServer.KEYSTORE_PASSWORD,
                        TestLdap.SEARCHERS_PASSWORD,
                        SparkEnv.get().securityManager().getSecretKey(),
                        "typed-secret",
                        "cloud-secret"));
    }

    @ParameterizedTest
    @EnumSource
    void aStatementPastALimitIsRefused(Route route) {
        assertThat(server.run(route, "ann", "SELECT " + "(".repeat(5000) + "1" + ")".repeat(5000))
                        .error())
                .containsAnyOf("more than 100 deep", "nested too deeply");
        if (route != Route.HTTP) {
            assertThat(server.run(route, "ann", "SELECT '" + "x".repeat(1_000_000) + "'")
                            .error())
                    .contains("at most 1000000 bytes");
        }
    }
}
