package io.carbide.engine.released;

import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.catalyst.analysis.DecimalPrecision;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.catalyst.expressions.GetArrayStructFields;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.InheritAnalysisRules;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.PrettyAttribute;
import io.carbide.engine.Scala;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.commons.lang3.ObjectUtils;

import io.carbide.engine.released.Moment.Step;

/**
 * The name that Spark 3.1 gave a column without an alias: its SQL, with the casts that the analyzer had added by then.
 *
 * @param named when the name was given
 */
record GeneratedName(Moment named) {
    static String of(Expression column) {
        return new GeneratedName(Moment.resolved(column).next(Step.NAMES)).textOf(column);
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
        if (expression instanceof Literal constant && constant.value() != null
                && (constant.dataType() instanceof StringType || constant.dataType() instanceof NumericType)) {
            return Optional.of(constant.value().toString());
        }
        if (expression instanceof GetStructField field) {
            return Optional.of(textOf(field.child()) + "." + field.extractFieldName());
        }
        if (expression instanceof GetArrayStructFields fields) {
            return Optional.of(printable(fields.child()) + "." + fields.field().name());
        }
        if (expression instanceof InheritAnalysisRules call) {
            // Such a call showed its arguments as they were when it was built.
            GeneratedName earlier = new GeneratedName(ObjectUtils.min(named, Moment.built(expression)));
            return Optional.of(call.makeSQLString(Scala.seq(
                    Scala.list(call.parameters()).stream().map(earlier::textOf).toList())));
        }
        return Optional.empty();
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
        if ((expression instanceof Sum || expression instanceof Average)
                && Moment.built(expression).next(Step.ARGUMENTS).compareTo(named) < 0) {
            DataType type = expression.children().head().dataType();
            if (type instanceof IntegralType && !(type instanceof LongType) || type instanceof FloatType) {
                return printable.mapChildren(
                        value -> cast(value, type instanceof FloatType ? DataTypes.DoubleType : DataTypes.LongType));
            }
        }
        return printable;
    }

    private static Moment lastCastOf(Expression arithmetic) {
        Moment fitted = Moment.resolved(arithmetic);
        return fitted.equals(Moment.built(arithmetic)) ? fitted.cast(Step.DECIMALS) : fitted.next(Step.DECIMALS);
    }

    private static Expression cast(Expression value, DataType type) {
        return new PrettyAttribute("CAST(" + value.sql() + " AS " + type.sql() + ")", type);
    }
}
