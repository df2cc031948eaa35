package io.carbide.service.console;

import static io.carbide.service.console.Browser.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** Loads of files through the console. */
class LoadPageTest extends PagesCase {
    private static final String STATUS = ".load-status";
    private static final String REAL_LOAD = "load\\?.*label=";

    private static WebElement field(String name) {
        eventually(() -> browser.driver.findElement(By.name(name)));
        return browser.driver.findElement(By.name(name));
    }

    private static Path choose(String name, String content) throws IOException {
        Path file = Files.writeString(folder.resolve(name), content, ISO_8859_1);
        field("files").sendKeys(file.toString());
        return file;
    }

    private static void chooseExisting(String table) {
        browser.all("[name=target][value=existing]").get(0).click();
        field("table").clear();
        field("table").sendKeys(table);
    }

    /** Follows the button that a message offers, and types into the field that gets the focus. */
    private static void set(String option, String value) {
        pressByKeyboard(option);
        browser.press(value);
    }

    @Test
    void leadsFromASpreadsheetsFileToATableAndItsRejects() throws IOException {
        open(ROOT, "load");
        choose(
                "Price List.csv",
                "Name;Since;Price;Stock\r\nZo\u00eb;03/04/2025;1,500;7\r\n%s;05/04/2025;2,250;NA\r\nTorn;%1$s\r\n"
                        .formatted(MARKUP));

        browser.sees(STATUS, "the bytes are not UTF-8");
        set("Encoding", "windows-1252");
        set("Date format", "dd/MM/yyyy");
        set("Decimal mark", "c");
        set("Texts that mean NULL", "NA");
        browser.sees(
                ".preview:not(.stale) .grid", "DATE", "DECIMAL(18,3)", "BIGINT", "Zo\u00eb 2025-04-03 1.500 7", "NULL");
        browser.sees(STATUS, "2 rows can be loaded into the new table default.price_list", "1 row would be refused");
        browser.sees(".refused", "Torn", MARKUP);
        browser.sees(".preview", "CREATE TABLE");
        assertThat(browser.all(STATUS + " .primary:enabled")).isEmpty();
        assertThat(sql("SHOW TABLES LIKE 'price_list'")).isEqualTo("[]");
        photograph("load");

        pressByKeyboard("Download the refused rows");
        eventually(() -> assertThat(folder.resolve("downloads/rejects.csv"))
                .exists()
                .content()
                .contains("_reject_reason", "Price List.csv,4,", "Torn"));

        pressByKeyboard("Allow 1");
        browser.press(Keys.ENTER);
        browser.sees(STATUS, "Loaded 2 rows into default.price_list", "1 refused row left out");
        assertThat(sql("SELECT string(since), string(price), stock FROM price_list ORDER BY 1"))
                .isEqualTo("[[\"2025-04-03\",\"1.500\",7],[\"2025-04-05\",\"2.250\",null]]");

        eventually(() -> assertThat(sql("SELECT * FROM system.table_lineage")).contains("Price List.csv"));
        browser.click("default.price_list");
        browser.sees(".graph .files", "Price List.csv");
    }

    @Test
    void aPreviewIsCurrentOnlyForItsOwnFileAndOptions() throws IOException {
        sql("CREATE TABLE taken (n INT)");
        open(ROOT, "load");
        Path file = choose("draft.csv", "n\n1\n");
        browser.sees(STATUS, "default.draft");

        intercept(
                "table=drafts",
                "const reply = await pass(); await new Promise(go => window.deliver = go); return reply;");
        field("table").sendKeys("s");
        eventually(() -> assertThat(browser.driver.executeScript("return 'deliver' in window"))
                .isEqualTo(true));
        assertThat(browser.all(".preview.stale[inert] .grid")).hasSize(1);
        assertThat(browser.all(STATUS + " .primary")).isEmpty();
        field("table").sendKeys(Keys.chord(Keys.CONTROL, "a"), "taken");
        browser.sees(STATUS, "The table default.taken exists");
        browser.driver.executeAsyncScript("deliver(); setTimeout(arguments[0])");
        assertThat(page()).contains("default.taken exists").doesNotContain("drafts");

        chooseExisting("taken");
        browser.sees(STATUS, "1 row can be loaded into default.taken");
        Files.setLastModifiedTime(Files.writeString(file, "n\n1\n2\n"), FileTime.fromMillis(0));
        pressByKeyboard("Load 1 row");
        browser.sees(STATUS, "Nothing was loaded", "draft.csv has changed");
        field("files").sendKeys(file.toString());
        browser.sees(STATUS, "2 rows can be loaded");
    }

    @Test
    void aNewTableIsNotOneThatAppearedAfterThePreview() throws IOException {
        open(ROOT, "load");
        choose("raced.csv", "n\n1\n");
        browser.sees(STATUS, "into the new table default.raced");
        sql("CREATE TABLE raced AS SELECT 7 AS n");

        pressByKeyboard("Load 1 row");

        browser.sees(STATUS, "Nothing was loaded", "default.raced exists");
        assertThat(sql("SELECT * FROM raced")).isEqualTo("[[7]]");
    }

    @Test
    void aPreviewIsMadeOnceTheServerIsBack() throws IOException {
        open(ROOT, "load");
        intercept("dry-run", "window.fetch = real; throw new TypeError('Failed to fetch');");

        choose("resumed.csv", "n\n1\n");

        browser.sees(STATUS, "1 row can be loaded");
        assertThat(intercepted()).isEqualTo(1);
    }

    @Test
    void findsOutThatALoadWhoseAnswerWasLostHasCommitted() throws IOException {
        open(ROOT, "load");
        choose("unanswered.csv", "n\n1\n");
        intercept(REAL_LOAD, "await pass(); throw new TypeError('Failed to fetch');");

        pressByKeyboard("Load 1 row");

        browser.sees(STATUS, "Loaded 1 row into default.unanswered");
        assertThat(intercepted()).isEqualTo(1);
    }

    @Test
    void aUserWhoCannotLookItUpSendsItAgainAndStoresItOnce() throws IOException {
        sql("CREATE TABLE dropbox (n INT)");
        sql("GRANT INSERT ON dropbox TO USER ann");
        open(ANN, "load");
        choose("anns.csv", "n\n1\n");
        browser.sees(STATUS, "PERMISSION_DENIED");
        chooseExisting("dropbox");
        browser.sees(STATUS, "default.dropbox");
        intercept(REAL_LOAD, "await pass(); throw new TypeError('Failed to fetch');");

        pressByKeyboard("Load 1 row");
        browser.sees(STATUS, "Outcome unknown", "no record of this load that you may see");
        assertThat(field("table").isEnabled()).isFalse();
        photograph("load-unknown");
        stopIntercepting();
        browser.click("Tables");
        browser.click("Load");
        pressByKeyboard("Send again");

        browser.sees(STATUS, "Loaded 1 row into default.dropbox");
        assertThat(sql("SELECT n FROM dropbox")).isEqualTo("[[1]]");
    }
}
