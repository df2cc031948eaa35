package io.carbide.ingest.value;

import com.fasterxml.jackson.core.JsonToken;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads an ARRAY, MAP or STRUCT from JSON text, holding its elements to the same checks as any value. */
final class NestedReader implements ValueReader {
    private final DataType type;
    private final List<ValueReader> elements;

    NestedReader(DataType type, Function<DataType, ValueReader> readers) {
        this.type = type;
        this.elements = elementTypes(type).map(readers).toList();
    }

    private static Stream<DataType> elementTypes(DataType type) {
        if (type instanceof ArrayType array) {
            return Stream.of(array.elementType());
        }
        if (type instanceof MapType map) {
            return Stream.of(map.keyType(), map.valueType());
        }
        return Arrays.stream(((StructType) type).fields()).map(StructField::dataType);
    }

    @Override
    public Object read(Field field) {
        if (type instanceof StructType struct) {
            return struct(field, struct);
        }
        if (type instanceof MapType) {
            return map(field);
        }
        List<@Nullable Object> values = new ArrayList<>();
        forEach(field, JsonToken.START_ARRAY, (name, value) -> values.add(element(0, value)));
        return new GenericArrayData(values.toArray());
    }

    private static void forEach(Field field, JsonToken opening, BiConsumer<String, Field> members) {
        Nested nested = field.nested();
        if (nested != null && nested.opening() == opening) {
            nested.walk().forEach(new Field(), members);
        } else {
            JsonFields.forEach(field.toString(), opening, members);
        }
    }

    private MapData map(Field field) {
        Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
        forEach(field, JsonToken.START_OBJECT, (name, value) -> {
            Object key = element(0, Field.of(name, Field.Kind.TYPED));
            if (key == null || entries.containsKey(key)) {
                throw BadValue.unfit("has the empty or repeated key " + Field.show(name));
            }
            entries.put(key, element(1, value));
        });
        return new ArrayBasedMapData(
                new GenericArrayData(entries.keySet().toArray()),
                new GenericArrayData(entries.values().toArray()));
    }

    private InternalRow struct(Field field, StructType struct) {
        List<String> names = Arrays.stream(struct.fieldNames())
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
        @Nullable Object[] values = new Object[names.size()];
        forEach(field, JsonToken.START_OBJECT, (name, value) -> {
            int index = names.indexOf(name.toLowerCase(Locale.ROOT));
            if (index < 0 || values[index] != null) {
                throw BadValue.unfit("has the unknown or repeated member " + Field.show(name));
            }
            values[index] = element(index, value);
        });
        return new GenericInternalRow(values);
    }

    private @Nullable Object element(int reader, Field value) {
        try {
            return elements.get(reader).read(value);
        } catch (BadValue e) {
            throw BadValue.unfit("holds " + Field.show(value) + ", which " + e.getMessage());
        }
    }
}
