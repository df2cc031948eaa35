package io.carbide.store.table;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.state.Json;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.values.Domain;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Everything about a table but its rows. It is committed together with them.
 *
 * @param id never changes and is never given again
 * @param properties what users set with TBLPROPERTIES, apart from what has a field here or in an attachment
 * @param attachments JSON that other modules keep with the table, such as its partition scheme
 */
public record TableDefinition(
        String id,
        TableName name,
        List<Column> columns,
        int lastColumnId,
        Layout layout,
        List<Index> indexes,
        Map<String, String> properties,
        Map<String, String> attachments)
        implements Serializable {
    public static final String COMMENT = "comment";

    /** The property that is "false" for a table whose statistics are taken only on request. */
    public static final String AUTO_ANALYZE = "auto_analyze";

    private static final String ORIGINAL_COLUMNS = "originalColumns";

    /** By the identity of the text. A scheme of thousands of partitions would otherwise be parsed often in each write. */
    private static final Cache<String, Object> PARSED = Caffeine.newBuilder()
            .executor(Runnable::run)
            .weakKeys()
            .softValues()
            .build();

    public TableDefinition {
        columns = List.copyOf(columns);
        indexes = List.copyOf(indexes);
        properties = Collections.unmodifiableMap(new TreeMap<>(properties));
        attachments = Map.copyOf(attachments);
    }

    public static TableDefinition of(TableName name, List<Column> columns) {
        return new TableDefinition(
                        UUID.randomUUID().toString(),
                        name,
                        List.of(),
                        0,
                        Layout.UNSORTED,
                        List.of(),
                        Map.of(),
                        Map.of())
                .withColumns(columns)
                .withAttachment(ORIGINAL_COLUMNS, columns.size());
    }

    /**
     * The definition that replaces this one, with nothing but these columns. One whose name this table has keeps its id,
     * and so its grants.
     */
    public TableDefinition replacedBy(List<Column> newColumns) {
        List<Column> numbered = new ArrayList<>();
        int last = lastColumnId;
        for (Column column : newColumns) {
            Optional<Column> namesake = findColumn(column.name());
            numbered.add(column.withId(namesake.isPresent() ? namesake.get().id() : ++last));
        }
        return new TableDefinition(id, name, numbered, last, Layout.UNSORTED, List.of(), Map.of(), Map.of())
                .withAttachment(ORIGINAL_COLUMNS, last);
    }

    /** An earlier definition of this table, under today's name and with no column id free again. */
    public TableDefinition restoredTo(TableDefinition earlier) {
        return StorageProperties.copy(
                this,
                new TableDefinition(
                        id,
                        name,
                        earlier.columns,
                        lastColumnId,
                        earlier.layout,
                        earlier.indexes,
                        earlier.properties,
                        earlier.attachments));
    }

    /** Whether the column was added after the table was created, whose own columns have the lowest ids. */
    public boolean wasAdded(Column column) {
        return column.id() > attachment(ORIGINAL_COLUMNS, Integer.class).orElse(lastColumnId);
    }

    public Optional<Column> findColumn(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(columnName))
                .findAny();
    }

    public Optional<Column> findColumn(int columnId) {
        return columns.stream().filter(column -> column.id() == columnId).findAny();
    }

    public Column column(String columnName) {
        return findColumn(columnName)
                .orElseThrow(() -> ErrorCode.COLUMN_NOT_FOUND.error(
                        "Table %s has no column %s; its columns are %s",
                        name, columnName, columns.stream().map(Column::name).collect(Collectors.joining(", "))));
    }

    public Column column(int columnId) {
        return columns.get(positionOf(columnId));
    }

    public Domain domainOf(int columnId) {
        return column(columnId).domain();
    }

    public int positionOf(int columnId) {
        for (int position = 0; position < columns.size(); position++) {
            if (columns.get(position).id() == columnId) {
                return position;
            }
        }
        throw new IllegalArgumentException("No column of " + name + " has the id " + columnId);
    }

    /** The columns as CREATE TABLE declares them. */
    public StructType toSchema() {
        return new StructType(columns.stream()
                .map(Column::toField)
                .map(field -> field.copy(
                        field.name(), MicroTimestamp.declaredTypeOf(field), field.nullable(), field.metadata()))
                .toArray(StructField[]::new));
    }

    public boolean hasIndex(Index.Kind kind, int columnId) {
        return indexes.stream().anyMatch(index -> index.kind() == kind && index.column() == columnId);
    }

    public <T> Optional<T> attachment(String key, Class<T> type) {
        return Optional.ofNullable(attachments.get(key))
                .map(json -> type.cast(PARSED.get(json, same -> Json.read(json, type))));
    }

    public TableDefinition withAttachment(String key, Object value) {
        Map<String, String> changed = new HashMap<>(attachments);
        changed.put(key, Json.write(value));
        return new TableDefinition(id, name, columns, lastColumnId, layout, indexes, properties, changed);
    }

    public TableDefinition withoutAttachment(String key) {
        Map<String, String> changed = new HashMap<>(attachments);
        changed.remove(key);
        return new TableDefinition(id, name, columns, lastColumnId, layout, indexes, properties, changed);
    }

    public TableDefinition withName(TableName newName) {
        return new TableDefinition(id, newName, columns, lastColumnId, layout, indexes, properties, attachments);
    }

    public TableDefinition withColumns(List<Column> newColumns) {
        int last = newColumns.stream().mapToInt(Column::id).reduce(lastColumnId, Math::max);
        return new TableDefinition(id, name, newColumns, last, layout, indexes, properties, attachments);
    }

    public TableDefinition withLayout(Layout newLayout) {
        return new TableDefinition(id, name, columns, lastColumnId, newLayout, indexes, properties, attachments);
    }

    public TableDefinition withIndexes(List<Index> newIndexes) {
        return new TableDefinition(id, name, columns, lastColumnId, layout, newIndexes, properties, attachments);
    }

    public TableDefinition withIndex(Index index) {
        return withIndexes(Stream.concat(indexes.stream(), Stream.of(index)).toList());
    }

    public TableDefinition withProperties(Map<String, String> newProperties) {
        return new TableDefinition(id, name, columns, lastColumnId, layout, indexes, newProperties, attachments);
    }
}
