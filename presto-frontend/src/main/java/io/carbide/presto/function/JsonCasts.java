package io.carbide.presto.function;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.Iterables;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** CAST to and from JSON. */
final class JsonCasts {
    /** Rounding a number such as 1e999999999 would take minutes. */
    private static final int MAX_EXPONENT = 1000;

    private JsonCasts() {}

    static boolean canWrite(DataType type) {
        if (SqlTypes.parts(type).isEmpty()) {
            return canRead(type)
                    || type instanceof DateType
                    || type instanceof TimestampType
                    || type instanceof NullType;
        }
        return hasPlainKeys(type) && SqlTypes.parts(type).stream().allMatch(JsonCasts::canWrite);
    }

    static boolean canRead(DataType type) {
        if (SqlTypes.parts(type).isEmpty()) {
            return isPlain(type) || type.equals(SqlTypes.JSON);
        }
        return hasPlainKeys(type) && SqlTypes.parts(type).stream().allMatch(JsonCasts::canRead);
    }

    /** Whether JSON has a scalar of this kind. */
    static boolean isPlain(DataType type) {
        return type instanceof StringType || type instanceof NumericType || type instanceof BooleanType;
    }

    private static boolean hasPlainKeys(DataType type) {
        return !(type instanceof MapType map) || isPlain(map.keyType()) || map.keyType() instanceof NullType;
    }

    static Json write(@Nullable Object value, DataType type, Dialect dialect) {
        try {
            return Json.write(json -> write(json, value, type, dialect));
        } catch (IOException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static void write(JsonGenerator json, @Nullable Object value, DataType type, Dialect dialect)
            throws IOException {
        List<DataType> parts = SqlTypes.parts(type);
        if (value instanceof Json document) {
            json.writeRawValue(document.text());
        } else if (value instanceof Map<?, ?> map) {
            Map<String, Object> sorted = new TreeMap<>();
            map.forEach((key, entry) ->
                    sorted.put(key instanceof BigDecimal decimal ? decimal.toPlainString() : key.toString(), entry));
            json.writeStartObject();
            for (Map.Entry<String, Object> entry : sorted.entrySet()) {
                json.writeFieldName(entry.getKey());
                write(json, entry.getValue(), parts.get(1), dialect);
            }
            json.writeEndObject();
        } else if (value instanceof List<?> fields && type instanceof StructType row && dialect.isTrino()) {
            json.writeStartObject();
            for (int i = 0; i < fields.size(); i++) {
                json.writeFieldName(row.fieldNames()[i].equals(SqlTypes.unnamedField(i)) ? "" : row.fieldNames()[i]);
                write(json, fields.get(i), parts.get(i), dialect);
            }
            json.writeEndObject();
        } else if (value instanceof List<?> list) {
            json.writeStartArray();
            for (int i = 0; i < list.size(); i++) {
                write(json, list.get(i), parts.get(i % parts.size()), dialect);
            }
            json.writeEndArray();
        } else {
            json.writeObject(value == null || isPlain(type) ? value : Casts.text(value, type, dialect));
        }
    }

    static @Nullable Object read(Json json, DataType to, Dialect dialect) {
        try (JsonParser parser = Json.MAPPER.createParser(json.text())) {
            checkArgument(parser.nextToken() != null, "the JSON is empty");
            return read(parser, to, dialect);
        } catch (IOException malformed) {
            throw new IllegalArgumentException(
                    "'" + StringUtils.abbreviate(json.text(), 100) + "' is not JSON", malformed);
        }
    }

    private static @Nullable Object read(JsonParser parser, DataType to, Dialect dialect) throws IOException {
        JsonToken token = parser.currentToken();
        if (to.equals(SqlTypes.JSON)) {
            return Json.copyOf(parser);
        }
        if (token == JsonToken.VALUE_NULL) {
            return null;
        }
        if (token == JsonToken.START_ARRAY && (to instanceof ArrayType || to instanceof StructType)) {
            return elements(parser, to, dialect);
        }
        if (token == JsonToken.START_OBJECT && to instanceof MapType map) {
            return entries(parser, map, dialect);
        }
        if (token == JsonToken.START_OBJECT && to instanceof StructType row) {
            return fields(parser, row, dialect);
        }
        if (token.isStructStart() || !isPlain(to)) {
            String kind = token.isScalarValue() ? "scalar" : token == JsonToken.START_ARRAY ? "array" : "object";
            throw new IllegalArgumentException("a JSON " + kind + " is no " + SqlTypes.name(to, dialect.flavor()));
        }
        return scalar(parser, to, dialect);
    }

    private static @Nullable Object scalar(JsonParser parser, DataType to, Dialect dialect) throws IOException {
        if (parser.currentToken().isBoolean()) {
            return Casts.convert(parser.getBooleanValue(), DataTypes.BooleanType, to, dialect);
        }
        if (parser.hasToken(JsonToken.VALUE_STRING)) {
            return Casts.convert(parser.getText(), DataTypes.StringType, to, dialect);
        }
        boolean isExact = parser.hasToken(JsonToken.VALUE_NUMBER_INT)
                || (to instanceof DecimalType
                        && Math.abs(parser.getDecimalValue().scale()) < MAX_EXPONENT);
        return isExact
                ? Casts.convert(parser.getDecimalValue(), DecimalType.SYSTEM_DEFAULT(), to, dialect)
                : Casts.convert(parser.getDoubleValue(), DataTypes.DoubleType, to, dialect);
    }

    private static List<Object> elements(JsonParser parser, DataType to, Dialect dialect) throws IOException {
        List<DataType> parts = SqlTypes.parts(to);
        List<Object> elements = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            elements.add(read(parser, parts.get(elements.size() % parts.size()), dialect));
        }
        checkArgument(
                to instanceof ArrayType || elements.size() == parts.size(),
                "an array of %s is no row of %s fields",
                elements.size(),
                parts.size());
        return elements;
    }

    private static Map<Object, Object> entries(JsonParser parser, MapType to, Dialect dialect) throws IOException {
        Map<Object, Object> entries = new LinkedHashMap<>();
        while (parser.nextValue() != JsonToken.END_OBJECT) {
            Object key = Values.fitted(
                    Casts.convert(parser.currentName(), DataTypes.StringType, to.keyType(), dialect),
                    to.keyType(),
                    dialect);
            checkArgument(!entries.containsKey(key), "the key %s is repeated", key);
            entries.put(key, read(parser, to.valueType(), dialect));
        }
        return entries;
    }

    private static List<Object> fields(JsonParser parser, StructType to, Dialect dialect) throws IOException {
        List<Object> fields = new ArrayList<>(Collections.nCopies(to.size(), null));
        Set<Integer> seen = new HashSet<>();
        while (parser.nextValue() != JsonToken.END_OBJECT) {
            String name = parser.currentName();
            int position = Iterables.indexOf(Arrays.asList(to.fieldNames()), name::equalsIgnoreCase);
            if (position < 0) {
                parser.skipChildren();
            } else {
                checkArgument(seen.add(position), "the field %s is repeated", name);
                fields.set(position, read(parser, to.fields()[position].dataType(), dialect));
            }
        }
        return fields;
    }
}
