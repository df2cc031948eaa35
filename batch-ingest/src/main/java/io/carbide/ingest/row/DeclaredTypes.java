package io.carbide.ingest.row;

import io.carbide.engine.interop.Scala;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.catalyst.analysis.TypeCoercion;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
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
        boolean areFloating =
                telling.stream().allMatch(type -> type instanceof FloatType || type instanceof DoubleType);
        if (telling.isEmpty()
                || (telling.size() > 1 && !areFloating && telling.stream().anyMatch(AtomicType.class::isInstance))) {
            return Optional.empty();
        }
        Optional<DataType> common = Optional.of(telling.get(0));
        for (DataType type : telling) {
            common = common.flatMap(earlier -> merged(earlier, type));
        }
        return common.map(DeclaredTypes::withoutVoid);
    }

    private static Optional<DataType> merged(DataType first, DataType second) {
        if (first instanceof StructType one && second instanceof StructType other) {
            return mergedMembers(one, other);
        }
        if (first instanceof ArrayType one && second instanceof ArrayType other) {
            return merged(one.elementType(), other.elementType()).map(DataTypes::createArrayType);
        }
        if (first instanceof MapType one && second instanceof MapType other) {
            return merged(one.keyType(), other.keyType()).flatMap(keys -> merged(one.valueType(), other.valueType())
                    .map(values -> DataTypes.createMapType(keys, values)));
        }
        return Scala.optional(TypeCoercion.findTightestCommonType().apply(first, second));
    }

    /** A struct may have gained members, or have them in another order, in later files. */
    private static Optional<DataType> mergedMembers(StructType first, StructType second) {
        Map<String, StructField> members = new LinkedHashMap<>();
        for (StructField member : ArrayUtils.addAll(first.fields(), second.fields())) {
            String key = member.name().toLowerCase(Locale.ROOT);
            StructField earlier = members.getOrDefault(key, member);
            Optional<DataType> type = merged(earlier.dataType(), member.dataType());
            if (type.isEmpty()) {
                return Optional.empty();
            }
            members.put(key, DataTypes.createStructField(earlier.name(), type.get(), true));
        }
        return Optional.of(DataTypes.createStructType(List.copyOf(members.values())));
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
