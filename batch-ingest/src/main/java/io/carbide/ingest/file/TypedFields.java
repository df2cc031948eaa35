package io.carbide.ingest.file;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.google.common.base.Utf8;
import io.carbide.ingest.columnar.Members;
import io.carbide.ingest.columnar.Span;
import io.carbide.ingest.columnar.Unreadable;
import io.carbide.ingest.value.Field;
import io.carbide.ingest.value.Nested;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Spells the values of Parquet, ORC and Arrow as fields. A nested one is JSON, and can also hand over its members as they are. */
final class TypedFields {
    /** Below these, every whole number has a value of its own. */
    private static final double EXACT_DOUBLES = 0x1p53;

    private static final double EXACT_FLOATS = 0x1p24;
    /** No integer of any writer reaches it. */
    private static final double BEYOND_INTEGERS = 1e20;

    private static final double SMALLEST_PLAIN = 1e-7;

    private TypedFields() {}

    /** @param type from {@link SpellingTypes} */
    static void set(Field field, @Nullable Object value, DataType type) {
        if (value == null) {
            field.set("", Field.Kind.NULL);
        } else if (value instanceof byte[] bytes) {
            // An empty field that is not a string stands for NULL.
            boolean isText = !(type instanceof BinaryType) || bytes.length == 0;
            field.set(text(value, type), isText ? Field.Kind.STRING : Field.Kind.TYPED);
        } else if (value instanceof List<?> elements) {
            DataType element = ((ArrayType) type).elementType();
            field.setNested(
                    json(value, type),
                    new Nested(
                            JsonToken.START_ARRAY,
                            (member, action) -> elements.forEach(each -> {
                                set(member, each, element);
                                action.accept("", member);
                            })));
        } else if (value instanceof Members members) {
            field.setNested(json(value, type), new Nested(JsonToken.START_OBJECT, (member, action) -> {
                for (int i = 0; i < members.values().size(); i++) {
                    set(member, members.values().get(i), memberType(type, i));
                    action.accept(key(members, i), member);
                }
            }));
        } else {
            field.set(text(value, type), Field.Kind.TYPED);
        }
    }

    private static String text(Object value, DataType type) {
        if (value instanceof byte[] bytes) {
            return type instanceof BinaryType ? Base64.getEncoder().encodeToString(bytes) : decode(bytes);
        }
        if (value instanceof Double number) {
            return floating(number, EXACT_DOUBLES);
        }
        if (value instanceof Float number) {
            return floating(number, EXACT_FLOATS);
        }
        if (value instanceof Span span) {
            return type instanceof NumericType ? Long.toString(span.count()) : span.text();
        }
        return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
    }

    private static String decode(byte[] bytes) {
        String text = new String(bytes, StandardCharsets.UTF_8);
        if (text.indexOf('\ufffd') >= 0 && !Utf8.isWellFormed(bytes)) {
            throw new Unreadable("it is not UTF-8 text. Only a BINARY column holds it");
        }
        return text;
    }

    /**
     * pandas stores whole numbers as floating ones if one is missing, so a whole number has no fraction or exponent. One that
     * may have lost digits on that way keeps an exponent, by which a column of codes refuses it.
     */
    private static String floating(Number number, double exactBelow) {
        double value = number.doubleValue();
        double size = Math.abs(value);
        if (!(size < BEYOND_INTEGERS) || Double.compare(value, -0.0) == 0) {
            return number.toString();
        }
        if (size >= exactBelow) {
            BigDecimal exact = new BigDecimal(value);
            int exponent = exact.precision() - 1;
            return exact.movePointLeft(exponent).stripTrailingZeros().toPlainString()
                    + (exponent < 10 ? "E+0" : "E+")
                    + exponent;
        }
        if (value == Math.rint(value)) {
            return Long.toString((long) value);
        }
        String text = number.toString();
        return size < SMALLEST_PLAIN || text.indexOf('E') < 0
                ? text
                : new BigDecimal(text).stripTrailingZeros().toPlainString();
    }

    private static String json(Object value, DataType type) {
        StringBuilder json = new StringBuilder();
        append(json, value, type);
        return json.toString();
    }

    private static void append(StringBuilder json, @Nullable Object value, DataType type) {
        if (json.length() > Limits.ROW_CHARS) {
            throw Unreadable.rowBeyond(Limits.ROW_CHARS);
        }
        if (value instanceof List<?> elements) {
            json.append('[');
            for (int i = 0; i < elements.size(); i++) {
                append(json.append(i == 0 ? "" : ","), elements.get(i), ((ArrayType) type).elementType());
            }
            json.append(']');
        } else if (value instanceof Members members) {
            json.append('{');
            for (int i = 0; i < members.values().size(); i++) {
                quote(json.append(i == 0 ? "" : ","), key(members, i));
                append(json.append(':'), members.values().get(i), memberType(type, i));
            }
            json.append('}');
        } else if (value == null || value instanceof Boolean) {
            json.append(value);
        } else if (value instanceof Long
                || value instanceof BigDecimal
                || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
            json.append(text(value, type));
        } else {
            quote(json, text(value, type));
        }
    }

    private static void quote(StringBuilder json, String text) {
        JsonStringEncoder.getInstance().quoteAsString(text, json.append('"'));
        json.append('"');
    }

    private static String key(Members members, int index) {
        Object key = members.keys().get(index);
        if (key == null) {
            throw new Unreadable("a key of its map is NULL");
        }
        return text(key, DataTypes.StringType);
    }

    private static DataType memberType(DataType type, int index) {
        return type instanceof MapType map ? map.valueType() : ((StructType) type).fields()[index].dataType();
    }
}
