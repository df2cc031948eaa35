package io.carbide.engine;

import static io.carbide.testing.TestWarehouse.sql;
import static io.carbide.testing.TestWarehouse.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.large.Fence;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.Cancellation;
import io.carbide.engine.statement.CurrentStatement;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.StatementControl;
import io.carbide.router.Request;
import io.carbide.router.result.Reply;
import io.carbide.state.error.ErrorCode;
import io.carbide.testing.ExecutedPlans;
import io.carbide.testing.TestWarehouse;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Generated SQL. Where a cost once grew too fast, the size here is one that would never have ended. */
class LargeStatementsTest {
    private static final String ROWS = "SELECT k, day FROM large.t";

    @BeforeAll
    static void createTable() {
        sql("CREATE DATABASE large");
        sql("CREATE TABLE large.t (k INT) PARTITIONED BY (day INT)");
        sql("INSERT INTO large.t VALUES (-1, 0), (1, 1), (2, 2), (NULL, 2)");
    }

    @Test
    void aChainOfTablesKeepsItsSizeAndStillPrunes() {
        String query = chain(200, "SELECT k + 1 k, day FROM @ WHERE k > 0") + "SELECT k FROM c200 WHERE day = 2";
        try (Reply reply = TestWarehouse.shared().execute(Request.of(query))) {
            assertThat(reply.rows()).toIterable().containsExactly(List.of(202));
            assertThat(reply.stats().partitionsRead()).isEqualTo(1);
            assertThat(reply.warnings()).isEmpty();
        }
        assertThat(Plans.expressions(optimized(query))).hasSizeLessThan(200 * 20);
    }

    @Test
    void aColumnThatIsUsedTwiceAtEachStepDoesNotDouble() {
        String query = chain(40, "SELECT k + k + 0L k FROM @ WHERE k > 0") + "SELECT sum(k) FROM c40";
        assertThat(value(query)).isEqualTo(3L << 40);
        assertThat(Plans.expressions(optimized(query))).hasSizeLessThan(40 * 50);
    }

    @Test
    void aShortChainHasNoFenceAndKeepsItsConstraints() {
        LogicalPlan plan = optimized(chain(5, "SELECT k + 1 k FROM @ WHERE k > 0") + "SELECT k FROM c5");
        assertThat(Plans.find(plan, Fence.class)).isEmpty();
        assertThat(plan.toString()).contains("isnotnull");
    }

    @Test
    void tablesOfALongClauseCanBeReadTwiceAndInSubqueries() {
        assertThat(sql(chain(10, "SELECT * FROM @")
                        + "SELECT a.k, b.k, (SELECT max(k) FROM c3) FROM c10 a JOIN c10 b ON a.k < b.k"
                        + " WHERE EXISTS (SELECT 1 FROM c5 WHERE c5.k = a.k + 1)"))
                .containsExactly(List.of(1, 2, 2));
        assertThat(value(chain(10, "TABLE @") + "SELECT sum(k) FROM c10")).isEqualTo(2L);
        assertThat(value(chain(10, "SELECT * FROM @").replace(ROWS, "VALUES (7)") + "TABLE c10"))
                .isEqualTo(7);
        assertThatThrownBy(() -> sql(chain(10, "SELECT kk FROM @") + "SELECT * FROM c10"))
                .hasMessageContaining("`kk` cannot be resolved");
    }

    @Test
    void subqueriesNestToTheLimit() {
        assertThat(sql(nest(100, "SELECT k + 1 k FROM (@) WHERE k > 0", ROWS)))
                .containsExactlyInAnyOrder(List.of(101), List.of(102));
        assertThat(sql(nest(12, "SELECT id FROM range(3) WHERE id IN (@)", "SELECT k FROM large.t")))
                .containsExactlyInAnyOrder(List.of(1L), List.of(2L));
    }

    @Test
    void moreSubqueriesWaitForEachOtherThanSparkHasThreadsFor() {
        assertThat(value(nest(18, "SELECT id + (@) FROM range(1, 2, 1, 1)", "SELECT 0")))
                .isEqualTo(18L);
    }

    @Test
    void largeExpressionsAreCompiledApart() {
        String pairs = "SELECT count(k + day) FROM large.t WHERE " + joined(200, " OR ", "(k = # AND day = #)");
        assertThat(value(pairs)).isEqualTo(2L);
        assertThat(ExecutedPlans.textOf(Request.of(pairs))).contains("apart(");
        assertThat(ExecutedPlans.textOf(Request.of(ROWS + " WHERE k = 1 OR day = 2")))
                .doesNotContain("apart(");
        assertThat(value("SELECT sum(" + nest(40, "coalesce(@ + 1, day)", "k") + ") FROM large.t"))
                .isEqualTo(39L + 41 + 42 + 41);
    }

