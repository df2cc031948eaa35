package io.carbide.store.file;

import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.Column;
import io.carbide.store.values.Domain;
import java.time.LocalDate;
import org.apache.carbondata.core.constants.CarbonCommonConstants;
import org.apache.carbondata.core.keygenerator.directdictionary.timestamp.DateDirectDictionaryGenerator;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Puts values into the form that CarbonData's pages take, and refuses those that would not come back the same. */
public final class CarbonValues {
    /** CarbonData stores a NULL string as this text. */
    public static final UTF8String NULL_MARKER = UTF8String.fromBytes(CarbonCommonConstants.MEMBER_DEFAULT_VAL_ARRAY);

    static final int MAX_LONG_TEXT_BYTES = 64 << 20;
    /** What CarbonData adds to a date's number of days. */
    static final int DATE_OFFSET = DateDirectDictionaryGenerator.cutOffDate;

    static final int NULL_DATE = CarbonCommonConstants.MEMBER_DEFAULT_VAL_SURROGATE_KEY;

    private CarbonValues() {}

    /** Refuses a value, in the column's stored type, as a write of it would. */
    public static void check(Column column, @Nullable Object value) {
        if (value != null && column.type() instanceof DateType) {
            date(column, (Integer) value);
        } else {
            other(column, value);
        }
    }

    static int date(Column column, int days) {
        checkYear(column, days);
        return days + DATE_OFFSET;
    }

    static long timestamp(Column column, long micros) {
        long millis = Math.floorDiv(micros, 1000);
        checkYear(column, Math.floorDiv(millis, Domain.MILLIS_PER_DAY));
        return column.micros() ? micros : millis;
    }

    static @Nullable Object other(Column column, @Nullable Object value) {
        if (value == null) {
            return column.storedType() instanceof StringType ? CarbonCommonConstants.MEMBER_DEFAULT_VAL_ARRAY : null;
        }
        if (value instanceof UTF8String text) {
            return text(column, text);
        }
        if (column.type() instanceof TimestampType) {
            return timestamp(column, (Long) value);
        }
        if (value instanceof Decimal decimal) {
            return decimal.toJavaBigDecimal().setScale(((DecimalType) column.type()).scale());
        }
        return value;
    }

    private static byte[] text(Column column, UTF8String text) {
        checkText(column, text);
        byte[] copy = new byte[text.numBytes()];
        text.writeToMemory(copy, Platform.BYTE_ARRAY_OFFSET);
        return copy;
    }

    static void checkText(Column column, UTF8String text) {
        if (text.equals(NULL_MARKER)) {
            throw ErrorCode.INVALID_VALUE.error(
                    "Column %s cannot store the text '%s', which CarbonData would read back as NULL",
                    column.name(), text);
        }
        int limit = column.isStoredAsLongText() ? MAX_LONG_TEXT_BYTES : Column.MAX_STRING_BYTES;
        if (text.numBytes() > limit) {
            throw ErrorCode.INVALID_VALUE.error(
                    "Column %s cannot store a value of %d bytes; the limit is %d%s",
                    column.name(),
                    text.numBytes(),
                    limit,
                    column.isStoredAsLongText() ? "" : ". To raise it, " + Column.HOW_TO_LENGTHEN);
        }
    }

    private static void checkYear(Column column, long day) {
        if (day < Domain.FIRST_DAY || day > Domain.LAST_DAY) {
            throw ErrorCode.INVALID_VALUE.error(
                    "Column %s cannot store %s; years run from 1 to 9999", column.name(), LocalDate.ofEpochDay(day));
        }
    }
}
