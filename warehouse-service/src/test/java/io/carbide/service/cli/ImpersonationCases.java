package io.carbide.service.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.service.TestServer;
import io.carbide.service.cli.SecureServer.Route;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The tool svc, which may read cdr, acts for eve, who may read cells. {@link SecureServerTest} runs these. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ImpersonationCases {
    /** The ways to name a user. */
    enum Way {
        HTTP,
        HTTP_WITH_TRINOS_HEADER,
        COMMAND_LINE,
        PRESTO_USER,
        TRINO_USER,
        TRINO_SESSION_USER,
        TRINO_STATEMENT,
        HIVE,
        HIVE_CONF
    }

    private static final String WHO = "SELECT current_user";
    private static final String REFUSED = "svc may not act for ";

    private final SecureServer server;
    private String token;

    ImpersonationCases(SecureServer server) {
        this.server = server;
    }

    @BeforeAll
    void addUsers() {
        server.addUser("svc");
        server.addUser("eve", "--no-password");
        token = server.manage("", "token", "create", "svc");
        server.asRoot("GRANT SELECT ON cdr TO svc");
        server.asRoot("GRANT SELECT ON cells TO eve");
    }

    @AfterEach
    void revoke() {
        server.asRoot("REVOKE IMPERSONATE ON ALL USERS FROM svc, eve");
    }

    private Connection connect(Route driver, String key, String user) throws SQLException {
        Map<String, String> properties = new HashMap<>(Map.of("user", "svc", "accessToken", token));
        properties.put(key, user);
        return server.connect(driver, properties);
    }

    private HttpRequest.Builder request(String method, String path, String body) {
        return server.request(method, path, body).header("Authorization", "Bearer " + token);
    }

    private HttpResponse<String> sendAs(String user, String method, String path, String body) {
        return server.send(request(method, path, body).header("X-Carbide-User", user));
    }

    /** The rows, or the error. */
    private String run(Way way, String user, String sql) {
        if (way == Way.HTTP) {
            return SecureServer.outcomeOf(sendAs(user, "POST", "/api/v1/sql", TestServer.statement(sql)))
                    .rowsOrError();
        }
        if (way == Way.HTTP_WITH_TRINOS_HEADER) {
            return SecureServer.outcomeOf(server.send(request("POST", "/api/v1/sql", TestServer.statement(sql))
                            .header("X-Trino-User", user)))
                    .rowsOrError();
        }
        if (way == Way.COMMAND_LINE) {
            Cli run = server.call(token, "sql", "--as", user, "--format=csv", "-e", sql);
            return run.status() == 0 ? run.out().lines().toList().get(1) : run.err();
        }
        try (Connection connection =
                switch (way) {
                    case PRESTO_USER -> connect(Route.PRESTO, "user", user);
                    case TRINO_USER -> connect(Route.TRINO, "user", user);
                    case TRINO_SESSION_USER -> connect(Route.TRINO, "sessionUser", user);
                    case HIVE -> server.connectToHive("svc", ";hive.server2.proxy.user=" + user);
                    case HIVE_CONF -> server.connectToHive("svc", "?hive.server2.proxy.user=" + user);
                    default -> server.connect(Route.TRINO, "svc");
                }) {
            String refusal = way == Way.TRINO_STATEMENT ? run(connection, "SET SESSION AUTHORIZATION " + user) : "";
            return refusal.isEmpty() ? run(connection, sql) : refusal;
        } catch (SQLException e) {
            return e.getMessage();
        }
    }

    private static String run(Connection connection, String sql) {
        return SecureServer.run(connection, sql).rowsOrError();
    }

    @ParameterizedTest
    @EnumSource
    void aClientThatNamesAnotherUserRunsAsThatUserOrIsRefused(Way way) {
        assertThat(run(way, "eve", "SELECT peer FROM cdr WHERE k = 1")).contains(REFUSED + "eve");
        assertThat(run(way, "SVC", WHO)).isEqualTo("svc");
        server.asRoot("GRANT IMPERSONATE ON USER eve TO svc");
        assertThat(run(way, "Eve", "SELECT current_user AS by_" + way + " FROM cells"))
                .isEqualTo("eve");
        assertThat(run(way, "eve", "SELECT peer FROM cdr WHERE k = 1")).contains("eve has no privilege on default.cdr");
        assertThat(run(way, "bob", WHO)).contains(REFUSED + "bob");
        assertThat(server.asRoot("SELECT user, impersonated_by FROM system.query_history WHERE statement LIKE '% by_"
                        + way + " FROM cells'"))
                .isEqualTo("eve svc");
    }

    @Test
    void theAuditHasBothNames() {
        server.addUser("gus", "--no-password");
        run(Way.HTTP, "gus", WHO);
        server.asRoot("GRANT IMPERSONATE ON USER gus TO svc");
        run(Way.HTTP, "gus", WHO);
        run(Way.TRINO_USER, "gus", "SELECT * FROM cdr");
        assertThat(server.asRoot("SELECT event, user, impersonated_by FROM system.audit"
                        + " WHERE user = 'gus' OR detail LIKE '%USER gus%' ORDER BY 1, 2"))
                .isEqualTo(
                        "GRANTS_CHANGED root null, IMPERSONATED gus svc, PERMISSION_DENIED gus svc, PERMISSION_DENIED svc null");
    }

    @Test
    void onlyAGrantThatNamedAnAdministratorReachesOne() {
        server.addUser("hal", "--no-password");
        server.asRoot("GRANT IMPERSONATE ON ALL USERS TO svc");
        server.asRoot("GRANT IMPERSONATE ON USER hal TO svc");
        assertThat(run(Way.HTTP, "bob", WHO)).isEqualTo("bob");
        assertThat(run(Way.HTTP, "root", WHO)).contains(REFUSED + "root, or there is no such user");
        assertThat(run(Way.HTTP, "nobody", WHO)).contains(REFUSED + "nobody, or there is no such user");
        server.manage("", "user", "set", "hal", "--admin");
        assertThat(run(Way.HTTP, "hal", WHO)).contains(REFUSED + "hal");
        assertThat(server.run(Route.HTTP, "root", "GRANT IMPERSONATE ON USER hal TO svc")
                        .warnings())
                .contains("hal is an administrator");
        assertThat(run(Way.HTTP, "hal", "SHOW BLACKLIST")).isEmpty();
    }

    @Test
    void anAdministratorActsForAnybodyWithThatUsersRightsAlone() throws SQLException {
        try (Connection connection = server.connectToHive("root", ";hive.server2.proxy.user=eve")) {
            assertThat(run(connection, WHO)).isEqualTo("eve");
            assertThat(run(connection, "GRANT SELECT ON cdr TO eve")).contains("only an administrator");
        }
    }

    @Test
    void aToolsUserCannotBorrowItsRightNorTheToolItsUsers() throws SQLException {
        server.asRoot("GRANT IMPERSONATE ON ALL USERS TO svc");
        try (Connection connection = connect(Route.TRINO, "sessionUser", "eve")) {
            assertThat(run(connection, "SET SESSION AUTHORIZATION bob")).contains("eve may not act for bob");
            assertThat(run(connection, "SET SESSION AUTHORIZATION svc")).contains("eve may not act for svc");
            server.asRoot("GRANT IMPERSONATE ON USER root TO eve");
            assertThat(run(connection, "SET SESSION AUTHORIZATION root")).contains(REFUSED + "root");
            server.asRoot("GRANT IMPERSONATE ON USER bob TO eve");
            assertThat(run(connection, "SET SESSION AUTHORIZATION 'bob'")).isEmpty();
            assertThat(run(connection, WHO)).isEqualTo("bob");
            server.asRoot("REVOKE IMPERSONATE ON USER bob FROM eve");
            assertThat(run(connection, WHO)).contains("eve may not act for bob");
            assertThat(run(connection, "RESET SESSION AUTHORIZATION")).isEmpty();
            assertThat(run(connection, WHO)).isEqualTo("eve");
        }
    }

    @Test
    void anOpenSessionLosesItsUserWithTheGrantTheRoleOrTheUser() throws SQLException {
        server.addUser("ida", "--no-password");
        server.asRoot("CREATE ROLE tools");
        server.asRoot("GRANT ROLE tools TO svc");
        server.asRoot("GRANT IMPERSONATE ON USER ida TO tools");
        try (Connection connection = server.connectToHive("svc", ";hive.server2.proxy.user=ida")) {
            assertThat(run(connection, WHO)).isEqualTo("ida");
            server.asRoot("DROP ROLE tools");
            assertThat(run(connection, WHO)).contains(REFUSED);
            assertThatThrownBy(() -> connection.getMetaData().getTables(null, "%", "%", null))
                    .hasMessageContaining(REFUSED);
            server.asRoot("GRANT IMPERSONATE ON USER ida TO svc");
            assertThat(run(connection, WHO)).isEqualTo("ida");
            server.manage("", "user", "remove", "ida");
            assertThat(run(connection, WHO)).contains(REFUSED);
            server.addUser("ida", "--no-password");
            assertThat(run(connection, WHO)).contains(REFUSED);
        }
    }

    @Test
    void aStatementIsFollowedByItsUserAndByTheToolButNotByTheToolsOtherUsers() {
        server.asRoot("GRANT IMPERSONATE ON ALL USERS TO svc");
        String submitted = sendAs("ann", "POST", "/api/v1/queries", TestServer.statement(WHO))
                .headers()
                .firstValue("Location")
                .orElseThrow();
        assertThat(sendAs("ann", "GET", submitted, "").statusCode()).isEqualTo(200);
        assertThat(server.send("ann", "GET", submitted, "").statusCode()).isEqualTo(200);
        assertThat(sendAs("bob", "GET", submitted, "").statusCode()).isEqualTo(404);
        String id = TestServer.json(
                        server.send(request("POST", "/v1/statement", WHO).header("X-Trino-User", "ann")))
                .get("id")
                .asText();
        assertThat(run(Way.TRINO_USER, "bob", "CALL system.runtime.kill_query('" + id + "')"))
                .contains("There is no statement");
        server.asRoot("REVOKE IMPERSONATE ON ALL USERS FROM svc");
        assertThat(sendAs("ann", "GET", submitted, "").statusCode()).isEqualTo(403);
        assertThat(server.send(request("DELETE", submitted, "")).statusCode()).isIn(200, 202);
        server.send(request("DELETE", "/v1/query/" + id, "").header("X-Trino-User", "ann"));
        assertThat(server.send(request("GET", "/v1/statement/" + id + "/1", "")).body())
                .contains("The statement was cancelled");
    }

    @ParameterizedTest
    @ValueSource(strings = {"X-Trino-User", "X-Presto-User", "X-Trino-Original-User"})
    void noHeaderThatNamesAUserIsOverlooked(String header) {
        HttpRequest.Builder named = request("POST", "/v1/statement", WHO)
                .header("X-Presto-Source", "tool")
                .header(header, "eve");
        assertThat(server.send(named).body()).contains(REFUSED + "eve");
        assertThat(server.send(named.header(header, "svc")).body()).contains("more than one user");
    }

    @Test
    void saslsOwnWayToNameAUserCountsToo() throws IOException {
        assertThat(server.refusalOfSasl("eve\0svc\0" + token)).contains(REFUSED + "eve");
    }

    @Test
    void aClientThatCannotChangeItsUserIsToldSo() throws SQLException {
        server.asRoot("GRANT IMPERSONATE ON USER eve TO svc");
        String set = "SET SESSION AUTHORIZATION eve";
        String told = "is for Trino clients";
        assertThat(server.run(Route.HTTP, "svc", set).error()).contains(told);
        assertThat(server.run(Route.PRESTO, "svc", set).error()).contains(told);
        assertThat(server.call(token, "sql", "--dialect=trino", "-e", set).err())
                .contains(told);
        try (Connection connection = server.connectToHive("svc", "")) {
            assertThat(run(connection, set)).contains(told);
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyDialectGrantsShowsAndRevokes(Route route) {
        server.rows(route, "root", "GRANT IMPERSONATE ON USER eve TO svc");
        server.rows(route, "root", "GRANT IMPERSONATE ON ALL USERS TO USER svc");
        assertThat(server.rows(route, "svc", "SHOW GRANTS"))
                .contains("svc USER IMPERSONATE ON ALL USERS null", "svc USER IMPERSONATE ON USER eve null");
        assertThat(server.run(route, "root", "GRANT IMPERSONATE ON USER nobody TO svc")
                        .error())
                .contains("There is no user nobody");
        server.rows(route, "root", "REVOKE IMPERSONATE ON ALL USERS FROM svc");
        assertThat(server.rows(route, "root", "SHOW GRANTS FOR svc")).doesNotContain("IMPERSONATE");
    }
}
