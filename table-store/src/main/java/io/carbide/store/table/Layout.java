package io.carbide.store.table;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;

/**
 * How rows are arranged inside a partition. Columns are given by id.
 *
 * @param sortColumns those by which each file is sorted; none under Z-order, so that nothing takes such a file for sorted
 * @param zOrderColumns those whose values lie close together in each page, or none
 * @param buckets 0 for none; a row's bucket is what Spark's hash partitioning gives for the bucket columns
 */
public record Layout(List<Integer> sortColumns, List<Integer> bucketColumns, int buckets, List<Integer> zOrderColumns)
        implements Serializable {
    static final Layout UNSORTED = new Layout(List.of(), List.of(), 0);

    public Layout {
        sortColumns = List.copyOf(sortColumns);
        bucketColumns = List.copyOf(bucketColumns);
        // Definitions of earlier formats lack it.
        zOrderColumns = List.copyOf(Objects.requireNonNullElse(zOrderColumns, List.of()));
    }

    public Layout(List<Integer> sortColumns, List<Integer> bucketColumns, int buckets) {
        this(sortColumns, bucketColumns, buckets, List.of());
    }

    public boolean isZOrdered() {
        return !zOrderColumns.isEmpty();
    }

    /** What the property SORT_COLUMNS names, under either order. */
    public List<Integer> orderingColumns() {
        return isZOrdered() ? zOrderColumns : sortColumns;
    }
}
