package io.carbide.stats;

import io.carbide.engine.catalyst.Plans;
import io.carbide.store.scan.TableScan;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;

/**
 * A column that SHOW STATS lists.
 *
 * @param stored the table's column that it is. One that a query computes has no figures
 */
record ShownColumn(String name, Optional<Column> stored) {
    static List<ShownColumn> allOf(Snapshot table) {
        return table.definition().columns().stream()
                .map(column -> new ShownColumn(column.name(), Optional.of(column)))
                .toList();
    }

    /** @param scan the only one in the optimized plan */
    static List<ShownColumn> selectedBy(QueryExecution query, TableScan scan) {
        List<Attribute> named = Plans.output(query.analyzed());
        LogicalPlan plan = query.optimizedPlan();
        return IntStream.range(0, named.size())
                .mapToObj(at -> new ShownColumn(
                        named.get(at).name(), sourceOf(Plans.output(plan).get(at), plan, scan)))
                .toList();
    }

    private static Optional<Column> sourceOf(Attribute column, LogicalPlan plan, TableScan scan) {
        for (Attribute read : Plans.output(scan)) {
            if (read.exprId().equals(column.exprId())) {
                return scan.source().snapshot().definition().findColumn(read.name());
            }
        }
        return Plans.expressions(plan).stream()
                .filter(part -> part instanceof Alias alias && alias.exprId().equals(column.exprId()))
                .map(alias -> alias.children().head())
                .filter(value ->
                        value instanceof Attribute copied && !copied.exprId().equals(column.exprId()))
                .findFirst()
                .flatMap(copied -> sourceOf((Attribute) copied, plan, scan));
    }
}
