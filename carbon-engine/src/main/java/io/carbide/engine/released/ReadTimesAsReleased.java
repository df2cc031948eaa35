package io.carbide.engine.released;

import io.carbide.engine.interop.Scala;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ParseToDate;
import org.apache.spark.sql.catalyst.expressions.ParseToTimestamp;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Reads text as a date or time by the rules of Spark 3.1: a year has four digits, and a word such as {@code today} is
 * understood in a column too.
 *
 * <pre>
 * CAST('202501' AS DATE)   is NULL,   where Spark 3.5 has the first day of the year 202501
 * </pre>
 *
 * All other text reaches Spark unchanged.
 */
public record ReadTimesAsReleased(ZoneId zone) implements Adjustment {
    /** Text that begins so is no time to Spark, and tells why in the error of ANSI mode. */
    private static final UTF8String BAD_YEAR = UTF8String.fromString("(a year has four digits) ");

    private static final Pattern OTHER_YEAR = Pattern.compile("[\\x00-\\x20]*([-+]\\d|\\d{5})");

    public static Expression rewrite(Expression call) {
        boolean readsTime = call instanceof Cast
                || (call instanceof ParseToDate date && date.format().isEmpty())
                || (call instanceof ParseToTimestamp time && time.format().isEmpty());
        if (!readsTime
                || !(call.children().head().dataType() instanceof StringType)
                || !(call.dataType() instanceof DateType || call.dataType() instanceof TimestampType)) {
            return call;
        }
        String zone = Scala.optional(((TimeZoneAwareExpression) call).timeZoneId())
                .orElseGet(() -> SQLConf.get().sessionLocalTimeZone());
        return new ReadTimesAsReleased(DateTimeUtils.getZoneId(zone)).ofText(call, 0);
    }

    @Override
    public Object apply(Object value) {
        UTF8String text = (UTF8String) value;
        byte[] bytes = text.getBytes();
        if (bytes.length > 4 && Character.isDigit(bytes[0]) && bytes[4] == '-') {
            return text;
        }
        return Scala.optional(
                        DateTimeUtils.convertSpecialTimestamp(text.trimAll().toString(), zone))
                .map(micros -> DateTimeUtils.microsToInstant((Long) micros).atZone(zone))
                .<Object>map(time -> UTF8String.fromString(DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time)))
                .orElseGet(() -> ofConstant(text));
    }

    /** Spark reads the words in a constant itself, each time that the statement runs. */
    @Override
    public Object ofConstant(Object value) {
        return OTHER_YEAR.matcher(value.toString()).lookingAt()
                ? UTF8String.concat(BAD_YEAR, (UTF8String) value)
                : value;
    }
}
