package io.carbide.optimizer.aggregate;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import io.carbide.store.file.FileIndex;
import io.carbide.store.scan.TableScan;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;

/**
 * A decimal expression as a long: its value times ten to the power of its scale.
 *
 * @param bound no value is further from zero
 */
record Unscaled(Expression expression, int scale, BigInteger bound) {
    static final int MAX_DIGITS = 18;

    /**
     * Empty unless every value fits. Arithmetic is done in longs too where no step can round or overflow, which the
     * files' minima and maxima often show when the types cannot.
     */
    static Optional<Unscaled> of(Expression decimal, LogicalPlan input) {
        return unpadded(decimal, input).flatMap(value -> value.at(((DecimalType) decimal.dataType()).scale()));
    }

    /** Spark pads both factors of a product to one scale. Without those zeros it shows that rounding drops only them. */
    private static Optional<Unscaled> unpadded(Expression decimal, LogicalPlan input) {
        if (!(decimal.dataType() instanceof DecimalType type) || type.scale() < 0) {
            return Optional.empty();
        }
        Optional<Unscaled> exact = computed(decimal, input).filter(value -> value.isExactIn(type));
        if (exact.isPresent() || type.precision() > MAX_DIGITS) {
            return exact;
        }
        BigInteger largestOfType = BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE);
        return Optional.of(new Unscaled(
                new UnscaledValue(decimal),
                type.scale(),
                storedBound(decimal, input).orElse(largestOfType)));
    }

    private static Optional<Unscaled> computed(Expression decimal, LogicalPlan input) {
        if (decimal instanceof Literal literal && literal.value() instanceof Decimal value) {
            BigDecimal digits = value.toJavaBigDecimal().stripTrailingZeros();
            BigDecimal exact = digits.setScale(Math.max(0, digits.scale()));
            return fitting(
                    Expressions.literalOf(exact.unscaledValue().longValue()),
                    exact.scale(),
                    exact.unscaledValue().abs());
        }
        if (decimal instanceof Cast) {
            return unpadded(decimal.children().head(), input);
        }
        if (decimal instanceof CaseWhen choice) {
            return chosen(choice, input);
        }
        if (decimal instanceof BinaryArithmetic step) {
            return unpadded(step.left(), input)
                    .flatMap(left -> unpadded(step.right(), input).flatMap(right -> left.combine(step, right)));
        }
        return Optional.empty();
    }

    private static Optional<Unscaled> chosen(CaseWhen choice, LogicalPlan input) {
        List<Expression> parts = new ArrayList<>(Scala.list(choice.children()));
        BigInteger bound = BigInteger.ZERO;
        for (int part = 0; part < parts.size(); part++) {
            // Conditions and values alternate, and ELSE comes last.
            if (part % 2 == 1 || part == parts.size() - 1) {
                Optional<Unscaled> value = of(parts.get(part), input);
                if (value.isEmpty()) {
                    return value;
                }
                parts.set(part, value.get().expression);
                bound = bound.max(value.get().bound);
            }
        }
        return fitting(choice.withNewChildren(Scala.seq(parts)), ((DecimalType) choice.dataType()).scale(), bound);
    }

    private Optional<Unscaled> combine(BinaryArithmetic step, Unscaled other) {
        if (step instanceof Multiply) {
            return fitting(
                    new Multiply(expression, other.expression, EvalMode.LEGACY()),
                    scale + other.scale,
                    bound.multiply(other.bound));
        }
        if (step instanceof Add || step instanceof Subtract) {
            int common = Math.max(scale, other.scale);
            return at(common).flatMap(left -> other.at(common)
                    .flatMap(right -> fitting(
                            step instanceof Add
                                    ? new Add(left.expression, right.expression, EvalMode.LEGACY())
                                    : new Subtract(left.expression, right.expression, EvalMode.LEGACY()),
                            common,
                            left.bound.add(right.bound))));
        }
        return Optional.empty();
    }

    /** Whether the type holds every value, with no rounding and no overflow. */
    private boolean isExactIn(DecimalType type) {
        return scale <= type.scale()
                && bound.multiply(BigInteger.TEN.pow(type.scale() - scale))
                                .compareTo(BigInteger.TEN.pow(type.precision()))
                        < 0;
    }

    /** The same value at a scale that is no smaller. */
    private Optional<Unscaled> at(int wanted) {
        if (wanted == scale) {
            return Optional.of(this);
        }
        BigInteger factor = BigInteger.TEN.pow(wanted - scale);
        Expression padded = new Multiply(expression, Expressions.literalOf(factor.longValue()), EvalMode.LEGACY());
        return fitting(
                padded.foldable() ? Expressions.literalOf(padded.eval(null)) : padded,
                wanted,
                bound.max(BigInteger.ONE).multiply(factor));
    }

    private static Optional<Unscaled> fitting(Expression expression, int scale, BigInteger bound) {
        return bound.compareTo(BigInteger.TEN.pow(MAX_DIGITS)) < 0
                ? Optional.of(new Unscaled(expression, scale, bound))
                : Optional.empty();
    }

    /** Follows a column down to its scan, through operators that pass its values on unchanged. */
    private static Optional<BigInteger> storedBound(Expression expression, LogicalPlan input) {
        if (!(expression instanceof Attribute column) || !input.outputSet().contains(column)) {
            return Optional.empty();
        }
        if (input instanceof TableScan scan) {
            return scan.columnOf(column)
                    .flatMap(stored -> FileIndex.largestMagnitude(
                            scan.source().files(),
                            stored.id(),
                            scan.source().snapshot().cache()));
        }
        boolean passesOn = input instanceof Filter
                || input instanceof Join
                || (input instanceof Project project
                        && Scala.list(project.projectList()).stream()
                                .anyMatch(each -> each instanceof Attribute
                                        && each.exprId().equals(column.exprId())));
        return passesOn
                ? Scala.list(input.children()).stream()
                        .flatMap(child -> storedBound(column, child).stream())
                        .findAny()
                : Optional.empty();
    }
}
