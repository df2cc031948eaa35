package io.carbide.router.command;

import io.carbide.engine.catalyst.TimePrecision;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.statement.StatementContext;
import io.carbide.governance.allow.StatementKinds;
import io.carbide.partition.prune.PartitionLimit;
import io.carbide.router.result.SpooledRows;
import io.carbide.store.scan.TableScan;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.types.StructType;

/** A query that Spark runs. Its jobs have ended when the result is returned, so no failure comes after the first row. */
public record SparkQuery(LogicalPlan parsed) implements Command {
    /** A result known to be no longer than this is simply collected, which lets a LIMIT stop early. */
    private static final long COLLECTED_ROWS = 10_000;

    public static boolean isQuery(LogicalPlan parsed) {
        return StatementKinds.isQuery(parsed);
    }

    @Override
    public Result run(StatementContext context) {
        return execute(context.prepare(parsed), context);
    }

    public static Result execute(QueryExecution execution, StatementContext context) {
        TableScan.sourcesIn(execution).forEach(PartitionLimit::check);
        StructType schema = TimePrecision.schemaOf(execution.analyzed());
        boolean isSmall = execution.optimizedPlan() instanceof LocalRelation
                || Scala.optional(execution.optimizedPlan().maxRows())
                        .filter(rows -> (Long) rows <= COLLECTED_ROWS)
                        .isPresent();
        return Result.of(
                schema,
                context.run(
                        execution,
                        () -> isSmall
                                ? List.of(execution.executedPlan().executeCollect())
                                        .iterator()
                                : SpooledRows.compute(execution.executedPlan().execute(), schema)));
    }
}
