package io.carbide.engine.catalyst;

import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.ResolvedInlineTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedInlineTable;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructField;
import scala.collection.Seq;

/**
 * Marks the columns of a VALUES that are {@code TIMESTAMP(6)}. Spark folds the rows as it resolves them, and leaves no cast
 * for {@link TimePrecision} to find.
 *
 * @param resolve Spark's rule for a VALUES
 */
public record MarkMicrosOfValues(UnaryOperator<LogicalPlan> resolve) implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolved()
                ? plan
                : plan.resolveOperatorsUp(
                        Scala.rewrite(node -> node instanceof UnresolvedInlineTable table && table.expressionsResolved()
                                ? mark(table)
                                : node));
    }

    private LogicalPlan mark(UnresolvedInlineTable table) {
        TimePrecision precision = new TimePrecision();
        Set<Integer> fine = new HashSet<>();
        for (Seq<Expression> row : Scala.list(table.rows())) {
            int at = 0;
            for (Expression cell : Scala.list(row)) {
                if (TimePrecision.mayHoldTime(cell.dataType()) && precision.hasMicros(cell)) {
                    fine.add(at);
                }
                at++;
            }
        }
        if (fine.isEmpty()) {
            return table;
        }
        LogicalPlan rows = resolve.apply(table);
        List<Attribute> columns = new ArrayList<>(Plans.output(rows));
        StructField[] fields = rows.schema().fields();
        fine.forEach(at -> columns.set(
                at, columns.get(at).withMetadata(MicroTimestamp.mark(fields[at]).metadata())));
        return rows instanceof LocalRelation folded
                ? new LocalRelation(Scala.seq(columns), folded.data(), false)
                : new ResolvedInlineTable(((ResolvedInlineTable) rows).rows(), Scala.seq(columns));
    }
}
