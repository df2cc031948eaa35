package io.carbide.ingest.carbon;

import java.io.Serializable;
import java.util.List;

/**
 * How a stock table arranges its rows, by the names of its columns.
 *
 * @param buckets 0 if it has none
 */
public record StockLayout(
        List<String> sortColumns, List<String> partitionColumns, List<String> bucketColumns, int buckets)
        implements Serializable {
    public static final StockLayout NONE = new StockLayout(List.of(), List.of(), List.of(), 0);
}
