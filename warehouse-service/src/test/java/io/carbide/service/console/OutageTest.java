package io.carbide.service.console;

import static io.carbide.service.console.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.governance.signin.Account;
import io.carbide.governance.signin.UsersFile;
import io.carbide.service.TestKeys;
import io.carbide.service.TestServer;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WindowType;

/** The console of a server with users, behind a proxy with TLS, while connections, sign-ins and the server come and go. */
@Tag("slow")
class OutageTest {
    private static final String TOKEN = Account.Token.newSecret();

    @TempDir
    static Path folder;

    private static Browser browser;
    private static TestServer server;
    private static Proxy proxy;
    private static UsersFile users;

    @BeforeAll
    static void start() throws IOException {
        TestKeys keys = TestKeys.in(folder);
        browser = new Browser(folder, Optional.of(keys));
        server = TestServer.separate("allow.functions = reflect\n");
        proxy = new Proxy(server, keys);
        users = UsersFile.in(server.dataFolder());
        users.add(Account.named("root")
                .asAdministrator()
                .withToken(Account.Token.of("console", TOKEN, Optional.empty())));
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(browser).ifPresent(Browser::close);
        Optional.ofNullable(proxy).ifPresent(Proxy::close);
        Optional.ofNullable(server).ifPresent(TestServer::stop);
    }

    @AfterEach
    void nothingBrokeButConnections() {
        proxy.loseNothing();
        assertThat(browser.problems()).allMatch(problem -> problem.contains("Failed to load resource"));
    }

    private static String asRoot(String sql) {
        HttpResponse<String> reply = server.send(server.request("POST", "/api/v1/sql", TestServer.statement(sql))
                .header("Authorization", "Bearer " + TOKEN));
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
        return TestServer.json(reply).path("rows").toString();
    }

    private static void openAsRoot(String page) {
        browser.open(proxy.url(), page);
        browser.signIn("", TOKEN);
        browser.sees("#account", "root");
    }

    @Test
    void anInsertIsFollowedThroughADropOfTheNetwork() throws IOException {
        asRoot("CREATE TABLE dropped (n STRING)");
        Gate gate = Gate.in(folder);
        openAsRoot("editor");
        browser.run("INSERT INTO dropped SELECT " + gate.holding("id") + " FROM range(1)");
        gate.awaitArrivals(1);

        proxy.loseRequests(request -> true);
        browser.sees(".progress", "Outcome unknown");
        browser.sees("#notice", "Cannot reach the server");
        gate.open();
        eventually(() -> assertThat(asRoot("SELECT count(*) FROM dropped")).isEqualTo("[[1]]"));
        assertThat(browser.all(".output .failure")).isEmpty();
        proxy.loseNothing();

        browser.sees(".summary", "1 row written");
        assertThat(browser.text("#notice")).isEmpty();
    }

    @Test
    void anInsertWhoseReplyIsLostRunsOnce() {
        asRoot("CREATE TABLE unanswered (n INT)");
        openAsRoot("editor");
        proxy.loseReplies(request -> request.startsWith("POST /api/v1/queries"));

        browser.run("INSERT INTO unanswered VALUES (1)");

        browser.sees(".summary", "1 row written");
        assertThat(asRoot("SELECT count(*) FROM unanswered")).isEqualTo("[[1]]");
    }

    @Test
    void aStatementThatMayNotHaveArrivedIsNotCalledFailedNorSentLater() {
        asRoot("CREATE TABLE unsent (n INT)");
        openAsRoot("editor");
        proxy.loseRequests(request -> request.startsWith("POST /api/v1/queries"));
        browser.run("INSERT INTO unsent VALUES (1); INSERT INTO unsent VALUES (2)");
        browser.sees(".output", "Outcome unknown", "Look in History", "1 statement not run");

        proxy.loseRequests(request -> true);
        browser.run("INSERT INTO unsent VALUES (3)");
        browser.sees(".output", "The statement was not sent");

        proxy.loseNothing();
        browser.run("SELECT count(*) + 70 FROM unsent");
        browser.sees(".grid tbody", "70");
    }

