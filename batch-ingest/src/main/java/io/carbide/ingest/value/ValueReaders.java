package io.carbide.ingest.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.Column;
import java.util.Base64;
import java.util.Locale;
import java.util.Set;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Chooses the {@link ValueReader} for a type. */
final class ValueReaders {
    static final int MAX_TEXT_BYTES = 32_000;

    private static final String NULL_MARKER_OF_CARBONDATA = "@NU#LL$!";
    private static final Set<String> TRUE = Set.of("true", "t", "yes", "y", "1");
    private static final Set<String> FALSE = Set.of("false", "f", "no", "n", "0");

    private final Spelling spelling;
    private final Remarks remarks;
    private final NumberReader numbers;

    ValueReaders(Spelling spelling, Remarks remarks) {
        this.spelling = spelling;
        this.remarks = remarks;
        this.numbers = new NumberReader(spelling.decimalMark());
    }

    ValueReader of(TargetColumn column) {
        if (column.type() instanceof StringType) {
            return field -> text(field, column);
        }
        ValueReader reader = ofPresent(column);
        boolean mayBeEmpty = column.type() instanceof BinaryType;
        return field -> {
            if (mayBeEmpty && field.length() == 0 && !spelling.isNullText(field)) {
                return new byte[0];
            }
            field.trim();
            return spelling.isNull(field) ? null : reader.read(field);
        };
    }

    private ValueReader ofPresent(TargetColumn column) {
        DataType type = column.type();
        if (type instanceof LongType) {
            return field -> numbers.integer(field, Long.MIN_VALUE, Long.MAX_VALUE, "BIGINT");
        }
        if (type instanceof IntegerType) {
            return field -> (int) numbers.integer(field, Integer.MIN_VALUE, Integer.MAX_VALUE, "INT");
        }
        if (type instanceof ShortType) {
            return field -> (short) numbers.integer(field, Short.MIN_VALUE, Short.MAX_VALUE, "SMALLINT");
        }
        if (type instanceof ByteType) {
            return field -> (byte) numbers.integer(field, Byte.MIN_VALUE, Byte.MAX_VALUE, "TINYINT");
        }
        if (type instanceof FloatType) {
            return numbers::single;
        }
        if (type instanceof NullType) {
            return field -> {
                throw BadValue.unfit("is not NULL, which is all that VOID holds");
            };
        }
        if (type instanceof DecimalType decimal) {
            return field -> numbers.decimal(field, decimal);
        }
        if (type instanceof DoubleType) {
            return numbers::floating;
        }
        if (type instanceof DateType) {
            return TimeReader.forDates(spelling)::days;
        }
        if (type instanceof TimestampType) {
            TimeReader times = TimeReader.forTimestamps(spelling);
            return field -> times.micros(field, column, remarks);
        }
        if (type instanceof BooleanType) {
            return ValueReaders::truth;
        }
        if (type instanceof BinaryType) {
            return ValueReaders::bytes;
        }
        if (type instanceof ArrayType || type instanceof MapType || type instanceof StructType) {
            return new NestedReader(type, element -> of(column.part(element)));
        }
        throw ErrorCode.NOT_SUPPORTED.error("Cannot load the column %s of type %s", column.name(), type.sql());
    }

    private @Nullable UTF8String text(Field field, TargetColumn column) {
        boolean trimmed = field.kind() == Field.Kind.PLAIN && !spelling.keepsSpaces() && field.trim();
        if (spelling.isNullText(field)) {
            return null;
        }
        if ((field.kind() == Field.Kind.PLAIN || field.kind() == Field.Kind.ALWAYS_QUOTED)
                && field.is(Remarks.ESCAPED_NULL)) {
            remarks.countEscapedNull();
        }
        if (trimmed) {
            remarks.countTrimmedText();
        }
        if (field.kind() != Field.Kind.STRING && Identifiers.isReformatted(field)) {
            if (Identifiers.isName(column.name())) {
                throw BadValue.unfit(
                        "is a code that a spreadsheet has reformatted as a number; export the column as text");
            }
            remarks.countReformattedNumber(column.name(), field);
        }
        byte[] bytes = field.ascii();
        if (bytes == null) {
            bytes = encode(field.toString());
        }
        if (bytes.length > MAX_TEXT_BYTES && !column.holdsLongText()) {
            throw BadValue.unfit("is longer than 32,000 bytes. To store it, " + Column.HOW_TO_LENGTHEN);
        }
        if (field.is(NULL_MARKER_OF_CARBONDATA)) {
            throw BadValue.unfit("cannot be stored: CarbonData reserves it for NULL");
        }
        return UTF8String.fromBytes(bytes);
    }

    private static byte[] encode(String text) {
        try {
            // A JSON escape can spell half a character, which getBytes() would turn into a question mark.
            Utf8.encodedLength(text);
        } catch (IllegalArgumentException e) {
            throw BadValue.unfit("holds half of a surrogate pair, which is not text");
        }
        return text.getBytes(UTF_8);
    }

    private static boolean truth(Field field) {
        String word = field.toString().toLowerCase(Locale.ROOT);
        if (!TRUE.contains(word) && !FALSE.contains(word)) {
            throw BadValue.foreign("is neither true nor false");
        }
        return TRUE.contains(word);
    }

    private static byte[] bytes(Field field) {
        try {
            return Base64.getDecoder().decode(field.toString());
        } catch (IllegalArgumentException e) {
            throw BadValue.foreign("is not base64");
        }
    }
}
