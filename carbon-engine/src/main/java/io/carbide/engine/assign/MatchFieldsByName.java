package io.carbide.engine.assign;

import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.state.error.ErrorCode;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Puts the fields of a value's structs into the order of the column that it is written to, at any depth.
 *
 * <pre>
 * {b: 2, a: 1} for a STRUCT&lt;a, b&gt;   becomes   {a: 1, b: 2}
 * </pre>
 *
 * No value changes, and no field goes to a field of another name while the column has one of its own.
 */
public final class MatchFieldsByName {
    /** Marks fields whose names are right for only some of the values. */
    private static final Metadata MIXED =
            new MetadataBuilder().putBoolean("carbide.mixed", true).build();

    private final String column;
    private final boolean needsNames;

    private MatchFieldsByName(String column, boolean needsNames) {
        this.column = column;
        this.needsNames = needsNames;
    }

    /** A value's type once its fields are in order, and the function that puts them so. */
    private record Ordered(DataType type, Apply.Body body) {}

    /** A struct with other fields than the column's is refused. */
    public static Expression always(Expression value, String column, DataType type) {
        return new MatchFieldsByName(column, true).in(value, type);
    }

    /** A struct with other fields than the column's goes by position, unless that contradicts one of its names. */
    public static Expression wherePossible(Expression value, String column, DataType type) {
        return new MatchFieldsByName(column, false).in(value, type);
    }

    /** The type of values of two struct types that are taken together by position, under the first one's names. */
    public static StructType combined(StructType first, StructType second, List<DataType> fieldTypes) {
        boolean isMixed = isMixed(first) || isMixed(second) || contradicts(first, second);
        return new StructType(IntStream.range(0, first.size())
                .mapToObj(at -> new StructField(
                        first.fieldNames()[at], fieldTypes.get(at), true, isMixed ? MIXED : Metadata.empty()))
                .toArray(StructField[]::new));
    }

    private static boolean isMixed(StructType struct) {
        return struct.exists(field -> field.metadata().equals(MIXED));
    }

    /** Whether a field has the name that the other struct has in another position. */
    private static boolean contradicts(StructType given, StructType wanted) {
        return IntStream.range(0, wanted.size())
                .anyMatch(at -> positionOf(wanted.fieldNames()[at], given) >= 0
                        && !given.fieldNames()[at].equalsIgnoreCase(wanted.fieldNames()[at]));
    }

    private Expression in(Expression value, DataType type) {
        Ordered ordered = order(value.dataType(), type);
        return ordered.type().equals(value.dataType())
                ? value
                : new Apply("by_name", value, ordered.type(), ordered.body());
    }

    private Ordered order(DataType from, DataType to) {
        if (from instanceof StructType given
                && to instanceof StructType wanted
                && (needsNames || given.size() == wanted.size())) {
            return orderFields(given, wanted);
        }
        if (from instanceof ArrayType given && to instanceof ArrayType wanted) {
            Ordered element = order(given.elementType(), wanted.elementType());
            return new Ordered(
                    new ArrayType(element.type(), given.containsNull()),
                    eachElement(given.elementType(), element.body()));
        }
        if (from instanceof MapType given && to instanceof MapType wanted) {
            Ordered key = order(given.keyType(), wanted.keyType());
            Ordered value = order(given.valueType(), wanted.valueType());
            Apply.Body keys = eachElement(given.keyType(), key.body());
            Apply.Body values = eachElement(given.valueType(), value.body());
            return new Ordered(
                    new MapType(key.type(), value.type(), given.valueContainsNull()),
                    map -> new ArrayBasedMapData((ArrayData) keys.apply(((MapData) map).keyArray()), (ArrayData)
                            values.apply(((MapData) map).valueArray())));
        }
        return new Ordered(from, value -> value);
    }

    /** For each of the column's fields, the position of the value's field that goes to it. */
    private int[] positions(StructType given, StructType wanted) {
        if (isMixed(given)) {
            throw ErrorCode.INVALID_VALUE.error("The values for column %s must give their fields in one order", column);
        }
        int[] named = Arrays.stream(wanted.fieldNames())
                .mapToInt(name -> positionOf(name, given))
                .toArray();
        if (given.size() == wanted.size()
                && Arrays.stream(named).filter(at -> at >= 0).distinct().count() == wanted.size()) {
            return named;
        }
        if (needsNames || contradicts(given, wanted)) {
            throw ErrorCode.INVALID_VALUE.error(
                    "Column %s needs a struct with the fields %s, but the rows have %s",
                    column, String.join(", ", wanted.fieldNames()), String.join(", ", given.fieldNames()));
        }
        return IntStream.range(0, named.length).toArray();
    }

    private Ordered orderFields(StructType given, StructType wanted) {
        int[] positions = positions(given, wanted);
        StructField[] fields = new StructField[positions.length];
        Apply.Body[] bodies = new Apply.Body[positions.length];
        for (int i = 0; i < positions.length; i++) {
            StructField field = given.fields()[positions[i]];
            Ordered inner = order(field.dataType(), wanted.fields()[i].dataType());
            fields[i] = new StructField(field.name(), inner.type(), field.nullable(), field.metadata());
            bodies[i] = inner.body();
        }
        return new Ordered(new StructType(fields), struct -> {
            InternalRow row = (InternalRow) struct;
            @Nullable Object[] values = new Object[positions.length];
            for (int i = 0; i < positions.length; i++) {
                int at = positions[i];
                values[i] = row.isNullAt(at) ? null : bodies[i].apply(row.get(at, given.fields()[at].dataType()));
            }
            return Expressions.row(values);
        });
    }

    private static int positionOf(String name, StructType struct) {
        List<String> names = List.of(struct.fieldNames());
        return names.contains(name)
                ? names.indexOf(name)
                : IntStream.range(0, names.size())
                        .filter(i -> names.get(i).equalsIgnoreCase(name))
                        .findFirst()
                        .orElse(-1);
    }

    private static Apply.Body eachElement(DataType type, Apply.Body body) {
        return value -> {
            ArrayData array = (ArrayData) value;
            @Nullable Object[] elements = new Object[array.numElements()];
            for (int i = 0; i < elements.length; i++) {
                elements[i] = array.isNullAt(i) ? null : body.apply(array.get(i, type));
            }
            return new GenericArrayData(elements);
        };
    }
}
