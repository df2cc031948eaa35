package io.carbide.store.file;

import io.carbide.store.table.DataFile;
import io.carbide.store.table.Index;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import io.carbide.store.values.ValueSet.Range;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A side file with the values that a column has in one data file. It is exact up to {@link #MAX_RANGES} runs of values;
 * past that the nearest runs are joined, so it can hold too many values but never too few.
 *
 * <pre>
 * boolean  whether there is a NULL
 * int      the number of ranges, then each one's low and high key: a kind byte, and a long or counted bytes
 * </pre>
 */
public final class ValueSummary {
    public static final int MAX_RANGES = 16_384;
    /** Longer strings are recorded by their start. */
    private static final int MAX_TEXT_BYTES = 64;

    private static final int BYTES_PER_EDGE = 48;
    private static final int OPEN = 0;
    private static final int WHOLE = 1;
    private static final int WIDE = 2;
    private static final int TEXT = 3;

    private ValueSummary() {}

    /** The cache through which to read those of some files, in their order, on a constraint's columns. */
    public static FileCache cacheFor(List<DataFile> files, Constraint constraint, FileCache cache) {
        return FetchTogether.sideFiles(
                files,
                kind -> constraint.columns().stream()
                        .anyMatch(column -> kind.equals(new IndexKind(Index.Kind.VALUES, column).name())),
                cache);
    }

    /** All values, for a file that lacks its summary. */
    public static ValueSet of(DataFile file, int column, FileCache cache) {
        return SideFiles.readCached(
                        file,
                        new IndexKind(Index.Kind.VALUES, column).name(),
                        cache,
                        ValueSet.class,
                        ValueSummary::fromBytes,
                        values -> BYTES_PER_EDGE * values.edges().size())
                .orElse(ValueSet.ALL);
    }

    static ValueSet fromBytes(byte[] bytes) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        boolean hasNull = in.readBoolean();
        List<Range> ranges = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            ranges.add(new Range(readKey(in), readKey(in)));
        }
        return hasNull ? ValueSet.ofRanges(ranges).withNull() : ValueSet.ofRanges(ranges);
    }

    private static @Nullable Key readKey(DataInputStream in) throws IOException {
        int kind = in.readByte();
        return switch (kind) {
            case OPEN -> null;
            case WHOLE -> new Key.Whole(in.readLong());
            case WIDE -> new Key.Wide(new BigInteger(in.readNBytes(in.readByte())));
            case TEXT -> new Key.Text(in.readNBytes(in.readByte()));
            default -> throw new IOException("A learned mapping holds a key of the unknown kind " + kind);
        };
    }

    private static void writeKey(DataOutputStream out, @Nullable Key key) throws IOException {
        if (key == null) {
            out.writeByte(OPEN);
        } else if (key instanceof Key.Whole whole) {
            out.writeByte(WHOLE);
            out.writeLong(whole.value());
        } else {
            byte[] bytes = key instanceof Key.Text text
                    ? text.bytes()
                    : Domain.numberOf(key).toByteArray();
            out.writeByte(key instanceof Key.Text ? TEXT : WIDE);
            out.writeByte(bytes.length);
            out.write(bytes);
        }
    }

    static final class Builder implements IndexKind.KeyCollector {
        private final Set<Key> recent = new HashSet<>();
        private ValueSet values = ValueSet.NONE;
        private boolean hasNull;

        @Override
        public void add(@Nullable Key key) {
            if (key == null) {
                hasNull = true;
            } else if (recent.add(
                            key instanceof Key.Text text && text.bytes().length > MAX_TEXT_BYTES
                                    ? new Key.Text(Arrays.copyOf(text.bytes(), MAX_TEXT_BYTES))
                                    : key)
                    && recent.size() > 4 * MAX_RANGES) {
                absorbRecent();
            }
        }

        private void absorbRecent() {
            List<Range> ranges = recent.stream()
                    .map(key -> new Range(
                            key,
                            key instanceof Key.Text text && text.bytes().length == MAX_TEXT_BYTES
                                    ? text.afterPrefix()
                                    : key.next()))
                    .toList();
            values = coarsen(values.union(ValueSet.ofRanges(ranges)));
            recent.clear();
        }

        /** Keeps the widest gaps, which prune the most. */
        private static ValueSet coarsen(ValueSet exact) {
            List<Range> gaps = new ArrayList<>(exact.complement().ranges());
            if (gaps.size() <= MAX_RANGES + 1) {
                return exact;
            }
            gaps.sort(Comparator.comparingDouble(Builder::widthOf).reversed());
            return ValueSet.ofRanges(gaps.subList(0, MAX_RANGES)).complement().withoutNull();
        }

        private static double widthOf(Range gap) {
            Key low = gap.low();
            Key high = gap.high();
            if (low == null || high == null) {
                return Double.POSITIVE_INFINITY;
            }
            if (low instanceof Key.Text from && high instanceof Key.Text to) {
                return -Arrays.mismatch(from.bytes(), to.bytes());
            }
            return low instanceof Key.Whole from && high instanceof Key.Whole to
                    ? (double) to.value() - from.value()
                    : Domain.numberOf(high).subtract(Domain.numberOf(low)).doubleValue();
        }

        @Override
        public byte[] toBytes() throws IOException {
            absorbRecent();
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            DataOutputStream out = new DataOutputStream(bytes);
            out.writeBoolean(hasNull);
            List<Range> ranges = values.ranges();
            out.writeInt(ranges.size());
            for (Range range : ranges) {
                writeKey(out, range.low());
                writeKey(out, range.high());
            }
            return bytes.toByteArray();
        }
    }
}
