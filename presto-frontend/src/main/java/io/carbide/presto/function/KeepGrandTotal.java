package io.carbide.presto.function;

import io.carbide.engine.Expressions;
import io.carbide.engine.Plans;
import io.carbide.engine.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;
import scala.collection.Seq;

/**
 * Gives the empty grouping set its row when there is no input, as Presto does and Spark does not.
 *
 * <pre>
 * before:  Aggregate count(x), over Expand, over Filter presto_keep_total()
 * after:   Aggregate count(x) FILTER (WHERE real), over Expand UNION ALL one row in the empty set that is not real
 * </pre>
 *
 * No aggregate sees the added row, so it changes no group that exists anyway.
 */
public final class KeepGrandTotal implements UnaryOperator<LogicalPlan> {
    public static final String MARKER = "keep_total";

    private static final String REAL = "$real";

    static Expression marker(Call call) {
        return call.compute(DataTypes.BooleanType, values -> true);
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolveOperatorsUp(Scala.rewrite(node -> node instanceof Aggregate aggregate
                        && aggregate.resolved()
                        && aggregate.child() instanceof Expand sets
                        && isMarked(sets)
                ? withTotal(aggregate, sets)
                : node));
    }

    private static boolean isMarked(Expand sets) {
        return sets.child() instanceof Project keys
                && keys.child() instanceof Filter filter
                && Expressions.conjuncts(filter.condition()).stream()
                        .anyMatch(condition -> condition instanceof Operation
                                && condition.prettyName().equals(MARKER));
    }

    private static LogicalPlan withTotal(Aggregate aggregate, Expand sets) {
        List<Attribute> columns = Plans.output(sets);
        int firstKey = columns.size() - aggregate.groupingExpressions().size();
        Alias real = Expressions.alias(Literal.TrueLiteral(), REAL);
        List<LogicalPlan> inputs = new ArrayList<>();
        inputs.add(Plans.project(
                Stream.concat(columns.stream().map(NamedExpression.class::cast), Stream.of(real))
                        .toList(),
                sets));
        for (Seq<Expression> projection : Scala.list(sets.projections())) {
            List<Expression> values = Scala.list(projection);
            if (values.subList(firstKey, values.size()).stream().allMatch(Literal.class::isInstance)) {
                List<NamedExpression> row = new ArrayList<>();
                for (int i = 0; i < values.size(); i++) {
                    Expression value = i < firstKey
                            ? Expressions.literal(null, columns.get(i).dataType())
                            : values.get(i);
                    row.add(Expressions.alias(value, columns.get(i).name()));
                }
                row.add(Expressions.alias(Literal.FalseLiteral(), REAL));
                inputs.add(Plans.project(row, new OneRowRelation()));
            }
        }
        Expression isReal = real.toAttribute();
        return new Aggregate(
                        aggregate.groupingExpressions(),
                        aggregate.aggregateExpressions(),
                        new Union(Scala.seq(inputs), false, false))
                .transformExpressionsUp(Scala.rewrite(node -> node instanceof AggregateExpression call
                        ? new AggregateExpression(
                                call.aggregateFunction(),
                                call.mode(),
                                call.isDistinct(),
                                Option.apply(restricted(call, isReal)),
                                call.resultId())
                        : node));
    }

    /** Spark resolves ORDER BY on a copy of the aggregate, so a call may bring that copy's column along. */
    private static Expression restricted(AggregateExpression call, Expression isReal) {
        Stream<Expression> own = Scala.optional(call.filter()).stream()
                .flatMap(filter -> Expressions.conjuncts(filter).stream())
                .filter(condition ->
                        !(condition instanceof Attribute column && column.name().equals(REAL)));
        return Expressions.and(Stream.concat(Stream.of(isReal), own).toList());
    }
}
