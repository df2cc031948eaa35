package io.carbide.store.file;

import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Shows Spark the selected rows of a decoded page, without copying them. */
final class PageVector extends ColumnVector {
    private final PageValues values;
    private final Selection selected;
    private final long unit;

    PageVector(PageValues values, Selection selected) {
        super(values.column().storedType());
        this.values = values;
        this.selected = selected;
        this.unit = values.column().domain().unit();
    }

    @Override
    public boolean isNullAt(int row) {
        return !values.nulls.isEmpty() && values.nulls.get(selected.rows[row]);
    }

    @Override
    public boolean hasNull() {
        return !values.nulls.isEmpty();
    }

    @Override
    public int numNulls() {
        throw neverAsked();
    }

    @Override
    public boolean getBoolean(int row) {
        return values.numbers[selected.rows[row]] != 0;
    }

    @Override
    public short getShort(int row) {
        return (short) values.numbers[selected.rows[row]];
    }

    @Override
    public int getInt(int row) {
        return (int) values.numbers[selected.rows[row]];
    }

    @Override
    public long getLong(int row) {
        return values.numbers[selected.rows[row]] * unit;
    }

    @Override
    public double getDouble(int row) {
        return Double.longBitsToDouble(values.numbers[selected.rows[row]]);
    }

    @Override
    public @Nullable Decimal getDecimal(int row, int precision, int scale) {
        if (isNullAt(row)) {
            return null;
        }
        return precision <= Decimal.MAX_LONG_DIGITS()
                ? Decimal.createUnsafe(values.numbers[selected.rows[row]], precision, scale)
                : Decimal.apply(values.wideDecimals[selected.rows[row]], precision, scale);
    }

    @Override
    public @Nullable UTF8String getUTF8String(int row) {
        if (isNullAt(row)) {
            return null;
        }
        int at = selected.rows[row];
        return values.dictionary == null
                ? UTF8String.fromBytes(values.text, values.offsetAt(at), values.lengthAt(at))
                : values.dictionary[(int) values.numbers[at]];
    }

    @Override
    public byte getByte(int row) {
        throw neverAsked();
    }

    @Override
    public float getFloat(int row) {
        throw neverAsked();
    }

    @Override
    public byte[] getBinary(int row) {
        throw neverAsked();
    }

    @Override
    public ColumnarArray getArray(int row) {
        throw neverAsked();
    }

    @Override
    public ColumnarMap getMap(int row) {
        throw neverAsked();
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        throw neverAsked();
    }

    @Override
    public void close() {
        // The values are on the heap.
    }

    private UnsupportedOperationException neverAsked() {
        return new UnsupportedOperationException("A scan of a stored " + type.sql() + " column has no use for this");
    }
}
