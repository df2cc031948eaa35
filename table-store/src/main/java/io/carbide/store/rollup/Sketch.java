package io.carbide.store.rollup;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.Serializable;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.HyperLogLogPlusPlusHelper;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Spark's HyperLogLog++ of one precision, on sketches that lie side by side in an array. Merging loses nothing, so the
 * estimate is that of {@code approx_count_distinct} on all the rows.
 */
public final class Sketch implements Serializable {
    private static final long serialVersionUID = 1L;

    private final double error;
    private final HyperLogLogPlusPlusHelper spark;

    /** Spark keeps a sketch as a row of longs, which begins with a bit for each field. */
    private final int words;

    public Sketch(double error) {
        this.error = error;
        this.spark = new HyperLogLogPlusPlusHelper(error);
        this.words = spark.numWords() + UnsafeRow.calculateBitSetWidthInBytes(spark.numWords()) / Long.BYTES;
    }

    int words() {
        return words;
    }

    void add(long[] sketches, int which, Object value, DataType type) {
        spark.update(rowOf(sketches, which), 0, value, type);
    }

    void merge(long[] sketches, int which, long[] others, int other) {
        spark.merge(rowOf(sketches, which), rowOf(others, other), 0, 0);
    }

    byte[] toBytes(long[] sketches, int which) {
        return rowOf(sketches, which).getBytes();
    }

    public byte[] empty() {
        return new byte[Long.BYTES * words];
    }

    public byte[] merged(byte[] one, byte[] other) {
        byte[] both = one.clone();
        spark.merge(rowOf(both), rowOf(other), 0, 0);
        return both;
    }

    public long estimate(byte[] sketch) {
        return spark.query(rowOf(sketch), 0);
    }

    private UnsafeRow rowOf(long[] sketches, int which) {
        Objects.checkFromIndexSize(which * words, words, sketches.length);
        return rowAt(sketches, Platform.LONG_ARRAY_OFFSET + (long) Long.BYTES * words * which);
    }

    private UnsafeRow rowOf(byte[] sketch) {
        checkArgument(sketch.length == Long.BYTES * words, "A sketch has another precision");
        return rowAt(sketch, Platform.BYTE_ARRAY_OFFSET);
    }

    private UnsafeRow rowAt(Object array, long offset) {
        UnsafeRow row = new UnsafeRow(spark.numWords());
        row.pointTo(array, offset, Long.BYTES * words);
        return row;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Sketch sketch && error == sketch.error;
    }

    @Override
    public int hashCode() {
        return Double.hashCode(error);
    }
}
