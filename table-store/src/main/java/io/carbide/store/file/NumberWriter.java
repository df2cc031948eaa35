package io.carbide.store.file;

import io.carbide.store.table.Column;
import io.carbide.store.values.Domain;
import java.math.BigDecimal;
import java.util.BitSet;
import org.apache.carbondata.core.datastore.TableSpec;
import org.apache.carbondata.core.datastore.page.ColumnPage;
import org.apache.carbondata.core.datastore.page.statistics.PrimitivePageStatsCollector;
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
    private final ColumnPage blank;
    private final @Nullable DecimalType decimal;
    private final boolean isTimestamp;
    /** In bytes, in a row and in a page alike. */
    private final int width;

    NumberWriter(Column column, int position, TableSpec.ColumnSpec spec) {
        super(column, position, spec);
        isTimestamp = column.type() instanceof TimestampType;
        decimal = column.type() instanceof DecimalType type ? type : null;
        blank = FilledPage.blank(spec, isTimestamp ? DataTypes.LONG : spec.getSchemaDataType());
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
            numbers[row] = 0;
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
        BitSet missing = (BitSet) nulls.clone();
        nulls.clear();
        PrimitivePageStatsCollector bounds = boundsOf(rows, missing);
        if (decimal == null) {
            return new NumberPage(blank, rows, numbers, missing, bounds);
        }
        // CarbonData chooses the encoder of decimals by its own class of page.
        ColumnPage page = ColumnPage.newPage(blank.getColumnPageEncoderMeta(), rows);
        page.setStatsCollector(bounds);
        page.setNullBits(missing);
        for (int row = 0; row < rows; row++) {
            if (width == Integer.BYTES) {
                page.putInt(row, (int) numbers[row]);
            } else {
                page.putLong(row, numbers[row]);
            }
        }
        return page;
    }

    /** CarbonData counts a NULL as 0. */
    private PrimitivePageStatsCollector boundsOf(int rows, BitSet missing) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int row = 0; row < rows; row++) {
            least = Math.min(least, numbers[row]);
            greatest = Math.max(greatest, numbers[row]);
        }
        PrimitivePageStatsCollector bounds = PrimitivePageStatsCollector.newInstance(blank.getDataType());
        widen(bounds, least);
        widen(bounds, greatest);
        if (!missing.isEmpty()) {
            bounds.updateNull(missing.nextSetBit(0));
        }
        return bounds;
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
