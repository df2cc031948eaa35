package io.carbide.ingest.value;

import io.carbide.ingest.value.Spelling.DecimalMark;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;

/** Reads numbers exactly: one that would overflow or lose a digit is a {@link BadValue}. Not for sharing between threads. */
final class NumberReader {
    private static final int LONG_DIGITS = 18;
    private static final int DOUBLE_DIGITS = 15;
    /** Longer than the exact expansion of any double; bounds the work that one field can cause. */
    private static final int MAX_LENGTH = 1100;
    /** From this many digits on, spreadsheets save a number rounded, as in 8.61301E+12. */
    private static final int SPREADSHEET_DIGITS = 12;

    private static final long[] POWERS =
            LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();
    private static final Pattern WITH_POINT = number("\\.", ",");
    private static final Pattern WITH_COMMA = number(",", ".");
    private static final Pattern ONE_GROUP = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");
    private static final Pattern SPREADSHEET = Pattern.compile("\\d(\\.\\d{1,5})?E\\+\\d\\d");
    private static final Map<String, Double> NOT_FINITE = Map.of(
            "nan", Double.NaN,
            "inf", Double.POSITIVE_INFINITY,
            "+inf", Double.POSITIVE_INFINITY,
            "-inf", Double.NEGATIVE_INFINITY,
            "infinity", Double.POSITIVE_INFINITY,
            "+infinity", Double.POSITIVE_INFINITY,
            "-infinity", Double.NEGATIVE_INFINITY);

    private final DecimalMark mark;

    // What scan() found.
    private long unscaled;
    private int digits;
    private int scale;

    NumberReader(DecimalMark mark) {
        this.mark = mark;
    }

    private static Pattern number(String point, String thousands) {
        String grouped = "[1-9]\\d{0,2}([" + thousands + " '\u2019\u00a0\u202f])\\d{3}(?:\\1\\d{3})*+";
        return Pattern.compile(
                "[+-]?(?:(?:" + grouped + "|\\d+)(?:" + point + "\\d*)?|" + point + "\\d+)(?:[eE][+-]?\\d{1,4})?");
    }

    long integer(Field field, long min, long max, String type) {
        long value = scan(field) && scale == 0 ? unscaled : unusualInteger(field, type);
        if (value < min || value > max) {
            throw outOfRange(type);
        }
        return value;
    }

    private long unusualInteger(Field field, String type) {
        BigDecimal value = exact(field);
        if (field.kind() != Field.Kind.TYPED) {
            if (mark == DecimalMark.UNSTATED && ONE_GROUP.matcher(field).matches()) {
                throw ambiguous();
            }
            if (value.scale() < 0
                    && wholeDigits(value) >= SPREADSHEET_DIGITS
                    && SPREADSHEET.matcher(field).matches()) {
                throw BadValue.unfit("is a long number as a spreadsheet rounds it; export the column as text");
            }
        }
        if (value.stripTrailingZeros().scale() > 0) {
            throw BadValue.unfit("has a fraction, which " + type + " cannot hold");
        }
        try {
            return value.longValueExact();
        } catch (ArithmeticException e) {
            throw outOfRange(type);
        }
    }

    Decimal decimal(Field field, DecimalType type) {
        if (scan(field)
                && scale <= type.scale()
                && digits - scale + type.scale() <= Math.min(type.precision(), LONG_DIGITS)) {
            return Decimal.createUnsafe(unscaled * POWERS[type.scale() - scale], type.precision(), type.scale());
        }
        BigDecimal value = exact(field).stripTrailingZeros();
        if (value.scale() > type.scale()) {
            throw BadValue.unfit("has more decimal places than " + type.sql() + " holds");
        }
        if (wholeDigits(value) > type.precision() - type.scale()) {
            throw outOfRange(type.sql());
        }
        return Decimal.apply(value.setScale(type.scale()), type.precision(), type.scale());
    }

