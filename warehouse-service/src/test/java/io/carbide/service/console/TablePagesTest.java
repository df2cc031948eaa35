package io.carbide.service.console;

import static io.carbide.service.console.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.MoreCollectors;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Alert;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** The list of tables, and the page of one. */
class TablePagesTest extends PagesCase {
    private static final String SERVER_FAILS =
            "return Response.json({error: {code: 'INTERNAL_ERROR', message: 'A planted fault'}}, {status: 500});";

    @BeforeAll
    static void createTables() {
        sql("CREATE DATABASE shop");
        sql(
                """
                CREATE TABLE shop.sales (customer STRING COMMENT '%1$s', at TIMESTAMP, amount DECIMAL(8,2))
                PARTITIONED BY (day DATE, region STRING) COMMENT '%1$s'
                TBLPROPERTIES ('PARTITION_INTERVAL'='1 month', 'SUBPARTITION_TYPE'='LIST', 'SUBPARTITION_LIST_INFO'='north, south',
                  'SORT_COLUMNS'='customer', 'MAPPING.at.day'='to_date(at)')"""
                        .formatted(MARKUP));
        sql(
                """
                INSERT INTO shop.sales SELECT concat('c', id), timestamp(day), id % 90, day, if(id % 3 = 0, 'north', 'south')
                FROM (SELECT id, date_add(DATE '2025-01-01', int(id % 70)) AS day FROM range(1200))""");
        sql("CREATE MATERIALIZED VIEW shop.daily AS SELECT day, sum(amount) AS total FROM shop.sales GROUP BY day");
        sql("ANALYZE TABLE shop.sales COMPUTE STATISTICS");
        sql("CREATE VIEW shop.a AS SELECT customer, amount FROM shop.sales");
        sql("CREATE VIEW shop.b AS SELECT region FROM shop.sales");
        sql("CREATE VIEW shop.c AS SELECT amount FROM shop.a");
        sql("CREATE VIEW shop.d AS SELECT amount FROM shop.c UNION ALL SELECT amount FROM shop.sales");
        sql("CREATE TABLE shop.foreign_rows (n INT) STORED AS PARQUET");
    }

    private static String card(String title) {
        page();
        return browser.driver
                .findElement(By.xpath("//section[.//h2[starts-with(., '" + title + "')]]"))
                .getText();
    }

    private static Path fileOf(String table, String ending) {
        File tables = server.dataFolder().resolve("warehouse/default.tables").toFile();
        File own = tables.listFiles((parent, name) -> name.startsWith(table + "-"))[0];
        return FileUtils.listFiles(own, null, true).stream()
                .filter(file -> file.getName().endsWith(ending))
                .collect(MoreCollectors.onlyElement())
                .toPath();
    }

    @Test
    void listsAllTablesWithFiguresFromOneQuery() throws IOException {
        open(ROOT, "advice");
        intercept("table_sizes|SIZES|DESCRIBE", "return pass();");
        go("tables");

        browser.sees(".list", "sales\nshop 12 6 1,200", "view", "No figures");
        assertThat(intercepted()).isEqualTo(1);
        photograph("tables");
        browser.driver.findElement(By.name("table-filter")).sendKeys("foreign");
        assertThat(page()).contains("foreign_rows").doesNotContain("sales");

        intercept("table_sizes", SERVER_FAILS);
        browser.click("Tables");
        browser.sees("main", "A planted fault", "sales");
        assertThat(page()).doesNotContain("No figures", "Rows");
    }

    @Test
    void showsBothLevelsOfPartitionsAndTheSummaries() throws IOException {
        open(ROOT, "tables/shop.sales");

        browser.sees("main", "Partitions (12)", MARKUP, "sort 1", "to_date(at)", "Statistics were taken");
        assertThat(card("Partitions"))
                .contains("Level 1: 4 partitions by day", "2025-02-01 <= day < 2025-03-01")
                .contains("Level 2: 3 partitions by region", "region = south 3 800");
        assertThat(card("Summaries")).contains("shop.daily", "sum(amount)");
        photograph("table");
    }

