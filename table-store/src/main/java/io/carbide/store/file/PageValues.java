package io.carbide.store.file;

import com.google.common.primitives.Bytes;
import io.carbide.store.table.Column;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.carbondata.core.datastore.ReusableDataBuffer;
import org.apache.carbondata.core.metadata.datatype.DataTypes;
import org.apache.carbondata.core.metadata.schema.table.column.CarbonMeasure;
import org.apache.carbondata.core.metadata.schema.table.column.ColumnSchema;
import org.apache.carbondata.core.scan.model.ProjectionMeasure;
import org.apache.carbondata.core.scan.result.vector.CarbonColumnVector;
import org.apache.carbondata.core.scan.result.vector.CarbonDictionary;
import org.apache.carbondata.core.scan.result.vector.ColumnVectorInfo;
import org.apache.carbondata.core.scan.result.vector.impl.CarbonColumnVectorImpl;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The decoded values of one page of one column, overwritten by the next page. CarbonData's decoders write into it. They
 * are told that every integer, timestamp and short decimal is a long, which spares them boxing and scaling.
 */
final class PageValues extends CarbonColumnVectorImpl {
    private static final BigDecimal[] NO_DECIMALS = {};

    final BitSet nulls = new BitSet();
    /** Keys; or the bits of doubles; or dictionary numbers; or each string's offset and length. */
    long[] numbers = {};

    byte[] text = {};
    UTF8String @Nullable [] dictionary;
    BigDecimal[] wideDecimals = NO_DECIMALS;

    private final Column column;
    private final Domain domain;
    private final ColumnVectorInfo target = new ColumnVectorInfo();
    private final ReusableDataBuffer buffer = new ReusableDataBuffer();

    PageValues(Column column) {
        super(0, decodedType(column));
        this.column = column;
        this.domain = column.domain();
        setBlockDataType(getType());
        target.vector = this;
        if (column.type() instanceof DecimalType decimal) {
            ColumnSchema schema = new ColumnSchema();
            schema.setDataType(DataTypes.createDecimalType(decimal.precision(), decimal.scale()));
            schema.setPrecision(decimal.precision());
            schema.setScale(decimal.scale());
            target.measure = new ProjectionMeasure(new CarbonMeasure(schema, 0));
        }
    }

    private static org.apache.carbondata.core.metadata.datatype.DataType decodedType(Column column) {
        return switch (column.storedType().typeName()) {
            case "string" -> DataTypes.STRING;
            case "boolean" -> DataTypes.BOOLEAN;
            case "double" -> DataTypes.DOUBLE;
            case "date" -> DataTypes.DATE;
            default -> DataTypes.LONG;
        };
    }

    ColumnVectorInfo prepare(int rows, UTF8String @Nullable [] words) {
        if (numbers.length < rows) {
            numbers = new long[rows];
            wideDecimals = domain.isWide() ? new BigDecimal[rows] : NO_DECIMALS;
        }
        nulls.clear();
        dictionary = words;
        return target;
    }

    void fillWithNulls(int rows) {
        prepare(rows, null);
        nulls.set(0, rows);
    }

    void fillWith(UTF8String word, int rows) {
        prepare(rows, new UTF8String[] {word});
        Arrays.fill(numbers, 0);
    }

    void fillCountingFrom(long first, int rows) {
        prepare(rows, null);
        Arrays.setAll(numbers, row -> first + row);
    }

    /** Takes a value as a file would store it, and tells how many bytes of text that added. Rows come in order. */
    int put(int row, InternalRow source, int position) {
        // A row of a batch gives a number even for NULL.
        Object value = source.isNullAt(position) ? null : source.get(position, domain.type());
        if (domain.type() instanceof StringType) {
            return putText(row, (UTF8String) value);
        }
        if (value == null) {
            putNull(row);
        } else if (value instanceof Double number) {
            putDouble(row, number);
        } else if (domain.isWide()) {
            wideDecimals[row] = ((Decimal) value).toJavaBigDecimal();
        } else {
            numbers[row] = ((Key.Whole) domain.keyOf(value)).value();
        }
        return 0;
    }

    private int putText(int row, @Nullable UTF8String value) {
        int start = row == 0 ? 0 : offsetAt(row - 1) + lengthAt(row - 1);
        int length = value == null ? 0 : value.numBytes();
        putArray(row, start, length);
        if (value == null) {
            putNull(row);
        } else {
            text = Bytes.ensureCapacity(text, start + length, start);
            value.writeToMemory(text, Platform.BYTE_ARRAY_OFFSET + start);
        }
        return length;
    }

    /** Whether {@link #numbers} alone tells the values apart. */
    boolean isNumbered() {
        return isText() ? dictionary != null : !domain.isWide();
    }

    boolean isText() {
        return domain.type() instanceof StringType;
    }

    /** For a row that is not NULL. */
    Key keyAt(int row) {
        if (dictionary != null) {
            return new Key.Text(dictionary[(int) numbers[row]].getBytes());
        }
        if (isText()) {
            return new Key.Text(Arrays.copyOfRange(text, offsetAt(row), offsetAt(row) + lengthAt(row)));
        }
        if (domain.isWide()) {
            return domain.keyOf(wideDecimals[row]);
        }
        return new Key.Whole(
                domain.type() instanceof DoubleType
                        ? Domain.rankOf(Double.longBitsToDouble(numbers[row]))
                        : numbers[row]);
    }

    /** Whether no value is less than the one before. None may be NULL. */
    boolean ascends(int rows) {
        Key before = keyAt(0);
        for (int row = 1; row < rows; row++) {
            Key next = keyAt(row);
            if (next.compareTo(before) < 0) {
                return false;
            }
            before = next;
        }
        return true;
    }

    Column column() {
        return column;
    }

    ReusableDataBuffer buffer() {
        return buffer;
    }

    int offsetAt(int row) {
        return (int) (numbers[row] >>> Integer.SIZE);
    }

    int lengthAt(int row) {
        return (int) numbers[row];
    }

    @Override
    public void putNull(int row) {
        nulls.set(row);
    }

    @Override
    public void putNotNull(int row) {
        // Every row starts out so.
    }

    @Override
    public void putInt(int row, int value) {
        numbers[row] = value;
    }

    @Override
    public void putLong(int row, long value) {
        numbers[row] = value;
    }

    @Override
    public void putDouble(int row, double value) {
        numbers[row] = Double.doubleToRawLongBits(value);
    }

    @Override
    public void putBytes(int firstRow, int count, byte[] booleans, int start) {
        for (int i = 0; i < count; i++) {
            numbers[firstRow + i] = booleans[start + i];
        }
    }

    @Override
    public void putDecimal(int row, BigDecimal value, int precision) {
        if (wideDecimals == NO_DECIMALS) {
            numbers[row] = value.unscaledValue().longValueExact();
        } else {
            wideDecimals[row] = value;
        }
    }

    @Override
    public void putArray(int row, int offset, int length) {
        numbers[row] = (long) offset << Integer.SIZE | length;
    }

    @Override
    public void putAllByteArray(byte[] data, int offset, int length) {
        text = data;
    }

    @Override
    public void setDictionary(@Nullable CarbonDictionary unused) {
        // CarbonData calls this for a dictionary's first reader only; prepare() brings it to every reader.
    }

    @Override
    public CarbonColumnVector getDictionaryVector() {
        return this;
    }
}