    double floating(Field field) {
        if (scan(field) && digits <= DOUBLE_DIGITS && unscaled != 0) {
            // Both operands are exact doubles, so the quotient is correctly rounded.
            return (double) unscaled / POWERS[scale];
        }
        Double special = NOT_FINITE.get(field.toString().toLowerCase(Locale.ROOT));
        if (special != null) {
            return special;
        }
        BigDecimal written = exact(field).stripTrailingZeros();
        if (written.signum() == 0) {
            return field.charAt(0) == '-' ? -0.0 : 0.0;
        }
        double value = Double.parseDouble(written.toString());
        if (Double.isInfinite(value) || value == 0) {
            throw outOfRange("DOUBLE");
        }
        if (written.compareTo(BigDecimal.valueOf(value)) != 0 && !isNear(written, value)) {
            throw BadValue.unfit("has more digits than DOUBLE holds");
        }
        return value;
    }

    /** A table has FLOAT only inside a nested column. */
    float single(Field field) {
        double wide = floating(field);
        if (!Double.isFinite(wide) || (float) wide == wide) {
            return (float) wide;
        }
        BigDecimal written = exact(field).stripTrailingZeros();
        float value = Float.parseFloat(written.toString());
        if (Float.isInfinite(value) || value == 0) {
            throw outOfRange("FLOAT");
        }
        if (written.compareTo(new BigDecimal(Float.toString(value))) != 0 && !isNear(written, value)) {
            throw BadValue.unfit("has more digits than FLOAT holds");
        }
        return value;
    }

    /** Whether the double, printed with as many digits as were written, gives them back. */
    private static boolean isNear(BigDecimal written, double value) {
        BigDecimal error = new BigDecimal(value).subtract(written).abs();
        return error.add(error).compareTo(written.ulp()) <= 0;
    }

    /** The number as it is written, trailing zeros included. */
    BigDecimal exact(Field field) {
        if (scan(field)) {
            return BigDecimal.valueOf(unscaled, scale);
        }
        if (field.length() > MAX_LENGTH) {
            throw BadValue.foreign("is not a number");
        }
        String text = field.toString().replace('\u2212', '-');
        boolean comma = markOf(field) == ',';
        if (!(comma ? WITH_COMMA : WITH_POINT).matcher(text).matches()) {
            if ((comma ? WITH_POINT : WITH_COMMA).matcher(text).matches()) {
                throw BadValue.ambiguous("is a number only with --decimal-mark " + (comma ? "point" : "comma"));
            }
            throw BadValue.foreign("is not a number (if it stands for a missing value, name it with --null)");
        }
        if (mark == DecimalMark.UNSTATED
                && text.indexOf(',') >= 0
                && ONE_GROUP.matcher(text).matches()) {
            throw ambiguous();
        }
        StringBuilder plain = new StringBuilder(text.length());
        for (char c : text.toCharArray()) {
            if (c == markOf(field)) {
                plain.append('.');
            } else if (Character.isLetterOrDigit(c) || c == '-' || c == '+') {
                plain.append(c);
            }
        }
        return new BigDecimal(plain.toString());
    }

    /** Reads the usual spelling without allocating: a minus, up to 18 digits and a decimal mark between them. */
    private boolean scan(Field field) {
        int length = field.length();
        int first = length > 0 && field.charAt(0) == '-' ? 1 : 0;
        int point = -1;
        long value = 0;
        for (int i = first; i < length; i++) {
            char c = field.charAt(i);
            if (c >= '0' && c <= '9') {
                value = value * 10 + (c - '0');
            } else if (c == markOf(field) && point < 0) {
                point = i;
            } else {
                return false;
            }
        }
        unscaled = first == 0 ? value : -value;
        digits = length - first - (point < 0 ? 0 : 1);
        scale = point < 0 ? 0 : length - point - 1;
        return digits > 0 && digits <= LONG_DIGITS;
    }

    private char markOf(Field field) {
        return mark == DecimalMark.COMMA && field.kind() != Field.Kind.TYPED ? ',' : '.';
    }

    static int wholeDigits(BigDecimal value) {
        return value.signum() == 0 ? 0 : Math.max(0, value.precision() - value.scale());
    }

    private static BadValue ambiguous() {
        return BadValue.ambiguous(
                "is ambiguous: its mark may separate thousands or decimals. Settle it with --decimal-mark point or --decimal-mark comma");
    }

    private static BadValue outOfRange(String type) {
        return BadValue.unfit("is outside the range of " + type);
    }
}
