package io.carbide.ingest;

import io.carbide.engine.statement.StatementContext;
import io.carbide.ingest.carbon.StockLayout;
import io.carbide.ingest.file.Names;
import io.carbide.ingest.value.Field;
import io.carbide.ingest.value.TargetColumn;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import io.carbide.table.ddl.TableDefiner;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * The table that {@code --create} makes, apart from what the files decide.
 *
 * @param partitioning the table properties that define the partitions
 */
record NewTable(List<String> sortColumns, Optional<String> partitionColumn, Map<String, String> partitioning) {
    private static final List<LoadOption> SCHEMES = List.of(
            LoadOption.RANGE_INFO, LoadOption.LIST_INFO, LoadOption.NUM_PARTITIONS, LoadOption.PARTITION_INTERVAL);

    /** With no sort order and no partitions. */
    static final NewTable PLAIN = new NewTable(List.of(), Optional.empty(), Map.of());

    static Optional<NewTable> from(OptionValues given) {
        given.requireFor(LoadOption.CREATE, List.of(LoadOption.SORT_COLUMNS, LoadOption.PARTITION_BY));
        given.requireFor(LoadOption.PARTITION_BY, SCHEMES);
        Map<String, String> partitioning = new LinkedHashMap<>();
        for (LoadOption scheme : SCHEMES) {
            given.text(scheme).ifPresent(value -> {
                String type =
                        switch (scheme) {
                            case LIST_INFO -> "LIST";
                            case NUM_PARTITIONS -> "HASH";
                            default -> "RANGE";
                        };
                if (!partitioning.computeIfAbsent("PARTITION_TYPE", key -> type).equals(type)) {
                    throw ErrorCode.INVALID_REQUEST.error(
                            "%s cannot be combined with another kind of partitions", scheme.flag());
                }
                partitioning.put(scheme.name(), value);
            });
        }
        NewTable table =
                new NewTable(given.names(LoadOption.SORT_COLUMNS), given.text(LoadOption.PARTITION_BY), partitioning);
        return given.isSet(LoadOption.CREATE) ? Optional.of(table) : Optional.empty();
    }

    /** The columns that the options name. */
    List<String> layoutColumns() {
        return Stream.concat(sortColumns.stream(), partitionColumn.stream()).toList();
    }

    /** @param source what stands where the options say nothing */
    TableDefinition define(TableName name, List<TargetColumn> columns, StockLayout source, StatementContext context) {
        Map<String, String> properties = new HashMap<>(partitioning);
        putNames(
                properties,
                "SORT_COLUMNS",
                sortColumns.isEmpty()
                        ? source.sortColumns().stream()
                        : sortColumns.stream().map(column -> find(column, columns, LoadOption.SORT_COLUMNS)));
        if (source.buckets() > 0) {
            putNames(properties, "BUCKET_COLUMNS", source.bucketColumns().stream());
            properties.put("BUCKET_NUMBER", String.valueOf(source.buckets()));
        }
        putNames(
                properties,
                "LONG_STRING_COLUMNS",
                columns.stream().filter(TargetColumn::holdsLongText).map(TargetColumn::name));
        StructType schema = DataTypes.createStructType(
                columns.stream().map(TargetColumn::toField).toList());
        List<String> partitionColumns = partitionColumn
                .map(column -> List.of(find(column, columns, LoadOption.PARTITION_BY)))
                .orElse(source.partitionColumns());
        return TableDefiner.define(name, schema, partitionColumns, properties, context);
    }

    private static void putNames(Map<String, String> properties, String key, Stream<String> names) {
        names.reduce((first, second) -> first + "," + second).ifPresent(list -> properties.put(key, list));
    }

    private static String find(String name, List<TargetColumn> columns, LoadOption option) {
        List<String> names = columns.stream().map(TargetColumn::name).toList();
        return names.stream()
                .filter(column -> Names.key(column).equals(Names.key(name)))
                .findFirst()
                .orElseThrow(() -> ErrorCode.COLUMN_NOT_FOUND.error(
                        "%s names %s, but the files have the columns %s",
                        option.flag(), Field.show(name), String.join(", ", names)));
    }
}
