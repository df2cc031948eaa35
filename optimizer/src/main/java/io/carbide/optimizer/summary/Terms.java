package io.carbide.optimizer.summary;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.sql.Clock;
import io.carbide.store.rollup.Measure;
import io.carbide.store.rollup.PlainExpressions;
import io.carbide.store.rollup.Rollup;
import io.carbide.store.scan.TableScan;
import io.carbide.store.summary.SplitCall;
import io.carbide.store.summary.SummaryMatch;
import io.carbide.store.table.TableDefinition;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.HyperLogLogPlusPlus;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;

/**
 * Rewrites expressions of a scan's rows as expressions of its groups, and collects the keys and measures that this takes. Each
 * method throws a {@link SummaryMatch.Mismatch} if the offer lacks one.
 */
final class Terms {
    /** Their product has 38 digits. */
    private static final DecimalType ANY_LONG = new DecimalType(19, 0);

    private static final DecimalType ANY_COUNT = new DecimalType(18, 0);

    /** Whether the query itself evaluates an expression on every row that passes the scan's filter. */
    enum Reach {
        EVERY_ROW,
        SOME_ROWS
    }

    private final TableScan scan;
    private final TableDefinition table;
    private final Offer offer;
    private final Map<Expression, Attribute> keys = new LinkedHashMap<>();
    private final Map<Measure, Attribute> measures = new LinkedHashMap<>();
    private final Attribute rows =
            Expressions.attribute("rows", DataTypes.LongType).withNullability(false);
    private boolean mayFailEarly;

    Terms(TableScan scan, Offer offer) {
        this.scan = scan;
        this.table = scan.source().snapshot().definition();
        this.offer = offer;
    }

    Rollup rollup() {
        return new Rollup(List.copyOf(keys.keySet()), List.copyOf(measures.keySet()));
    }

    List<Attribute> output() {
        return Stream.of(keys.values(), List.of(rows), measures.values())
                .flatMap(Collection::stream)
                .toList();
    }

    boolean mayFailEarly() {
        return mayFailEarly;
    }

    private boolean readsScan(Expression expression) {
        return expression.references().intersect(scan.outputSet()).nonEmpty();
    }

    private Optional<Expression> ofScanAlone(Expression expression) {
        return readsScan(expression) && expression.references().subsetOf(scan.outputSet())
                ? Optional.of(Clock.withoutChecks(scan.byColumnId(expression)))
                : Optional.empty();
    }

    private void noteReach(Expression bound, Reach reach) {
        mayFailEarly |= reach == Reach.SOME_ROWS && !Offer.isHarmless(bound) && !PlainExpressions.isPlain(bound);
    }

    /** For an expression that has one value throughout a group. */
    Expression onKeys(Expression expression, Reach reach) {
        if (!readsScan(expression)) {
            return expression;
        }
        Expression key = ofScanAlone(expression).filter(offer::hasKey).orElse(null);
        if (key != null) {
            noteReach(key, reach);
            Expression same =
                    keys.keySet().stream().filter(key::semanticEquals).findAny().orElse(key);
            return keys.computeIfAbsent(same, any -> Expressions.attribute(
                            expression instanceof Attribute column ? column.name() : expression.prettyName(),
                            expression.dataType())
                    .withNullability(expression.nullable()));
        }
        if (expression instanceof Attribute) {
            throw SummaryMatch.Mismatch.noKeyFor(scan.byColumnId(expression), table);
        }
        return expression.mapChildren(child -> onKeys(child, Reach.SOME_ROWS));
    }

    /** The same aggregate, of the groups. */
    Expression merge(AggregateExpression call, Reach reach) {
        if (call.isDistinct()) {
            return onKeys(call, Reach.SOME_ROWS);
        }
        try {
            return SplitCall.of(call, measure -> partial(measure, reach))
                    .orElseThrow(() -> new SummaryMatch.Mismatch("no summary can keep this form of "
                            + call.aggregateFunction().prettyName()));
        } catch (SummaryMatch.Mismatch mismatch) {
            if (!(call.aggregateFunction() instanceof HyperLogLogPlusPlus)) {
                throw mismatch;
            }
            // A sketch is the same however often it sees a value.
            return orElseThrow(() -> onKeys(call, Reach.SOME_ROWS), mismatch);
        }
    }

