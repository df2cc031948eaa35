package io.carbide.router.command;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.Viewer;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.scan.ReadsTable;
import io.carbide.store.table.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/**
 * The forms of EXPLAIN whose answers programs read, in Trino's shapes. Neither runs its query.
 *
 * <pre>
 * EXPLAIN (TYPE VALIDATE) query     true, or the query's error
 * EXPLAIN (TYPE IO) query           the tables read and the result, with their estimated rows and bytes, in JSON
 * </pre>
 */
public final class ExplainForTools {
    private ExplainForTools() {}

    public static Optional<Command> parse(Tokens tokens, List<Literal> parameters) {
        boolean validates = tokens.accept("EXPLAIN", "(", "TYPE", "VALIDATE", ")");
        if (!validates && !tokens.accept("EXPLAIN", "(", "TYPE", "IO", ")")) {
            return Optional.empty();
        }
        LogicalPlan query = SparkGrammar.parse(tokens, parameters);
        if (!SparkQuery.isQuery(query)) {
            throw ErrorCode.NOT_SUPPORTED.error("EXPLAIN (TYPE %s) takes only a query", validates ? "VALIDATE" : "IO");
        }
        return Optional.of(context -> validates ? validate(query, context) : estimate(query, context));
    }

    private static Result validate(LogicalPlan query, StatementContext context) {
        context.analyze(query);
        return Result.table("Valid BOOLEAN").row(true).build();
    }

    private static Result estimate(LogicalPlan query, StatementContext context) {
        context.showEstimates();
        LogicalPlan plan = context.prepare(query).optimizedPlan();
        // Estimates would tell of the rows and values that a row filter or mask hides.
        Function<LogicalPlan, Optional<Statistics>> estimateOf = node -> Optional.of(node.stats())
                .filter(any -> context.guard().describeRestrictions().isEmpty());
        Viewer viewer = context.guard().viewer();
        ObjectNode answer = JsonNodeFactory.instance.objectNode();
        ArrayNode inputs = answer.putArray("inputTableColumnInfos");
        for (LogicalPlan node : Plans.findWithSubqueries(plan, LogicalPlan.class)) {
            tableReadBy(node)
                    .filter(table -> viewer.seesTable(table.database(), table.table()))
                    .ifPresent(table -> {
                        ObjectNode input = inputs.addObject();
                        input.putObject("table")
                                .put("catalog", "carbide")
                                .putObject("schemaTable")
                                .put("schema", table.database())
                                .put("table", table.table());
                        input.set("estimate", figuresOf(estimateOf.apply(node)));
                    });
        }
        answer.set("estimate", figuresOf(estimateOf.apply(plan)));
        return Result.table("plan STRING").row(answer.toPrettyString()).build();
    }

    private static Optional<TableName> tableReadBy(LogicalPlan node) {
        if (node instanceof ReadsTable scan) {
            return Optional.of(scan.source().snapshot().name());
        }
        if (node instanceof HiveTableRelation hive) {
            return Optional.of(nameOf(hive.tableMeta()));
        }
        return node instanceof LogicalRelation files
                ? Scala.optional(files.catalogTable()).map(ExplainForTools::nameOf)
                : Optional.empty();
    }

    private static TableName nameOf(CatalogTable table) {
        return new TableName(table.database(), table.identifier().table());
    }

    /** What is unknown is the text NaN. Without a count of rows, Spark's size is only a bound. */
    private static ObjectNode figuresOf(Optional<Statistics> estimate) {
        Optional<Statistics> known =
                estimate.filter(figures -> figures.rowCount().isDefined());
        return JsonNodeFactory.instance
                .objectNode()
                .put(
                        "outputRowCount",
                        known.map(figures -> figures.rowCount().get().doubleValue())
                                .orElse(Double.NaN))
                .put(
                        "outputSizeInBytes",
                        known.map(figures -> figures.sizeInBytes().doubleValue())
                                .orElse(Double.NaN));
    }
}
