package io.carbide.ingest.columnar;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Puts the values of a Parquet column together from its leaves. It knows the standard layout of lists and maps, and those of
 * Hive, Avro, Thrift and earlier Spark.
 *
 * @param leaves filled anew for each row group
 */
record ParquetDecoders(ParquetScalars scalars, List<ParquetLeaf> leaves, RowAllowance allowance) {
    /** @param values gives the next one, and moves each leaf under it past that */
    record Decoder(DataType type, Supplier<@Nullable Object> values) {}

    Decoder of(ParquetNode node) {
        Decoder present = ofPresent(node);
        if (node.isRepeated()) {
            return list(node, present);
        }
        return new Decoder(
                present.type(),
                () -> skipIfAbsent(node) ? null : present.values().get());
    }

    private Decoder ofPresent(ParquetNode node) {
        if (node.isLeaf()) {
            Scalar scalar = scalars.of(node);
            return new Decoder(
                    scalar.type(),
                    () -> scalar.valueOf(leaves.get(node.firstLeaf()).take(allowance)));
        }
        SchemaElement element = node.element();
        LogicalType logical = element.isSetLogicalType() ? element.getLogicalType() : new LogicalType();
        ConvertedType converted = element.getConverted_type();
        if (logical.isSetLIST() || converted == ConvertedType.LIST) {
            ParquetNode repeated = repeatedChild(node);
            return list(
                    repeated,
                    isElement(repeated, node)
                            ? ofPresent(repeated)
                            : of(repeated.children().get(0)));
        }
        if (logical.isSetMAP() || converted == ConvertedType.MAP || converted == ConvertedType.MAP_KEY_VALUE) {
            return map(repeatedChild(node));
        }
        if (logical.isSetVARIANT()) {
            throw new Unreadable("it is a VARIANT. Write it as JSON text");
        }
        if (element.isSetLogicalType()) {
            throw new Unreadable("it has a type that is newer than this reader");
        }
        return struct(node);
    }

    private static ParquetNode repeatedChild(ParquetNode node) {
        if (node.children().size() != 1 || !node.children().get(0).isRepeated()) {
            throw new Unreadable("it has a list or a map in a layout that Parquet does not allow");
        }
        return node.children().get(0);
    }

    /** Whether a list has two levels, as the format's rules for earlier writers decide it. */
    private static boolean isElement(ParquetNode repeated, ParquetNode list) {
        return repeated.children().size() != 1
                || repeated.children().get(0).isRepeated()
                || repeated.name().equals("array")
                || repeated.name().equals(list.name() + "_tuple");
    }

    private Decoder list(ParquetNode repeated, Decoder element) {
        return new Decoder(DataTypes.createArrayType(element.type()), () -> {
            List<@Nullable Object> values = new ArrayList<>();
            repeat(repeated, () -> values.add(element.values().get()));
            return values;
        });
    }

    private Decoder map(ParquetNode entry) {
        if (entry.children().size() != 2) {
            throw new Unreadable("it has a map whose entries are not a key and a value");
        }
        Decoder key = of(entry.children().get(0));
        Decoder value = of(entry.children().get(1));
        return new Decoder(NestedTypes.map(key.type(), value.type()), () -> {
            List<@Nullable Object> keys = new ArrayList<>();
            List<@Nullable Object> values = new ArrayList<>();
            repeat(entry, () -> {
                keys.add(key.values().get());
                values.add(value.values().get());
            });
            return new Members(keys, values);
        });
    }

    private Decoder struct(ParquetNode node) {
        List<String> names = node.children().stream().map(ParquetNode::name).toList();
        List<Decoder> members = node.children().stream().map(this::of).toList();
        return new Decoder(
                NestedTypes.struct(names, members.stream().map(Decoder::type).toList()), () -> {
                    allowance.spendElements(members.size());
                    List<@Nullable Object> values = new ArrayList<>(members.size());
                    members.forEach(member -> values.add(member.values().get()));
                    return new Members(names, values);
                });
    }

    private void repeat(ParquetNode repeated, Runnable readOne) {
        if (skipIfAbsent(repeated)) {
            return;
        }
        ParquetLeaf guide = leaves.get(repeated.firstLeaf());
        do {
            allowance.spendElements(1);
            readOne.run();
        } while (guide.repetition() >= repeated.repetition());
    }

    /** Where a node is NULL or an empty list, each leaf under it has one entry that says so. */
    private boolean skipIfAbsent(ParquetNode node) {
        if (leaves.get(node.firstLeaf()).definition() >= node.definition()) {
            return false;
        }
        for (int i = node.firstLeaf(); i < node.endLeaf(); i++) {
            leaves.get(i).skipAbsent(node.definition());
        }
        return true;
    }
}
