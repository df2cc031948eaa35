package io.carbide.engine.faults;

import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.ArrayBinaryLike;
import org.apache.spark.sql.catalyst.expressions.ArrayDistinct;
import org.apache.spark.sql.catalyst.expressions.ArraysOverlap;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Hex;
import org.apache.spark.sql.catalyst.expressions.Unhex;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.expressions.aggregate.Mode;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.UnknownRuleId$;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;

/**
 * Makes the functions that keep values in a hash table agree with {@code =}, for which 0.0 and -0.0 are one value, as
 * are all NaNs and all binary strings of the same bytes.
 *
 * <pre>
 * before:  collect_set(d),                 array_distinct(doubles),                  mode(bytes)
 * after:   array_distinct(collect_set(d)), array_distinct(unsigned_zeros(doubles)),  unhex(mode(hex(bytes)))
 * </pre>
 */
public final class CompareElementsByValue implements UnaryOperator<LogicalPlan> {
    private static final Apply.Body UNSIGNED_DOUBLES = array -> unsigned((ArrayData) array, DataTypes.DoubleType);
    private static final Apply.Body UNSIGNED_FLOATS = array -> unsigned((ArrayData) array, DataTypes.FloatType);

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        // Spark has no tree pattern for these functions.
        return plan.transformAllExpressions(Scala.rewrite(part -> part instanceof ArrayDistinct
                                || part instanceof ArrayBinaryLike
                                || part instanceof ArraysOverlap
                        ? Trees.mapChildren(part, CompareElementsByValue::withUnsignedZeros)
                        : part))
                .transformUpWithPruning(
                        tree -> tree.containsPattern(TreePattern.AGGREGATE_EXPRESSION()),
                        UnknownRuleId$.MODULE$,
                        Scala.rewrite(node -> node.mapExpressions(CompareElementsByValue::correctCalls)));
    }

    private static Expression correctCalls(Expression part) {
        Expression call = part instanceof WindowExpression window ? window.windowFunction() : part;
        if (!(call instanceof AggregateExpression aggregate)) {
            return Trees.mapChildren(part, CompareElementsByValue::correctCalls);
        }
        AggregateFunction function = aggregate.aggregateFunction();
        if (function instanceof CollectSet set && isFloating(set.child().dataType())) {
            return new ArrayDistinct(part);
        } else if (function instanceof Mode mode && isFloating(mode.dataType())) {
            return withArgument(part, mode, new NormalizeNaNAndZero(mode.child()));
        } else if (function instanceof Mode mode && mode.dataType() instanceof BinaryType) {
            return new Unhex(withArgument(part, mode, new Hex(mode.child())), false);
        }
        return part;
    }

    private static Expression withArgument(Expression call, Mode mode, Expression argument) {
        return Plans.transformUp(call, part -> part.equals(mode) ? mode.withNewChildren(Scala.seqOf(argument)) : part);
    }

    private static Expression withUnsignedZeros(Expression argument) {
        return argument.dataType() instanceof ArrayType array && isFloating(array.elementType())
                ? new Apply(
                        "unsigned_zeros",
                        argument,
                        array,
                        array.elementType() instanceof DoubleType ? UNSIGNED_DOUBLES : UNSIGNED_FLOATS)
                : argument;
    }

    private static boolean isFloating(DataType type) {
        return type instanceof DoubleType || type instanceof FloatType;
    }

    private static ArrayData unsigned(ArrayData array, DataType type) {
        Object[] elements = array.toObjectArray(type).clone();
        for (int i = 0; i < elements.length; i++) {
            if (elements[i] instanceof Double number) {
                elements[i] = number + 0.0;
            } else if (elements[i] instanceof Float number) {
                elements[i] = number + 0.0f;
            }
        }
        return new GenericArrayData(elements);
    }
}
