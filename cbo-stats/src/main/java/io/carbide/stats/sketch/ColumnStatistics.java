package io.carbide.stats.sketch;

import static java.util.Objects.requireNonNull;

import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * What is known of one column in some files.
 *
 * @param boundaries of a histogram whose bins hold equally many values, from the least value to the greatest; none if all are NULL
 */
public record ColumnStatistics(
        Domain domain, long rows, long nulls, long distinct, long textBytes, List<Key> boundaries) {
    private static final int BINS = 256;

    /** A value that is the boundary of fewer bins may be there by the sketch's chance. */
    private static final int BINS_OF_A_FREQUENT_VALUE = 3;

    /** A narrower range is lost in the histogram's error. */
    private static final int MAX_KEYS_COUNTED_SINGLY = 10;

    public static ColumnStatistics of(ColumnSketch sketch, long rows, Domain domain) {
        return new ColumnStatistics(
                domain,
                rows,
                rows - sketch.values(),
                sketch.distinctValues(),
                sketch.textBytes(),
                sketch.boundaries(BINS, domain));
    }

    /** Holds every value of the column. */
    public ValueSet span() {
        if (boundaries.isEmpty()) {
            return ValueSet.NONE;
        }
        Key max = boundaries.get(BINS);
        // A string may have been shortened.
        return ValueSet.range(boundaries.get(0), max instanceof Key.Text text ? text.afterPrefix() : max.next());
    }

    /** The estimated share of the rows whose value is in the set. It is 0 only if there is certainly none. */
    public double shareOf(ValueSet values) {
        double ofValues = values.intersect(span()).ranges().stream()
                .mapToDouble(this::shareOf)
                .sum();
        return (Math.min(1, ofValues) * (rows - nulls) + (values.hasNull() ? nulls : 0)) / Math.max(1, rows);
    }

    private double shareOf(ValueSet.Range range) {
        Key low = SortableText.shortened(requireNonNull(range.low()));
        double rare = Math.min(1.0 / distinct, (double) BINS_OF_A_FREQUENT_VALUE / BINS);
        if (range.isPoint() || low.next() == null) {
            Key next = low.next();
            int bins = (next == null ? BINS + 1 : boundariesBelow(next)) - boundariesBelow(low);
            return bins < BINS_OF_A_FREQUENT_VALUE ? rare : bins / (BINS + 1.0);
        }
        Optional<List<Key>> few = ValueSet.range(range.low(), range.high()).keys(MAX_KEYS_COUNTED_SINGLY);
        if (few.isPresent()) {
            return few.get().stream()
                    .flatMap(key -> ValueSet.of(key).ranges().stream())
                    .mapToDouble(this::shareOf)
                    .sum();
        }
        Key high = range.high();
        return Math.max(rare, (high == null ? 1 : shareBelow(high)) - shareBelow(low));
    }

    private double shareBelow(Key key) {
        int below = boundariesBelow(key);
        if (below == 0 || below > BINS) {
            return below == 0 ? 0 : 1;
        }
        return (below - 1 + placeInBin(key, boundaries.get(below - 1), boundaries.get(below))) / BINS;
    }

    private static double placeInBin(Key key, Key low, Key high) {
        if (key instanceof Key.Text) {
            return 0.5;
        }
        BigInteger start = Domain.numberOf(low);
        return Domain.numberOf(key).subtract(start).doubleValue()
                / Domain.numberOf(high).subtract(start).doubleValue();
    }

    private int boundariesBelow(Key key) {
        return -1
                - Collections.binarySearch(
                        boundaries, key, (boundary, wanted) -> boundary.compareTo(wanted) < 0 ? -1 : 1);
    }
}
