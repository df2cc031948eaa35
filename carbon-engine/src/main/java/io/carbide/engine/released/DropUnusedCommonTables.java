package io.carbide.engine.released;

import com.google.common.collect.Lists;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Drops the tables of a WITH clause that nothing reads, before their names are looked up.
 *
 * <pre>
 * WITH old AS (SELECT * FROM dropped) SELECT 1   becomes   SELECT 1
 * </pre>
 *
 * As on Spark 3.1, they may then name what no longer exists, and they take no privilege.
 */
public final class DropUnusedCommonTables implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.containsPattern(TreePattern.CTE())
                ? plan.resolveOperatorsUp(
                        Scala.rewrite(node -> node instanceof WithCTE with ? withoutUnused(with) : node))
                : plan;
    }

    private static LogicalPlan withoutUnused(WithCTE with) {
        Set<Long> read = new HashSet<>(idsReadBy(with.plan()));
        List<CTERelationDef> kept = new ArrayList<>();
        // A table reads only those before it.
        for (CTERelationDef table : Lists.reverse(Scala.list(with.cteDefs()))) {
            if (read.contains(table.id())) {
                kept.add(0, table);
                read.addAll(idsReadBy(table));
            }
        }
        if (kept.size() == with.cteDefs().size()) {
            return with;
        }
        return kept.isEmpty() ? with.plan() : new WithCTE(with.plan(), Scala.seq(kept));
    }

    private static List<Long> idsReadBy(LogicalPlan plan) {
        return Plans.findWithSubqueries(plan, CTERelationRef.class).stream()
                .map(CTERelationRef::cteId)
                .toList();
    }
}
