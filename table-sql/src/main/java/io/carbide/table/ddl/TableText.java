package io.carbide.table.ddl;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.sql.SqlText;
import io.carbide.partition.scheme.Bound;
import io.carbide.partition.scheme.Interval;
import io.carbide.partition.scheme.Level;
import io.carbide.partition.scheme.Partition;
import io.carbide.partition.scheme.Scheme;
import io.carbide.partition.scheme.ValueLists;
import io.carbide.store.table.Column;
import io.carbide.store.table.Index;
import io.carbide.store.table.TableDefinition;
import io.carbide.table.write.Retention;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a definition back as DDL; {@link TableDefiner} reads it to the same definition. */
public final class TableText {
    private TableText() {}

    public static String createStatement(TableDefinition table) {
        Map<String, String> properties = properties(table);
        String comment = properties.remove(TableDefinition.COMMENT);
        StringBuilder sql =
                new StringBuilder("CREATE TABLE ").append(table.name().sql());
        sql.append(table.columns().stream()
                .map(TableText::columnDefinition)
                .collect(Collectors.joining(",\n  ", " (\n  ", ")\n")));
        if (comment != null) {
            sql.append("COMMENT ").append(SqlText.string(comment)).append('\n');
        }
        List<String> partitionColumns = partitionColumns(table);
        if (!partitionColumns.isEmpty()) {
            sql.append(partitionColumns.stream()
                    .map(SqlText::identifier)
                    .collect(Collectors.joining(", ", "PARTITIONED BY (", ")\n")));
        }
        sql.append("STORED AS carbondata");
        if (!properties.isEmpty()) {
            sql.append(properties.entrySet().stream()
                    .map(property -> SqlText.string(property.getKey()) + "=" + SqlText.string(property.getValue()))
                    .collect(Collectors.joining(",\n  ", "\nTBLPROPERTIES (\n  ", ")")));
        }
        return sql.toString();
    }

    private static String columnDefinition(Column column) {
        String comment = column.comment();
        return SqlText.identifier(column.name()) + " " + NestedFields.sql(column.declaredType())
                + (column.nullable() ? "" : " NOT NULL")
                + (column.defaultValue() == null ? "" : " DEFAULT " + column.defaultValue())
                + (comment == null ? "" : " COMMENT " + SqlText.string(comment));
    }

    static List<String> partitionColumns(TableDefinition table) {
        return Level.columnsOf(table).stream()
                .map(id -> table.column(id).name())
                .toList();
    }

    static Map<String, String> properties(TableDefinition table) {
        Map<String, String> properties = new LinkedHashMap<>();
        for (Level level : Level.values()) {
            level.schemeOf(table).ifPresent(scheme -> schemeProperties(scheme, table)
                    .forEach((key, value) -> properties.put(level.property(key), value)));
        }
        properties.putAll(layoutProperties(table));
        properties.putAll(MappingProperties.of(table));
        putNames(
                properties,
                "LEARNED_MAPPINGS",
                table.columns().stream().filter(column -> table.hasIndex(Index.Kind.VALUES, column.id())));
        IndexStatements.indexesOf(table)
                .forEach(index -> properties.put(
                        IndexStatements.prefixOf(index.kind()) + index.name(),
                        table.column(index.column()).name()));
        properties.putAll(changeableProperties(table));
        return properties;
    }

    static Map<String, String> changeableProperties(TableDefinition table) {
        Map<String, String> properties = new LinkedHashMap<>();
        Retention.of(table).ifPresent(retention -> {
            properties.put("RETENTION", retention.period());
            properties.put("RETENTION_COLUMN", table.column(retention.column()).name());
            properties.put("RETENTION_ZONE", retention.zone());
        });
        properties.putAll(table.properties());
        return properties;
    }

    private static Map<String, String> schemeProperties(Scheme scheme, TableDefinition table) {
        Map<String, String> properties = new LinkedHashMap<>();
        if (scheme.kind() != Scheme.Kind.HIVE) {
            properties.put("PARTITION_TYPE", scheme.kind().name());
        }
        if (scheme.kind() == Scheme.Kind.HASH) {
            properties.put("NUM_PARTITIONS", String.valueOf(scheme.partitions().size()));
        }
        List<List<String>> groups =
                switch (scheme.kind()) {
                    case LIST -> lists(scheme);
                    case RANGE -> bounds(scheme);
                    case HASH, HIVE -> List.of();
                };
        if (!groups.isEmpty()) {
            properties.put(scheme.kind() + "_INFO", ValueLists.format(groups));
        }
        Interval interval = scheme.interval();
        if (interval != null) {
            properties.put("PARTITION_INTERVAL", interval.text());
        }
        if (scheme.usesZone(table)) {
            properties.put("PARTITION_ZONE", scheme.zone());
        }
        return properties;
    }

    private static List<List<String>> lists(Scheme scheme) {
        return scheme.partitions().stream()
                .skip(1)
                .map(partition -> partition.values().stream()
                        .map(value -> requireNonNull(value).text())
                        .toList())
                .toList();
    }

    /** Up to the first gap: what lies beyond was made by the interval, and will be again. */
    private static List<List<String>> bounds(Scheme scheme) {
        List<List<String>> bounds = new ArrayList<>();
        Optional<String> reached = Optional.empty();
        for (Partition partition :
                scheme.partitions().subList(1, scheme.partitions().size())) {
            Bound high = partition.high();
            if (high == null
                    || !reached.equals(Optional.ofNullable(partition.low()).map(Bound::encodedKey))) {
                break;
            }
            bounds.add(List.of(high.text()));
            reached = Optional.of(high.encodedKey());
        }
        return bounds;
    }

    private static void putNames(Map<String, String> properties, String key, Stream<Column> columns) {
        String names = columns.map(Column::name).collect(Collectors.joining(", "));
        if (!names.isEmpty()) {
            properties.put(key, names);
        }
    }

    static Map<String, String> layoutProperties(TableDefinition table) {
        Map<String, String> properties = new LinkedHashMap<>();
        putNames(
                properties,
                "SORT_COLUMNS",
                table.layout().orderingColumns().stream().map(table::column));
        if (table.layout().isZOrdered()) {
            properties.put(SortOrderOption.KEY, SortOrderOption.ZORDER);
        }
        putNames(
                properties,
                "BUCKET_COLUMNS",
                table.layout().bucketColumns().stream().map(table::column));
        if (table.layout().buckets() > 0) {
            properties.put("BUCKET_NUMBER", String.valueOf(table.layout().buckets()));
        }
        putNames(properties, LongStrings.PROPERTY, table.columns().stream().filter(Column::longText));
        return properties;
    }
}
