package io.carbide.optimizer;

import io.carbide.engine.catalyst.Plans;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.scan.TableScan;
import io.carbide.store.table.DataFile;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryOperator;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.GetDateField;
import org.apache.spark.sql.catalyst.expressions.GetTimeField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;

/**
 * Gives a small report a single task, which needs no shuffle and so no second job.
 *
 * <pre>
 * Aggregate(Shuffle(Aggregate(Scan in many tasks)))   becomes   Aggregate(Aggregate(Scan in one task))
 * </pre>
 *
 * The operators and the rows stay the same. A shuffle costs about as much as reading a million rows, so that is the
 * limit, and only for plans that do little with each row.
 */
public final class ScanInOneTask implements UnaryOperator<LogicalPlan> {
    private static final long MAX_ROWS = 1_000_000;
    private static final List<Class<?>> OPERATORS = List.of(
            TableScan.class,
            Filter.class,
            Project.class,
            Aggregate.class,
            Sort.class,
            GlobalLimit.class,
            LocalLimit.class);
    private static final List<Class<?>> CHEAP = List.of(
            Attribute.class,
            Literal.class,
            Alias.class,
            SortOrder.class,
            Cast.class,
            BinaryOperator.class,
            Not.class,
            IsNull.class,
            IsNotNull.class,
            In.class,
            InSet.class,
            StartsWith.class,
            If.class,
            CaseWhen.class,
            Coalesce.class,
            GetDateField.class,
            GetTimeField.class,
            AggregateExpression.class,
            DeclarativeAggregate.class);

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        List<LogicalPlan> operators = Plans.find(plan, LogicalPlan.class);
        boolean applies = areAll(operators, OPERATORS)
                && operators.stream().anyMatch(Aggregate.class::isInstance)
                && areAll(Plans.expressions(plan), CHEAP);
        if (!applies) {
            return plan;
        }
        return Plans.transformUp(
                plan,
                node -> node instanceof TableScan scan && isSmall(scan.source())
                        ? scan.withSource(scan.source().inOneTask())
                        : node);
    }

    private static boolean areAll(List<?> nodes, List<Class<?>> kinds) {
        return nodes.stream().allMatch(node -> kinds.stream().anyMatch(kind -> kind.isInstance(node)));
    }

    private static boolean isSmall(ScanSource source) {
        return source.files().stream().mapToLong(DataFile::rows).sum() <= MAX_ROWS;
    }
}
