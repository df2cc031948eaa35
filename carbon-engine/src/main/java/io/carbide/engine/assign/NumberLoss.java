package io.carbide.engine.assign;

import java.math.BigDecimal;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DecimalType$;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;

/** The {@link Loss} of a cast to a number. As in a load, a DOUBLE holds 0.1, since it gives those digits back. */
final class NumberLoss {
    private static final int FLOAT_DIGITS = 6;
    private static final int DOUBLE_DIGITS = 15;

    private NumberLoss() {}

    static Optional<Loss> between(DataType from, NumericType to) {
        if (from instanceof StringType) {
            // Spark refuses a fraction in the text of an integer.
            return to instanceof IntegralType ? Optional.empty() : Optional.of(NumberLoss::inText);
        }
        return from instanceof NumericType && !holdsAll(from, to)
                ? Optional.of((given, stored) -> !areEqual(numberOf(given), numberOf(stored)))
                : Optional.empty();
    }

    private static boolean holdsAll(DataType from, NumericType to) {
        if (from instanceof FloatType || from instanceof DoubleType) {
            return to instanceof DoubleType;
        }
        DecimalType given = from instanceof DecimalType decimal ? decimal : DecimalType$.MODULE$.forType(from);
        if (to instanceof FloatType || to instanceof DoubleType) {
            return given.precision() <= (to instanceof FloatType ? FLOAT_DIGITS : DOUBLE_DIGITS);
        }
        return given.scale() <= (to instanceof DecimalType decimal ? decimal.scale() : 0);
    }

    private static boolean inText(Object given, Object stored) {
        Number number = numberOf(stored);
        try {
            return !areEqual(new BigDecimal(((UTF8String) given).trimAll().toString()), number);
        } catch (NumberFormatException e) {
            // Besides the words for NaN and infinity, Spark takes Java's forms, such as 12d.
            if (Double.isFinite(number.doubleValue())) {
                throw e;
            }
            return false;
        }
    }

    private static Number numberOf(Object value) {
        return value instanceof Decimal decimal ? decimal.toJavaBigDecimal() : (Number) value;
    }

    private static boolean areEqual(Number one, Number other) {
        if (!isBinary(other)) {
            return isBinary(one) ? areEqual(other, one) : exact(one).compareTo(exact(other)) == 0;
        }
        double value = other.doubleValue();
        if (one instanceof BigDecimal digits) {
            return givesBack(other, digits);
        }
        if (isBinary(one)) {
            return Double.compare(one.doubleValue(), value) == 0 || givesBack(other, new BigDecimal(one.toString()));
        }
        // The largest BIGINT and the DOUBLE above it are cast to each other.
        return value == (double) one.longValue() && (long) value == one.longValue() && value != 0x1p63;
    }

    /** Whether the digits are read as this FLOAT or DOUBLE, and it is printed as them. */
    private static boolean givesBack(Number binary, BigDecimal digits) {
        double value = binary.doubleValue();
        if (value == 0 || !Double.isFinite(value)) {
            return value == 0 && digits.signum() == 0;
        }
        if ((binary instanceof Float ? digits.floatValue() : digits.doubleValue()) != value) {
            return false;
        }
        if (digits.compareTo(new BigDecimal(binary.toString())) == 0) {
            return true;
        }
        BigDecimal error = new BigDecimal(value).subtract(digits).abs();
        return error.add(error).compareTo(digits.stripTrailingZeros().ulp()) <= 0;
    }

    private static boolean isBinary(Number number) {
        return number instanceof Double || number instanceof Float;
    }

    private static BigDecimal exact(Number number) {
        return number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(number.longValue());
    }
}
