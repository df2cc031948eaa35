package io.carbide.store.values;

import com.google.common.base.CharMatcher;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.NullOnFailure;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Reads a Catalyst condition as a {@link Constraint}.
 *
 * <pre>
 * NOT (c &lt; 10 OR c IN (15, 16)) AND f(x)   gives   c in [10, 15) or [17, ...)
 * </pre>
 *
 * Negation is carried down to the comparisons, by asking where each part is TRUE or where it is FALSE. Whatever is not
 * understood then constrains nothing, which is safe under any AND, OR and NOT.
 */
public final class Constraints {
    private final Function<Expression, OptionalInt> columnOf;
    private final IntFunction<Domain> domainOf;

    /** Set when something is not understood, or only in part. */
    private boolean isLoose;

    /**
     * @param columnOf the id of the column whose value an expression always equals, if there is one
     * @param domainOf that of the column with an id
     */
    public Constraints(Function<Expression, OptionalInt> columnOf, IntFunction<Domain> domainOf) {
        this.domainOf = domainOf;
        this.columnOf = columnOf;
    }

    public Constraint impliedBy(Expression condition) {
        return where(condition, true);
    }

    /** The constraint that holds for just the rows that pass the condition, if there is one. */
    public Optional<Constraint> equivalentTo(Expression condition) {
        Constraints reader = new Constraints(columnOf, domainOf);
        Constraint implied = reader.impliedBy(condition);
        return reader.isLoose ? Optional.empty() : Optional.of(implied);
    }

    private Constraint notUnderstood() {
        isLoose = true;
        return Constraint.TRUE;
    }

    private Constraint where(Expression condition, boolean outcome) {
        if (condition instanceof Not not) {
            return where(not.child(), !outcome);
        }
        if (condition instanceof NullOnFailure guarded && !guarded.foldable()) {
            isLoose = true;
            return where(guarded.child(), outcome);
        }
        if (condition instanceof And && outcome) {
            List<Expression> parts = Expressions.conjuncts(condition);
            return Constraint.allOf(Stream.concat(
                            parts.stream().map(part -> where(part, true)),
                            CalendarParts.in(parts).stream()
                                    .map(days ->
                                            within(days.date(), days.ruledOut().complement())))
                    .toList());
        }
        if (condition instanceof And || condition instanceof Or) {
            List<Constraint> parts = Scala.list(condition.children()).stream()
                    .map(part -> where(part, outcome))
                    .toList();
            return condition instanceof Or && !outcome ? Constraint.allOf(parts) : Constraint.anyOf(parts);
        }
        if (condition.foldable()) {
            return Boolean.valueOf(outcome).equals(condition.eval(null)) ? Constraint.TRUE : Constraint.FALSE;
        }
        if (condition instanceof IsNull || condition instanceof IsNotNull) {
            return within(
                    condition.children().head(),
                    condition instanceof IsNull == outcome ? ValueSet.NULL : ValueSet.NOT_NULL);
        }
        if (condition instanceof BinaryComparison comparison) {
            return compare(comparison, outcome);
        }
        if (condition instanceof In in && Scala.list(in.list()).stream().allMatch(Expression::foldable)) {
            return among(
                    in.value(),
                    Scala.list(in.list()).stream().map(item -> item.eval(null)).toList(),
                    outcome);
        }
        // A hash set tells 0.0 from -0.0, unlike every other comparison.
        if (condition instanceof InSet in && !(in.child().dataType() instanceof DoubleType)) {
            return among(in.child(), Scala.list(in.hset().toSeq()), outcome);
        }
        if (condition instanceof StartsWith starts
                && starts.right().foldable()
                && starts.right().eval(null) instanceof UTF8String prefix) {
            return decided(starts.left(), startingWith(prefix), outcome);
        }
        if (outcome
                && condition instanceof Like like
                && like.right().foldable()
                && like.right().eval(null) instanceof UTF8String pattern) {
            isLoose = true;
            String text = pattern.toString();
            int wildcard = CharMatcher.anyOf("%_\uFFFD" + like.escapeChar()).indexIn(text);
            return within(
                    like.left(),
                    startingWith(UTF8String.fromString(wildcard < 0 ? text : text.substring(0, wildcard))));
        }
        return condition instanceof AttributeReference || condition instanceof BoundReference
                ? within(condition, new Domain(DataTypes.BooleanType).equalTo(outcome))
                : notUnderstood();
    }

    private Constraint compare(BinaryComparison comparison, boolean outcome) {
        boolean isFlipped = comparison.left().foldable();
        Expression subject = isFlipped ? comparison.right() : comparison.left();
        Expression constant = isFlipped ? comparison.left() : comparison.right();
        if (!constant.foldable() || !Domain.exists(subject.dataType())) {
            return notUnderstood();
        }
        Domain domain = new Domain(subject.dataType());
        Object value = constant.eval(null);
        if (comparison instanceof EqualNullSafe) {
            ValueSet equal = value == null ? ValueSet.NULL : domain.equalTo(value);
            return within(subject, outcome ? equal : equal.complement());
        }
        if (value == null) {
            return Constraint.FALSE;
        }
        if (comparison instanceof EqualTo) {
            return decided(subject, domain.equalTo(value), outcome);
        }
        boolean isLess = (comparison instanceof LessThan || comparison instanceof LessThanOrEqual) != isFlipped;
        boolean isStrict = comparison instanceof LessThan || comparison instanceof GreaterThan;
        // "Greater" is where the opposite "less" is FALSE.
        return decided(subject, isLess == isStrict ? domain.lessThan(value) : domain.atMost(value), isLess == outcome);
    }

    private Constraint among(Expression subject, List<?> items, boolean outcome) {
        if (!Domain.exists(subject.dataType()) || items.isEmpty()) {
            return notUnderstood();
        }
        if (!outcome && items.stream().anyMatch(Objects::isNull)) {
            return Constraint.FALSE;
        }
        Domain domain = new Domain(subject.dataType());
        return decided(
                subject,
                ValueSet.unionOf(items.stream()
                        .filter(Objects::nonNull)
                        .map(domain::equalTo)
                        .toList()),
                outcome);
    }

    private static ValueSet startingWith(UTF8String prefix) {
        Key.Text key = new Key.Text(prefix.getBytes());
        return ValueSet.range(key, key.afterPrefix());
    }

    /** For a test that is TRUE on some values, FALSE on the others, and neither on NULL. */
    private Constraint decided(Expression subject, ValueSet whereTrue, boolean outcome) {
        return within(subject, outcome ? whereTrue : whereTrue.complement().withoutNull());
    }

    /** What it implies that the expression has one of these values, in the keys that expressions have. */
    public Constraint within(Expression subject, ValueSet values) {
        OptionalInt column = columnOf.apply(subject);
        Constraint direct = column.isPresent()
                ? Constraint.within(
                        column.getAsInt(), domainOf.apply(column.getAsInt()).keysAmong(values))
                : Constraint.TRUE;
        if (subject instanceof AttributeReference || subject instanceof BoundReference) {
            return column.isPresent() ? direct : notUnderstood();
        }
        Optional<MonotonicFunction> function = MonotonicFunction.of(subject);
        if (function.isEmpty()) {
            return direct.and(notUnderstood());
        }
        MonotonicFunction.Preimage preimage = function.get().findPreimage(values);
        isLoose |= !preimage.isExact();
        return direct.and(within(function.get().input(), preimage.values()));
    }
}
