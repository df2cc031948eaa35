package io.carbide.store.rollup;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Ints;
import io.carbide.engine.catalyst.Sizes;
import io.carbide.store.file.Batch;
import io.carbide.store.file.Selection;
import java.io.DataInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.IntegralType;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/**
 * The groups of one data file, as its side file of a summary holds them. Safe to share.
 *
 * <p>The file is compressed with Snappy. It has the number of groups; for each key, its distinct values and the number of each
 * group's value; each group's rows; and the {@link Totals} of each measure.
 */
public final class StoredGroups {
    private static final BitSet NO_NULLS = new BitSet();

    /** @param numbers of each group's value, among which NULL is one */
    private record KeyColumn(@Nullable Object[] values, long[] numbers, Batch.Codes codes) {
        /** Whole numbers are their own codes, so that what a {@link Coder} has learned holds for the next file too. */
        static KeyColumn of(@Nullable Object[] values, long[] numbers, DataType type) {
            if (!(type instanceof IntegralType || type instanceof DatetimeType)) {
                return new KeyColumn(values, numbers, new Batch.Codes(numbers, NO_NULLS, values));
            }
            long[] wholes = new long[numbers.length];
            BitSet nulls = new BitSet();
            for (int group = 0; group < numbers.length; group++) {
                if (values[(int) numbers[group]] instanceof Number whole) {
                    wholes[group] = whole.longValue();
                } else {
                    nulls.set(group);
                }
            }
            return new KeyColumn(values, numbers, new Batch.Codes(wholes, nulls, null));
        }
    }

    final long[] rows;
    final List<Totals> totals;
    private final List<KeyColumn> keys = new ArrayList<>();
    private long bytes;

    public StoredGroups(Rollup rollup, byte[] contents) throws IOException {
        DataInput in = ByteStreams.newDataInput(Snappy.uncompress(contents));
        int size = in.readInt();
        for (Expression key : rollup.keys()) {
            ValueCodec codec = new ValueCodec(key.dataType());
            @Nullable Object[] values = new Object[in.readInt()];
            for (int i = 0; i < values.length; i++) {
                values[i] = codec.read(in);
                bytes += Sizes.of(values[i]);
            }
            keys.add(KeyColumn.of(values, Totals.readLongs(size, in), key.dataType()));
        }
        rows = Totals.readLongs(size, in);
        totals = rollup.measures().stream().map(Accumulators::of).toList();
        for (Totals measure : totals) {
            measure.read(size, in);
            bytes += measure.bytes(size);
        }
        bytes += (long) Long.BYTES * size * (1 + 2 * keys.size());
    }

    public static byte[] toBytes(Groups groups) throws IOException {
        ByteArrayDataOutput out = ByteStreams.newDataOutput();
        int size = groups.size();
        out.writeInt(size);
        for (int key = 0; key < groups.keys.size(); key++) {
            ValueCodec codec = new ValueCodec(groups.rollup.keys().get(key).dataType());
            List<@Nullable Object> values = groups.keys.get(key).all();
            out.writeInt(values.size());
            for (Object value : values) {
                codec.write(value, out);
            }
            for (int group = 0; group < size; group++) {
                out.writeLong(groups.numberOf(group, key));
            }
        }
        Totals.writeLongs(groups.rows, size, out);
        for (Totals measure : groups.totals) {
            measure.write(size, out);
        }
        return Snappy.compress(out.toByteArray());
    }

    public int size() {
        return rows.length;
    }

    public int weight() {
        return Ints.saturatedCast(bytes);
    }

    /** The keys of the groups, as the columns of a batch. */
    Batch keys(Selection selected) {
        GenericInternalRow row = new GenericInternalRow(keys.size());
        return new Batch() {
            @Override
            public Selection selection() {
                return selected;
            }

            @Override
            public Batch.Codes codesOf(int column) {
                return keys.get(column).codes();
            }

            @Override
            public InternalRow row(int index) {
                for (int key = 0; key < keys.size(); key++) {
                    KeyColumn column = keys.get(key);
                    row.update(key, column.values()[(int) column.numbers()[selected.rows()[index]]]);
                }
                return row;
            }
        };
    }
}
