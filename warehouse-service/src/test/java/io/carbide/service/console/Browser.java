package io.carbide.service.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.carbide.service.TestKeys;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.stream.Collectors;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium from the PATH, and the few things that a person does with the console. */
final class Browser implements AutoCloseable {
    private static final int PHONE_WIDTH = 390;

    final ChromeDriver driver;
    private final Path downloads;

    Browser(Path folder) throws IOException {
        this(folder, Optional.empty());
    }

    /** Skips the calling test where there is no Chromium. */
    Browser(Path folder, Optional<TestKeys> trusted) throws IOException {
        Optional<Path> chromium = onPath("chromium").or(() -> onPath("chromium-browser"));
        Optional<Path> chromedriver = onPath("chromedriver");
        if (chromium.isEmpty() || chromedriver.isEmpty()) {
            String reason = "Skipping the console's test: it needs chromium and chromedriver on the PATH";
            System.err.println(reason);
            assumeTrue(false, reason);
        }
        downloads = Files.createDirectory(folder.resolve("downloads"));
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium.orElseThrow().toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--hide-scrollbars",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--window-size=1280,900",
                        "--user-data-dir=" + folder.resolve("profile"))
                .setExperimentalOption("prefs", Map.of("download.default_directory", downloads.toString()));
        if ("root".equals(System.getProperty("user.name"))) {
            options.addArguments("--no-sandbox");
        }
        trusted.ifPresent(keys -> options.addArguments("--ignore-certificate-errors-spki-list=" + keys.pin()));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(chromedriver.orElseThrow().toFile())
                        .build(),
                options);
    }

    private static Optional<Path> onPath(String program) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(30))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(assertion);
    }

    /** Loads the console anew. */
    void open(URI server, String page) {
        driver.get("about:blank");
        driver.get(server + "/#/" + page);
    }

    List<WebElement> all(String selector) {
        return driver.findElements(By.cssSelector(selector));
    }

    /** What can be seen of these elements. */
    String text(String selector) {
        return all(selector).stream().map(WebElement::getText).collect(Collectors.joining("\n"));
    }

    void sees(String selector, String... texts) {
        eventually(() -> assertThat(text(selector)).contains(texts));
    }

    void click(String text) {
        eventually(() -> driver.findElement(By.xpath(
                        "//*[self::a or self::button or self::summary][not(@disabled)][contains(., '" + text + "')]"))
                .click());
    }

    void signIn(String user, String secret) {
        eventually(() -> driver.findElement(By.name("user")).clear());
        driver.findElement(By.name("user")).sendKeys(user);
        driver.findElement(By.name("secret")).clear();
        driver.findElement(By.name("secret")).sendKeys(secret, Keys.ENTER);
    }

    void focusEditor() {
        eventually(() -> driver.findElement(By.className("ace_content")).click());
    }

    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    void pressWithControl(CharSequence key) {
        new Actions(driver)
                .keyDown(Keys.CONTROL)
                .sendKeys(key)
                .keyUp(Keys.CONTROL)
                .perform();
    }

    private Object inEditor(String script, Object argument) {
        eventually(() -> driver.findElement(By.className("code")));
        return driver.executeScript(
                "const editor = ace.edit(document.querySelector('.code')), [given] = arguments;" + script, argument);
    }

    /** Replaces the editor's text, and puts the cursor where the text has a bar. */
    void write(String text) {
        inEditor(
                "editor.setValue(given.replace('|', '')); editor.focus();"
                        + "editor.selection.moveToPosition(editor.session.doc.indexToPosition(given.indexOf('|')))",
                text);
    }

    String written() {
        return (String) inEditor("return editor.getValue()", "");
    }

    /** The parts of the editor's text that are marked with this class. */
    List<String> marked(String kind) {
        return ((List<?>) inEditor(
                        "return Object.values(editor.session.getMarkers()).filter(mark => mark.clazz === given)"
                                + ".map(mark => editor.session.getTextRange(mark.range))",
                        kind))
                .stream().map(String::valueOf).toList();
    }

    /** Replaces the editor's text and runs all of it. */
    void run(String sql) {
        inEditor("editor.setValue(given)", sql);
        eventually(() ->
                driver.findElement(By.cssSelector(".toolbar .primary:enabled")).click());
    }

    String download() throws IOException {
        Path file = downloads.resolve("result.csv");
        click("Download CSV");
        eventually(() -> assertThat(file).isNotEmptyFile());
        String text = Files.readString(file);
        Files.delete(file);
        return text;
    }

    /** Waits for every part of the page, and leaves a picture of it in the build folder. */
    void photograph(String name) throws IOException {
        eventually(() -> assertThat(all(".loading")).isEmpty());
        Object picture = driver.executeCdpCommand("Page.captureScreenshot", Map.of("captureBeyondViewport", true))
                .get("data");
        Files.write(
                Files.createDirectories(Path.of("target", "screenshots")).resolve(name + ".png"),
                Base64.getDecoder().decode((String) picture));
    }

    void usePhone() {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", PHONE_WIDTH, "height", 800, "deviceScaleFactor", 1, "mobile", false));
    }

    void useDesktop() {
        driver.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
    }

    /** Neither the page nor a card in it scrolls sideways. It also leaves a picture. */
    void assertFitsTheScreen(String name) throws IOException {
        photograph(name);
        assertThat((List<?>) driver.executeScript("return [...document.querySelectorAll('html, header, .card')]"
                        + ".filter(node => node.scrollWidth > node.clientWidth).map(node => node.innerText)"))
                .isEmpty();
    }

    /** Script errors and breaches of the content security policy since the last call. A refused statement is neither. */
    List<String> problems() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel() == Level.SEVERE)
                .map(LogEntry::getMessage)
                .filter(message -> !message.matches(".*/api/v1.* status of 4\\d\\d.*"))
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }
}
