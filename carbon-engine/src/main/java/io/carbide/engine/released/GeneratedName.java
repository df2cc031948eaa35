package io.carbide.engine.released;

import io.carbide.engine.interop.Scala;
import io.carbide.engine.released.Moment.Step;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.spark.sql.catalyst.analysis.DecimalPrecision;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayStructFields;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.InheritAnalysisRules;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MakeTimestamp;
import org.apache.spark.sql.catalyst.expressions.PrettyAttribute;
import org.apache.spark.sql.catalyst.expressions.RLike;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.SubtractDates;
import org.apache.spark.sql.catalyst.expressions.SubtractTimestamps;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;

/**
 * The name that Spark 3.1 gave a column without an alias: its SQL, with the casts that the analyzer had added by then.
 *
 * @param named when the name was given
 */
record GeneratedName(Moment named) {
    /** @param naming the rule that gave the name */
    static String of(Expression column, Step naming) {
        if (naming == Step.NAMES && column instanceof Cast cast && isDottedName(cast.child())) {
            return fieldOf(cast.child());
        }
        return new GeneratedName(Moment.resolved(column).next(naming)).textOf(column);
    }

    private String textOf(Expression expression) {
        return printable(expression).sql();
    }

    private Expression printable(Expression expression) {
        if (KeepRoundedType.isItsCast(expression)) {
            return printable(expression.children().head());
        }
        return ownText(expression)
                .<Expression>map(text -> new PrettyAttribute(text, expression.dataType()))
                .orElseGet(() -> withLateCasts(expression, expression.mapChildren(this::printable)));
    }

    /** Empty where the name is the expression's SQL. */
    private Optional<String> ownText(Expression expression) {
        if (expression instanceof Attribute column) {
            return Optional.of(column.name());
        }
        if (expression instanceof Literal constant
                && constant.value() != null
                && (constant.dataType() instanceof StringType || constant.dataType() instanceof NumericType)) {
            return Optional.of(constant.value().toString());
        }
        if (expression instanceof Alias alias) {
            return Optional.of(textOf(alias.child()) + " AS " + QuotingUtils.quoteIdentifier(alias.name()));
        }
        if (isField(expression)) {
            // A field that was written as a dotted name kept the alias that its name had been given.
            return Optional.of(pathOf(expression)
                    + (isDottedName(expression) ? " AS " + QuotingUtils.quoteIdentifier(fieldOf(expression)) : ""));
        }
        if (expression instanceof MakeTimestamp) {
            return Optional.of(
                    expression.mapChildren(this::printable).sql().replace("DECIMAL(16,6))", "DECIMAL(8,6))"));
        }
        if (expression instanceof RLike match) {
            return Optional.of(textOf(match.left()) + " RLIKE " + textOf(match.right()));
        }
        if (expression instanceof SubtractDates || expression instanceof SubtractTimestamps) {
            return Optional.of(expression.prettyName() + listOf(Scala.list(expression.children())));
        }
        if (Moment.wasReplaced(expression)) {
            // Such a call showed its arguments as they were when it was built.
            GeneratedName earlier = new GeneratedName(ObjectUtils.min(named, Moment.built(expression)));
            List<Expression> arguments = Moment.argumentsOf(expression);
            return Optional.of(
                    expression instanceof InheritAnalysisRules call
                            ? call.makeSQLString(Scala.seq(
                                    arguments.stream().map(earlier::textOf).toList()))
                            : expression.prettyName() + earlier.listOf(arguments));
        }
        return Optional.empty();
    }

    private String pathOf(Expression part) {
        return isField(part) ? pathOf(part.children().head()) + "." + fieldOf(part) : textOf(part);
    }

    private static boolean isField(Expression part) {
        return part instanceof GetStructField || part instanceof GetArrayStructFields;
    }

    private static boolean isDottedName(Expression part) {
        return isField(part)
                && (part.children().head() instanceof Attribute
                        || isDottedName(part.children().head()));
    }

    private static String fieldOf(Expression field) {
        return field instanceof GetStructField one
                ? one.extractFieldName()
                : ((GetArrayStructFields) field).field().name();
    }

    private String listOf(List<Expression> arguments) {
        return arguments.stream().map(this::textOf).collect(Collectors.joining(", ", "(", ")"));
    }

    /** Adds the casts that Spark 3.5 does without. */
    private Expression withLateCasts(Expression expression, Expression printable) {
        if (expression instanceof BinaryArithmetic step
                && step.left().dataType() instanceof DecimalType left
                && step.right().dataType() instanceof DecimalType right
                && (!left.equals(right) || lastCastOf(expression).compareTo(named) < 0)) {
            DataType common = step instanceof Add || step instanceof Subtract
                    ? step.dataType()
                    : DecimalPrecision.widerDecimalType(left, right);
            return printable.mapChildren(operand -> cast(operand, common));
        }
        if (expression instanceof BinaryComparison comparison
                && comparison.left().dataType() instanceof DecimalType common
                && Moment.isImplicitCast(comparison.left()) != Moment.isImplicitCast(comparison.right())
                && Scala.list(expression.children()).stream().anyMatch(GeneratedName::widensDecimal)) {
            return printable.withNewChildren(Scala.seq(Scala.list(expression.children()).stream()
                    .map(side -> Moment.isImplicitCast(side) ? printable(side) : cast(printable(side), common))
                    .toList()));
        }
        if (expression instanceof AggregateExpression call
                && (call.aggregateFunction() instanceof Sum || call.aggregateFunction() instanceof Average)
                && Moment.built(call).next(Step.ARGUMENTS).compareTo(named) < 0) {
            AggregateExpression shown = (AggregateExpression) printable;
            return shown.mapChildren(part -> part == shown.aggregateFunction()
                    ? part.mapChildren(number -> widest(
                            number, call.aggregateFunction().children().head().dataType()))
                    : part);
        }
        return printable;
    }

    private static boolean widensDecimal(Expression side) {
        return Moment.isImplicitCast(side) && side.children().head().dataType() instanceof DecimalType;
    }

    private static Expression widest(Expression number, DataType type) {
        if (type instanceof IntegralType && !(type instanceof LongType)) {
            return cast(number, DataTypes.LongType);
        }
        return type instanceof FloatType ? cast(number, DataTypes.DoubleType) : number;
    }

    private static Moment lastCastOf(Expression arithmetic) {
        Moment fitted = Moment.resolved(arithmetic);
        return fitted.equals(Moment.built(arithmetic)) ? fitted.cast(Step.DECIMALS) : fitted.next(Step.DECIMALS);
    }

    private static Expression cast(Expression value, DataType type) {
        return new PrettyAttribute("CAST(" + value.sql() + " AS " + type.sql() + ")", type);
    }
}
