package io.carbide.presto.function;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.catalyst.TimePrecision;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Resolves again the functions that would stop at milliseconds, where they are given a {@code TIMESTAMP(6)}. Which values
 * are such is known only once the plan is resolved.
 *
 * <pre>
 * CAST(at AS varchar), to_iso8601(at)   write six digits
 * at AT TIME ZONE 'UTC'                 keeps them
 * CAST(at AS timestamp)                 rounds to three, where for a plain column it does nothing
 * </pre>
 */
public final class KeepMicroseconds implements UnaryOperator<LogicalPlan> {
    private static final Set<String> CASTS = Set.of("cast", "try_cast");
    private static final Set<String> OTHERS =
            Set.of("to_iso8601", "to_unixtime", "date_format", "array_join", "typeof", Casts.ASSIGNED);

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolved() && Plans.expressions(plan).stream().anyMatch(KeepMicroseconds::dependsOnDigits)
                ? keep(plan, new TimePrecision())
                : plan;
    }

    /** From the leaves up, since a column can be plain below a UNION and have microseconds above it. */
    private static LogicalPlan keep(LogicalPlan plan, TimePrecision precision) {
        LogicalPlan node = plan.mapChildren(input -> keep(input, precision))
                .transformExpressionsUp(Scala.rewrite(value -> value instanceof SubqueryExpression query
                        ? query.withNewPlan(keep(query.plan(), precision))
                        : value));
        precision.learn(node);
        return node.transformExpressionsUp(Scala.rewrite(value -> keep(value, precision)));
    }

    private static Expression keep(Expression value, TimePrecision precision) {
        return dependsOnDigits(value) && precision.hasMicros(value.children().head()) ? withMicros(value) : value;
    }

    /** For a call that has just been resolved, with the conversions of its arguments. A VALUES is folded before this rule runs. */
    static Expression inConstants(Expression call) {
        return inConstant(call.mapChildren(KeepMicroseconds::inConstant));
    }

    private static Expression inConstant(Expression value) {
        return dependsOnDigits(value) && value.foldable() ? keep(value, new TimePrecision()) : value;
    }

    private static boolean dependsOnDigits(Expression value) {
        Optional<Integer> asked = TimePrecision.digitsOf(value);
        if (value instanceof Cast cast) {
            return asked.equals(Optional.of(MicroTimestamp.PLAIN_DIGITS))
                    && cast.dataType().equals(cast.child().dataType());
        }
        return value instanceof Operation call
                && asked.isEmpty()
                && !call.dialect().micros()
                && (CASTS.contains(call.prettyName()) || OTHERS.contains(call.prettyName()));
    }

    private static Expression withMicros(Expression value) {
        List<Expression> arguments = Scala.list(value.children());
        Expression witness = Expressions.literal(null, value.dataType());
        if (!(value instanceof Operation operation)) {
            return Functions.resolve(
                    Flavor.PRESTO,
                    "cast",
                    List.of(arguments.get(0), witness, Expressions.literalOf(MicroTimestamp.PLAIN_DIGITS)));
        }
        Call call = new Call(operation.prettyName(), operation.dialect().withMicros(), arguments);
        if (!CASTS.contains(call.name())) {
            return Functions.resolve(call);
        }
        return call.size() == 1
                ? Casts.cast(call, value.dataType())
                : Casts.explicit(call.with(call.get(0), witness, call.get(1)));
    }
}
