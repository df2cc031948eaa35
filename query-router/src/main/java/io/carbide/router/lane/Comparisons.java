package io.carbide.router.lane;

import com.google.common.base.Preconditions;
import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.catalyst.Slot;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.IsNaN;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;

/** The comparisons to which Spark gives one meaning, whether it sees a literal in them or a slot. No others have slots. */
final class Comparisons {
    /**
     * Spark refuses other escapes before it reads a row. It matches simple patterns by bytes, which differs on text that
     * is not UTF-8 for {@code a%b} and for U+FFFD.
     */
    private static final Pattern PLAIN_PATTERN = Pattern.compile("%?(?:[^%\\\\\uFFFD]|\\\\[%_\\\\])*+%?");

    private Comparisons() {}

    static boolean isPlainPattern(String pattern) {
        return PLAIN_PATTERN.matcher(pattern).matches();
    }

    /** An operand of such a comparison, which fails on a value that is not fit for a slot there. */
    static Expression checked(Expression operand, Expression comparison) {
        return comparison instanceof Like
                ? new Apply("plain", operand, operand.dataType(), pattern -> {
                    Preconditions.checkArgument(isPlainPattern(pattern.toString()), "A pattern is not plain");
                    return pattern;
                })
                : operand;
    }

    /** Whether an analyzed condition is one of them. */
    static boolean isBlind(Expression condition) {
        if (condition instanceof Like like) {
            return like.escapeChar() == '\\' && isSubject(like.left());
        }
        if (condition instanceof In in) {
            // A long list becomes a hash set, which has its own view of -0.0 and NaN.
            return isSubject(in.value())
                    && !(isFloating(in.value().dataType())
                            && in.list().size() > SQLConf.get().optimizerInSetConversionThreshold());
        }
        // Presto's comparisons of doubles test their sides for NaN.
        return condition instanceof IsNaN
                || (condition instanceof BinaryComparison comparison
                        && (isSubject(comparison.left()) || isSubject(comparison.right())));
    }

    /** Given a literal, Spark compares numbers without the casts that it otherwise adds, so those must lose nothing. */
    private static boolean isSubject(Expression side) {
        DataType type = side.dataType();
        boolean isSimple = type instanceof NumericType
                || type instanceof StringType
                || type instanceof DatetimeType
                || type instanceof BinaryType;
        if (!isSimple || side.references().isEmpty()) {
            return false;
        }
        if (!(side instanceof Cast cast && type instanceof NumericType)) {
            return true;
        }
        DataType from = cast.child().dataType();
        return isSubject(cast.child())
                && (from instanceof StringType
                        || (from instanceof NumericType && (isFloating(type) || Cast.canUpCast(from, type))));
    }

    private static boolean isFloating(DataType type) {
        return type instanceof DoubleType || type instanceof FloatType;
    }

    /**
     * Whether an optimized condition has a slot that, as a literal, Spark might put in its column's place and compute with:
     * {@code k = 'a' AND CAST(k AS INT) = 1} fails in ANSI mode though no row has that key.
     */
    static boolean spreadValues(Expression condition) {
        List<Expression> parts = Plans.find(condition, Expression.class);
        List<Expression> computed = parts.stream()
                .filter(Comparisons::isEquality)
                .flatMap(equality -> Scala.list(equality.children()).stream())
                .filter(side -> !isColumn(side))
                .toList();
        return parts.stream().filter(Comparisons::mayFixColumn).anyMatch(comparison -> computed.stream()
                .anyMatch(side ->
                        side.references().intersect(comparison.references()).nonEmpty()));
    }

    /** A widened column that is at least its type's greatest value is found to be equal to that. */
    private static boolean mayFixColumn(Expression part) {
        return (isEquality(part) || part instanceof BinaryComparison)
                && part.children().exists(Slot::is)
                && part.children().exists(side -> isColumn(side) && (isEquality(part) || side instanceof Cast));
    }

    private static boolean isEquality(Expression part) {
        return part instanceof EqualTo || part instanceof EqualNullSafe || part instanceof In;
    }

    private static boolean isColumn(Expression side) {
        return side instanceof Attribute
                || (side instanceof Cast cast
                        && cast.dataType() instanceof NumericType
                        && cast.child().dataType() instanceof NumericType
                        && Cast.canUpCast(cast.child().dataType(), cast.dataType())
                        && isColumn(cast.child()));
    }
}
