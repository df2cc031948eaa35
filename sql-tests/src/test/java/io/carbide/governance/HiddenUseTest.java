package io.carbide.governance;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.carbide.engine.statement.Identity;
import io.carbide.router.Request;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.testing.TestWarehouse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Hides a forbidden column or function under random layers of SQL, and demands a refusal. The same query on an allowed
 * column or function must be accepted. {@code -Dseed=N} tries others, and {@code -Drounds=N} more.
 */
@Tag("random")
class HiddenUseTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int ROUNDS = Integer.getInteger("rounds", 1);
    private static final Identity READER = new Identity("hider", false, "");
    private static final List<String> TABLES =
            List.of("hidden_use.stored", "hidden_use.plain", "spark_catalog.hidden_use.stored", "hidden_use.whole");

    /** Queries of two columns, k and x, whose rows depend on the value {@code $V} of the table {@code $T}. */
    private static final List<String> USES = List.of(
            "SELECT k, $V AS x FROM $T",
            "SELECT k, open AS x FROM $T WHERE $V ILIKE 'a%'",
            "SELECT k, open AS x FROM $T ORDER BY $V LIMIT 1 OFFSET 1",
            "SELECT k, max(open) FILTER (WHERE $V = 'a') AS x FROM $T GROUP BY ALL",
            "SELECT k, string(percentile_cont(0.5) WITHIN GROUP (ORDER BY length($V))) AS x FROM $T GROUP BY k",
            "SELECT k, first(open) OVER w AS x FROM $T WINDOW w AS (ORDER BY $V)",
            "SELECT k, mask($V, upperChar => 'U') AS x FROM $T",
            "SELECT k, nvl2($V, 'a', 'b') AS x FROM $T",
            "SELECT k, string(try_to_number($V, '9')) AS x FROM $T",
            "SELECT k, transform(array(1), n -> $V)[0] AS x FROM $T",
            "SELECT k, x FROM (SELECT k, $V AS first_name, upper(first_name) AS x FROM $T)",
            "SELECT k, x FROM $T, LATERAL (SELECT $V AS x)",
            "SELECT k, x FROM $T LEFT JOIN LATERAL (SELECT 'a' AS x) ON x = $V",
            "SELECT k, x FROM $T, LATERAL explode(collection => array($V)) AS e(x)",
            "SELECT k, x FROM $T LATERAL VIEW stack(2, 1, open, 2, $V) e AS n, x",
            "SELECT k, x FROM (SELECT k, open, $V AS other FROM $T) UNPIVOT (x FOR name IN (open, other))",
            "SELECT k, x FROM (SELECT k, open, $V AS other FROM $T) PIVOT (max(open) FOR other IN ('a' AS x))",
            "SELECT k, open AS x FROM $T WHERE EXISTS (SELECT 1 FROM VALUES ('a') AS one(y) WHERE y = $V)",
            "SELECT k, max(open) AS x FROM $T GROUP BY GROUPING SETS ((k), (k, $V))",
            "SELECT k, $V AS x FROM (SELECT 1 AS k) AS one JOIN $T USING (k)");

    /** Queries of k and x whose rows depend on the x of the query {@code $Q}. {@code $N} is a name of their own. */
    private static final List<String> LAYERS = List.of(
            "WITH $N AS ($Q) SELECT * FROM $N",
            "WITH $N (j, y) AS ($Q), $N_2 AS (SELECT y, j FROM $N) SELECT j AS k, y AS x FROM $N_2",
            "WITH $N AS ($Q) SELECT a.k, b.x FROM $N a JOIN $N b USING (k)",
            "WITH $N AS ($Q) SELECT 1 AS k, (SELECT max(x) FROM $N) AS x",
            "SELECT * FROM $VIEW",
            "SELECT k, x FROM $RENAMING_VIEW",
            "SELECT * FROM ($Q) AS $N (k, x)",
            "SELECT k, l.x FROM ($Q) AS $N, LATERAL (SELECT concat($N.x, '') AS x) AS l",
            "SELECT l.* FROM range(1), LATERAL (SELECT * FROM ($Q) AS $N) AS l",
            "SELECT k, y AS x FROM (SELECT k, x AS z, z AS y FROM ($Q) AS $N)",
            "SELECT k, y AS x FROM (SELECT k, max(x) AS z, lower(z) AS y FROM ($Q) AS $N GROUP BY k)",
            "SELECT 1 AS k, 'a' AS x WHERE 'a' IN (SELECT x FROM ($Q) AS $N)",
            "SELECT 1 AS k, 'a' AS x WHERE NOT EXISTS (SELECT 1 FROM ($Q) AS $N WHERE x = 'a')",
            "SELECT k, y AS x FROM (SELECT k, x, 'a' AS z FROM ($Q) AS $N) UNPIVOT INCLUDE NULLS (y FOR name IN (z, x))",
            "SELECT k, e.y AS x FROM ($Q) AS $N, LATERAL posexplode(array(x)) AS e(place, y)",
            "SELECT k, y AS x FROM ($Q) AS $N, LATERAL inline(array(struct(x))) AS e(y)",
            "SELECT col0.k, col0.x FROM stack(1, TABLE ($Q))",
            "SELECT 1 AS k, 'a' AS x UNION ALL ($Q)",
            "SELECT 1 AS k, 'a' AS x EXCEPT ($Q)",
            "SELECT k, 'a' AS x FROM (SELECT * FROM ($Q) AS $N ORDER BY ALL LIMIT 1)",
            "SELECT min(k) AS k, 'a' AS x FROM (SELECT x, min(k) AS k FROM ($Q) AS $N GROUP BY ALL)",
            "SELECT /*+ REBALANCE(x) */ k, x FROM ($Q) TABLESAMPLE (100 PERCENT) AS $N");

    private static int views;

    /** A use, and the layers around it from the inside out. */
    private record Hiding(String table, String use, List<String> layers) {
        String of(String value) {
            String query = use.replace("$T", table).replace("$V", value);
            for (int depth = 0; depth < layers.size(); depth++) {
                String layer = layers.get(depth);
                if (layer.contains("$VIEW")) {
                    layer = layer.replace("$VIEW", viewOf("", query));
                } else if (layer.contains("$RENAMING_VIEW")) {
                    layer = layer.replace(
                            "$RENAMING_VIEW", viewOf("(x, k)", "SELECT x AS k, k AS x FROM (" + query + ")"));
                }
                query = layer.replace("$N", "layer" + depth).replace("$Q", query);
            }
            return query;
        }
    }

    @BeforeAll
    static void createTables() {
        sql("CREATE DATABASE hidden_use");
        sql("CREATE DATABASE hidden_use_views");
        sql("CREATE TABLE hidden_use.stored AS SELECT 1 AS k, 'a' AS open, 'b' AS secret");
        sql("CREATE TABLE hidden_use.plain (k INT, open STRING, secret STRING) USING parquet");
        sql("CREATE VIEW hidden_use.whole AS SELECT * FROM hidden_use.stored");
        sql("GRANT SELECT (k, open) ON hidden_use.stored TO hider");
        sql("GRANT SELECT (k, open) ON hidden_use.plain TO hider");
        sql("GRANT SELECT ON hidden_use.whole TO hider");
        sql("GRANT SELECT ON DATABASE hidden_use_views TO hider");
    }

    private static String viewOf(String columns, String query) {
        String name = "hidden_use_views.v" + views++;
        sql("CREATE VIEW %s %s AS %s".formatted(name, columns, query));
        return name;
    }

    /** Every use and every layer comes up in each round, in random company. */
    private static List<Hiding> hidings(long seed) {
        Random random = new Random(seed);
        List<Hiding> hidings = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            List<String> layers = new ArrayList<>(LAYERS);
            Collections.shuffle(layers, random);
            for (int i = 0; i < Math.max(USES.size(), layers.size()); i++) {
                List<String> around = new ArrayList<>(List.of(layers.get(i % layers.size())));
                random.ints(random.nextInt(3), 0, layers.size()).forEach(more -> around.add(layers.get(more)));
                Collections.shuffle(around, random);
                hidings.add(new Hiding(TABLES.get(random.nextInt(TABLES.size())), USES.get(i % USES.size()), around));
            }
        }
        return hidings;
    }

    private static void assertOnlyOneIsRefused(
            Hiding hiding, String allowed, String forbidden, ErrorCode code, String reason) {
        String control = hiding.of(allowed);
        assertThatCode(() -> analyze(control)).as("seed %d: %s", SEED, hiding).doesNotThrowAnyException();
        // A view that calls a forbidden function is refused as it is made, which counts.
        CarbideException refusal = catchThrowableOfType(
                CarbideException.class,
                () -> TestWarehouse.rows(Request.of(hiding.of(forbidden)).withIdentity(READER)));
        assertThat(refusal)
                .as("seed %d: %s", SEED, hiding)
                .hasMessageContaining(reason)
                .hasMessageNotContaining("secret");
        assertThat(refusal.code()).isEqualTo(code);
    }

    /** It passes all checks, but saves the time of Spark's jobs. */
    private static void analyze(String query) {
        assertThat(TestWarehouse.shared().describe(Request.of(query).withIdentity(READER), plan -> plan.output()
                        .size()))
                .contains(2);
    }

    @Test
    void aForbiddenColumnIsRefused() {
        hidings(SEED)
                .forEach(hiding -> assertOnlyOneIsRefused(
                        hiding, "open", "secret", ErrorCode.PERMISSION_DENIED, "only these columns"));
    }

    @Test
    void aForbiddenFunctionIsRefused() {
        hidings(-SEED)
                .forEach(hiding -> assertOnlyOneIsRefused(
                        hiding,
                        "concat(open, 'a')",
                        "xpath_string(open, 'a')",
                        ErrorCode.NOT_ALLOWED,
                        "function xpath_string"));
    }
}
