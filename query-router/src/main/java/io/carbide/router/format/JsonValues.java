package io.carbide.router.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.carbide.engine.catalyst.Expressions;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** How a value of each SQL type is spelt in a reply. */
public final class JsonValues {
    /** Its generators neither flush nor close their target, and never complete a document that broke off. */
    public static final JsonMapper JSON = JsonMapper.builder()
            .disable(
                    StreamWriteFeature.AUTO_CLOSE_TARGET,
                    StreamWriteFeature.AUTO_CLOSE_CONTENT,
                    StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            .build();

    private static final DateTimeFormatter TIMESTAMP = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendLiteral(' ')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .toFormatter(Locale.ROOT);

    private JsonValues() {}

    public static void write(@Nullable Object value, DataType type, JsonGenerator json) throws IOException {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof String text) {
            json.writeString(text);
        } else if (value instanceof Integer
                || value instanceof Long
                || value instanceof Short
                || value instanceof Byte) {
            json.writeNumber(((Number) value).longValue());
        } else if (value instanceof Double number) {
            json.writeNumber(number);
        } else if (value instanceof Float number) {
            json.writeNumber(number);
        } else if (value instanceof Boolean truth) {
            json.writeBoolean(truth);
        } else if (type instanceof ArrayType array) {
            json.writeStartArray();
            for (Object element : (List<?>) value) {
                write(element, array.elementType(), json);
            }
            json.writeEndArray();
        } else if (type instanceof MapType map) {
            json.writeStartObject();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                json.writeFieldName(text(entry.getKey(), map.keyType()));
                write(entry.getValue(), map.valueType(), json);
            }
            json.writeEndObject();
        } else if (type instanceof StructType struct) {
            writeObject(
                    ColumnKeys.of(List.of(struct.fieldNames())),
                    Arrays.stream(struct.fields()).map(StructField::dataType).toList(),
                    (List<?>) value,
                    json);
        } else {
            json.writeString(text(value, type));
        }
    }

    public static void writeObject(List<String> keys, List<DataType> types, List<?> values, JsonGenerator json)
            throws IOException {
        json.writeStartObject();
        for (int i = 0; i < keys.size(); i++) {
            json.writeFieldName(keys.get(i));
            write(values.get(i), types.get(i), json);
        }
        json.writeEndObject();
    }

    /** A value that is not NULL as text; arrays, maps and structs as JSON. */
    public static String text(Object value, DataType type) throws IOException {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        if (value instanceof LocalDateTime time) {
            return TIMESTAMP.format(time);
        }
        if (type instanceof AnsiIntervalType) {
            // As CAST gives it, which is also its literal.
            return Expressions.toText(Expressions.literalOf(value).value(), type, ZoneOffset.UTC);
        }
        if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        if (type instanceof ArrayType || type instanceof MapType || type instanceof StructType) {
            StringWriter out = new StringWriter();
            try (JsonGenerator json = JSON.createGenerator(out)) {
                write(value, type, json);
            }
            return out.toString();
        }
        return value.toString();
    }
}
