package io.carbide.engine.large;

import com.google.common.collect.Iterables;
import io.carbide.engine.interop.Scala;
import io.carbide.state.error.ErrorCode;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;

/**
 * Refuses a plan whose views and tables of WITH multiply. Spark plans and runs each use as a copy, so thirty tables that
 * each read the last one twice are a billion.
 */
public final class LimitExpansion implements UnaryOperator<LogicalPlan> {
    private static final int MAX_USES = 2000;

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        usesIn(plan, new HashMap<>());
        return plan;
    }

    /** @param tables the uses within each table of WITH, by its name before analysis and by its id after it */
    private static int usesIn(LogicalPlan node, Map<Object, Integer> tables) {
        if (node instanceof UnresolvedWith with) {
            Map<Object, Integer> inner = new HashMap<>(tables);
            Scala.list(with.cteRelations())
                    .forEach(table -> inner.put(table._1().toLowerCase(Locale.ROOT), usesIn(table._2(), inner)));
            return usesIn(with.child(), inner);
        }
        if (node instanceof WithCTE with) {
            Scala.list(with.cteDefs()).forEach(table -> tables.put(table.id(), usesIn(table, tables)));
            return usesIn(with.plan(), tables);
        }
        if (node instanceof UnresolvedRelation table) {
            return 1 + tables.getOrDefault(table.tableName().toLowerCase(Locale.ROOT), -1);
        }
        if (node instanceof CTERelationRef table) {
            return 1 + tables.getOrDefault(table.cteId(), 0);
        }
        int uses = node instanceof View ? 1 : 0;
        for (LogicalPlan input : Iterables.concat(Scala.list(node.children()), Scala.list(node.subqueries()))) {
            uses += usesIn(input, tables);
            if (uses > MAX_USES) {
                throw ErrorCode.INVALID_REQUEST.error(
                        "The statement reads views and tables of WITH more than %d times, counting what each reads"
                                + " again for each of its uses. Store a step in a table",
                        MAX_USES);
            }
        }
        return uses;
    }
}
