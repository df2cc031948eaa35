package io.carbide.store.file;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The numbers of a page, kept so that a report need not read and uncompress it again. Each is held as its distance above
 * the least, in as few bytes as the greatest needs. Safe to share.
 *
 * @param distances an array of bytes, chars, ints or longs, all without a sign
 */
record DecodedPage(long least, Object distances, int rows, BitSet nulls, int weight) {
    private static final int OVERHEAD = 96;

    /** Up to this part of a page is read row by row. */
    private static final int FEW_ROWS_PART = 8;

    private static final BitSet NO_NULLS = new BitSet();

    static DecodedPage of(PageValues page, int rows) {
        long[] numbers = page.numbers;
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int row = 0; row < rows; row++) {
            least = Math.min(least, numbers[row]);
            greatest = Math.max(greatest, numbers[row]);
        }
        int bits = Long.SIZE - Long.numberOfLeadingZeros(greatest - least);
        int width = Math.max(Byte.SIZE, Integer.highestOneBit(Math.max(1, 2 * bits - 1))) / Byte.SIZE;
        BitSet nulls = page.nulls.isEmpty() ? NO_NULLS : (BitSet) page.nulls.clone();
        return new DecodedPage(
                least,
                pack(numbers, rows, least, width),
                rows,
                nulls,
                OVERHEAD + rows * width + nulls.size() / Byte.SIZE);
    }

    private static Object pack(long[] numbers, int rows, long least, int width) {
        if (width == Byte.BYTES) {
            byte[] packed = new byte[rows];
            for (int row = 0; row < rows; row++) {
                packed[row] = (byte) (numbers[row] - least);
            }
            return packed;
        }
        if (width == Character.BYTES) {
            char[] packed = new char[rows];
            for (int row = 0; row < rows; row++) {
                packed[row] = (char) (numbers[row] - least);
            }
            return packed;
        }
        if (width == Integer.BYTES) {
            int[] packed = new int[rows];
            Arrays.setAll(packed, row -> (int) (numbers[row] - least));
            return packed;
        }
        long[] packed = new long[rows];
        Arrays.setAll(packed, row -> numbers[row] - least);
        return packed;
    }

    /** @param wanted the rows of a prepared page to fill in at least, or null for all */
    void read(@Nullable Selection wanted, PageValues values) {
        values.nulls.or(nulls);
        if (wanted == null || wanted.count > rows / FEW_ROWS_PART) {
            read(0, rows, values.numbers);
        } else {
            for (int i = 0; i < wanted.count; i++) {
                read(wanted.rows[i], wanted.rows[i] + 1, values.numbers);
            }
        }
    }

    private void read(int from, int to, long[] numbers) {
        long base = least;
        if (distances instanceof byte[] packed) {
            for (int row = from; row < to; row++) {
                numbers[row] = base + (packed[row] & 0xFF);
            }
        } else if (distances instanceof char[] packed) {
            for (int row = from; row < to; row++) {
                numbers[row] = base + packed[row];
            }
        } else if (distances instanceof int[] packed) {
            for (int row = from; row < to; row++) {
                numbers[row] = base + Integer.toUnsignedLong(packed[row]);
            }
        } else {
            long[] packed = (long[]) distances;
            for (int row = from; row < to; row++) {
                numbers[row] = base + packed[row];
            }
        }
    }
}
