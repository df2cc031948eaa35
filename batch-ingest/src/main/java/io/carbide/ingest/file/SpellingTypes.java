package io.carbide.ingest.file;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Finds the type by which a stored value is spelled: it has the stored type's shape, and the leaves of the column that it fills.
 * That matters for bytes, which are base64 for BINARY and otherwise text.
 */
final class SpellingTypes {
    private SpellingTypes() {}

    /** Empty if base64 would be taken for the value, or a value for base64. */
    static Optional<DataType> of(DataType stored, DataType target) {
        if (stored instanceof ArrayType from && target instanceof ArrayType to) {
            return of(from.elementType(), to.elementType()).map(DataTypes::createArrayType);
        }
        if (stored instanceof MapType from && target instanceof MapType to) {
            return of(from.valueType(), to.valueType()).map(value -> DataTypes.createMapType(from.keyType(), value));
        }
        if (stored instanceof StructType from && target instanceof StructType to) {
            return ofStruct(from, to);
        }
        if (stored instanceof NullType
                || stored instanceof StringType
                || (stored instanceof BinaryType && isBytesOrText(target))) {
            return Optional.of(target);
        }
        boolean isNested = stored instanceof ArrayType || stored instanceof MapType || stored instanceof StructType;
        // A STRING column takes a nested value as JSON.
        if (isNested && target instanceof StringType) {
            return Optional.of(stored);
        }
        return hasBytes(stored) || hasBytes(target) ? Optional.empty() : Optional.of(isNested ? stored : target);
    }

    private static Optional<DataType> ofStruct(StructType stored, StructType target) {
        List<StructField> members = new ArrayList<>();
        for (StructField member : stored.fields()) {
            DataType wanted = Arrays.stream(target.fields())
                    .filter(field -> field.name().equalsIgnoreCase(member.name()))
                    .findFirst()
                    .orElse(member)
                    .dataType();
            of(member.dataType(), wanted)
                    .ifPresent(type -> members.add(DataTypes.createStructField(member.name(), type, true)));
        }
        return members.size() == stored.size() ? Optional.of(DataTypes.createStructType(members)) : Optional.empty();
    }

    private static boolean isBytesOrText(DataType type) {
        return type instanceof BinaryType || type instanceof StringType;
    }

    private static boolean hasBytes(DataType type) {
        return type.existsRecursively(BinaryType.class::isInstance);
    }
}
