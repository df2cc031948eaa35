package io.carbide.service.console;

import static io.carbide.service.console.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.Rectangle;

/** Which statement the editor runs, where it points errors, what it completes, and how it draws a result. */
class EditorTest extends DemoCase {
    @BeforeEach
    void open() {
        browser.open(server.url(), "editor");
    }

    /** Runs with the cursor at the bar, and checks that the statement that was marked is the one that ran. */
    private static void assertRuns(String text, String statement) {
        browser.write(text);
        eventually(() -> assertThat(browser.marked("will-run")).containsExactly(statement));
        browser.pressWithControl(Keys.ENTER);
        eventually(() -> assertThat(browser.marked("has-run")).containsExactly(statement));
        browser.sees(".toolbar .primary:enabled", "Run");
        assertThat(browser.text(".steps code")).isEqualTo(statement);
        assertThat(browser.all(".output .failure")).isEmpty();
    }

    @Test
    void whatLiesAboveAStatementBelongsToIt() {
        server.rows("CREATE TABLE unchosen (n INT)");
        String insert = "INSERT INTO unchosen VALUES (1);";

        assertRuns(insert + "\n-- now| look\nSELECT 1", "SELECT 1");
        assertRuns(insert + "\n |   SELECT 2;", "SELECT 2");
        assertRuns(insert + "\n|\n/* a\nnote */ SELECT 3;", "SELECT 3");
        assertRuns(insert + " /* |note */ SELECT 4", "SELECT 4");
        assertRuns("SELECT 5;|\n" + insert, "SELECT 5");
        assertRuns("SELECT 6; -- its own| note\n" + insert, "SELECT 6");
        assertRuns(insert + "SELECT 7; -- its own note\n|", "SELECT 7");
        browser.write(insert + "\n\n|");
        browser.sees(".choice", "No statement chosen");
        browser.write(insert + "\n-- nothing below|");
        browser.sees(".choice", "No statement chosen");
        browser.pressWithControl(Keys.ENTER);
        browser.sees(".output", "Nothing was run");

        assertThat(server.rows("SELECT count(*) FROM unchosen")).isEqualTo("[[0]]");
    }

    @Test
    void aDoubleClickOrAHeldKeyRunsAWriteOnce() {
        server.rows("CREATE TABLE pressed (n INT)");
        browser.write("INSERT INTO pressed VALUES (1)|");
        browser.pressWithControl(Keys.ENTER);
        browser.sees(".summary", "1 row written");
        browser.sees(".toolbar .primary:enabled", "Run");

        browser.driver.executeCdpCommand(
                "Input.dispatchKeyEvent",
                Map.of(
                        "type",
                        "keyDown",
                        "key",
                        "Enter",
                        "windowsVirtualKeyCode",
                        13,
                        "modifiers",
                        2,
                        "autoRepeat",
                        true));
        Rectangle run = browser.all(".toolbar .primary").get(0).getRect();
        for (String type : List.of("mousePressed", "mouseReleased")) {
            browser.driver.executeCdpCommand(
                    "Input.dispatchMouseEvent",
                    Map.of("type", type, "x", run.x + 9, "y", run.y + 9, "button", "left", "clickCount", 2));
        }

        browser.run("SELECT count(*) + 70 FROM pressed");
        browser.sees(".grid tbody", "71");
    }

    @Test
    void theGridKeepsEveryDigitAndTheTextCanBeSearched() {
        browser.run("SELECT array(9007199254740993), -9007199254740993, double('-0.0'), array('7')");
        browser.sees(".grid tbody", "[9007199254740993]", "-9007199254740993 -0 [\"7\"]");

        browser.focusEditor();
        browser.pressWithControl("f");
        eventually(() -> assertThat(browser.all(".ace_search")).hasSize(1));
    }

    @Test
    void statementsEndWhereTheServerSaysInEachDialect() {
        assertRuns("/* a /* nested */ ; comment */ SELECT 1|", "SELECT 1");
        assertRuns("SELECT r'\\'; SELECT| 2", "SELECT 2");
        assertRuns("SELECT '\uD83D\uDE00\\';'; SELECT| 3", "SELECT 3");

        browser.run("SET carbide.dialect=trino; SELECT 'a\\'; SELECT 7 / 2 + 40");

        browser.sees(".grid tbody", "43");
        assertThat(browser.all(".steps li")).hasSize(3);
        browser.sees(".choice", "as trino");
        assertRuns("SELECT 'b\\'; SELECT| 4", "SELECT 4");
    }

    @Test
    void anErrorIsPlacedInTheEditorsText() throws IOException {
        browser.run("SELECT 1;\n\n-- a note\n\nSELECT msisdn,\n  peer\nFROM cdr WHERE peer = = '1';\nSELECT 3");
        browser.sees(".failure", "SYNTAX_ERROR", "at line 7, column 23");
        browser.sees(".steps", "1 row", "failed", "1 statement not run");
        assertThat(browser.text(".failure")).doesNotContain("line 3");
        assertThat(browser.marked("has-failed")).containsExactly("=");
        browser.photograph("error");

        browser.write("SELECT '\uD83D\uDE00'; SELECT '\uD83D\uDE00', nope| FROM cdr");
        browser.click("Explain");
        browser.sees(".failure", "COLUMN_NOT_FOUND", "at line 1, column 25");
        assertThat(browser.marked("has-failed")).containsExactly("nope");
        browser.click("Go to line 1");
        browser.press("a_");
        assertThat(browser.written()).contains(" a_nope ");
        assertThat(browser.marked("has-failed")).isEmpty();
    }

