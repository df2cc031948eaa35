package io.carbide.service.console;

import static io.carbide.service.console.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.broker.Broker;
import io.carbide.governance.signin.Account;
import io.carbide.governance.signin.UsersFile;
import io.carbide.service.TestServer;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.openqa.selenium.Alert;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** The browser, the broker and the server with users that the tests of the pages for tables, streams and loads share. */
@Tag("slow")
abstract class PagesCase {
    static final String ROOT = Account.Token.newSecret();

    /** Holds what the tests grant. */
    static final String ANN = Account.Token.newSecret();

    /** Holds no grant. */
    static final String GUEST = Account.Token.newSecret();

    static final String MARKUP = "<img src=x onerror=alert(1)>";

    static Path folder;
    static Browser browser;
    static Broker broker;
    static TestServer server;

    @BeforeAll
    static void start() throws IOException {
        if (server != null) {
            return;
        }
        folder = Files.createTempDirectory("carbide-pages");
        browser = new Browser(folder);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            browser.close();
            Optional.ofNullable(broker).ifPresent(Broker::close);
            FileUtils.deleteQuietly(folder.toFile());
        }));
        broker = Broker.onAnyPorts(folder.resolve("kafka"));
        server = TestServer.separate("kafka.clusters = main\nkafka.main.servers = " + broker.address() + "\n");
        UsersFile users = UsersFile.in(server.dataFolder());
        users.add(withToken("root", ROOT).asAdministrator());
        users.add(withToken("ann", ANN));
        users.add(withToken("guest", GUEST));
        for (String token : List.of(ROOT, ANN, GUEST)) {
            eventually(() -> assertThat(TestServer.json(send(token, "GET", "/api/v1", ""))
                            .path("user")
                            .asText())
                    .isNotEmpty());
        }
    }

    private static Account withToken(String name, String token) {
        return Account.named(name).withToken(Account.Token.of("console", token, Optional.empty()));
    }

    private static HttpResponse<String> send(String token, String method, String path, String body) {
        return server.send(server.request(method, path, body).header("Authorization", "Bearer " + token));
    }

    @AfterEach
    void nothingBrokeAndNoTextBecameMarkup() {
        assertThat(browser.problems()).isEmpty();
        assertThat(browser.all("main img")).isEmpty();
    }

    /** Runs a statement as an administrator, and returns its rows as JSON. */
    static String sql(String sql) {
        HttpResponse<String> reply = send(ROOT, "POST", "/api/v1/sql", TestServer.statement(sql));
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
        return TestServer.json(reply).path("rows").toString();
    }

    static int statusOf(String sql) {
        return send(ROOT, "POST", "/api/v1/sql", TestServer.statement(sql)).statusCode();
    }

    static void open(String token, String page) {
        browser.open(server.url(), page);
        browser.signIn("", token);
        browser.sees("#account", "Sign out");
    }

    /** Goes to a page as a link does, so that the sign-in stays. */
    static void go(String page) {
        browser.driver.executeScript("location.hash = arguments[0]", "#/" + page);
    }

    /** The page's text, once all its parts are there. */
    static String page() {
        eventually(() -> assertThat(browser.all(".loading")).isEmpty());
        return browser.text("main");
    }

    static WebElement button(String label) {
        By enabled = By.xpath("//main//button[not(@disabled)][starts-with(., '" + label + "')]");
        eventually(() -> browser.driver.findElement(enabled));
        return browser.driver.findElement(enabled);
    }

    static void pressByKeyboard(String label) {
        eventually(() -> button(label).sendKeys(Keys.ENTER));
    }

    static Alert question() {
        eventually(() -> browser.driver.switchTo().alert());
        return browser.driver.switchTo().alert();
    }

    static String focusedText() {
        return browser.driver.switchTo().activeElement().getText();
    }

    /**
     * Stands between the page and the network until the page is loaded anew.
     *
     * @param instead a script that answers each request whose address or body matches; {@code pass()} sends it on
     */
    static void intercept(String pattern, String instead) {
        browser.driver.executeScript(
                """
                const real = window.realFetch ??= fetch;
                window.intercepted = 0;
                window.fetch = async (path, options) => {
                  const pass = () => real(path, options);
                  if (!new RegExp(arguments[0]).test(`${path} ${options?.body}`)) return pass();
                  intercepted++;
                  %s
                };"""
                        .formatted(instead),
                pattern);
    }

    static long intercepted() {
        return (Long) browser.driver.executeScript("return intercepted");
    }

    static void stopIntercepting() {
        browser.driver.executeScript("window.fetch = realFetch");
    }

    /** Leaves a picture of the page at both widths. Nothing but a part that scrolls may be wider than a phone. */
    static void photograph(String name) throws IOException {
        browser.photograph(name);
        browser.usePhone();
        try {
            // A chart takes its new width a moment later.
            eventually(() -> browser.assertFitsTheScreen(name + "-phone"));
        } finally {
            browser.useDesktop();
        }
    }
}
