package io.carbide.engine.catalyst;

import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CsvToStructs;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JsonToStructs;
import org.apache.spark.sql.catalyst.expressions.ParseToDate;
import org.apache.spark.sql.catalyst.expressions.ParseToTimestamp;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.StringType;

/** Text that is read as a date or time may read the clock: {@code 'today'} does, and so does {@code '12:30'}, for its day. */
public final class TimeTexts {
    /** The option of a {@code from_json} that reads what Carbide itself wrote, where each time is spelled out. */
    public static final String OWN_JSON = "carbide.stored";

    private static final Pattern YEAR = Pattern.compile("\\s*\\d{4}");

    private TimeTexts() {}

    /** Whether an expression reads its first argument so. With a format given, it does not. */
    public static boolean areReadBy(Expression expression) {
        boolean converts = expression instanceof Cast
                || (expression instanceof JsonToStructs json && !json.options().contains(OWN_JSON))
                || expression instanceof CsvToStructs
                || (expression instanceof ParseToDate date && date.format().isEmpty())
                || (expression instanceof ParseToTimestamp time && time.format().isEmpty());
        return converts
                && holds(expression.children().head().dataType(), StringType.class)
                && holds(expression.dataType(), DatetimeType.class);
    }

    /** Whether a text is sure to mean the same whenever it is read as this type. Times inside of other values never are. */
    public static boolean isFixed(String text, DataType readAs) {
        return readAs instanceof DatetimeType && YEAR.matcher(text).lookingAt();
    }

    private static boolean holds(DataType type, Class<? extends DataType> part) {
        return type.existsRecursively(part::isInstance);
    }
}
