package io.carbide.engine.views;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/**
 * A column or a field as a view's record has it. The names of the components are part of the stored format.
 *
 * @param fields of the struct that it is, or that its arrays and maps hold
 */
record KnownField(String name, List<KnownField> fields) {
    static List<KnownField> allIn(DataType type) {
        if (type instanceof ArrayType array) {
            return allIn(array.elementType());
        }
        if (type instanceof MapType map) {
            return allIn(map.valueType());
        }
        return type instanceof StructType struct
                ? Arrays.stream(struct.fields())
                        .map(field -> new KnownField(field.name(), allIn(field.dataType())))
                        .toList()
                : List.of();
    }
}
