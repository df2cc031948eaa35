package io.carbide.router.command;

import io.carbide.engine.catalyst.ExecutedLines;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.internals.SparkMetric;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.prune.PartitionLimit;
import io.carbide.router.result.Answer;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.scan.ScanExec;
import io.carbide.store.scan.TableScan;
import java.time.Duration;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;

/** EXPLAIN ANALYZE: runs a query, drops its rows, and shows the plan that ran with estimated beside actual rows. */
public record ExplainAnalyze(LogicalPlan query) implements Command {
    /** Adaptive execution plans again from copies of the logical plan, and tags are copied too. */
    private static final TreeNodeTag<String> ESTIMATE = new TreeNodeTag<>("carbide.estimate");

    private static final String UNKNOWN = "?";
    private static final int FIELDS_SHOWN = 25;

    @Override
    public Result run(StatementContext context) {
        if (!SparkQuery.isQuery(query)) {
            throw takesOnlyQueries();
        }
        context.showEstimates();
        QueryExecution execution = context.prepare(query);
        TableScan.sourcesIn(execution).forEach(PartitionLimit::check);
        Plans.findWithSubqueries(execution.optimizedPlan(), LogicalPlan.class)
                .forEach(node -> node.setTagValue(ESTIMATE, rowsOf(node.stats())));
        long start = System.nanoTime();
        long rows =
                context.run(execution, () -> execution.executedPlan().execute().count());
        String outcome = "Rows: " + rows + " in "
                + Duration.ofNanos(System.nanoTime() - start).toMillis() + " ms\n";
        StringBuilder plan = new StringBuilder();
        ExecutedLines.of(execution.executedPlan(), operator -> false).forEach(line -> append(line, plan));
        return Explain.describe(Answer.SPARK, TableScan.sourcesIn(execution), outcome, plan::toString, context);
    }

    static CarbideException takesOnlyQueries() {
        return ErrorCode.NOT_SUPPORTED.error("EXPLAIN ANALYZE runs its statement, so it takes only a query");
    }

    private static void append(ExecutedLines.Line line, StringBuilder text) {
        SparkPlan operator = line.operator();
        text.append("  ".repeat(line.depth()))
                .append(operator.simpleString(FIELDS_SHOWN).strip());
        SparkMetric.OUTPUT_ROWS
                .of(operator)
                .filter(actual -> !(operator instanceof ReusedExchangeExec))
                .ifPresent(actual -> text.append("  [rows: estimated ")
                        .append(estimateOf(operator))
                        .append(", actual ")
                        .append(actual.value())
                        .append(']'));
        text.append('\n');
    }

    private static String estimateOf(SparkPlan operator) {
        if (operator instanceof ScanExec scan) {
            return scan.source().estimate().map(ExplainAnalyze::rowsOf).orElse(UNKNOWN);
        }
        if (operator instanceof BroadcastExchangeExec broadcast) {
            return estimateOf(broadcast.child());
        }
        if (operator instanceof WholeStageCodegenExec generated) {
            return estimateOf(generated.child());
        }
        LogicalPlan planned = Scala.optional(operator.logicalLink()).orElse(null);
        while (planned instanceof LogicalQueryStage stage) {
            planned = stage.logicalPlan();
        }
        return planned == null
                ? UNKNOWN
                : Scala.optional(planned.getTagValue(ESTIMATE)).orElse(UNKNOWN);
    }

    private static String rowsOf(Statistics statistics) {
        return Scala.optional(statistics.rowCount()).map(Object::toString).orElse(UNKNOWN);
    }
}
