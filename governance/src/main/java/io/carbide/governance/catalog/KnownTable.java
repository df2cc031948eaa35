package io.carbide.governance.catalog;

import io.carbide.store.table.TableDefinition;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * A table or view, as row filters and masks know it.
 *
 * @param key what it stays known by: a stored table keeps it when it is renamed, dropped or brought back
 * @param columns those of today, in order. They may cost a call to the metastore
 */
public record KnownTable(DataName name, DataName key, Supplier<List<Field>> columns) {
    /**
     * A column.
     *
     * @param id what it stays known by: only a stored table's column keeps it when it is renamed
     */
    public record Field(String id, String name, DataType type) {
        public Field {
            name = name.toLowerCase(Locale.ROOT);
        }
    }

    public static KnownTable of(DataName name, TableDefinition stored) {
        return new KnownTable(name, DataName.ofStored(stored.id()), () -> fieldsOf(stored));
    }

    public static List<Field> fieldsOf(TableDefinition stored) {
        return stored.columns().stream()
                .map(column -> new Field(String.valueOf(column.id()), column.name(), column.type()))
                .toList();
    }

    public static List<Field> fieldsOf(StructType schema) {
        return Arrays.stream(CharVarcharUtils.getRawSchema(schema).fields())
                .map(field -> new Field(field.name().toLowerCase(Locale.ROOT), field.name(), field.dataType()))
                .toList();
    }

    /** The ids of today's columns, by name. */
    public Map<String, String> columnIds() {
        return columns.get().stream().collect(Collectors.toUnmodifiableMap(Field::name, Field::id));
    }
}
