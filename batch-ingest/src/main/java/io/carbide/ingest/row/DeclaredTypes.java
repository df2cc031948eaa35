package io.carbide.ingest.row;

import io.carbide.engine.interop.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.TypeCoercion;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructType;

/** Finds one type for a column that several files declare. */
final class DeclaredTypes {
    private DeclaredTypes() {}

    /**
     * Empty if the values must decide. pandas declares VOID where it has seen no value, also inside a list, and that gives way to
     * any other type.
     */
    static Optional<DataType> agreed(Set<DataType> declared) {
        List<DataType> telling =
                declared.stream().filter(type -> !(type instanceof NullType)).toList();
        if (telling.isEmpty() || (telling.size() > 1 && telling.stream().anyMatch(AtomicType.class::isInstance))) {
            return Optional.empty();
        }
        Optional<DataType> common = Optional.of(telling.get(0));
        for (DataType type : telling) {
            common = common.flatMap(earlier ->
                    Scala.optional(TypeCoercion.findTightestCommonType().apply(earlier, type)));
        }
        return common.map(DeclaredTypes::withoutVoid);
    }

    private static DataType withoutVoid(DataType type) {
        if (type instanceof ArrayType array) {
            return DataTypes.createArrayType(withoutVoid(array.elementType()));
        }
        if (type instanceof MapType map) {
            return DataTypes.createMapType(map.keyType(), withoutVoid(map.valueType()));
        }
        if (type instanceof StructType struct) {
            return DataTypes.createStructType(Arrays.stream(struct.fields())
                    .map(member -> DataTypes.createStructField(member.name(), withoutVoid(member.dataType()), true))
                    .toList());
        }
        return type instanceof NullType ? DataTypes.StringType : type;
    }
}