    @Test
    void onlyAShortSumHasItsConstantsGathered() {
        String sum = "SELECT 1000 + %s + 2000 FROM large.t WHERE day = 1";
        String shorter = sum.formatted(joined(98, " + ", "k"));
        String longer = sum.formatted(joined(99, " + ", "k"));
        assertThat(optimized(shorter).toString()).contains("+ 3000)");
        assertThat(optimized(longer).toString()).doesNotContain("+ 3000)");
        assertThat(List.of(value(shorter), value(longer))).containsExactly(3098, 3099);
    }

    @Test
    void aLongUnionWidensItsTypesPairByPair() {
        String query = "SELECT 1 k UNION ALL SELECT 1.5D UNION ALL " + joined(150, " UNION ALL ", "SELECT 'r#'");
        assertThat(sql(query)).hasSize(152).startsWith(List.of("1.0"), List.of("1.5"), List.of("r1"));
        assertThat(optimized(joined(20, " UNION ALL ", "SELECT #, NULL"))).isInstanceOf(LocalRelation.class);
    }

    @Test
    void constraintsAreNotInferredWhereTheyWouldMultiply() {
        String renamed = "SELECT %s FROM (SELECT %s FROM large.t GROUP BY day) WHERE %s > 0"
                .formatted(joined(30, ", ", "x# y#"), joined(30, ", ", "max(k * #) x#"), joined(30, " + ", "x#"));
        assertThat(value("SELECT count(*) FROM (%s) JOIN range(1) ON %s > id"
                        .formatted(renamed, joined(30, " + ", "y#"))))
                .isEqualTo(2L);
    }

    @Test
    void whatMultipliesIsRefusedByName() {
        assertThatThrownBy(() -> sql(chain(40, "SELECT a.k FROM @ a JOIN @ b USING (k)") + "SELECT * FROM c40"))
                .hasMessageContaining("views and tables of WITH more than 2000 times");
        for (String step :
                List.of("nullif(@, 1)", "if(@ BETWEEN 1 AND 2, 1, 2)", "CASE @ WHEN 1 THEN 1 WHEN 2 THEN 2 END")) {
            assertThatThrownBy(() -> sql("SELECT " + nest(40, step, "1")))
                    .hasMessageContaining("have repeated their first operands");
        }
    }

    @Test
    void eachStepOfPlanningNoticesACancellation() {
        Cancellation cancellation = new Cancellation();
        cancellation.cancel(ErrorCode.CANCELLED.error("Stop"));
        inSession(context -> {
            LogicalPlan parsed = SparkGrammar.parse(new Tokens(ROWS), List.of());
            QueryExecution analyzed = context.prepare(parsed);
            for (Supplier<?> step : List.<Supplier<?>>of(
                    () -> SparkGrammar.parse(new Tokens(ROWS), List.of()),
                    () -> context.analyze(parsed),
                    analyzed::optimizedPlan)) {
                assertThatThrownBy(() -> CurrentStatement.bind(
                                new StatementControl(cancellation, StatementControl.Scheduling.NONE), step))
                        .hasMessage("Stop");
            }
        });
    }

    private static LogicalPlan optimized(String query) {
        AtomicReference<LogicalPlan> plan = new AtomicReference<>();
        inSession(context -> plan.set(context.prepare(SparkGrammar.parse(new Tokens(query), List.of()))
                .optimizedPlan()));
        return plan.get();
    }

    private static void inSession(Consumer<StatementContext> work) {
        TestWarehouse.shared().dryRun(Request.of(ROWS), steps -> {
            work.accept(steps.context());
            return steps;
        });
    }

    /** A WITH clause in which {@code @} stands for the table before. */
    private static String chain(int steps, String step) {
        return IntStream.rangeClosed(1, steps)
                .mapToObj(at -> "c%d AS (%s)".formatted(at, step.replace("@", "c" + (at - 1))))
                .collect(Collectors.joining(", ", "WITH c0 AS (" + ROWS + "), ", " "));
    }

    private static String nest(int levels, String level, String innermost) {
        return levels == 0 ? innermost : nest(levels - 1, level, level.replace("@", innermost));
    }

    private static String joined(int count, String separator, String item) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(at -> item.replace("#", String.valueOf(at)))
                .collect(Collectors.joining(separator));
    }
}