    @Test
    void aRequestThatIsNeverAnsweredLeavesNothingDead() {
        asRoot("CREATE TABLE swallowed (n INT)");
        openAsRoot("editor");
        CompletableFuture<Boolean> end = new CompletableFuture<>();
        proxy.loseReplies(request ->
                (request.startsWith("POST /api/v1/queries") || request.contains("running_queries")) && end.join());
        try {
            browser.run("INSERT INTO swallowed VALUES (1)");
            browser.click("Running");
            browser.sees(".overdue", "has not answered");
            proxy.loseNothing();
            browser.click("Try again");
            browser.sees("main", "Nothing is running");

            browser.click("Editor");
            browser.sees(".summary", "1 row written");
        } finally {
            end.complete(true);
        }
    }

    @Test
    void aPageThatFailedRecoversByItselfAndItsTabLoadsItAgain() {
        openAsRoot("editor");
        proxy.loseRequests(request -> request.contains("query_history"));
        browser.click("History");
        browser.sees("main .failure", "Cannot reach the server");
        asRoot("SELECT 1 AS meanwhile");

        proxy.loseNothing();
        browser.sees(".list", "AS meanwhile");

        asRoot("SELECT 1 AS afterwards");
        browser.click("History");
        browser.sees(".list", "AS afterwards");
    }

    @Test
    void adviceIsAppliedOnceThoughThePageIsReloadedAndTheServerDrains() throws IOException {
        asRoot("CREATE TABLE advised (id BIGINT, cell INT) PARTITIONED BY (area INT)"
                + " TBLPROPERTIES ('PARTITION_TYPE'='HASH', 'NUM_PARTITIONS'='20')");
        asRoot("INSERT INTO advised SELECT id, id % 200, id % 20 FROM range(12000)");
        IntStream.range(0, 3).forEach(i -> asRoot("SELECT count(*) FROM advised WHERE cell = 10" + i));
        asRoot("CREATE DATABASE chosen");
        // The advice must wait for this write, which has the table to itself.
        Gate gate = Gate.in(folder);
        CompletableFuture<String> write = CompletableFuture.supplyAsync(
                () -> asRoot("INSERT OVERWRITE advised SELECT int(" + gate.holding("id") + "), 1, 1 FROM range(1)"));
        gate.awaitArrivals(1);
        AtomicInteger sent = new AtomicInteger();
        proxy.loseRequests(request -> request.matches("POST /api/v1/queries.*MAPPING.*") && sent.incrementAndGet() < 0);

        openAsRoot("advice");
        browser.sees(".advice", "CREATE MAPPING");
        String apply = ".advice button[name^='CREATE MAPPING']";
        browser.all(apply).get(0).click();
        browser.driver.switchTo().alert().accept();
        eventually(() -> assertThat(asRoot("SELECT statement FROM system.running_queries"))
                .contains("CREATE MAPPING"));
        openAsRoot("editor");
        browser.run("USE chosen");
        browser.sees(".choice", "in chosen");
        AtomicInteger polls = new AtomicInteger();
        proxy.loseReplies(request -> request.startsWith("GET /api/v1/queries/") && polls.incrementAndGet() > 1);
        browser.click("Advice");
        browser.sees(".advice .progress", "Outcome unknown");
        assertThat(browser.all(apply).get(0).isEnabled()).isFalse();

        CompletableFuture<Void> stopped = CompletableFuture.runAsync(server::stop);
        eventually(
                () -> assertThat(server.send("GET", "/health", "").statusCode()).isEqualTo(503));
        gate.open();
        write.join();
        stopped.join();
        proxy.loseNothing();
        browser.sees("#notice", "Cannot reach the server");
        server.restart();

        browser.sees(".done", "Applied", "default.advised");
        assertThat(sent).hasValue(1);
        assertThat(asRoot("SHOW MAPPINGS ON advised")).contains("cell");
        browser.click("Editor");
        browser.run("CREATE TABLE misplaced (n INT)");
        browser.sees(".output", "Nothing was run", "Your session has ended");
        browser.sees(".choice", "in default");
        browser.run("CREATE TABLE misplaced (n INT)");
        browser.click("Go on in default");
        assertThat(asRoot("SHOW TABLES")).doesNotContain("misplaced");
        browser.run("SELECT current_database()");
        browser.sees(".grid tbody", "default");
    }

