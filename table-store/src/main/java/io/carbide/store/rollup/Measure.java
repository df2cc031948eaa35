package io.carbide.store.rollup;

import com.google.common.math.IntMath;
import io.carbide.store.table.TableDefinition;
import java.io.Serializable;
import java.math.RoundingMode;
import java.util.Locale;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;

/**
 * A figure of some rows that can be merged with the same figure of other rows, with no loss. NULLs do not count.
 *
 * @param detail for a SUM of a wide decimal, which of its pieces of 18 digits is added; for a SKETCH, its relative error;
 *     for a MIN or MAX, 1 if it is of a column whose keys count microseconds
 */
public record Measure(Kind kind, Expression argument, double detail) implements Serializable {
    /** The digits of a decimal that one SUM adds. */
    public static final int PIECE_DIGITS = 18;

    /** Holds any SUM. */
    public static final DecimalType SUM_TYPE = new DecimalType(DecimalType.MAX_PRECISION(), 0);

    /** How the figure is made. */
    public enum Kind {
        COUNT,
        /** Of whole numbers, or of decimals without their point. It is exact, and cannot overflow. */
        SUM,
        DOUBLE_SUM,
        MIN,
        MAX,
        /** The registers of Spark's HyperLogLog++. */
        SKETCH
    }

    public Measure of(Expression other) {
        return new Measure(kind, other, detail);
    }

    /** For a measure that knows the table's columns by id. */
    public Measure in(TableDefinition table) {
        return isExtreme()
                        && argument instanceof BoundReference column
                        && table.domainOf(column.ordinal()).holdsMicros()
                ? new Measure(kind, argument, 1)
                : this;
    }

    /** Whether the other can be taken from this one. Every measure counts the values of its argument. */
    public boolean gives(Measure other) {
        return (other.kind == Kind.COUNT || (kind == other.kind && detail == other.detail))
                && argument.semanticEquals(other.argument);
    }

    public boolean isExtreme() {
        return kind == Kind.MIN || kind == Kind.MAX;
    }

    public DataType type() {
        return switch (kind) {
            case COUNT -> DataTypes.LongType;
            case SUM -> SUM_TYPE;
            case DOUBLE_SUM -> DataTypes.DoubleType;
            case MIN, MAX -> argument.dataType();
            case SKETCH -> DataTypes.BinaryType;
        };
    }

    /** How many SUMs it takes to add up values of a type. */
    public static int piecesOf(DataType type) {
        return type instanceof DecimalType decimal
                ? IntMath.divide(decimal.precision(), PIECE_DIGITS, RoundingMode.UP)
                : 1;
    }

    /** The function that a user would write for it. */
    public String function() {
        return switch (kind) {
            case DOUBLE_SUM -> "sum";
            case SKETCH -> "approx_count_distinct";
            case COUNT, SUM, MIN, MAX -> kind.name().toLowerCase(Locale.ROOT);
        };
    }
}
