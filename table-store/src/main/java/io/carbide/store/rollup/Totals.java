package io.carbide.store.rollup;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One measure for each of some groups, which are numbered from 0. By itself it counts NULLs; {@link Accumulators} do more. */
class Totals {
    private final int width;
    private final long initial;

    /** A fixed number of them for each group. */
    long[] words = {};

    private long[] nulls = {};
    private boolean hasNulls;

    Totals(int width, long initial) {
        this.width = width;
        this.initial = initial;
    }

    /** Makes room for this many groups. */
    void grow(int groups) {
        int filled = words.length;
        words = Arrays.copyOf(words, groups * width);
        Arrays.fill(words, filled, words.length, initial);
        nulls = Arrays.copyOf(nulls, groups);
    }

    long bytes(int groups) {
        return (long) Long.BYTES * (width + 1) * groups;
    }

    final void addNull(int group) {
        nulls[group]++;
        hasNulls = true;
    }

    final long nullsIn(int group) {
        return nulls[group];
    }

    /** Whether {@link #addCodes} can take the codes of a column. */
    boolean takesCodes() {
        return true;
    }

    /** Adds {@code codes[rows[i]]}, which is not NULL, to {@code groups[i]}. */
    void addCodes(long[] codes, int[] rows, int[] groups, int count) {}

    void addValue(int group, Object value) {}

    /** Adds the other's group {@code rows[i]} to {@code groups[i]}. */
    final void merge(Totals other, int[] rows, int[] groups, int count) {
        hasNulls |= other.hasNulls;
        for (int i = 0; other.hasNulls && i < count; i++) {
            nulls[groups[i]] += other.nulls[rows[i]];
        }
        mergeValues(other, rows, groups, count);
    }

    void mergeValues(Totals other, int[] rows, int[] groups, int count) {}

    /** @param count how many of the group's rows have a value */
    @Nullable
    Object valueOf(int group, long count) {
        return count;
    }

    void write(int groups, DataOutput out) throws IOException {
        writeLongs(nulls, groups, out);
        writeLongs(words, groups * width, out);
    }

    void read(int groups, DataInput in) throws IOException {
        nulls = readLongs(groups, in);
        words = readLongs(groups * width, in);
        hasNulls = Arrays.stream(nulls).anyMatch(count -> count > 0);
    }

    static void writeLongs(long[] numbers, int count, DataOutput out) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * count);
        bytes.asLongBuffer().put(numbers, 0, count);
        out.write(bytes.array());
    }

    static long[] readLongs(int count, DataInput in) throws IOException {
        byte[] bytes = new byte[Long.BYTES * count];
        in.readFully(bytes);
        long[] numbers = new long[count];
        ByteBuffer.wrap(bytes).asLongBuffer().get(numbers);
        return numbers;
    }
}
