package io.carbide.ingest.carbon;

import com.google.common.collect.Sets;
import io.carbide.ingest.file.InputFile;
import java.io.Serializable;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.carbondata.core.constants.CarbonCommonConstants;
import org.apache.carbondata.core.metadata.converter.ThriftWrapperSchemaConverterImpl;
import org.apache.carbondata.core.metadata.schema.BucketingInfo;
import org.apache.carbondata.core.metadata.schema.PartitionInfo;
import org.apache.carbondata.core.metadata.schema.SchemaEvolutionEntry;
import org.apache.carbondata.core.metadata.schema.table.TableSchema;
import org.apache.carbondata.core.metadata.schema.table.column.ColumnSchema;
import org.apache.carbondata.core.reader.ThriftReader;
import org.apache.carbondata.format.TableInfo;
import org.jspecify.annotations.Nullable;

/**
 * The current definition of a stock table.
 *
 * @param columns in the order of {@code SELECT *}
 * @param added the ids of the columns that older files may lack
 * @param spatialIndex the name of the column that CarbonData computes from a point; empty if there is none
 */
record StockSchema(List<StockColumn> columns, Set<String> added, StockLayout layout, String spatialIndex)
        implements Serializable {

    static StockSchema read(InputFile file) {
        return Refusals.parse(file, bytes -> {
            TableInfo stored = (TableInfo) new ThriftReader(bytes).read(TableInfo::new);
            return of(new ThriftWrapperSchemaConverterImpl()
                    .fromExternalToWrapperTableSchema(stored.getFact_table(), ""));
        });
    }

    private static StockSchema of(TableSchema table) {
        List<StockColumn> columns = StockColumn.treesOf(table.getListOfColumns());
        PartitionInfo partitions = table.getPartitionInfo();
        BucketingInfo buckets = table.getBucketingInfo();
        StockLayout layout = new StockLayout(
                columns.stream()
                        .filter(column -> column.schema().isSortColumn())
                        .map(StockColumn::name)
                        .toList(),
                namesOf(partitions == null ? List.of() : partitions.getColumnSchemaList()),
                namesOf(buckets == null ? List.of() : buckets.getListOfColumns()),
                buckets == null ? 0 : buckets.getNumOfRanges());
        Comparator<StockColumn> partitionsLast = Comparator.comparingInt(
                        (StockColumn column) -> layout.partitionColumns().indexOf(column.name()))
                .thenComparingInt(column -> column.schema().getSchemaOrdinal());
        return new StockSchema(
                columns.stream().sorted(partitionsLast).toList(),
                addedTo(table),
                layout,
                table.getTableProperties()
                        .getOrDefault(CarbonCommonConstants.SPATIAL_INDEX, "")
                        .strip());
    }

    private static List<String> namesOf(List<ColumnSchema> columns) {
        return columns.stream().map(ColumnSchema::getColumnName).toList();
    }

    /** A column that is renamed or given another type is listed as both removed and added. */
    private static Set<String> addedTo(TableSchema table) {
        Set<String> added = new HashSet<>();
        for (SchemaEvolutionEntry change : table.getSchemaEvolution().getSchemaEvolutionEntryList()) {
            added.addAll(Sets.difference(idsOf(change.getAdded()), idsOf(change.getRemoved())));
        }
        return added;
    }

    private static Set<String> idsOf(@Nullable List<ColumnSchema> columns) {
        return columns == null
                ? Set.of()
                : columns.stream().map(ColumnSchema::getColumnUniqueId).collect(Collectors.toSet());
    }
}
