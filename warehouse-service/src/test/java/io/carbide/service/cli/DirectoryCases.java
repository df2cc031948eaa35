package io.carbide.service.cli;

import static io.carbide.service.cli.SecureServer.passwordOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.nimbusds.jose.JOSEException;
import com.unboundid.ldap.sdk.LDAPException;
import io.carbide.service.TestIssuer;
import io.carbide.service.TestLdap;
import io.carbide.service.TestServer;
import io.carbide.service.cli.SecureServer.Route;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Users of the directory on every way in. The group readers has the role sites, which may read cells. {@link SecureServerTest} runs these. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class DirectoryCases {
    static final String SETTINGS =
            """
            directory.cache-seconds = 1
            directory.roles.sites = readers
            directory.roles.guests = visitors
            directory.administrators = keepers
            """;

    private static final String READ = "SELECT concat(current_user(), ' ', site) AS seen FROM cells";

    private final SecureServer server;
    private final TestLdap ldap;
    private final TestIssuer issuer;

    DirectoryCases(SecureServer server, TestLdap ldap, TestIssuer issuer) {
        this.server = server;
        this.ldap = ldap;
        this.issuer = issuer;
    }

    @BeforeAll
    void addUsers() throws LDAPException {
        for (String user : List.of("kim", "lee", "max", "ned", "boss", "portal")) {
            ldap.addUser(user, passwordOf(user));
        }
        ldap.setMembers("readers", "kim", "lee");
        ldap.setMembers("keepers", "boss");
        server.asRoot("CREATE ROLE sites");
        server.rows(Route.HTTP, "boss", "GRANT SELECT ON cells TO sites");
    }

    private String run(String user, String sql) {
        return server.run(Route.HTTP, user, sql).rowsOrError();
    }

    private String runFor(String user, String tool, String sql) {
        return SecureServer.outcomeOf(server.send(server.request("POST", "/api/v1/sql", TestServer.statement(sql))
                        .header("Authorization", SecureServer.basic(tool, passwordOf(tool)))
                        .header("X-Carbide-User", user)))
                .rowsOrError();
    }

    private static String run(Connection connection, String sql) {
        return SecureServer.run(connection, sql).rowsOrError();
    }

    @Test
    void aPasswordAndATokenWorkOnEveryWayIn() throws SQLException, JOSEException {
        String token = issuer.sign(issuer.claims("kim", Instant.now().plusSeconds(600)));
        for (Route route : Route.values()) {
            assertThat(server.rows(route, "kim", "SELECT site FROM cells")).isEqualTo("hill");
        }
        for (Route driver : List.of(Route.PRESTO, Route.TRINO)) {
            try (Connection connection = server.connect(driver, Map.of("user", "kim", "accessToken", token))) {
                assertThat(run(connection, "SELECT site FROM cells")).isEqualTo("hill");
            }
        }
        for (String secret : List.of(passwordOf("kim"), token)) {
            for (String way : List.of("", ";auth=noSasl")) {
                try (Connection connection = server.connectToHive("kim", secret, way)) {
                    assertThat(run(connection, READ)).as(way).isEqualTo("kim hill");
                }
            }
        }
        assertThat(server.call(token, "sql", "-e", READ).out()).contains("kim hill");
        assertThat(server.call(Map.of("CARBIDE_USER", "kim", "CARBIDE_PASSWORD", passwordOf("kim")), "sql", "-e", READ)
                        .out())
                .contains("kim hill");
        assertThat(server.call(Map.of("CARBIDE_PASSWORD", "x"), "sql", "-e", READ)
                        .err())
                .contains("needs a user's name in CARBIDE_USER");
        assertThat(run("max", READ)).contains("Permission denied");
    }

    @Test
    void rolesAndGrantsAreShownAndGivenByName() throws SQLException {
        assertThat(server.asRoot("SHOW ROLES")).contains("sites group readers");
        assertThat(run("kim", "SHOW ROLES")).isEqualTo("sites kim");
        assertThat(run("kim", "SHOW GRANTS")).contains("sites ROLE SELECT default cells");
        assertThat(server.asRoot("SHOW GRANTS FOR lee")).contains("sites ROLE SELECT default cells");
        assertThat(run("root", "GRANT SELECT ON cells TO nobody")).contains("There is no user or role nobody");
        assertThat(server.run(Route.HTTP, "root", "REVOKE ROLE sites FROM kim").warnings())
                .contains("stays with the members of group readers");

        server.asRoot("GRANT CREATE ON DATABASE default TO max");
        assertThat(run("max", "CREATE VIEW of_max AS SELECT 1 AS n")).isEmpty();
        assertThat(run("max", "SELECT * FROM of_max")).isEqualTo("1");
        try (Connection hive = server.connectToHive("kim", "?carbide.hive_listings=hive")) {
            assertThat(run(hive, "SHOW TABLES")).isEqualTo("cells");
            for (String table : List.of("of_max", "missing")) {
                assertThat(run(hive, "DESCRIBE " + table)).contains("Table not found " + table);
            }
        }
        assertThat(run("max", "DROP VIEW of_max")).isEmpty();
    }

    @Test
    void noGrantPassesBetweenALocalUserAndTheDirectorysOfTheSameName() {
        server.asRoot("GRANT SELECT ON cells TO ned");
        assertThat(run("ned", READ)).isEqualTo("ned hill");
        server.addUser("ned");
        assertThat(run("ned", READ)).contains("Permission denied");
        server.asRoot("GRANT SELECT ON cells TO ned");
        server.manage("", "user", "remove", "ned");
        assertThat(run("ned", READ)).contains("Permission denied");
    }

    @Test
    void filtersAndMasksFollowTheUserOnEveryWayIn() throws JOSEException, LDAPException {
        ldap.addUser("pat", passwordOf("pat"));
        ldap.setMembers("visitors", "pat");
        Stream.of(
                        "CREATE ROLE guests",
                        "CREATE TABLE rooms AS SELECT * FROM VALUES (1, 'hall'), (2, 'vault') AS rooms (n, name)",
                        "GRANT SELECT ON rooms TO public",
                        "CREATE ROW FILTER first ON rooms FOR ROLE guests AS n = 1",
                        "CREATE MASK short ON rooms (name) FOR pat AS left(name, 1)")
                .forEach(server::asRoot);
        String read = "SELECT concat_ws('+', collect_list(name), 'only') FROM rooms";
        String token = issuer.sign(issuer.claims("pat", Instant.now().plusSeconds(600)));
        try {
            assertThat(run("pat", read)).isEqualTo("h+only");
            assertThat(runFor("pat", "root", read)).isEqualTo("h+only");
            assertThat(server.call(token, "sql", "--format=csv", "-e", read)
                            .out()
                            .lines())
                    .endsWith("h+only");
            server.addUser("pat");
            server.asRoot("SELECT 1");
            server.manage("", "user", "remove", "pat");
            assertThat(run("pat", read)).isEqualTo("h+only");
            assertThat(run("root", "CREATE ROW FILTER typo ON rooms FOR gests AS false"))
                    .contains("There is no user or role gests");
        } finally {
            server.asRoot("DROP TABLE rooms");
        }
    }

    @Test
    void aToolActsWithTheUsersGroupsButNotForAnAdministrator() {
        assertThat(runFor("kim", "portal", READ)).contains("may not act for kim");
        server.asRoot("GRANT IMPERSONATE ON ALL USERS TO portal");
        assertThat(runFor("kim", "portal", READ)).isEqualTo("kim hill");
        assertThat(runFor("boss", "portal", READ)).contains("may not act for boss");
        assertThat(runFor("nobody", "portal", READ)).contains("may not act for nobody");
        server.asRoot("REVOKE IMPERSONATE ON ALL USERS FROM portal");
        server.asRoot("GRANT IMPERSONATE ON USER portal TO sites");
        assertThat(runFor("portal", "kim", "SELECT current_user()")).isEqualTo("portal");
        server.asRoot("REVOKE IMPERSONATE ON USER portal FROM sites");
    }

    @Test
    void aChangedGroupAndARemovalReachAnOpenConnection() throws SQLException, LDAPException {
        ldap.addUser("oz", passwordOf("oz"));
        try (Connection connection = server.connectToHive("oz", "")) {
            assertThat(run(connection, READ)).contains("Permission denied");
            ldap.setMembers("readers", "kim", "lee", "oz");
            await().untilAsserted(() -> assertThat(run(connection, READ)).isEqualTo("oz hill"));
            ldap.server().delete(TestLdap.dnOf("oz"));
            await().untilAsserted(() -> assertThat(run(connection, READ)).contains("no longer valid"));
        }
    }

    @Test
    void inAnOutageEvenAUsersOwnGrantsAreOfNoUse() throws SQLException, LDAPException {
        server.asRoot("GRANT SELECT ON cells TO lee");
        try (Connection connection = server.connectToHive("lee", "")) {
            ldap.stop();
            try {
                await().untilAsserted(() -> assertThat(run(connection, READ)).contains("UNAVAILABLE"));
                assertThat(server.send("lee", "POST", "/api/v1/sql", TestServer.statement(READ))
                                .statusCode())
                        .isEqualTo(503);
                assertThatThrownBy(() -> server.connectToHive("lee", "")).hasMessageContaining("LDAP directory");
                assertThat(runFor("lee", "root", READ)).contains("LDAP directory cannot be used");
                assertThat(server.asRoot(READ)).isEqualTo("root hill");
                assertThat(server.asRoot("REVOKE SELECT ON cells FROM lee")).isEmpty();
            } finally {
                ldap.restart();
                await().untilAsserted(() -> assertThat(run(connection, READ)).isEqualTo("lee hill"));
            }
        }
    }
}
