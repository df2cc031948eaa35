package io.carbide.service.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Uses the console as a person would, in a real browser. */
class ConsoleTest extends DemoCase {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    @Test
    void aReportLeadsToItsChartItsPartitionsAndItsPlan() throws IOException {
        browser.open(server.url(), "");
        browser.run(
                "SELECT call_type, median(duration) AS secs FROM cdr WHERE to_date(start_time) BETWEEN '2025-03-14' AND '2025-04-20' GROUP BY call_type ORDER BY secs");
        browser.sees(".summary", "spark", "2 of 13 partitions");
        browser.sees(".grid", "call_type", "roaming");
        browser.photograph("editor");

        browser.click("Chart");
        Browser.eventually(() -> assertThat(browser.all(".plot canvas")).hasSize(1));
        browser.photograph("chart");

        browser.click("Plan and timings");
        browser.sees(
                "main",
                "BETWEEN ? AND ?",
                "2 read, 11 skipped",
                "2025-03-01 <= call_day < 2025-04-01",
                "HashAggregate",
                "scan of default.cdr");
        assertThat(browser.all(".partitions .read")).hasSize(2);
        assertThat(browser.all(".partitions .skipped")).hasSize(11);
        browser.photograph("statement");

        browser.click("History");
        browser.sees(".list", "SELECT call_type, median(duration) AS secs FROM cdr WHERE to_date");
        browser.photograph("history");

        browser.click("Editor");
        browser.sees(".summary", "2 of 13 partitions");
    }

    @Test
    void aDirectReportNamesItsSummary() {
        server.rows("CREATE TABLE tolls AS SELECT 7 AS toll");
        server.rows("CREATE MATERIALIZED VIEW all_tolls AS SELECT sum(toll) FROM tolls");
        browser.open(server.url(), "editor");
        browser.run("SELECT sum(toll) FROM tolls");
        browser.sees(".summary", "direct", "from default.all_tolls");

        browser.click("Plan and timings");
        browser.sees("main", "The direct lane answered");
    }

    @Test
    void completesNamesAndRunsTheStatementAtTheCursor() {
        browser.open(server.url(), "editor");
        browser.click("cells");
        browser.sees(".tree", "cell_id");

        browser.focusEditor();
        browser.press("SELECT 'a;b' FROM nowhere; SELECT msisdn FROM subscribers ORDER BY msi");
        browser.pressWithControl(Keys.SPACE);
        browser.sees(".ace_autocomplete", "sdn", "string");
        browser.press(Keys.ENTER, " LIMIT 1");
        browser.pressWithControl(Keys.ENTER);

        browser.sees(".grid tbody", "86130000000");
        browser.run("SELECT id FROM range(1001)");
        browser.sees(".summary", "First 1,000 of");
        browser.run("SELECT * FROM nowhere");
        browser.sees(".failure", "TABLE_NOT_FOUND");
    }

    @Test
    void usersTextStaysTextInThePageAndInTheDownload() throws IOException {
        browser.open(server.url(), "editor");
        browser.run("CREATE TABLE marked_up (`<b>n` BIGINT COMMENT '<b>toll') PARTITIONED BY (t STRING) COMMENT '"
                + MARKUP + "';"
                + "INSERT INTO marked_up VALUES (9007199254740993, '" + MARKUP + "'), (NULL, '=1+1'), (-5, 'Zoë');"
                + "SELECT * FROM marked_up ORDER BY t");

        browser.sees(".grid", "<b>n", MARKUP, "9007199254740993", "NULL");
        assertThat(browser.all("main img, main b")).isEmpty();
        assertThat(browser.download()).isEqualTo("\uFEFF<b>n,t\n9007199254740993," + MARKUP + "\n,'=1+1\n-5,Zoë\n");

        browser.click("Tables");
        browser.click("marked_up");
        browser.sees("main", "t=" + MARKUP, "<b>n", "<b>toll");
        assertThat(browser.all("main img, main b")).isEmpty();
    }

    @Test
    void cancelsFromTheEditorAndFromTheRunningPage() throws IOException {
        String endless = "SELECT max(hash(id)) FROM range(1000000000000)";
        browser.open(server.url(), "editor");
        browser.run(endless);
        browser.sees(".progress", "Running");
        browser.click("Cancel");
        browser.sees(".failure", "CANCELLED");

        browser.run(endless);
        browser.sees(".progress", "Running");
        browser.click("Running");
        browser.sees(".list", "SELECT max(hash(id)) FROM range(?)");
        browser.photograph("running");
        browser.click("Cancel");
        browser.sees("main", "Nothing is running");
    }

    @Test
    void servesNothingButItsOwnFiles() {
        browser.open(server.url(), "nowhere");
        browser.sees("main", "There is no such page");

        assertThat(server.send("GET", "/", "")
                        .headers()
                        .firstValue("Content-Security-Policy")
                        .orElseThrow())
                .contains("default-src 'self'");
        for (String path : List.of("/console/missing.js", "/console/..%2Flog4j.properties")) {
            assertThat(server.send("GET", path, "").statusCode()).as(path).isBetween(400, 404);
        }
    }
}
