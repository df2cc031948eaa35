package io.carbide.partition.prune;

import io.carbide.partition.mapping.Mappings;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import java.util.stream.Collectors;

/** Refuses a query that would read more of a table's partitions than the table allows. */
public final class PartitionLimit {
    public static final String PROPERTY = "max_partitions_per_query";

    private PartitionLimit() {}

    public static void check(ScanSource scan) {
        TableDefinition table = scan.snapshot().definition();
        String limit = table.properties().get(PROPERTY);
        int kept = scan.partitions().map(choice -> choice.kept().size()).orElse(0);
        if (limit != null && kept > Integer.parseInt(limit)) {
            String pruning = table.columns().stream()
                    .filter(column -> Mappings.prunes(table, column.id()))
                    .map(Column::name)
                    .collect(Collectors.joining(" or "));
            throw ErrorCode.TOO_MANY_PARTITIONS.error(
                    "The query would read %d partitions of %s, and its MAX_PARTITIONS_PER_QUERY is %s. Add a filter on %s",
                    kept, table.name(), limit, pruning);
        }
    }
}
