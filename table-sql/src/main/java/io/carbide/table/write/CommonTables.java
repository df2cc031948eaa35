package io.carbide.table.write;

import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;

/** Carries the WITH of a statement to the places where it could name one of those tables. */
public final class CommonTables {
    private CommonTables() {}

    /** The statement itself. That of an UPDATE, a DELETE or a MERGE has the common tables in each of its subqueries, and in its source. */
    public static LogicalPlan movedInto(LogicalPlan parsed) {
        if (!(parsed instanceof UnresolvedWith with)) {
            return parsed;
        }
        UnaryOperator<LogicalPlan> amongThem = query -> new UnresolvedWith(query, with.cteRelations());
        LogicalPlan statement = with.child()
                .transformExpressionsUp(Scala.rewrite(node -> node instanceof SubqueryExpression subquery
                        ? subquery.withNewPlan(amongThem.apply(subquery.plan()))
                        : node));
        return statement instanceof MergeIntoTable merge
                ? merge.withNewChildren(Scala.seq(List.of(merge.targetTable(), amongThem.apply(merge.sourceTable()))))
                : statement;
    }
}
