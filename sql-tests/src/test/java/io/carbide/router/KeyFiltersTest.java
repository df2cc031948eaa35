package io.carbide.router;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import io.carbide.router.result.Reply;
import io.carbide.router.result.Stats;
import io.carbide.store.table.TableName;
import io.carbide.testing.TestWarehouse;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each table has four partitions of 300 rows. The row with the number n lies in the partition n % 4. */
class KeyFiltersTest {
    private static final int FILE = 300;

    private static void create(String table, String keyType) {
        sql("CREATE TABLE " + table + " (k " + keyType
                + ", n INT, other INT, p INT) PARTITIONED BY (p) STORED AS carbondata"
                + " TBLPROPERTIES ('SORT_COLUMNS'='k', 'PARTITION_TYPE'='LIST', 'LIST_INFO'='0, 1, 2, 3')");
        sql("INSERT INTO " + table + " SELECT CAST(id AS " + keyType + "), id, 9000 - id, id % 4 FROM range(1200)");
    }

    private static void warm(String table, String column, int first) {
        IntStream.range(first, first + 16)
                .forEach(key -> sql("SELECT n FROM " + table + " WHERE " + column + " = '" + key + "'"));
    }

    private static Stats check(String route, String from, Integer... expected) {
        Request request = Request.of("SELECT n FROM " + from)
                .withSettings(Map.of("carbide.route", route, "carbide.result_cache", "false"));
        try (Reply reply = TestWarehouse.shared().execute(request)) {
            assertThat(Streams.stream(reply.rows()).map(row -> row.get(0)))
                    .as(from)
                    .containsExactlyInAnyOrder((Object[]) expected);
            return reply.stats();
        }
    }

    private static long scanned(String from, Integer... expected) {
        Stats stats = check("auto", from, expected);
        assertThat(stats.route()).as(from).isEqualTo("lookup");
        return stats.rowsScanned();
    }

    @Test
    void filesWithoutTheKeyAreLeftOutOnEveryRoute() {
        create("keyed", "INT");
        assertThat(scanned("keyed WHERE k = 500", 500)).isEqualTo(4 * FILE);
        warm("keyed", "k", 100);
        assertThat(scanned("keyed WHERE k = 500", 500)).isEqualTo(FILE);
        assertThat(scanned("keyed WHERE k IN (500, 501, 504, NULL)", 500, 501, 504))
                .isEqualTo(2 * FILE);
        assertThat(scanned("keyed WHERE k = 500 AND p < 2", 500)).isEqualTo(FILE);
        assertThat(check("spark", "keyed WHERE k = 500", 500).rowsScanned()).isEqualTo(FILE);
        check("auto", "keyed WHERE k = 500 OR n = 501", 500, 501);
        check("auto", "keyed WHERE k <> 500 AND n BETWEEN 499 AND 501", 499, 501);
        try (Reply reply = TestWarehouse.shared().execute(Request.of("UPDATE keyed SET k = 501 WHERE k = 500"))) {
            assertThat(reply.stats().rowsScanned()).isLessThan(4 * FILE);
        }
        sql("INSERT INTO keyed VALUES (NULL, -1, 0, 3)");
        check("auto", "keyed WHERE k = 501 OR k IS NULL", 500, 501, -1);
        scanned("keyed WHERE k = 500");
    }

    @Test
    void aFilterServesEveryVersionAndFollowsItsColumn() {
        create("keyed_versions", "INT");
        long before = TestWarehouse.shared()
                .store()
                .peek(new TableName("default", "keyed_versions"))
                .orElseThrow()
                .version();
        sql("DELETE FROM keyed_versions WHERE k = 500");
        warm("keyed_versions", "k", 100);
        scanned("keyed_versions WHERE k = 500");
        assertThat(scanned("keyed_versions VERSION AS OF " + before + " WHERE k = 500", 500))
                .isEqualTo(FILE);

        sql("ALTER TABLE keyed_versions RENAME COLUMN k TO renamed");
        sql("ALTER TABLE keyed_versions RENAME COLUMN other TO k");
        sql("CREATE INDEX second ON keyed_versions (k)");
        warm("keyed_versions", "k", 8000);
        assertThat(scanned("keyed_versions WHERE renamed = 600 OR k = 8399", 600, 601))
                .isEqualTo(2 * FILE);

        sql("DROP INDEX second ON keyed_versions");
        sql("ALTER TABLE keyed_versions DROP COLUMNS (k)");
        sql("ALTER TABLE keyed_versions ADD COLUMNS (k INT)");
        sql("CREATE INDEX second ON keyed_versions (k)");
        sql("UPDATE keyed_versions SET k = 5 WHERE renamed = 7");
        warm("keyed_versions", "k", 8000);
        scanned("keyed_versions WHERE k = 5", 7);
        scanned("keyed_versions WHERE k = 8399");

        sql("ALTER TABLE keyed_versions SET TBLPROPERTIES ('SORT_COLUMNS'='n')");
        warm("keyed_versions", "n", 100);
        assertThat(scanned("keyed_versions WHERE n = 602", 602)).isEqualTo(FILE);
    }

    @Test
    void keysOfOtherTypesAreFoundAsSparkComparesThem() {
        create("keyed_chars", "CHAR(6)");
        warm("keyed_chars", "k", 100);
        for (String key : List.of("'500'", "'500 '", "'500     '")) {
            boolean isEqual = !sql("SELECT 1 FROM keyed_chars WHERE (k = " + key + " OR rand() < 0) AND n = 500")
                    .isEmpty();
            check("auto", "keyed_chars WHERE k = " + key, isEqual ? new Integer[] {500} : new Integer[0]);
        }
        assertThat(check("auto", "keyed_chars WHERE k = '500'", 500).rowsScanned())
                .isEqualTo(FILE);
    }

    @Test
    void theChoiceOfAllPartitionsFollowsTheScheme() {
        create("keyed_scheme", "INT");
        assertThat(check("auto", "keyed_scheme WHERE k = 5", 5).partitionsRead())
                .isEqualTo(5);
        sql("ALTER TABLE keyed_scheme ADD PARTITION ('4')");
        assertThat(check("auto", "keyed_scheme WHERE k = 5", 5).partitionsRead())
                .isEqualTo(6);
        assertThat(check("auto", "keyed_scheme WHERE k = 5 AND p = 1", 5).partitionsRead())
                .isEqualTo(1);
    }
}
