package io.carbide.table.ddl;

import io.carbide.engine.interop.Scala;
import io.carbide.engine.sql.SqlText;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Finds and changes the fields inside a type. A path enters an array by {@code element}, and a map by {@code key} or {@code value}. */
public final class NestedFields {
    private NestedFields() {}

    public static Optional<StructField> find(DataType type, List<String> path) {
        Optional<StructField> first = Arrays.stream(partsOf(type).fields())
                .filter(field -> field.name().equalsIgnoreCase(path.get(0)))
                .min(Comparator.comparing(field -> !field.name().equals(path.get(0))));
        return path.size() == 1 ? first : first.flatMap(field -> find(field.dataType(), path.subList(1, path.size())));
    }

    /** The type with another in place of the one at the end of a path that exists. */
    static DataType replace(DataType type, List<String> path, DataType replacement) {
        if (path.isEmpty()) {
            return replacement;
        }
        StructField old = find(type, path.subList(0, 1)).orElseThrow();
        DataType inner = replace(old.dataType(), path.subList(1, path.size()), replacement);
        if (type instanceof ArrayType) {
            return DataTypes.createArrayType(inner);
        }
        if (type instanceof MapType map) {
            return old.name().equals("key")
                    ? DataTypes.createMapType(inner, map.valueType())
                    : DataTypes.createMapType(map.keyType(), inner);
        }
        return withField((StructType) type, old.copy(old.name(), inner, true, old.metadata()));
    }

    /** A type that is stated anew, in which each field without a comment has that of its earlier namesake. */
    static DataType keepingComments(DataType earlier, DataType stated) {
        if (earlier instanceof ArrayType old && stated instanceof ArrayType array) {
            return DataTypes.createArrayType(keepingComments(old.elementType(), array.elementType()));
        }
        if (earlier instanceof MapType old && stated instanceof MapType map) {
            return DataTypes.createMapType(map.keyType(), keepingComments(old.valueType(), map.valueType()));
        }
        if (!(earlier instanceof StructType && stated instanceof StructType struct)) {
            return stated;
        }
        return new StructType(Arrays.stream(struct.fields())
                .map(field -> find(earlier, List.of(field.name()))
                        .map(old -> field.copy(
                                field.name(),
                                keepingComments(old.dataType(), field.dataType()),
                                field.nullable(),
                                (field.getComment().isDefined() ? field : old).metadata()))
                        .orElse(field))
                .toArray(StructField[]::new));
    }

    /** The struct with this field in place of its namesake. */
    static StructType withField(StructType struct, StructField field) {
        StructField[] fields = struct.fields().clone();
        fields[struct.fieldIndex(field.name())] = field;
        return new StructType(fields);
    }

    /** Whether a type differs from an earlier one in no more than comments, and fields whose names are new in any case. */
    static boolean onlyAdds(DataType earlier, DataType later) {
        if (!earlier.getClass().equals(later.getClass()) || earlier instanceof AtomicType) {
            return earlier.equals(later);
        }
        List<String> names = List.of(partsOf(earlier).fieldNames());
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        taken.addAll(names);
        StructType parts = partsOf(later);
        return Arrays.stream(parts.fieldNames())
                        .filter(name -> !taken.add(name))
                        .toList()
                        .equals(names)
                && Arrays.stream(partsOf(earlier).fields())
                        .allMatch(field -> onlyAdds(
                                field.dataType(), parts.apply(field.name()).dataType()));
    }

    /** As {@link DataType#sql}, which leaves a backslash in a field's comment unescaped. */
    static String sql(DataType type) {
        if (type instanceof ArrayType array) {
            return "ARRAY<" + sql(array.elementType()) + ">";
        }
        if (type instanceof MapType map) {
            return "MAP<" + sql(map.keyType()) + ", " + sql(map.valueType()) + ">";
        }
        if (!(type instanceof StructType struct)) {
            return type.sql();
        }
        return Arrays.stream(struct.fields())
                .map(field -> QuotingUtils.quoteIfNeeded(field.name()) + ": " + sql(field.dataType())
                        + Scala.optional(field.getComment())
                                .map(comment -> " COMMENT " + SqlText.string(comment))
                                .orElse(""))
                .collect(Collectors.joining(", ", "STRUCT<", ">"));
    }

    private static StructType partsOf(DataType type) {
        if (type instanceof ArrayType array) {
            return new StructType().add("element", array.elementType());
        }
        if (type instanceof MapType map) {
            return new StructType().add("key", map.keyType()).add("value", map.valueType());
        }
        return type instanceof StructType struct ? struct : new StructType();
    }
}
