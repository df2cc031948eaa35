package io.carbide.presto.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import com.google.common.collect.Streams;
import com.google.common.math.LongMath;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import io.carbide.engine.assign.PendingValues;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.engine.catalyst.TimePrecision;
import io.carbide.state.error.ErrorCode;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** CAST: it rounds, and fails on text it cannot read and on numbers that do not fit. Spark's own serves where it agrees. */
final class Casts {
    static final String ASSIGNED = "assigned";

    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d{1,100}(\\.\\d{0,100})?|\\.\\d{1,100})");
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private Casts() {}

    /** Takes the value, a NULL of the target type, and perhaps a varchar's length or a timestamp's precision. */
    static Expression explicit(Call call) {
        DataType from = call.type(0);
        DataType to = call.type(1);
        if (call.size() == 2) {
            call.require(isPossible(from, to));
            Call value = call.with(call.get(0));
            if (SqlTypes.hasPrecision(to)) {
                return toPlainTimestamp(value, to);
            }
            return holdsTimestamp(to) ? toPlainTimestamp(call.with(cast(value, to)), to) : cast(value, to);
        }
        Dialect dialect = call.dialect();
        Expression limited = call.require(isPossible(from, to))
                .with(call.get(0), call.get(2))
                .compute(to, values -> convert(values.get(0), from, to, (int) values.whole(1), dialect));
        return holdsTimestamp(to) && call.get(2) instanceof Literal digits
                ? TimePrecision.withDigits(limited, (Integer) digits.value())
                : limited;
    }

    static boolean holdsTimestamp(DataType type) {
        return SqlTypes.hasPrecision(type) || SqlTypes.parts(type).stream().anyMatch(Casts::holdsTimestamp);
    }

    /** Even a cast to the same type stays in the plan, for {@link KeepMicroseconds} to find. */
    private static Expression toPlainTimestamp(Call call, DataType to) {
        Expression cast = call.type(0).equals(to)
                ? new Cast(call.get(0), to, Option.apply(call.dialect().zone().getId()), EvalMode.LEGACY())
                : cast(call, to);
        return TimePrecision.withDigits(cast, MicroTimestamp.PLAIN_DIGITS);
    }

    static Expression cast(Call call, DataType to) {
        DataType from = call.type(0);
        Dialect dialect = call.dialect();
        if (agreesWithSpark(from, to)) {
            return Expressions.cast(call.get(0), to, dialect.zone());
        }
        return call.compute(to, values -> convert(values.get(0), from, to, -1, dialect));
    }

    private static boolean agreesWithSpark(DataType from, DataType to) {
        if (from.equals(to) || from instanceof NullType) {
            return true;
        }
        if (from instanceof NumericType && to instanceof NumericType) {
            return SqlTypes.isFloating(to) || (SqlTypes.isExact(from) && Cast.canUpCast(from, to));
        }
        return (from instanceof DateType && to instanceof TimestampType)
                || (from instanceof TimestampType && to instanceof DateType)
                || ((SqlTypes.isInteger(from) || from instanceof DateType) && to instanceof StringType);
    }

    static boolean isPossible(DataType from, DataType to) {
        if (SqlTypes.haveSameShape(from, to)) {
            return Streams.zip(SqlTypes.parts(from).stream(), SqlTypes.parts(to).stream(), Casts::isPossible)
                    .allMatch(possible -> possible);
        }
        if (from.equals(to) || from instanceof NullType) {
            return true;
        }
        if (from.equals(SqlTypes.JSON) || to.equals(SqlTypes.JSON)) {
            return from.equals(SqlTypes.JSON) ? JsonCasts.canRead(to) : JsonCasts.canWrite(from);
        }
        if (from.equals(SqlTypes.UUID) || to.equals(SqlTypes.UUID)) {
            DataType other = from.equals(SqlTypes.UUID) ? to : from;
            return other instanceof StringType || other instanceof BinaryType;
        }
        if (from.equals(SqlTypes.TIME) || to.equals(SqlTypes.TIME)) {
            return from instanceof StringType || to instanceof StringType || SqlTypes.isTimestamp(from);
        }
        if (from instanceof StringType) {
            return isNumberOrBoolean(to) || SqlTypes.isTime(to) || to instanceof BinaryType;
        }
        if (to instanceof StringType) {
            return isNumberOrBoolean(from) || SqlTypes.isTime(from) || SqlTypes.isInterval(from);
        }
        return isNumberOrBoolean(from) ? isNumberOrBoolean(to) : SqlTypes.isTime(from) && SqlTypes.isTime(to);
    }

    private static boolean isNumberOrBoolean(DataType type) {
        return type instanceof NumericType || type instanceof BooleanType;
    }

    static @Nullable Object convert(Object value, DataType from, DataType to, Dialect dialect) {
        return convert(value, from, to, -1, dialect);
    }

    /** Numbers come out unrounded, since {@link Values} fits them to their type. */
    static @Nullable Object convert(@Nullable Object value, DataType from, DataType to, int limit, Dialect dialect) {
        if (value == null || (from.equals(to) && limit < 0)) {
            return value;
        }
        if (to.equals(SqlTypes.JSON)) {
            return JsonCasts.write(value, from, dialect);
        }
        if (value instanceof Json json) {
            Object read = JsonCasts.read(json, to, dialect);
            return read instanceof String text ? shortened(text, from, limit, dialect) : read;
        }
        if (to.equals(SqlTypes.TIME)) {
            return rounded(timeOfDay(value, dialect), limit < 0 ? dialect.digits() : limit);
        }
        if (to.equals(SqlTypes.UUID)) {
            return uuidOf(value);
        }
        if (value instanceof UUID id && to instanceof BinaryType) {
            return HexFormat.of().parseHex(id.toString().replace("-", ""));
        }
        if (to instanceof StringType) {
            return shortened(text(value, from, dialect), from, limit, dialect);
        }
        if (to instanceof TimestampType || to.equals(SqlTypes.ZONED)) {
            Temporal time = value instanceof String text ? TimeText.parseTimestamp(text) : (Temporal) value;
            ZonedDateTime rounded = (ZonedDateTime) rounded(dialect.zoned(time), limit < 0 ? dialect.digits() : limit);
            return to instanceof TimestampType && dialect.isTrino()
                    ? ClockTime.of(rounded.withZoneSameLocal(dialect.zone()))
                    : rounded;
        }
        if (value instanceof String text) {
            return parse(text, to, dialect);
        }
        if (value instanceof Boolean truth) {
            return truth ? 1L : 0L;
        }
        if (value instanceof Number number && to instanceof BooleanType) {
            return number.doubleValue() != 0;
        }
        return nested(value, SqlTypes.parts(from), SqlTypes.parts(to), limit, dialect);
    }

    private static @Nullable Object part(
            @Nullable Object value, DataType from, DataType to, int digits, Dialect dialect) {
        return convert(value, from, to, digits >= 0 && holdsTimestamp(to) ? digits : -1, dialect);
    }

    private static Object nested(Object value, List<DataType> from, List<DataType> to, int digits, Dialect dialect) {
        if (value instanceof Map<?, ?> map) {
            Map<Object, Object> converted = new LinkedHashMap<>();
            map.forEach((key, entry) -> converted.put(
                    Values.fitted(part(key, from.get(0), to.get(0), digits, dialect), to.get(0), dialect),
                    part(entry, from.get(1), to.get(1), digits, dialect)));
            Preconditions.checkArgument(converted.size() == map.size(), "two keys of the map become the same");
            return converted;
        }
        if (value instanceof List<?> list) {
            return IntStream.range(0, list.size())
                    .mapToObj(i -> part(list.get(i), from.get(i % from.size()), to.get(i % to.size()), digits, dialect))
                    .toList();
        }
        return value;
    }

    private static Temporal rounded(Temporal time, int digits) {
        long unit = LongMath.pow(10, 9 - Math.min(digits, 9));
        long nanos = time.getLong(ChronoField.NANO_OF_SECOND);
        return time.plus((nanos + unit / 2) / unit * unit - nanos, ChronoUnit.NANOS);
    }

    /** Trino reads the clock of the timestamp's own zone, and Presto that of the session's. */
    private static LocalTime timeOfDay(Object value, Dialect dialect) {
        if (value instanceof ZonedDateTime zoned && !dialect.isTrino()) {
            return zoned.withZoneSameInstant(dialect.zone()).toLocalTime();
        }
        return value instanceof String text ? TimeText.parseTime(text) : LocalTime.from((Temporal) value);
    }

    private static UUID uuidOf(Object value) {
        if (value instanceof byte[] bytes) {
            Preconditions.checkArgument(bytes.length == 16, "a uuid has 16 bytes, not %s", bytes.length);
            ByteBuffer halves = ByteBuffer.wrap(bytes);
            return new UUID(halves.getLong(), halves.getLong());
        }
        Preconditions.checkArgument(UUID_TEXT.matcher((String) value).matches(), "'%s' is not a valid uuid", value);
        return UUID.fromString((String) value);
    }

    private static String shortened(String text, DataType from, int limit, Dialect dialect) {
        if (limit < 0 || text.codePointCount(0, text.length()) <= limit) {
            return text;
        }
        if (from instanceof StringType) {
            return text.substring(0, text.offsetByCodePoints(0, limit));
        }
        Preconditions.checkArgument(!dialect.isTrino(), "%s does not fit in varchar(%s)", text, limit);
        return text;
    }

    private static Object parse(String text, DataType to, Dialect dialect) {
        if (to instanceof DateType) {
            return TimeText.parseDate(text);
        }
        if (to instanceof BinaryType) {
            return text.getBytes(UTF_8);
        }
        Object value;
        if (to instanceof BooleanType) {
            value = switch (text.toLowerCase(Locale.ROOT)) {
                case "true", "t", "1" -> true;
                case "false", "f", "0" -> false;
                default -> null;
            };
        } else if (to instanceof DecimalType) {
            value = DECIMAL.matcher(text).matches() ? new BigDecimal(text) : null;
        } else if (SqlTypes.isFloating(to)) {
            value = Doubles.tryParse(text.strip());
        } else {
            value = Longs.tryParse(text.startsWith("+-") ? text : StringUtils.removeStart(text, "+"));
        }
        if (value == null) {
            throw new IllegalArgumentException("'" + text + "' is not a valid " + SqlTypes.name(to, dialect.flavor()));
        }
        return value;
    }

    static String text(Object value, DataType type, Dialect dialect) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        if (SqlTypes.isFloating(type) && dialect.isTrino() && Double.isFinite(((Number) value).doubleValue())) {
            return scientific(value);
        }
        if (SqlTypes.hasPrecision(type)) {
            return TimeText.format(
                    type instanceof TimestampType ? LocalDateTime.from((Temporal) value) : (Temporal) value,
                    dialect.digits());
        }
        if (value instanceof Duration length) {
            return TimeText.dayToSecond(length.toMillis());
        }
        return value instanceof Period length ? TimeText.yearToMonth(length.toTotalMonths()) : value.toString();
    }

    private static String scientific(Object number) {
        BigDecimal value = Values.decimal(number).stripTrailingZeros();
        String sign = number.toString().startsWith("-") ? "-" : "";
        if (value.signum() == 0) {
            return sign + "0E0";
        }
        String digits = value.unscaledValue().abs().toString();
        return sign + digits.charAt(0) + "." + (digits.length() == 1 ? "0" : digits.substring(1)) + "E"
                + (value.precision() - value.scale() - 1);
    }

    /** Trino writes as many digits as a timestamp's type has, which only the translator knows. */
    static Expression timestampText(Call call) {
        return call.compute(
                DataTypes.StringType, values -> TimeText.format((Temporal) values.get(0), (int) values.whole(1)));
    }

    /** A value on its way into a table, which has no column for a zone or an interval. */
    static Expression stored(Call call) {
        SqlTypes.checkStorable(call.type(0));
        if (SqlTypes.isInterval(call.type(0))) {
            throw ErrorCode.NOT_SUPPORTED.error("An interval cannot be stored in a table");
        }
        return call.type(0).equals(SqlTypes.ZONED) ? Comparisons.instant(call.get(0)) : call.get(0);
    }

    /** The same for a column that exists. If that holds text, a timestamp keeps its zone there. */
    static Expression assigned(Call call) {
        if (!call.type(0).equals(SqlTypes.ZONED)) {
            return stored(call);
        }
        int digits = call.dialect().digits();
        return call.compute(
                PendingValues.TIME_WITH_TEXT,
                values -> List.of(values.get(0), TimeText.format((Temporal) values.get(0), digits)));
    }
}
