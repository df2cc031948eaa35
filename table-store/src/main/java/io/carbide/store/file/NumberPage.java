package io.carbide.store.file;

import java.util.Arrays;
import java.util.BitSet;
import org.apache.carbondata.core.datastore.page.ColumnPage;
import org.apache.carbondata.core.datastore.page.ColumnPageValueConverter;
import org.apache.carbondata.core.datastore.page.statistics.ColumnPageStatsCollector;

/** A page of integers of two, four or eight bytes, in which a NULL is 0. */
final class NumberPage extends FilledPage {
    private static final long[] NO_NUMBERS = {};

    private long[] numbers;

    /** @param numbers are not copied, and must stay as they are until the page is encoded */
    NumberPage(ColumnPage blank, int rows, long[] numbers, BitSet nulls, ColumnPageStatsCollector bounds) {
        super(blank, rows, (long) rows * blank.getDataType().getSizeInBytes(), bounds);
        this.numbers = numbers;
        this.nullBitSet = nulls;
    }

    @Override
    public void convertValue(ColumnPageValueConverter converter) {
        // The converters narrow a value alike whatever its type was.
        for (int row = 0; row < pageSize; row++) {
            converter.encode(row, numbers[row]);
        }
    }

    @Override
    public short[] getShortPage() {
        short[] narrow = new short[pageSize];
        for (int row = 0; row < pageSize; row++) {
            narrow[row] = (short) numbers[row];
        }
        return narrow;
    }

    @Override
    public int[] getIntPage() {
        int[] narrow = new int[pageSize];
        Arrays.setAll(narrow, row -> (int) numbers[row]);
        return narrow;
    }

    @Override
    public long[] getLongPage() {
        return Arrays.copyOf(numbers, pageSize);
    }

    @Override
    public void freeMemory() {
        numbers = NO_NUMBERS;
    }
}
