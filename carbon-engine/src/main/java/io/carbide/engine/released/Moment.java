package io.carbide.engine.released;

import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BinaryOperator;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExtractValue;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InheritAnalysisRules;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.Left;
import org.apache.spark.sql.catalyst.expressions.ParseToDate;
import org.apache.spark.sql.catalyst.expressions.ParseToTimestamp;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.Right;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;

/**
 * A point in Spark 3.1's analysis of an expression, which went round its rules until nothing changed.
 *
 * <p>It named a column as soon as the expression's types fitted, and some casts were added only if the analysis came
 * round once more before that. So {@code sum(n)} was named {@code sum(n)}, but {@code abs(sum(n))} was named
 * {@code abs(sum(CAST(n AS BIGINT)))}.
 */
record Moment(int round, Step step) implements Comparable<Moment> {
    /** The rules that bear on a name, in the order in which they ran. */
    enum Step {
        COLUMNS,
        FUNCTIONS,
        NAMES,
        WINDOW_FRAMES,

        TIME_ZONES,

        IN_LISTS,
        STRINGS,
        DECIMALS,
        ARGUMENTS,
        CASES,
        IFS,
        DIVISIONS,
        OTHER_CASTS
    }

    private static final Moment START = new Moment(0, Step.COLUMNS);

    /** When an expression had its arguments, and if it is a call, its function. */
    static Moment built(Expression expression) {
        Moment arguments =
                argumentsOf(expression).stream().map(Moment::resolved).reduce(START, ObjectUtils::max);
        return isCall(expression) ? arguments.next(Step.FUNCTIONS) : arguments;
    }

    /** When an expression's types fitted. */
    static Moment resolved(Expression expression) {
        Moment moment = built(expression);
        if (expression instanceof WindowExpression window && hasDefaultFrame(window)) {
            moment = moment.next(Step.WINDOW_FRAMES);
        }
        if (expression instanceof Cast cast ? cast.needsTimeZone() : expression instanceof TimeZoneAwareExpression) {
            moment = moment.next(Step.TIME_ZONES);
        }
        if (inputsOf(expression).stream().anyMatch(Moment::isImplicitCast)) {
            moment = moment.cast(castingStep(expression));
        }
        return needsSecondCast(expression) ? moment.next(Step.DECIMALS) : moment;
    }

    /** When the cast of an argument is next added. The rule for decimals alone went from the leaves up. */
    Moment cast(Step rule) {
        return rule == Step.DECIMALS && step == rule ? this : next(rule);
    }

    Moment next(Step rule) {
        return new Moment(rule.compareTo(step) > 0 ? round : round + 1, rule);
    }

    @Override
    public int compareTo(Moment other) {
        return round == other.round ? step.compareTo(other.step) : Integer.compare(round, other.round);
    }

    static boolean isImplicitCast(Expression expression) {
        return expression instanceof Cast
                && expression.getTagValue(Cast.USER_SPECIFIED_CAST()).isEmpty()
                && !KeepRoundedType.isItsCast(expression);
    }

    private static Expression withoutImplicitCasts(Expression expression) {
        return isImplicitCast(expression)
                ? withoutImplicitCasts(expression.children().head())
                : expression;
    }

    /** A frame that the analyzer adds has the place of the whole call. */
    private static boolean hasDefaultFrame(WindowExpression window) {
        return ((Expression) window.windowSpec().frameSpecification()).origin().equals(window.origin());
    }

    /** A whole number first became a decimal, and only in the next round were both given one type. */
    private static boolean needsSecondCast(Expression expression) {
        if (expression instanceof BinaryComparison) {
            return Scala.list(expression.children()).stream()
                    .anyMatch(side -> isImplicitCast(side)
                            && isImplicitCast(side.children().head()));
        }
        return expression instanceof BinaryArithmetic step
                && step.left().dataType() instanceof DecimalType left
                && step.right().dataType() instanceof DecimalType right
                && !left.equals(right);
    }

    /** Whether Spark 3.1 made the call of other functions, so that its own arguments were never cast. */
    static boolean wasReplaced(Expression call) {
        return call instanceof InheritAnalysisRules
                || call instanceof Left
                || call instanceof Right
                || call instanceof ParseToDate
                || call instanceof ParseToTimestamp;
    }

    /** As they were written. */
    static List<Expression> argumentsOf(Expression expression) {
        List<Expression> arguments =
                expression instanceof InheritAnalysisRules call ? Scala.list(call.parameters()) : inputsOf(expression);
        return arguments.stream().map(Moment::withoutImplicitCasts).toList();
    }

    /** An aggregate and its filter were one call. */
    private static List<Expression> inputsOf(Expression expression) {
        return expression instanceof AggregateExpression call
                ? Stream.concat(
                                Scala.list(call.aggregateFunction().children()).stream(),
                                Scala.optional(call.filter()).stream())
                        .toList()
                : Scala.list(expression.children());
    }

    private static boolean isCall(Expression expression) {
        return expression instanceof Pmod
                || !(expression.children().isEmpty()
                        || expression instanceof BinaryOperator
                        || expression instanceof org.apache.spark.sql.catalyst.expressions.Predicate
                        || expression instanceof UnaryMinus
                        || expression instanceof Cast
                        || expression instanceof CaseWhen
                        || expression instanceof ExtractValue
                        || expression instanceof WindowExpression
                        || expression instanceof WindowSpecDefinition
                        || expression instanceof WindowFrame
                        || expression instanceof SortOrder);
    }

    private static Step castingStep(Expression expression) {
        List<DataType> types =
                argumentsOf(expression).stream().map(Expression::dataType).toList();
        if (expression instanceof BinaryOperator && types.stream().anyMatch(StringType.class::isInstance)) {
            return Step.STRINGS;
        }
        if (expression instanceof BinaryOperator && types.stream().anyMatch(DecimalType.class::isInstance)) {
            return Step.DECIMALS;
        }
        if (expression instanceof Coalesce || expression instanceof Greatest || expression instanceof Least) {
            return Step.ARGUMENTS;
        }
        if (expression instanceof In) {
            return Step.IN_LISTS;
        }
        if (expression instanceof CaseWhen) {
            return Step.CASES;
        }
        if (expression instanceof If) {
            return Step.IFS;
        }
        return expression instanceof Divide ? Step.DIVISIONS : Step.OTHER_CASTS;
    }
}