    @Test
    void aChangedPasswordFailsOnceForAllTabsAndLosesNoText() {
        users.add(Account.named("ann").asAdministrator().withPassword("the first password"));
        asRoot("CREATE TABLE anns (n INT)");
        String first = browser.driver.getWindowHandle();
        browser.open(proxy.url(), "editor");
        browser.signIn("ann", "the first password");
        browser.sees(".tree", "anns");
        browser.write("SELECT 'typed in the first tab'|");
        browser.sees(".choice", "Runs line 1");
        browser.driver.switchTo().newWindow(WindowType.TAB);
        browser.open(proxy.url(), "blacklist");
        browser.signIn("ann", "the first password");
        browser.sees("main", "The blacklist is empty");

        proxy.statuses.clear();
        users.update("ann", account -> account.withPassword("the second password"));
        browser.driver.executeScript("location.hash = '#/tables/default.anns'");
        browser.sees("#sign-in", "Sign in again");
        browser.signIn("ann", "the second password");
        browser.sees("main", "Columns");
        browser.driver.close();
        browser.driver.switchTo().window(first);
        browser.sees("#sign-in", "Sign in again");
        assertThat(browser.text("main")).isEmpty();
        browser.signIn("ann", "the second password");
        browser.sees(".toolbar", "Run");
        browser.focusEditor();
        browser.pressWithControl(Keys.ENTER);

        browser.sees(".grid tbody", "typed in the first tab");
        assertThat(proxy.statuses).containsOnlyOnce(401).doesNotContain(429);
    }

    @Test
    void aRevokedTokenLeavesTheTextToItsUserAlone() {
        String revoked = Account.Token.newSecret();
        users.add(Account.named("bob")
                .withPassword("bob's password")
                .withToken(Account.Token.of("brief", revoked, Optional.empty())));
        browser.open(proxy.url(), "editor");
        browser.signIn("", revoked);
        browser.write("SELECT 'only for bob'|");
        users.update("bob", account -> account.withoutToken("brief"));
        browser.driver.executeScript("location.hash = '#/history'");
        browser.sees("#sign-in", "Sign in again");

        browser.signIn("", TOKEN);
        eventually(() -> assertThat(browser.text("#sign-in h1")).isEqualTo("Sign in"));
        openAsRoot("editor");
        assertThat(browser.written()).doesNotContain("bob");

        browser.open(proxy.url(), "editor");
        browser.signIn("bob", "bob's password");
        assertThat(browser.written()).isEqualTo("SELECT 'only for bob'");
    }

    @Test
    void aCancelFreesBothCores() throws IOException {
        Gate busy = Gate.in(folder);
        openAsRoot("editor");
        browser.run("SELECT max(hash(id)) FROM range(0, 1000000000000, 1, 2) WHERE id % 500000000000 > 0 OR "
                + busy.noting("id") + " = ''");
        busy.awaitArrivals(2);

        browser.click("Cancel");
        browser.sees(".failure", "CANCELLED");

        Gate next = Gate.in(folder);
        browser.run("SELECT " + next.holding("id") + " FROM range(0, 2, 1, 2)");
        next.awaitArrivals(2);
        next.open();
        browser.sees(".summary", "2 rows");
    }
}
