package io.carbide.presto;

import com.fasterxml.jackson.core.JsonGenerator;
import io.carbide.presto.dialect.Translation;
import io.carbide.presto.function.Flavor;
import io.carbide.presto.function.SqlTypes;
import io.carbide.presto.function.TimeText;
import io.carbide.router.result.ResultColumn;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Columns and their values in the JSON that the client's drivers decode. */
final class ColumnEncoding {

    private final Flavor flavor;

    ColumnEncoding(Flavor flavor) {
        this.flavor = flavor;
    }

    static String nameOf(List<ResultColumn> columns, int index) {
        String name = columns.get(index).name();
        return name.equals(Translation.UNNUMBERED_COLUMN) ? "_col" + index : name;
    }

    void writeColumns(JsonGenerator json, List<ResultColumn> columns) throws IOException {
        json.writeArrayFieldStart("columns");
        for (int i = 0; i < columns.size(); i++) {
            json.writeStartObject();
            json.writeStringField("name", nameOf(columns, i));
            json.writeStringField("type", typeOf(columns.get(i)));
            // Presto's clients read the type's text, and reject a row's signature in the form that Trino's need.
            if (flavor == Flavor.TRINO) {
                writeSignature(
                        json,
                        "typeSignature",
                        columns.get(i).type(),
                        columns.get(i).digits());
            }
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    /** Presto's drivers refuse a timestamp with more than three digits, so they get such a one as text. */
    String typeOf(ResultColumn column) {
        boolean isText = column.micros() && flavor == Flavor.PRESTO;
        return SqlTypes.name(
                isText ? SqlTypes.withTimestampsAsText(column.type()) : column.type(), flavor, column.digits());
    }

    private void writeSignature(JsonGenerator json, String field, DataType type, int digits) throws IOException {
        String rawType = StringUtils.substringBefore(SqlTypes.name(type, Flavor.PRESTO), '(');
        json.writeObjectFieldStart(field);
        json.writeStringField("rawType", rawType);
        json.writeArrayFieldStart("arguments");
        for (int number : numbersOf(type, rawType, digits)) {
            json.writeRawValue("{\"kind\":\"LONG\",\"value\":" + number + "}");
        }
        List<DataType> parts = SqlTypes.parts(type);
        for (int i = 0; i < parts.size(); i++) {
            json.writeStartObject();
            json.writeStringField("kind", type instanceof StructType ? "NAMED_TYPE" : "TYPE");
            if (type instanceof StructType row) {
                json.writeObjectFieldStart("value");
                json.writeObjectFieldStart("fieldName");
                json.writeStringField("name", row.fieldNames()[i]);
                json.writeEndObject();
                writeSignature(json, "typeSignature", parts.get(i), digits);
                json.writeEndObject();
            } else {
                writeSignature(json, "value", parts.get(i), digits);
            }
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static List<Integer> numbersOf(DataType type, String rawType, int digits) {
        if (type instanceof DecimalType decimal) {
            return List.of(decimal.precision(), decimal.scale());
        }
        if (rawType.equals("varchar")) {
            return List.of(Integer.MAX_VALUE);
        }
        return rawType.startsWith("time") ? List.of(digits) : List.of();
    }

    void writeValue(JsonGenerator json, @Nullable Object value, DataType type, int digits) throws IOException {
        if (value == null || value instanceof Boolean || (value instanceof Number && !(value instanceof BigDecimal))) {
            // Jackson quotes NaN and the infinities, as the drivers want.
            json.writeObject(value);
        } else if (value instanceof Map<?, ?> map) {
            json.writeStartObject();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                json.writeFieldName(text(entry.getKey(), ((MapType) type).keyType(), digits));
                writeValue(json, entry.getValue(), ((MapType) type).valueType(), digits);
            }
            json.writeEndObject();
        } else if (value instanceof List<?> list && (type instanceof ArrayType || SqlTypes.isRow(type))) {
            List<DataType> parts = SqlTypes.parts(type);
            json.writeStartArray();
            for (int i = 0; i < list.size(); i++) {
                writeValue(json, list.get(i), parts.get(i % parts.size()), digits);
            }
            json.writeEndArray();
        } else {
            json.writeString(text(value, type, digits));
        }
    }

    static String text(Object value, DataType type, int digits) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        if (value instanceof LocalDateTime time) {
            return TimeText.format(time, digits);
        }
        if (value instanceof Duration length) {
            return TimeText.dayToSecond(length.dividedBy(ChronoUnit.MILLIS.getDuration()));
        }
        if (value instanceof Period length) {
            return TimeText.yearToMonth(length.toTotalMonths());
        }
        if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        if (!(value instanceof List<?> fields)) {
            return value.toString();
        }
        if (type.equals(SqlTypes.ZONED)) {
            Instant instant = DateTimeUtils.microsToInstant((Long) fields.get(0));
            return TimeText.format(instant.atZone(ZoneId.of((String) fields.get(1))), digits);
        }
        if (type.equals(SqlTypes.TIME)) {
            return TimeText.format(TimeText.timeOfDay((Long) fields.get(0)), digits);
        }
        if (type.equals(SqlTypes.UUID) || type.equals(SqlTypes.JSON)) {
            return (String) fields.get(0);
        }
        if (type.equals(SqlTypes.DAY_TO_SECOND)) {
            return TimeText.dayToSecond((Long) fields.get(0));
        }
        if (type.equals(SqlTypes.YEAR_TO_MONTH)) {
            return TimeText.yearToMonth((Long) fields.get(0));
        }
        throw ErrorCode.NOT_SUPPORTED.error("A map whose keys are arrays or rows cannot be sent to this client");
    }
}
