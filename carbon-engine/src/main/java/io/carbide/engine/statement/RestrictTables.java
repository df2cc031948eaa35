package io.carbide.engine.statement;

import io.carbide.engine.catalyst.Barrier;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import scala.collection.Seq;

/**
 * Has the statement's guard put the sender's row filters and masks on each table and view that has been looked up.
 *
 * <pre>
 * SubqueryAlias(cdr, rows)   becomes   SubqueryAlias(cdr, Barrier(Project(masks, Filter(visible, rows))))
 * </pre>
 *
 * It follows each rule that looks names up, so no part of a statement is ever resolved against the true columns.
 */
public final class RestrictTables implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return CurrentStatement.guard()
                .filter(Guard::mayRestrict)
                .map(guard -> plan.resolveOperatorsUp(Scala.rewrite(node -> restrict(node, guard))))
                .orElse(plan);
    }

    /** Spark gives a table or view that it has looked up an alias of three parts, which no statement can write. */
    public static boolean namesTable(SubqueryAlias alias) {
        Seq<String> qualifier = alias.identifier().qualifier();
        return qualifier.size() == 2 && qualifier.head().equals(CatalogManager.SESSION_CATALOG_NAME());
    }

    private static LogicalPlan restrict(LogicalPlan node, Guard guard) {
        if (!(node instanceof SubqueryAlias alias && namesTable(alias) && alias.resolved()) || isDone(alias.child())) {
            return node;
        }
        List<String> name = List.of(alias.identifier().qualifier().last(), alias.alias());
        return alias.withNewChildren(Scala.seqOf(guard.restrict(name, alias.child())));
    }

    /** The target of a write has a projection above its barrier, which leaves out the rows' positions. */
    private static boolean isDone(LogicalPlan rows) {
        return (rows instanceof Project project ? project.child() : rows) instanceof Barrier;
    }
}
