package io.carbide.store.write;

import com.google.common.math.IntMath;
import io.carbide.store.file.DataFileWriter;
import java.math.RoundingMode;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;

/**
 * Lays points along a Z-curve whose cells follow the points. They are halved at the median of the first column, each half at
 * its own median of the second, and so on in turn. So a cell in a city is small, and one at sea is large. Each cut falls between
 * two pages, so that no page spans one of the curve's jumps.
 */
final class ZCells {
    /** A point has a rank of so many bits for each column, the first column's lowest. */
    static final int RANK_BITS = 16;

    /** The cuts go on inside a page, since wide rows make shorter ones. */
    private static final int SMALLEST_CELL = 64;

    private final long[] points;
    private final int[] rows;
    private final int columns;
    private final SplittableRandom random = new SplittableRandom(0);

    private ZCells(long[] points, int columns) {
        this.points = points;
        this.rows = IntStream.range(0, points.length).toArray();
        this.columns = columns;
    }

    /** Each point's place on the curve, from 0. The array of points is shuffled. */
    static int[] placesOf(long[] points, int columns) {
        ZCells cells = new ZCells(points, columns);
        cells.divide(0, points.length, 0);
        int[] places = new int[points.length];
        for (int place = 0; place < places.length; place++) {
            places[cells.rows[place]] = place;
        }
        return places;
    }

    private void divide(int from, int to, int turn) {
        if (to - from <= SMALLEST_CELL) {
            return;
        }
        long differing = 0;
        for (int at = from; at < to; at++) {
            differing |= points[at] ^ points[from];
        }
        if (differing == 0) {
            return;
        }
        // A column with one value in this cell passes its turn on.
        int column = turn % columns;
        while ((char) (differing >>> (column * RANK_BITS)) == 0) {
            column = (column + 1) % columns;
        }
        int pages = IntMath.divide(to - from, DataFileWriter.PAGE_ROWS, RoundingMode.CEILING);
        int cut = from + (pages > 1 ? pages / 2 * DataFileWriter.PAGE_ROWS : (to - from) / 2);
        select(from, to, cut, column);
        divide(from, cut, column + 1);
        divide(cut, to, column + 1);
    }

    /** Quickselect: afterwards no point before the cut is greater than one from it on. */
    private void select(int first, int end, int cut, int column) {
        int from = first;
        int last = end - 1;
        while (from < last) {
            long pivot = keyAt(random.nextInt(from, last + 1), column);
            int low = from;
            int high = last;
            while (low <= high) {
                while (keyAt(low, column) < pivot) {
                    low++;
                }
                while (keyAt(high, column) > pivot) {
                    high--;
                }
                if (low <= high) {
                    ArrayUtils.swap(points, low, high);
                    ArrayUtils.swap(rows, low++, high--);
                }
            }
            from = high < cut ? low : from;
            last = cut < low ? high : last;
        }
    }

    /** The column's rank and then the others, so that a cut through equal values still parts them by something. */
    private long keyAt(int at, int column) {
        return Long.rotateRight(points[at], (column + 1) * RANK_BITS) ^ Long.MIN_VALUE;
    }
}
