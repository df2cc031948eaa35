package io.carbide.presto.dialect;

import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.presto.dialect.Lexeme.Kind;
import io.carbide.presto.function.Flavor;
import io.carbide.presto.function.SqlTypes;
import io.carbide.presto.function.TimeText;
import io.carbide.state.error.ErrorCode;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads literals as Java values, and writes those as Spark's literals of the same type. */
final class Literals {
    private static final Set<String> TYPED = Set.of("INTEGER", "BIGINT", "DOUBLE", "DECIMAL", "DATE", "TIMESTAMP");

    private Literals() {}

    /** How many tokens the literal at the cursor takes, or 0 if there is none that {@link #value} reads. */
    static int length(Cursor in) {
        Lexeme first = in.peek();
        if (first.is("-")) {
            return in.peek(1).kind() == Kind.NUMBER ? 2 : 0;
        }
        if (TYPED.contains(first.keyword())) {
            return in.peek(1).kind() == Kind.STRING ? 2 : 0;
        }
        boolean plain = first.kind() == Kind.STRING || first.kind() == Kind.BINARY || first.kind() == Kind.NUMBER;
        return plain || first.is("NULL") || first.is("TRUE") || first.is("FALSE") ? 1 : 0;
    }

    /** How many digits of a second the literal at the cursor is written with; 0 if it is no timestamp. */
    static int digitsOfSecond(Cursor in) {
        return in.isAt("TIMESTAMP")
                ? StringUtils.substringAfter(in.peek(1).text(), '.')
                        .replaceFirst("(?s)\\D.*", "")
                        .length()
                : 0;
    }

    static @Nullable Object value(Cursor in) {
        Lexeme first = in.take();
        String text =
                first.is("-") || TYPED.contains(first.keyword()) ? in.take().text() : first.text();
        try {
            return switch (first.kind()) {
                case STRING -> text;
                case BINARY -> HexFormat.of().parseHex(StringUtils.deleteWhitespace(text));
                case NUMBER -> number(text);
                default -> first.is("-") ? number("-" + text) : keywordValue(first.keyword(), text);
            };
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw in.error(ErrorCode.INVALID_VALUE, "'" + text + "' is not a valid literal of its type", first);
        }
    }

    private static @Nullable Object keywordValue(String keyword, String text) {
        return switch (keyword) {
            case "NULL" -> null;
            case "INTEGER" -> Integer.valueOf(text);
            case "BIGINT" -> Long.valueOf(text);
            case "DOUBLE" -> Double.valueOf(text);
            case "DECIMAL" -> decimal(text);
            case "DATE" -> TimeText.parseDate(withWholeYear(text));
            case "TIMESTAMP" -> TimeText.parseTimestamp(withWholeYear(text));
            default -> keyword.equals("TRUE");
        };
    }

    /** Python's client writes the year 1 with one digit. */
    private static String withWholeYear(String text) {
        int digits = text.indexOf('-');
        return digits > 0 && digits < 4 && StringUtils.isNumeric(text.substring(0, digits))
                ? "0".repeat(4 - digits) + text
                : text;
    }

    private static Object number(String text) {
        if (StringUtils.containsAny(text, 'e', 'E')) {
            return Double.valueOf(text);
        }
        if (text.contains(".")) {
            return decimal(text);
        }
        long whole = Long.parseLong(text);
        return whole == (int) whole ? (Object) (int) whole : (Object) whole;
    }

    private static BigDecimal decimal(String text) {
        BigDecimal value = new BigDecimal(text.strip());
        if (value.scale() > 38 || value.precision() - Math.min(value.scale(), 0L) > 38) {
            throw new ArithmeticException("more than 38 digits");
        }
        return value.scale() < 0 ? value.setScale(0) : value;
    }

    /** @param digits those that a timestamp was written with */
    static String text(@Nullable Object value, int digits, Flavor flavor) {
        if (value instanceof String string) {
            return SparkText.string(string);
        }
        if (value instanceof byte[] bytes) {
            return "X'" + HexFormat.of().formatHex(bytes) + "'";
        }
        if (value instanceof Long whole) {
            return whole == whole.intValue() ? whole + "L" : whole.toString();
        }
        if (value instanceof Double number) {
            return Double.isFinite(number) ? number + "D" : "CAST('" + number + "' AS DOUBLE)";
        }
        if (value instanceof BigDecimal number) {
            return number.toPlainString() + (number.scale() > 0 ? "" : "BD");
        }
        if (value instanceof LocalDate) {
            return "DATE '" + value + "'";
        }
        if (value instanceof LocalDateTime time) {
            return "TIMESTAMP '" + TimeText.format(time, 6) + "'";
        }
        if (value instanceof ZonedDateTime time) {
            boolean hasMicros = flavor == Flavor.TRINO
                    ? digits > MicroTimestamp.PLAIN_DIGITS
                    : !time.equals(time.truncatedTo(ChronoUnit.MILLIS));
            String precision = hasMicros ? ", 6" : "";
            return "%s('%s', CAST(NULL AS %s)%s)"
                    .formatted(flavor.sparkName("cast"), TimeText.format(time, 6), SqlTypes.ZONED.sql(), precision);
        }
        return String.valueOf(value);
    }

    /** {@code [+|-] 'amount' unit}, after the keyword INTERVAL. */
    static String interval(Cursor in, Flavor flavor) {
        int sign = in.acceptAny("+", "-").equals("-") ? -1 : 1;
        Lexeme amount = in.expect(Kind.STRING, "a quoted amount");
        String unit = in.expectAny("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND");
        if (in.isAt("TO")) {
            throw in.unsupported("An interval of several units");
        }
        if (!amount.text().matches(unit.equals("SECOND") ? "[+-]?\\d{1,12}(\\.\\d{1,3})?" : "[+-]?\\d{1,10}")) {
            throw in.error(ErrorCode.INVALID_VALUE, "'" + amount.text() + "' is not a valid number of " + unit, amount);
        }
        long factor =
                switch (unit) {
                    case "YEAR" -> 12;
                    case "MONTH" -> 1;
                    default -> ChronoUnit.valueOf(unit + "S").getDuration().toMillis();
                };
        long total = new BigDecimal(amount.text())
                .multiply(BigDecimal.valueOf(sign * factor))
                .longValue();
        return flavor.sparkName(unit.equals("YEAR") || unit.equals("MONTH") ? "months" : "millis") + "(" + total + "L)";
    }
}
