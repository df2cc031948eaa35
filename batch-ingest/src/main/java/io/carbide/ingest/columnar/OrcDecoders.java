package io.carbide.ingest.columnar;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.orc.TypeDescription;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Takes the values of an ORC column out of the library's vectors. */
record OrcDecoders(RowAllowance allowance) {
    /** @param present reads a value that is not NULL */
    record Decoder(DataType type, BiFunction<ColumnVector, Integer, Object> present) {
        @Nullable
        Object valueAt(ColumnVector vector, int row) {
            int index = vector.isRepeating ? 0 : row;
            return !vector.noNulls && vector.isNull[index] ? null : present.apply(vector, index);
        }
    }

    Decoder of(TypeDescription type, int depth) {
        Sizes.requireDepth(depth);
        return switch (type.getCategory()) {
            case BOOLEAN -> integers(Scalar.BOOLEAN.after(value -> (Long) value != 0));
            case BYTE -> integers(Scalar.signed(Byte.SIZE));
            case SHORT -> integers(Scalar.signed(Short.SIZE));
            case INT -> integers(noted(type).orElse(Scalar.signed(Integer.SIZE)));
            case LONG -> integers(noted(type).orElse(Scalar.signed(Long.SIZE)));
            case DATE -> integers(Scalar.DATE);
            case FLOAT -> scalar(Scalar.FLOAT, (vector, i) -> (float) ((DoubleColumnVector) vector).vector[i]);
            case DOUBLE -> scalar(Scalar.DOUBLE, (vector, i) -> ((DoubleColumnVector) vector).vector[i]);
            case STRING, VARCHAR, CHAR -> scalar(Scalar.TEXT, this::bytes);
            case BINARY -> scalar(Scalar.BYTES, this::bytes);
            case DECIMAL ->
                scalar(
                        Scalar.decimal(type.getPrecision(), type.getScale()),
                        (vector, i) -> decimal(vector, i, type.getScale()));
            case TIMESTAMP -> scalar(Scalar.timestamp(Scalar.Clock.WALL), OrcDecoders::instant);
            case TIMESTAMP_INSTANT -> scalar(Scalar.timestamp(Scalar.Clock.UTC), OrcDecoders::instant);
            case LIST -> list(of(type.getChildren().get(0), depth + 1));
            case MAP ->
                map(
                        of(type.getChildren().get(0), depth + 1),
                        of(type.getChildren().get(1), depth + 1));
            case STRUCT ->
                struct(
                        type.getFieldNames(),
                        type.getChildren().stream()
                                .map(child -> of(child, depth + 1))
                                .toList());
            case UNION -> throw new Unreadable("it has a UNION, which no table holds");
        };
    }

    private static Optional<Scalar> noted(TypeDescription type) {
        return Optional.ofNullable(type.getAttributeValue("spark.sql.catalyst.type"))
                .flatMap(Scalar::ofSparkType);
    }

    private static Decoder scalar(Scalar scalar, BiFunction<ColumnVector, Integer, Object> stored) {
        return new Decoder(scalar.type(), stored.andThen(scalar.meaning()));
    }

    private static Decoder integers(Scalar scalar) {
        return scalar(scalar, (vector, i) -> ((LongColumnVector) vector).vector[i]);
    }

    private byte[] bytes(ColumnVector vector, int i) {
        BytesColumnVector bytes = (BytesColumnVector) vector;
        allowance.spendBytes(bytes.length[i]);
        if (bytes.length[i] == 0) {
            return new byte[0];
        }
        Objects.checkFromIndexSize(bytes.start[i], bytes.length[i], bytes.vector[i].length);
        return Arrays.copyOfRange(bytes.vector[i], bytes.start[i], bytes.start[i] + bytes.length[i]);
    }

    /** The library drops the zeros at the end, which text would miss. */
    private static BigDecimal decimal(ColumnVector vector, int i, int scale) {
        HiveDecimalWritable stored = ((DecimalColumnVector) vector).vector[i];
        if (!stored.isSet()) {
            throw Unreadable.damaged("a decimal has more than 38 digits");
        }
        BigDecimal value = stored.getHiveDecimal().bigDecimalValue();
        return value.setScale(Math.max(scale, value.scale()));
    }

    private static Instant instant(ColumnVector vector, int i) {
        TimestampColumnVector times = (TimestampColumnVector) vector;
        return Instant.ofEpochSecond(Math.floorDiv(times.time[i] - times.nanos[i] / 1_000_000, 1000), times.nanos[i]);
    }

    private Decoder list(Decoder element) {
        return new Decoder(DataTypes.createArrayType(element.type()), (vector, i) -> {
            ListColumnVector lists = (ListColumnVector) vector;
            return elements(lists, i, element, lists.child);
        });
    }

    private Decoder map(Decoder key, Decoder value) {
        return new Decoder(NestedTypes.map(key.type(), value.type()), (vector, i) -> {
            MapColumnVector maps = (MapColumnVector) vector;
            return new Members(elements(maps, i, key, maps.keys), elements(maps, i, value, maps.values));
        });
    }

    private List<@Nullable Object> elements(MultiValuedColumnVector owner, int i, Decoder element, ColumnVector child) {
        allowance.spendElements(owner.lengths[i]);
        List<@Nullable Object> values = new ArrayList<>();
        for (int n = 0; n < owner.lengths[i]; n++) {
            values.add(element.valueAt(child, Math.toIntExact(owner.offsets[i] + n)));
        }
        return values;
    }

    private Decoder struct(List<String> names, List<Decoder> members) {
        return new Decoder(
                NestedTypes.struct(names, members.stream().map(Decoder::type).toList()), (vector, i) -> {
                    allowance.spendElements(members.size());
                    List<@Nullable Object> values = new ArrayList<>(members.size());
                    for (int n = 0; n < members.size(); n++) {
                        values.add(members.get(n).valueAt(((StructColumnVector) vector).fields[n], i));
                    }
                    return new Members(names, values);
                });
    }
}