    @Test
    void theTextOutlastsAReload() {
        browser.write("|");
        browser.press("SELECT 1 -- never run");

        browser.driver.navigate().refresh();

        assertThat(browser.written()).isEqualTo("SELECT 1 -- never run");
    }

    private static void assertCompletes(String text, String offer, String completed) {
        browser.write(text);
        browser.pressWithControl(Keys.SPACE);
        // The only offer is taken at once.
        eventually(() -> assertThat(browser.written().equals(completed)
                        || browser.text(".ace_autocomplete").contains(offer))
                .isTrue());
        if (!browser.written().equals(completed)) {
            browser.press(Keys.ENTER);
        }
        assertThat(browser.written()).isEqualTo(completed);
    }

    @Test
    void aCompletedNameRuns() {
        server.rows("CREATE DATABASE sales");
        server.rows("CREATE TABLE sales.orders AS SELECT 41 AS `from`");
        browser.click("Refresh");

        assertCompletes("SELECT * FROM orde|", "table in sales", "SELECT * FROM sales.orders");
        assertCompletes("SELECT * FROM sales.orde|", "table in sales", "SELECT * FROM sales.orders");
        assertCompletes("SELECT date_tr|", "function", "SELECT date_trunc");
        assertCompletes("SELECT o.fro| FROM sales.orders o", "int", "SELECT o.`from` FROM sales.orders o");
        browser.pressWithControl(Keys.ENTER);
        browser.sees(".grid tbody", "41");

        browser.run("USE sales");
        browser.sees(".choice", "in sales");
        assertCompletes("SELECT * FROM orde|", "table in sales", "SELECT * FROM orders");
        assertCompletes("SELECT * FROM subscr|", "table in default", "SELECT * FROM default.subscribers");
    }

    private static void draw(String sql) {
        browser.run(sql);
        browser.sees(".steps code", sql);
        browser.click("Chart");
    }

    private static void assertChart(String script, Object... expected) {
        eventually(() -> assertThat(List.<Object>copyOf((List<?>) browser.driver.executeScript(
                        "const chart = echarts.getInstanceByDom(arguments[0]); const option = chart.getOption(); return "
                                + script + ".map(String)",
                        browser.all(".plot .chart").get(0))))
                .containsSubsequence(expected));
    }

    @Test
    void aChartShowsSmallValuesOrdersMonthsAndLeavesGaps() throws IOException {
        draw("SELECT * FROM VALUES ('2025-10', 0.0004), ('2025-02', NULL), ('2025-01', 0.0001) t (month, share)");

        assertChart("option.xAxis[0].data", "2025-01", "2025-02", "2025-10");
        assertChart("option.series[0].data", "0.0001", "null", "0.0004");
        assertChart("chart.getZr().storage.getDisplayList().map(each => each.style.text)", "0.0001", "0.0004");
        assertChart(
                "[0, 1].map(dataIndex => option.tooltip[0].formatter([{ dataIndex }]))",
                "2025-01\nshare: 0.0001",
                "2025-02\nshare: NULL");
        browser.photograph("chart-with-gap");

        draw("SELECT * FROM VALUES (10, 1), (NULL, 4), (9, 2), (-1, 3) t (month, calls)");
        assertChart("option.xAxis[0].data", "-1", "9", "10", "NULL");
        draw("SELECT * FROM VALUES ('April', 1), ('March', 2), ('Jan', 3) t (month, calls)");
        assertChart("option.xAxis[0].data", "Jan", "March", "April");
        draw("SELECT * FROM VALUES ('Mar 2025', 1), ('Dec 2024', 2), ('01/2025', 3) t (month, calls)");
        assertChart("option.xAxis[0].data", "Dec 2024", "01/2025", "Mar 2025");
        draw(
                "SELECT * FROM VALUES (DATE '1970-01-11', 3), (DATE '1970-01-01', 1), (DATE '1970-01-02', NULL) t (day, n)");
        assertChart("[option.xAxis[0].type, ...option.series[0].data]", "time", "0,1", "86400000,", "864000000,3");
        draw("SELECT * FROM VALUES ('west', 3), ('east', 2), ('west', 1) t (region, calls)");
        assertChart("option.xAxis[0].data", "west", "east", "west");
        browser.sees(".plot", "Values of region repeat");
    }

    @Test
    void historyCountsAllRowsOfAResultThatIsShownInPart() {
        browser.run("SELECT id AS shown_in_part FROM range(2500)");
        browser.sees(".summary", "First 1,000 of 2,500 rows");

        browser.click("History");

        browser.sees(".list tbody tr:first-child .statement", "shown_in_part");
        assertThat(browser.text(".list tbody tr:first-child [data-title=Rows]")).isEqualTo("2,500");
    }

    @Test
    void aCancelledStatementsPageHasItsStagesAndPartitions() {
        browser.run("SELECT max(hash(msisdn, id)) FROM cdr, range(1000000000000) WHERE call_day = '2025-03-14'");
        // The table's rows have been sent to the tasks by then.
        eventually(() -> assertThat(server.rows(
                        "SELECT 1 FROM system.running_queries WHERE application = 'console' AND progress > 0"))
                .isNotEqualTo("[]"));
        browser.click("Cancel");
        browser.sees(".failure", "CANCELLED");

        browser.click("Details");

        browser.sees("main", "CANCELLED", "1 read, 12 skipped", "Stages", "Longest task");
        assertThat(browser.text("[data-title=CPU]")).contains("not known");
    }
}