    private static Expression orElseThrow(Supplier<Expression> attempt, SummaryMatch.Mismatch reason) {
        try {
            return attempt.get();
        } catch (SummaryMatch.Mismatch lessTelling) {
            throw reason;
        }
    }

    /** One group's value of a measure. */
    private Expression partial(Measure measure, Reach reach) {
        Expression value = measure.argument();
        if (measure.kind() == Measure.Kind.SUM && measure.detail() >= Measure.piecesOf(value.dataType())) {
            return Expressions.literal(null, measure.type());
        }
        Measure kept = ofScanAlone(value)
                .map(bound -> measure.of(bound).in(table))
                .filter(offer::has)
                .orElse(null);
        if (kept != null) {
            noteReach(kept.argument(), reach);
            return measures.computeIfAbsent(kept, any -> Expressions.attribute(kept.function(), kept.type()));
        }
        if (measure.isExtreme() && value instanceof Cast wider && PlainExpressions.widens(wider)) {
            return wider.withNewChildren(Scala.seqOf(partial(SplitCall.normalized(measure.of(wider.child())), reach)));
        }
        return orElseThrow(
                () -> value instanceof If choice ? ofChoice(measure, choice) : ofRepeatedValue(measure),
                readsScan(value)
                        ? SummaryMatch.Mismatch.noMeasure(measure.of(scan.byColumnId(value)), table)
                        : new SummaryMatch.Mismatch(
                                "it cannot give this " + measure.function() + " of values from elsewhere"));
    }

    /** The keys choose for a whole group. A summary may keep the measure under the rest of the condition. */
    private Expression ofChoice(Measure measure, If choice) {
        Expression condition = choice.predicate();
        Expression chosen = choice.trueValue();
        if (condition instanceof And both && !readsScan(both.left())) {
            condition = both.left();
            chosen = new If(both.right(), chosen, choice.falseValue());
        }
        return new If(
                onKeys(condition, Reach.SOME_ROWS),
                partial(SplitCall.normalized(measure.of(chosen)), Reach.SOME_ROWS),
                partial(SplitCall.normalized(measure.of(choice.falseValue())), Reach.SOME_ROWS));
    }

    /** For a value that all rows of a group share. */
    private Expression ofRepeatedValue(Measure measure) {
        if (measure.argument() instanceof Literal constant && constant.value() == null) {
            return Expressions.literal(null, measure.type());
        }
        if (offer instanceof Offer.OfColumns && readsScan(measure.argument())) {
            throw new SummaryMatch.Mismatch("generated code does this better");
        }
        Expression value = onKeys(measure.argument(), Reach.SOME_ROWS);
        boolean isZero = value instanceof Literal constant
                && constant.dataType() instanceof NumericType
                && (constant.value() instanceof Decimal decimal
                        ? decimal.isZero()
                        : ((Number) constant.value()).doubleValue() == 0);
        if (measure.kind() == Measure.Kind.COUNT) {
            return value.nullable() ? new If(new IsNull(value), Expressions.literalOf(0L), rows) : rows;
        }
        if (measure.isExtreme()) {
            return value;
        }
        if (isZero && measure.kind() != Measure.Kind.SKETCH) {
            return cast(value, measure.type());
        }
        if (measure.kind() != Measure.Kind.SUM || Measure.piecesOf(value.dataType()) > 1) {
            throw new SummaryMatch.Mismatch("no product gives the same digits");
        }
        Expression whole = value.dataType() instanceof DecimalType ? new UnscaledValue(value) : value;
        return new Multiply(cast(whole, ANY_LONG), cast(rows, ANY_COUNT), EvalMode.LEGACY());
    }

    private static Expression cast(Expression number, DataType type) {
        return Expressions.cast(number, type, ZoneOffset.UTC);
    }
}
