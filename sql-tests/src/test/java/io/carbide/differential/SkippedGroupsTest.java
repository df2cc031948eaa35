package io.carbide.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.interop.Scala;
import io.carbide.router.Request;
import io.carbide.testing.ExecutedPlans;
import io.carbide.testing.TestWarehouse;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Leaving out the groups that a join would drop, against plain Spark on the same rows. */
class SkippedGroupsTest {
    private static final String FACTS =
            "SELECT nullif(id % 50, 49) k, string(nullif(id % 50, 49)) s, double(id % 50) d, id % 7 v FROM range(100000)";
    private static final String NAMES =
            "SELECT nullif(id, 1) k, string(nullif(id, 1)) s, double(id) d, id % 20 kind FROM range(60)";
    private static SparkSession plain;

    @BeforeAll
    static void writeRows() {
        plain = TestWarehouse.shared().engine().newSession(noRules -> {});
        plain.conf().set("spark.sql.shuffle.partitions", 1);
        plain.sql(FACTS).createOrReplaceTempView("skip_facts");
        plain.sql(NAMES).createOrReplaceTempView("skip_names");
        TestWarehouse.sql("CREATE TABLE skip_facts AS " + FACTS);
        TestWarehouse.sql("CREATE TABLE skip_names AS " + NAMES);
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
            true  | SELECT * FROM {few} n JOIN {sums} USING (k)
            true  | SELECT * FROM (SELECT s, count(*) FROM skip_facts GROUP BY s, v) JOIN {few} n USING (s)
            true  | SELECT k, (SELECT count(*) FROM skip_facts f WHERE f.k = n.k) FROM {few} n
            true  | SELECT count(*) FROM skip_facts a JOIN {few} n ON a.k = n.k WHERE v < (SELECT avg(v) FROM skip_facts f WHERE f.k = n.k)
            true  | SELECT count(*) FROM skip_facts a JOIN {sums} USING (k) WHERE a.k IN (SELECT k FROM {few})
            true  | SELECT * FROM (SELECT * FROM skip_names WHERE kind = 99) LEFT JOIN {sums} USING (k)
            false | SELECT * FROM skip_names JOIN {sums} USING (k)
            false | SELECT * FROM {sums} LEFT JOIN {few} n USING (k)
            false | SELECT * FROM {few} n FULL JOIN {sums} USING (k)
            false | SELECT * FROM {sums} ANTI JOIN {few} n USING (k)
            false | SELECT * FROM {few} n JOIN {sums} f ON n.k <=> f.k
            false | SELECT * FROM {few} n JOIN (SELECT v, min(k) k FROM skip_facts GROUP BY v) USING (k)
            false | SELECT * FROM {few} n JOIN (SELECT k, sum(v) FROM skip_facts GROUP BY ROLLUP (k)) USING (k)
            false | SELECT * FROM {few} n JOIN (SELECT * FROM {sums} ORDER BY k DESC LIMIT 10) USING (k)
            false | SELECT * FROM {few} n JOIN (SELECT k, rank() OVER (ORDER BY k) FROM {sums}) USING (k)
            false | SELECT * FROM {few} n JOIN (SELECT d, sum(v) FROM skip_facts GROUP BY d) USING (d)
            """)
    void onlyGroupsThatCannotMatterAreSkipped(boolean skips, String query) {
        String sql = query.replace("{few}", "(SELECT * FROM skip_names WHERE kind < 2)")
                .replace("{sums}", "(SELECT k, sum(v) total FROM skip_facts GROUP BY k)");

        assertThat(TestWarehouse.sql(sql))
                .containsExactlyInAnyOrderElementsOf(plain.sql(sql).collectAsList().stream()
                        .map(row -> Scala.list(row.toSeq()))
                        .toList());
        // An adaptive plan would no longer show a side that has turned out empty.
        String plan = ExecutedPlans.textOf(Request.of(sql).withSettings(Map.of("spark.sql.adaptive.enabled", "false")));
        assertThat(plan.contains("INSET")).as(plan).isEqualTo(skips);
    }
}
