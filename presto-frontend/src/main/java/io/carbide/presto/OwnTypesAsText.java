package io.carbide.presto;

import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.presto.function.SqlTypes;
import io.carbide.router.result.Presentation;
import io.carbide.router.result.ResultColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * For a client that knows only Spark's types. A value of a type that only Presto has, which a view can give to a statement
 * in any dialect, becomes the text that Presto sends for it.
 */
public final class OwnTypesAsText implements Presentation {
    @Override
    public List<ResultColumn> columns(StructType schema) {
        return ResultColumn.of(schema).stream()
                .map(column -> new ResultColumn(column.name(), shown(column.type()), column.micros()))
                .toList();
    }

    @Override
    public String typeName(String described) {
        return SqlTypes.OWN.stream()
                .map(DataType::catalogString)
                .reduce(described, (name, own) -> name.replace(own, DataTypes.StringType.catalogString()));
    }

    private static DataType shown(DataType type) {
        if (!SqlTypes.holdsOwnType(type)) {
            return type;
        }
        if (type instanceof ArrayType array) {
            return new ArrayType(shown(array.elementType()), array.containsNull());
        }
        if (type instanceof MapType map) {
            return new MapType(shown(map.keyType()), shown(map.valueType()), map.valueContainsNull());
        }
        return SqlTypes.isRow(type)
                ? new StructType(Arrays.stream(((StructType) type).fields())
                        .map(field -> DataTypes.createStructField(field.name(), shown(field.dataType()), true))
                        .toArray(StructField[]::new))
                : DataTypes.StringType;
    }

    @Override
    public List<@Nullable Object> row(List<@Nullable Object> values, StructType schema) {
        for (StructField field : schema.fields()) {
            if (SqlTypes.holdsOwnType(field.dataType())) {
                return fields(values, schema, MicroTimestamp.PLAIN_DIGITS);
            }
        }
        return values;
    }

    private static List<@Nullable Object> fields(List<?> values, StructType type, int digits) {
        StructField[] fields = type.fields();
        List<@Nullable Object> shown = new ArrayList<>(fields.length);
        for (int i = 0; i < fields.length; i++) {
            shown.add(shown(
                    values.get(i),
                    fields[i].dataType(),
                    Math.max(digits, ResultColumn.of(fields[i]).digits())));
        }
        return shown;
    }

    private static @Nullable Object shown(@Nullable Object value, DataType type, int digits) {
        if (value instanceof Map<?, ?> entries && type instanceof MapType map) {
            Map<@Nullable Object, @Nullable Object> shown = new LinkedHashMap<>();
            entries.forEach(
                    (key, each) -> shown.put(shown(key, map.keyType(), digits), shown(each, map.valueType(), digits)));
            return shown;
        }
        if (value instanceof List<?> elements && type instanceof ArrayType array) {
            return elements.stream()
                    .map(element -> shown(element, array.elementType(), digits))
                    .toList();
        }
        if (value instanceof List<?> values && type instanceof StructType row) {
            return SqlTypes.isRow(row) ? fields(values, row, digits) : ColumnEncoding.text(values, row, digits);
        }
        return value;
    }
}
