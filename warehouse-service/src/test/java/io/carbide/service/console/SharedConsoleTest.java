package io.carbide.service.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.BaseEncoding;
import io.carbide.governance.signin.Account;
import io.carbide.governance.signin.UsersFile;
import io.carbide.service.TestServer;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.internal.SQLConf;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console of a server with users, on which a workload has left findings, advice and an entry in the blacklist. */
@Tag("slow")
public class SharedConsoleTest {
    private static final String PASSWORD = "pässword-of-ann";
    private static final String TOKEN = Account.Token.newSecret();

    private static Browser browser;
    private static TestServer server;

    /** Called through {@code reflect}. Only the cautious route turns broadcasts off. */
    public static String failUnlessCautious(String value) {
        if (SQLConf.get().autoBroadcastJoinThreshold() >= 0) {
            throw new IllegalStateException("A planted fault");
        }
        return value;
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        browser = new Browser(folder);
        server = TestServer.separate("allow.functions = reflect\nblacklist.failures = 1\n");
        for (String table : List.of("calls", "secrets")) {
            server.rows(
                    "CREATE TABLE " + table
                            + " (id BIGINT, cell INT) PARTITIONED BY (area INT) TBLPROPERTIES ('PARTITION_TYPE'='HASH', 'NUM_PARTITIONS'='20')");
            server.rows("INSERT INTO " + table + " SELECT id, id % 200, id % 20 FROM range(12000)");
            IntStream.range(0, 3).forEach(i -> server.rows("SELECT count(*) FROM " + table + " WHERE cell = 10" + i));
        }
        server.rows("SELECT reflect('" + SharedConsoleTest.class.getName()
                + "', 'failUnlessCautious', string(id)) FROM range(1)");
        UsersFile users = UsersFile.in(server.dataFolder());
        users.add(Account.named("root")
                .asAdministrator()
                .withToken(Account.Token.of("console", TOKEN, Optional.empty())));
        users.add(Account.named("ann").withPassword(PASSWORD));
        Browser.eventually(() ->
                assertThat(server.send("GET", "/metrics", "").statusCode()).isEqualTo(401));
        asRoot("GRANT SELECT ON TABLE calls TO USER ann");
        asRoot("GRANT SELECT (cell) ON TABLE secrets TO USER ann");
        asRoot("CREATE TABLE unseen AS SELECT id FROM calls");
        asRoot(
                "CREATE TABLE people AS SELECT * FROM VALUES ('north', '5551234'), ('south', '5559876') t (area, phone)");
        asRoot("CREATE ROLE north");
        asRoot("GRANT ROLE north TO USER ann");
        asRoot("GRANT SELECT ON TABLE people TO ROLE north");
        asRoot("CREATE ROW FILTER own ON people FOR ROLE north AS area = 'north'");
        asRoot("CREATE MASK hide ON people (phone) FOR ROLE north AS concat(left(phone, 3), '****')");
    }

    private static void asRoot(String sql) {
        HttpResponse<String> reply = server.send(server.request("POST", "/api/v1/sql", TestServer.statement(sql))
                .header("Authorization", "Bearer " + TOKEN));
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(browser).ifPresent(Browser::close);
        Optional.ofNullable(server).ifPresent(TestServer::stop);
    }

    @AfterEach
    void nothingBroke() {
        assertThat(browser.problems()).isEmpty();
    }

    @Test
    void metricsNeedAUserButNoGrantAndNameNobody() {
        String ann = BaseEncoding.base64().encode(("ann:" + PASSWORD).getBytes(UTF_8));

        HttpResponse<String> reply =
                server.send(server.request("GET", "/metrics", "").header("Authorization", "Basic " + ann));

        assertThat(reply.body()).contains("carbide_tables 4.0").doesNotContain("secrets", "unseen", "\"root\"");
        assertThat(server.send("GET", "/metrics", "").statusCode()).isEqualTo(401);
    }

    private static String page() {
        Browser.eventually(() -> assertThat(browser.all(".loading")).isEmpty());
        return browser.all("main").get(0).getText();
    }

    @Test
    void aUserSeesOnlyWhatIsGranted() throws IOException {
        browser.open(server.url(), "tables/default.calls");
        browser.signIn("ann", "a wrong one");
        browser.sees(".failure", "The user or the password is wrong");
        browser.photograph("sign-in");
        browser.signIn("ann", PASSWORD);
        browser.sees("main", "Partitions (20)", "Lineage");
        assertThat(page()).doesNotContain("unseen");

        browser.click("Advice");
        browser.sees(".advice", "default.calls");
        assertThat(page()).doesNotContain("secrets");
        browser.click("Apply");
        browser.driver.switchTo().alert().accept();
        browser.sees(".failure", "PERMISSION_DENIED");

        browser.click("Editor");
        browser.sees(".tree", "calls", "secrets");
        assertThat(page()).doesNotContain("unseen");
        browser.run("SELECT median(cell) FROM calls");
        browser.click("Plan and timings");
        browser.sees("main", "20 read", "HashAggregate");

        browser.click("Editor");
        browser.run("SELECT median(cell) AS middle FROM secrets");
        browser.sees(".grid", "middle");
        browser.click("Plan and timings");
        browser.sees("main", "No plan to show");
        assertThat(page()).doesNotContain("Partitions read and skipped");

        browser.click("History");
        browser.sees(".list", "SELECT median(cell) FROM calls");
        assertThat(page()).doesNotContain("INSERT", "GRANT");
        browser.click("Blacklist");
        browser.sees(".failure", "PERMISSION_DENIED");

        browser.click("Sign out");
        browser.sees("h1", "Sign in");
    }

    @Test
    void filtersAndMasksHoldInTheGridTheDownloadAndTheTablesPage() throws IOException {
        browser.open(server.url(), "editor");
        browser.signIn("ann", PASSWORD);
        browser.run("SELECT * FROM people");
        browser.sees(".summary", "1 row");
        browser.sees(".grid", "555****");
        assertThat(browser.download()).isEqualTo("\uFEFFarea,phone\nnorth,555****\n");

        browser.click("Tables");
        browser.click("people");
        browser.sees("main", "phone");
        assertThat(page()).doesNotContain("south", "1234", "9876");
    }

    @Test
    void anAdministratorFollowsFindingsAppliesAdviceAndClearsTheBlacklist() throws IOException {
        browser.open(server.url(), "history");
        browser.signIn("", TOKEN);
        browser.sees("#account", "root");
        browser.sees(".list", "small files");
        browser.click("INSERT INTO secrets");
        browser.sees(".finding", "Wrote 20 files", "Write larger batches");
        browser.photograph("findings");

        browser.click("Advice");
        browser.sees(
                "main",
                "CREATE MAPPING ON `default`.`calls` (`cell`)",
                "CREATE MAPPING ON `default`.`secrets` (`cell`)");
        browser.photograph("advice");
        browser.all(".advice button").get(2).click();
        browser.driver.switchTo().alert().accept();
        browser.sees(".done", "Applied");
        browser.click("default.secrets");
        browser.sees("main", "learned");
        assertThat(page()).doesNotContain("CREATE MAPPING");

        browser.click("Blacklist");
        browser.sees(".list", "SELECT reflect(?", "spark-cautious");
        browser.photograph("blacklist");
        browser.usePhone();
        browser.assertFitsTheScreen("phone-blacklist");
        assertThat(browser.all(".statement code").get(0).getSize().getWidth()).isGreaterThan(300);
        browser.click("Clear");
        browser.useDesktop();
        browser.sees("main", "The blacklist is empty");
    }
}
