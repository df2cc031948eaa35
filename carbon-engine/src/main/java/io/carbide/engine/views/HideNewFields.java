package io.carbide.engine.views;

import com.google.common.collect.Iterables;
import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * Gives a value's structs, at any depth, only the fields that a view knows, in the order that it knows.
 *
 * @param positions of a struct's fields that are kept
 * @param parts one for each of those, or one for the values of an array or a map
 */
public record HideNewFields(DataType from, DataType to, List<Integer> positions, List<HideNewFields> parts)
        implements Apply.Body {
    /** The column itself if it has nothing to hide. */
    static NamedExpression in(Attribute column, List<KnownField> known) {
        HideNewFields hide = of(column.dataType(), known);
        return hide.keepsAll()
                ? column
                : new Alias(
                        new Apply("known_fields", column, hide.to, hide),
                        column.name(),
                        NamedExpression.newExprId(),
                        column.qualifier(),
                        Option.apply(column.metadata()),
                        Scala.emptySeq());
    }

    private static HideNewFields of(DataType type, List<KnownField> known) {
        if (type instanceof ArrayType array) {
            HideNewFields element = of(array.elementType(), known);
            return new HideNewFields(
                    type, new ArrayType(element.to, array.containsNull()), List.of(), List.of(element));
        }
        if (type instanceof MapType map) {
            HideNewFields value = of(map.valueType(), known);
            return new HideNewFields(
                    type, new MapType(map.keyType(), value.to, map.valueContainsNull()), List.of(), List.of(value));
        }
        return type instanceof StructType struct ? ofStruct(struct, known) : unchanged(type);
    }

    private static HideNewFields ofStruct(StructType struct, List<KnownField> known) {
        List<String> now = List.of(struct.fieldNames());
        List<String> then = known.stream().map(KnownField::name).toList();
        boolean linesUp = ViewTypes.lineUp(folded(now), folded(then));
        List<Integer> positions = new ArrayList<>();
        List<HideNewFields> parts = new ArrayList<>();
        List<StructField> fields = new ArrayList<>();
        for (int at = 0; at < then.size(); at++) {
            int position = linesUp ? at : positionOf(then.get(at), now);
            if (position >= 0) {
                StructField field = struct.fields()[position];
                HideNewFields part = of(field.dataType(), known.get(at).fields());
                positions.add(position);
                parts.add(part);
                fields.add(field.copy(field.name(), part.to, field.nullable(), field.metadata()));
            }
        }
        // A table that was made again may have a struct of quite other fields.
        return fields.isEmpty()
                ? unchanged(struct)
                : new HideNewFields(
                        struct,
                        new StructType(fields.toArray(StructField[]::new)),
                        List.copyOf(positions),
                        List.copyOf(parts));
    }

    private static HideNewFields unchanged(DataType type) {
        return new HideNewFields(type, type, List.of(), List.of());
    }

    private static int positionOf(String name, List<String> names) {
        return names.contains(name) ? names.indexOf(name) : Iterables.indexOf(names, name::equalsIgnoreCase);
    }

    private static List<String> folded(List<String> names) {
        return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    }

    private boolean keepsAll() {
        return from.equals(to);
    }

    @Override
    public Object apply(Object value) {
        if (parts.isEmpty()) {
            return value;
        }
        if (value instanceof ArrayData array) {
            return parts.get(0).inEach(array);
        }
        if (value instanceof MapData map) {
            return new ArrayBasedMapData(map.keyArray(), parts.get(0).inEach(map.valueArray()));
        }
        InternalRow struct = (InternalRow) value;
        Object[] kept = new Object[parts.size()];
        for (int at = 0; at < kept.length; at++) {
            HideNewFields part = parts.get(at);
            if (!struct.isNullAt(positions.get(at))) {
                kept[at] = part.apply(struct.get(positions.get(at), part.from));
            }
        }
        return new GenericInternalRow(kept);
    }

    private ArrayData inEach(ArrayData values) {
        Object[] kept = new Object[values.numElements()];
        for (int at = 0; at < kept.length; at++) {
            if (!values.isNullAt(at)) {
                kept[at] = apply(values.get(at, from));
            }
        }
        return new GenericArrayData(kept);
    }
}