    @Test
    void aReadThatFailsIsAnErrorInItsOwnPart() {
        open(ROOT, "tables");
        intercept("SHOW (MAPPINGS|STATS|MATERIALIZED|VERSIONS)|table_checks|lineage", SERVER_FAILS);
        go("tables/shop.sales");

        browser.sees("main", "Partitions (12)", "1,200");
        for (String title : List.of("Mappings", "Columns", "Summaries", "Versions", "Last check", "Lineage")) {
            assertThat(card(title)).contains("A planted fault").doesNotContainIgnoringCase("none", "No ", "Distinct");
        }
        assertThat(card("Columns")).contains("customer");

        intercept("PARTITION SIZES", SERVER_FAILS);
        go("tables/shop.SALES");
        browser.sees("main", "A planted fault", "to_date(at)");
        assertThat(browser.all(".figures")).isEmpty();
        stopIntercepting();
        pressByKeyboard("Try again");
        browser.sees(".figures", "1,200");
    }

    @Test
    void tellsAViewFromAnotherFormatAndFromWhatIsMissing() {
        open(ROOT, "tables/shop.c");
        browser.sees("main", "This is a view", "SELECT amount FROM shop.a");
        go("tables/shop.foreign_rows");
        browser.sees("main", "This table has the format hive");
        assertThat(page()).doesNotContain("Versions", "Try again");
        go("tables/shop.nothing");
        browser.sees(".failure", "TABLE_NOT_FOUND");
    }

    @Test
    void noArrowRunsThroughABox() throws IOException {
        eventually(() -> assertThat(sql("SELECT * FROM system.table_lineage")).contains("\"d\""));
        open(ROOT, "tables/shop.sales");
        browser.sees(".graph", "shop.d");
        photograph("lineage");

        // For each arrow, the boxes that it touches or comes near, in the order of its way.
        Object ways = browser.driver.executeScript(
                """
                const boxes = [...document.querySelectorAll('.graph a')];
                const isAt = ({x, y}, box) => Math.abs(x - box.offsetLeft - box.offsetWidth / 2) < box.offsetWidth / 2 + 9
                  && Math.abs(y - box.offsetTop - box.offsetHeight / 2) < box.offsetHeight / 2;
                return [...document.querySelectorAll('.graph path')].map(path => {
                  const points = Array.from({length: path.getTotalLength()}, (_, at) => path.getPointAtLength(at));
                  return [...new Set(points.flatMap(point => boxes.filter(box => isAt(point, box))))].map(box => box.text.slice(5)).join('>');
                }).sort().join(' ');""");
        assertThat(ways).isEqualTo("a>c a>d c>d sales>a sales>b sales>c sales>d");

        browser.driver.findElement(By.cssSelector(".graph a[title='shop.c']")).sendKeys(Keys.ENTER);
        browser.sees("h1", "shop.c");
    }

    @Test
    void restoresTheVersionThatItNamesAfterAsking() {
        sql("CREATE TABLE ledger (n INT)");
        IntStream.range(0, 6).forEach(n -> sql("INSERT INTO ledger VALUES (" + n + ")"));
        sql("ALTER TABLE ledger ADD COLUMNS (added_later INT)");
        open(ROOT, "tables/default.ledger");
        browser.sees("main", "added_later");

        pressByKeyboard("Show earlier versions");
        pressByKeyboard("Restore version 3");
        question().dismiss();
        pressByKeyboard("Restore version 2");
        Alert question = question();
        assertThat(question.getText()).contains("Restore default.ledger to version 2");
        question.accept();

        browser.sees(".notice", "Restored version 2");
        assertThat(focusedText()).isEqualTo("Restored version 2.");
        browser.sees(".figures", "Rows\n1\n");
        assertThat(page()).contains("restore\nby root").doesNotContain("added_later", "Partitions", "Mappings");
        assertThat(sql("SELECT * FROM ledger")).isEqualTo("[[0]]");
        assertThat(sql("SHOW VERSIONS ON ledger")).containsOnlyOnce("RESTORE");
    }

    @Test
    void restoresNoVersionOfATableThatHasTakenTheNameSince() {
        sql("CREATE TABLE reborn AS SELECT 1 AS n");
        sql("INSERT INTO reborn VALUES (2)");
        open(ROOT, "tables/default.reborn");
        browser.sees("main", "Restore version 1");
        page();
        sql("DROP TABLE reborn");
        sql("CREATE TABLE reborn AS SELECT 3 AS n");
        sql("INSERT INTO reborn VALUES (4)");

        pressByKeyboard("Restore version 1");
        question().accept();

        browser.sees(".failure", "no longer has this version", "was not sent");
        assertThat(sql("SELECT sum(n) FROM reborn")).isEqualTo("[[7]]");
    }

