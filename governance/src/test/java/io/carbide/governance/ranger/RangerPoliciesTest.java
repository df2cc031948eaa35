package io.carbide.governance.ranger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import io.carbide.engine.statement.Privilege;
import io.carbide.governance.access.Rights;
import io.carbide.governance.catalog.DataName;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RangerPoliciesTest {
    private static final DataName CHARGE = new DataName("calls", "cdr", "charge");

    @TempDir
    Path folder;

    private static String export() throws IOException {
        return new String(
                RangerPoliciesTest.class
                        .getResourceAsStream("/ranger-export.json")
                        .readAllBytes(),
                UTF_8);
    }

    private RangerPolicies from(String json) throws IOException {
        return new RangerPolicies(
                new RangerConfig.FromFile("warehouse", Files.writeString(folder.resolve("policies.json"), json)),
                Policies.CATALOG);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
            ann | analysts | SELECT | calls   | cdr   | charge | true  | true
            ann | analysts | SELECT | CALLS   | Cdr   | Charge | true  | true
            ann | analysts | SELECT | calls   | cdr   | msisdn | false | false
            ann | analysts | SELECT | calls   | cdr   | peer   | true  | true
            ann | analysts | SELECT | calls   | cells | region | true  | true
            ann | analysts | INSERT | calls   | cdr   |        | false | true
            ann | analysts | DROP   | calls   |       |        | false | true
            ann | others   | SELECT | calls   | cdr   | charge | false | false
            ann | others   | CREATE | home_ann| notes |        | true  | true
            ann | others   | CREATE | home_bob| notes |        | false | false
            etl | others   | INSERT | calls   | cdr   |        | true  | true
            etl | analysts | INSERT | calls   | cdr   |        | false | true
            etl | others   | DELETE | calls   | cdr   |        | true  | true
            etl | others   | SELECT | calls   | cdr   | charge | false | true
            eve | others   | SELECT | calls   | cdr   | charge | false | false
            eve | others   | SELECT | calls   |       |        | false | false
            """)
    void rangersEngineDecides(
            String user,
            String group,
            Privilege privilege,
            String database,
            String table,
            String column,
            boolean allows,
            boolean reveals)
            throws IOException {
        DataName name = new DataName(database, Objects.toString(table, ""), Objects.toString(column, ""));
        try (RangerPolicies policies = from(export())) {
            Rights rights = policies.rightsOf(user, Set.of(group));
            assertThat(List.of(rights.allow(privilege, name), rights.reveal(name)))
                    .containsExactly(allows, reveals);
        }
    }

    @Test
    void aChangedFileHoldsAtOnceAndABrokenOneLetsNobodyIn() throws IOException {
        try (RangerPolicies policies = from("\uFEFF" + export().replace("\n", "\r\n"))) {
            assertThat(policies.rightsOf("ann", Set.of("analysts")).allow(Privilege.SELECT, CHARGE))
                    .isTrue();
            Files.writeString(folder.resolve("policies.json"), export().replace("analysts", "auditors"));
            assertThat(policies.rightsOf("ann", Set.of("analysts")).allow(Privilege.SELECT, CHARGE))
                    .isFalse();
            Files.writeString(folder.resolve("policies.json"), "{\"policies\": [");
            assertThatThrownBy(() -> policies.rightsOf("ann", Set.of())).hasMessageContaining("cannot be used");
        }
    }

    @Test
    void policiesWhoseDenialsWouldBeLostAreRefused() {
        assertThatThrownBy(() -> from(export().replace("\"groups\": [\"analysts\"]", "\"roles\": [\"analysts\"]")))
                .hasMessageContaining("restricts a role");
        assertThatThrownBy(() -> from(export().replace("\"id\": 2,", "\"id\": 2, \"zoneName\": \"eu\",")))
                .hasMessageContaining("security zone");
        assertThatThrownBy(
                        () -> from(
                                export().replace(
                                                "\"users\": [\"etl\"]",
                                                "\"users\": [\"etl\"], \"conditions\": [{\"type\": \"ip-range\", \"values\": [\"127.0.0.1\"]}]")))
                .hasMessageContaining("has a condition");
        assertThatThrownBy(() -> from(export().replace("\"warehouse\"", "\"other\"")))
                .hasMessageContaining("none is of the service warehouse");
    }

    @Test
    void adminIsPolledAndItsLastAnswerHoldsWhileItIsDown() throws IOException {
        Map<String, String> replies = new ConcurrentHashMap<>(Map.of(
                "/service/plugins/secure/policies/download/warehouse",
                export().replace("\"groups\": [\"analysts\"]", "\"roles\": [\"analysts\"]"),
                "/service/roles/secure/download/warehouse",
                "{\"roleVersion\": 1, \"rangerRoles\": [{\"name\": \"analysts\", \"users\": [{\"name\": \"ann\"}]}]}"));
        AtomicInteger refused = new AtomicInteger();
        HttpServer admin = adminWith(replies, refused);
        RangerConfig config = configFor(admin);
        try (RangerPolicies policies = new RangerPolicies(config, Policies.CATALOG)) {
            assertThat(policies.rightsOf("ann", Set.of()).allow(Privilege.SELECT, CHARGE))
                    .isTrue();
            replies.computeIfPresent(
                    "/service/roles/secure/download/warehouse", (path, roles) -> roles.replace("ann", "bob"));
            await().until(() -> !policies.rightsOf("ann", Set.of()).allow(Privilege.SELECT, CHARGE));
            replies.clear();
            await().until(() -> refused.get() > 1);
            assertThat(policies.rightsOf("bob", Set.of()).allow(Privilege.SELECT, CHARGE))
                    .isTrue();
            assertThatThrownBy(() -> new RangerPolicies(config, Policies.CATALOG))
                    .hasMessageContaining("status 503")
                    .hasMessageNotContaining("secret");
        } finally {
            admin.stop(0);
        }
    }

    @Test
    void tagsComeFromAdminWhichMustGiveThemOnce() throws IOException {
        String policies = "/service/plugins/secure/policies/download/warehouse";
        String tags = "/service/tags/secure/download/warehouse";
        Map<String, String> replies = new ConcurrentHashMap<>(Map.of(
                policies,
                Policies.document(Policies.listed(Policies.OPEN), Policies.byTag(Policies.EXPIRES_ON)),
                "/service/roles/secure/download/warehouse",
                "{}"));
        HttpServer admin = adminWith(replies, new AtomicInteger());
        try {
            assertThatThrownBy(() -> new RangerPolicies(configFor(admin), Policies.CATALOG))
                    .hasMessageContainingAll("EXPIRES_ON", "tag.download.auth.users");
            replies.put(tags, "{}");
            try (RangerPolicies polled = new RangerPolicies(configFor(admin), Policies.CATALOG)) {
                Predicate<DataName> reads =
                        name -> polled.rightsOf("ann", Set.of()).allow(Privilege.SELECT, name);
                assertThat(reads).accepts(CHARGE);
                replies.put(tags, Policies.tagged("calls.cdr", "EXPIRES_ON", "2020/01/01"));
                await().until(() -> !reads.test(CHARGE));
                replies.remove(tags);
                replies.computeIfPresent(
                        policies,
                        (path, all) ->
                                all.replace("\"database\": {\"values\": [\"*", "\"database\": {\"values\": [\"calls"));
                await().until(() -> !reads.test(Policies.name("sales.orders.charge")));
                assertThat(reads).accepts(Policies.name("calls.cells.charge")).rejects(CHARGE);
            }
        } finally {
            admin.stop(0);
        }
    }

    private static HttpServer adminWith(Map<String, String> replies, AtomicInteger refused) throws IOException {
        HttpServer admin = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        admin.createContext("/", exchange -> {
            String body = replies.get(exchange.getRequestURI().getPath());
            boolean answers = body != null
                    && "Basic cGx1Z2luOnNlY3JldA=="
                            .equals(exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.sendResponseHeaders(answers ? 200 : 503, 0);
            refused.addAndGet(answers ? 0 : 1);
            exchange.getResponseBody().write(Objects.toString(body, "").getBytes(UTF_8));
            exchange.close();
        });
        admin.start();
        return admin;
    }

    private static RangerConfig configFor(HttpServer admin) {
        return new RangerConfig.FromAdmin(
                "warehouse",
                URI.create("http://127.0.0.1:" + admin.getAddress().getPort()),
                "plugin",
                "secret",
                Duration.ofMillis(50));
    }
}
