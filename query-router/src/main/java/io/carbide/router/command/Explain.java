package io.carbide.router.command;

import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementHandler;
import io.carbide.engine.statement.StatementContext;
import io.carbide.router.result.Answer;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.scan.TableScan;
import io.carbide.store.table.TableName;
import io.carbide.store.write.FewRows;
import io.carbide.table.write.InsertedValues;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2CreateTableAsSelectPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.command.ExplainCommand;

/** EXPLAIN: the route and what becomes of each summary, then Spark's plan, whose scans name the partitions kept and the predicates derived. */
public record Explain(ExplainCommand statement, List<StatementHandler> handlers, Supplier<Optional<Answer>> inLane)
        implements Command {
    @Override
    public Result run(StatementContext context) {
        LogicalPlan explained = statement.logicalPlan();
        LogicalPlan query = handlers.stream()
                .flatMap(handler -> handler.explain(explained, context).stream())
                .findFirst()
                .orElseGet(() -> queryIn(explained));
        if (!SparkQuery.isQuery(query)) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "EXPLAIN takes a query, an INSERT or a CREATE TABLE AS, or an UPDATE, DELETE or MERGE on a CarbonData table");
        }
        context.showEstimates();
        QueryExecution execution = context.prepare(
                explained instanceof InsertIntoStatement ? new InsertedValues(query, context).rows() : query);
        Optional<Answer> lane = query == explained ? inLane.get() : Optional.empty();
        boolean isSmallWrite = query != explained && FewRows.looksFew(execution.optimizedPlan(), context);
        String route = lane.map(Answer::route).orElse(isSmallWrite ? Answer.DIRECT : Answer.SPARK);
        List<ScanSource> scans = lane.filter(answer -> answer.route().equals(Answer.DIRECT))
                .map(Answer::scans)
                .orElseGet(() -> TableScan.sourcesIn(execution));

        return describe(route, scans, "", () -> execution.explainString(statement.mode()), context);
    }

    private static LogicalPlan queryIn(LogicalPlan statement) {
        if (statement instanceof InsertIntoStatement insert) {
            return insert.query();
        }
        return statement instanceof V2CreateTableAsSelectPlan create ? create.query() : statement;
    }

    /**
     * The result of every kind of EXPLAIN. A reader under a row filter or mask gets no plan, which has the texts of
     * those, and the bounds and statistics of what they hide.
     *
     * @param remarks whole lines
     */
    static Result describe(
            String route, List<ScanSource> scans, String remarks, Supplier<String> plan, StatementContext context) {
        String text = context.guard().describeRestrictions().isEmpty()
                ? heading(route, scans) + remarks + "\n" + plan.get()
                : restrictedHeading(route, scans, context) + remarks;
        return Result.table("plan STRING").row(text).build();
    }

    private static StringBuilder restrictedHeading(String route, List<ScanSource> scans, StatementContext context) {
        StringBuilder text = new StringBuilder("Route: ").append(route).append('\n');
        for (ScanSource scan : scans) {
            TableName table = scan.snapshot().name();
            if (context.guard().viewer().seesTable(table.database(), table.table())) {
                text.append("Table: ").append(table);
                scan.partitions()
                        .ifPresent(choice -> text.append(
                                ", Partitions: %d of %d".formatted(choice.kept().size(), choice.total())));
                text.append('\n');
                scan.summaries().served().forEach(summary -> text.append("Summary: ")
                        .append(summary)
                        .append('\n'));
            }
        }
        context.guard().describeRestrictions().forEach(restriction -> text.append(restriction)
                .append('\n'));
        return text;
    }

    private static StringBuilder heading(String route, List<ScanSource> scans) {
        StringBuilder text = new StringBuilder("Route: ").append(route).append('\n');
        for (ScanSource scan : scans) {
            text.append("Table: ").append(scan).append('\n');
            scan.summaries()
                    .verdicts()
                    .forEach(verdict -> text.append("Summary: ").append(verdict).append('\n'));
        }
        return text;
    }
}