    @Test
    void checksATableAndRemembersWhatWasFound() throws IOException {
        sql("CREATE TABLE fragile AS SELECT 1 AS n");
        open(ROOT, "tables/default.fragile");
        browser.sees(".check", "No check of this table is on record");
        pressByKeyboard("Check now");
        browser.sees(".check", "sound", "Version 1 was checked", "by root");

        Files.delete(fileOf("fragile", ".carbondata"));
        pressByKeyboard("Check now");
        browser.sees(".check", "1 damaged or missing file, not repaired", ".carbondata", "is missing");
        assertThat(card("Last check")).doesNotContain("sound");
        photograph("check");

        sql("CHECK TABLE fragile REPAIR");
        open(ROOT, "tables/default.fragile");
        browser.sees(".check", "of which 1 repaired", "took out 1 row");
    }

    @Test
    void aTableThatCannotBeDescribedCanStillBeChecked() throws IOException {
        sql("CREATE TABLE tampered AS SELECT 1 AS n");
        Files.writeString(fileOf("tampered", "tablestatus"), "[]");
        eventually(() -> assertThat(statusOf("DESCRIBE EXTENDED tampered")).isNotEqualTo(200));

        open(ROOT, "tables/default.tampered");
        browser.sees(".failure", "TABLE_CHANGED_OUTSIDE");
        pressByKeyboard("Check now");
        browser.sees(".check", "tablestatus", "REPAIR rebuilds it");
        sql("DROP TABLE tampered PURGE");
    }

    @Test
    void showsTheNewLayoutAfterAdviceIsApplied() {
        sql(
                "CREATE TABLE visits (id BIGINT, cell INT) PARTITIONED BY (area INT) TBLPROPERTIES ('PARTITION_TYPE'='HASH', 'NUM_PARTITIONS'='20')");
        sql("INSERT INTO visits SELECT id, id % 200, id % 20 FROM range(12000)");
        IntStream.range(0, 3).forEach(i -> sql("SELECT count(*) FROM visits WHERE cell = 10" + i));
        eventually(() -> assertThat(sql("SHOW ADVICE FOR TABLE visits")).contains("CREATE MAPPING"));
        open(ROOT, "tables/default.visits");
        browser.sees(".advice", "CREATE MAPPING");
        assertThat(card("Mappings")).contains("None");

        browser.driver
                .findElement(By.cssSelector(".advice button[name^='CREATE MAPPING']"))
                .click();
        question().accept();

        browser.sees("main", "Applied", "learned", "mapped");
        assertThat(page()).doesNotContain("CREATE MAPPING");
    }

    @Test
    void aRestrictedUserIsToldWhatIsHiddenAndNotThatItIsAbsent() {
        sql("CREATE TABLE payroll AS SELECT customer, amount FROM shop.sales LIMIT 1");
        sql("CREATE TABLE notices AS SELECT 1 AS n");
        sql("INSERT INTO notices VALUES (2)");
        sql("GRANT SELECT (customer) ON payroll TO USER ann");
        sql("GRANT SELECT ON notices TO USER ann");

        open(GUEST, "tables");
        browser.sees("main", "No tables that you may see");

        open(ANN, "tables");
        browser.sees(".list", "payroll\nNo figures", "notices\ndefault \u2013 2 2");
        assertThat(page()).doesNotContain("sales");
        browser.click("payroll");
        browser.sees("main", "You may not see its size", "customer", "none that you may see");
        assertThat(page()).doesNotContain("amount", "shop.sales", "Try again");

        sql("CREATE TABLE regional AS SELECT 1 AS n");
        sql("GRANT SELECT ON regional TO USER ann");
        sql("CREATE ROW FILTER own ON regional FOR USER ann AS n = 2");
        go("tables/default.regional");
        browser.sees("main", "default.regional", "You may not see its size");

        go("tables/default.notices");
        pressByKeyboard("Restore version 1");
        question().accept();
        browser.sees(".failure", "PERMISSION_DENIED");
        pressByKeyboard("Check now");
        browser.sees(".check", "by ann");
    }
}
