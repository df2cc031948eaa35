package io.carbide.store.file;

import io.carbide.store.table.Column;
import io.carbide.store.values.Domain;
import java.math.BigDecimal;
import java.util.BitSet;
import org.apache.carbondata.core.datastore.TableSpec;
import org.apache.carbondata.core.datastore.page.ColumnPage;
import org.apache.carbondata.core.datastore.page.encoding.ColumnPageEncoderMeta;
import org.apache.carbondata.core.datastore.page.statistics.PrimitivePageStatsCollector;
import org.apache.carbondata.core.metadata.datatype.DataType;
import org.apache.carbondata.core.metadata.datatype.DataTypes;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** A column of whole numbers: integers, timestamps and short decimals. */
final class NumberWriter extends ColumnWriter {
    private final long[] numbers = new long[DataFileWriter.PAGE_ROWS];
    private final BitSet nulls = new BitSet();
    private final DataType pageType;
    private final @Nullable DecimalType decimal;
    private final boolean isTimestamp;
    /** In bytes, in a row and in a page alike. */
    private final int width;

    NumberWriter(Column column, int position, TableSpec.ColumnSpec spec) {
        super(column, position, spec);
        isTimestamp = column.type() instanceof TimestampType;
        decimal = column.type() instanceof DecimalType type ? type : null;
        pageType = isTimestamp ? DataTypes.LONG : spec.getSchemaDataType();
        width = decimal != null && decimal.precision() <= Decimal.MAX_INT_DIGITS()
                ? Integer.BYTES
                : column.type().defaultSize();
    }

    static boolean takes(Column column) {
        return Domain.isIntegral(column.storedType())
                || column.type() instanceof TimestampType
                || (column.type() instanceof DecimalType && !column.domain().isWide());
    }

    @Override
    int put(int row, InternalRow source) {
        if (source.isNullAt(position)) {
            nulls.set(row);
        } else {
            numbers[row] = numberIn(source);
        }
        return 0;
    }

    private long numberIn(InternalRow source) {
        if (isTimestamp) {
            return CarbonValues.timestamp(column, source.getLong(position));
        }
        if (decimal != null) {
            return source instanceof UnsafeRow
                    ? source.getLong(position)
                    : source.getDecimal(position, decimal.precision(), decimal.scale())
                            .toJavaBigDecimal()
                            .setScale(decimal.scale())
                            .unscaledValue()
                            .longValue();
        }
        return switch (width) {
            case Short.BYTES -> source.getShort(position);
            case Integer.BYTES -> source.getInt(position);
            default -> source.getLong(position);
        };
    }

    @Override
    ColumnPage toPage(int rows) {
        ColumnPage page =
                ColumnPage.newPage(new ColumnPageEncoderMeta(spec, pageType, DataFileWriter.COMPRESSOR), rows);
        PrimitivePageStatsCollector bounds = PrimitivePageStatsCollector.newInstance(pageType);
        page.setStatsCollector(bounds);
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int row = 0; row < rows; row++) {
            if (nulls.get(row)) {
                page.putData(row, null);
                continue;
            }
            long number = numbers[row];
            least = Math.min(least, number);
            greatest = Math.max(greatest, number);
            switch (width) {
                case Short.BYTES -> page.putShort(row, (short) number);
                case Integer.BYTES -> page.putInt(row, (int) number);
                default -> page.putLong(row, number);
            }
        }
        if (least <= greatest) {
            widen(bounds, least);
            widen(bounds, greatest);
        }
        nulls.clear();
        return page;
    }

    private void widen(PrimitivePageStatsCollector bounds, long number) {
        if (decimal != null) {
            bounds.update(BigDecimal.valueOf(number, decimal.scale()));
        } else if (width == Short.BYTES) {
            bounds.update((short) number);
        } else if (width == Integer.BYTES) {
            bounds.update((int) number);
        } else {
            bounds.update(number);
        }
    }
}
