package io.carbide.differential;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Result;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.Tokens;
import io.carbide.router.Request;
import io.carbide.router.result.Reply;
import io.carbide.state.error.CarbideException;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import scala.Enumeration;

/**
 * The lane's columns, rows and errors against Spark's. Each seed is a statement that runs with several sets of values.
 * {@code -Dseed=N} tries others, and {@code -Dseeds=N} that many in a row.
 */
@Tag("random")
class LookupsEqualSparkTest {
    private static final long FIRST_SEED = Long.getLong("seed", 1);
    private static final int SEEDS = Integer.getInteger("seeds", 40);
    private static final int RUNS = 3;
    private static final int RUNS_UNTIL_COMPILED = 31;
    private static final List<String> ZONES = List.of("UTC", "America/St_Johns", "America/New_York");

    private static final List<Enumeration.Value> NOT_ROW_BY_ROW =
            List.of(TreePattern.AGGREGATE(), TreePattern.GENERATE(), TreePattern.WINDOW());

    /** The route is "error" after a failure, whose code and message are the answer. */
    private record Outcome(String route, List<?> columns, List<String> answer) {}

    @Test
    void randomLookupsGiveSparksAnswers() throws IOException {
        sql(
                "CREATE TABLE awkward TBLPROPERTIES ('TEXT_INDEX.keys'='k', 'TEXT_INDEX.words'='txt', 'SORT_COLUMNS'='k') AS "
                        + AwkwardValues.rows());
        if (FIRST_SEED % 2 == 0) {
            sql("ALTER TABLE awkward ALTER COLUMN ts TYPE TIMESTAMP(6)");
        }
        RandomLookups lookups = new RandomLookups("awkward", LookupsEqualSparkTest::typeOf);
        Multiset<String> routes = HashMultiset.create();
        List<String> differences = new ArrayList<>();
        for (long seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
            if (seed == FIRST_SEED + SEEDS / 2) {
                String other = List.of("i", "l", "s", "more").get(Math.floorMod(FIRST_SEED, 4));
                sql("ALTER TABLE awkward SET TBLPROPERTIES ('SORT_COLUMNS'='" + other + ", k', 'SORT_ORDER'='ZORDER')");
            }
            RandomLookups.Statement statement = lookups.draw(seed);
            for (int run = 0; run < RUNS; run++) {
                Request request = statement.withNewValues();
                Outcome lane = run(request, "auto", seed, statement.isOrdered());
                routes.add(lane.answer().isEmpty() ? lane.route() + " of nothing" : lane.route());
                Outcome spark =
                        lane.route().equals("spark") ? lane : run(request, "spark", seed, statement.isOrdered());
                if (run == RUNS - 1 && lane.route().equals("lookup")) {
                    for (int repeat = 0; repeat < RUNS_UNTIL_COMPILED; repeat++) {
                        assertThat(run(request, "auto", seed, statement.isOrdered()))
                                .as("Seed %d, repeated", seed)
                                .isEqualTo(lane);
                    }
                }
                if (!lane.columns().equals(spark.columns()) || !lane.answer().equals(spark.answer())) {
                    differences.add("Seed %d: %s with %s%n  %s%n  %s%n"
                            .formatted(seed, request.sql(), text(request.parameters()), lane, spark));
                }
            }
        }
        assertThat(differences).isEmpty();
        assertThat(routes.count("lookup")).as("%s", routes).isGreaterThan(routes.size() / 5);
        assertThat(routes.count("lookup") + routes.count("lookup of nothing"))
                .as("%s", routes)
                .isGreaterThan(routes.size() * 2 / 5);
        assertThat(routes).contains("error");
    }

    private static Outcome run(Request request, String route, long seed, boolean isOrdered) {
        Map<String, String> settings = Map.of(
                "carbide.route", route,
                "spark.sql.ansi.enabled", String.valueOf(seed % 2 == 0),
                "spark.sql.session.timeZone", ZONES.get(Math.floorMod(seed, ZONES.size())));
        try (Reply reply = TestWarehouse.shared().execute(request.withSettings(settings))) {
            Stream<String> rows = Streams.stream(reply.rows()).map(LookupsEqualSparkTest::text);
            return new Outcome(reply.stats().route(), reply.columns(), (isOrdered ? rows : rows.sorted()).toList());
        } catch (CarbideException e) {
            // The numbers of attributes differ from run to run.
            return new Outcome(
                    "error", List.of(), List.of(e.code() + ": " + e.getMessage().replaceAll("[#_]\\d+", "")));
        }
    }

    private static String text(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(LookupsEqualSparkTest::text).toList().toString();
        } else if (value instanceof Map<?, ?> map) {
            return text(new ArrayList<>(map.keySet())) + text(new ArrayList<>(map.values()));
        }
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : String.valueOf(value);
    }

    private static Optional<DataType> typeOf(String query) {
        List<DataType> types = new ArrayList<>();
        try {
            TestWarehouse.shared()
                    .execute(Request.of("a type"), context -> {
                        LogicalPlan plan = context.analyze(SparkGrammar.parse(new Tokens(query), List.of()));
                        if (plan.deterministic() && !plan.containsAnyPattern(Scala.seq(NOT_ROW_BY_ROW))) {
                            types.add(plan.output().head().dataType());
                        }
                        return Result.none();
                    })
                    .close();
        } catch (CarbideException isInvalid) {
            return Optional.empty();
        }
        return types.stream().findAny();
    }
}
