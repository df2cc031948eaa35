package io.carbide.table.ddl;

import com.google.common.collect.Iterables;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.mapping.Mappings;
import io.carbide.partition.prune.PartitionLimit;
import io.carbide.partition.scheme.Level;
import io.carbide.partition.scheme.Scheme;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.Column;
import io.carbide.store.table.Index;
import io.carbide.store.table.Layout;
import io.carbide.store.table.StorageProperties;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import io.carbide.table.write.ColumnDefaults;
import io.carbide.table.write.Retention;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/** Turns the parts of a CREATE TABLE into a definition, or refuses them by name. It changes nothing. */
public final class TableDefiner {
    private static final int MAX_BUCKETS = 4096;
    /** They shape the files in ways that ALTER TABLE cannot simply set. */
    private static final Pattern FIXED_AT_CREATION =
            Pattern.compile("(?i)learned_mappings|((subpartition_)?mapping(_zone)?|(text_)?index)\\..*");

    private final TableOptions options;
    private final StatementContext context;

    private TableDefiner(Map<String, String> properties, StatementContext context) {
        this.options = new TableOptions(properties);
        this.context = context;
    }

    /** @param properties as in TBLPROPERTIES */
    public static TableDefinition define(
            TableName name,
            StructType schema,
            List<String> partitionColumns,
            Map<String, String> properties,
            StatementContext context) {
        return define(name, Optional.empty(), schema, partitionColumns, properties, context);
    }

    /** @param replaced the definition that the table has had so far, if it has had one */
    static TableDefinition define(
            TableName name,
            Optional<TableDefinition> replaced,
            StructType schema,
            List<String> partitionColumns,
            Map<String, String> properties,
            StatementContext context) {
        List<Column> columns = new ArrayList<>();
        Arrays.stream(schema.fields())
                .forEach(field -> columns.add(ColumnTypes.column(columns.size() + 1, field, context)));
        if (columns.isEmpty()) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error("Table %s needs at least one column", name);
        }
        ColumnTypes.checkDistinct(columns);
        TableDefiner definer = new TableDefiner(properties, context);
        TableDefinition bare =
                replaced.map(old -> old.replacedBy(columns)).orElseGet(() -> TableDefinition.of(name, columns));
        TableDefinition placed = SchemeDefiner.define(
                definer.withLayout(definer.withLongStrings(bare)), partitionColumns, definer.options, context.zone());
        TableDefinition table = LongStrings.asDeclared(schema, placed, context);
        for (Column column : table.columns()) {
            ColumnDefaults.of(context).check(column, table);
        }
        TableDefinition complete = definer.withChangeableProperties(definer.withMappingsAndIndexes(table));
        return replaced.map(old -> StorageProperties.inherit(old, complete)).orElse(complete);
    }

    /** For ALTER TABLE SET and UNSET TBLPROPERTIES. If the layout changes, the caller must write every file again. */
    static TableDefinition alter(
            TableDefinition table, Map<String, String> set, List<String> unset, StatementContext context) {
        for (String key : Iterables.concat(set.keySet(), unset)) {
            if (FIXED_AT_CREATION.matcher(key).matches()) {
                throw ErrorCode.NOT_SUPPORTED.error("%s can be set only when a table is created", key);
            }
            if (SchemeDefiner.PROPERTIES.matcher(key).matches()
                    && !table.properties().containsKey(key)) {
                throw ErrorCode.NOT_SUPPORTED.error(
                        "%s can be set only when a table is created, or by ALTER TABLE ... REPARTITION BY", key);
            }
        }
        Map<String, String> properties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        properties.putAll(TableText.layoutProperties(table));
        properties.putAll(TableText.changeableProperties(table));
        unset.forEach(properties::remove);
        if (unset.stream().anyMatch("BUCKET_COLUMNS"::equalsIgnoreCase)) {
            properties.remove("BUCKET_NUMBER");
        }
        if (unset.stream().anyMatch("SORT_COLUMNS"::equalsIgnoreCase)) {
            properties.remove(SortOrderOption.KEY);
        }
        properties.putAll(set);
        if (!properties.containsKey("RETENTION")) {
            properties
                    .keySet()
                    .removeIf(key -> StringUtils.startsWithIgnoreCase(key, "RETENTION_") && !set.containsKey(key));
        }
        TableDefiner definer = new TableDefiner(properties, context);
        return definer.withChangeableProperties(definer.withLayout(definer.withLongStrings(table)));
    }

    /** For REPARTITION BY, which may set other properties too. The caller must write every file again. */
    static TableDefinition repartition(
            TableDefinition table, List<String> columns, Map<String, String> properties, StatementContext context) {
        TableOptions options = new TableOptions(properties);
        TableDefinition divided = SchemeDefiner.define(table, columns, options, context.zone());
        Map<String, String> others = options.takeAll("");
        others.keySet().stream()
                .filter(SchemeDefiner.PROPERTIES.asMatchPredicate())
                .findAny()
                .ifPresent(key -> {
                    throw misfit(key);
                });
        return alter(divided, others, List.of(), context);
    }

    private static CarbideException misfit(String key) {
        return ErrorCode.INVALID_TABLE_DEFINITION.error(
                "%s does not fit this table; check its PARTITIONED BY and PARTITION_TYPE", key);
    }

    private TableDefinition withLongStrings(TableDefinition table) {
        List<Column> marked = options.takeColumns(LongStrings.PROPERTY, table);
        require(marked, column -> column.type() instanceof StringType, LongStrings.PROPERTY);
        return LongStrings.exactly(marked, table);
    }

    private TableDefinition withLayout(TableDefinition table) {
        List<Column> sorted = options.takeColumns("SORT_COLUMNS", table);
        require(sorted, column -> !column.isStoredAsLongText(), "SORT_COLUMNS");
        List<Column> hashed = options.takeColumns("BUCKET_COLUMNS", table);
        // Spark's joins treat 0.0 and -0.0 as equal, but its hash does not.
        require(
                hashed,
                column -> !column.isStoredAsLongText() && !(column.type() instanceof DoubleType),
                "BUCKET_COLUMNS");
        Optional<Integer> buckets = options.takeCount("BUCKET_NUMBER", MAX_BUCKETS);
        if (buckets.isEmpty() != hashed.isEmpty()) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error("Buckets need both BUCKET_NUMBER and BUCKET_COLUMNS");
        }
        Layout linear = new Layout(
                sorted.stream().map(Column::id).toList(),
                hashed.stream().map(Column::id).toList(),
                buckets.orElse(0));
        return table.withLayout(SortOrderOption.apply(linear, options));
    }

    private static void require(List<Column> columns, Predicate<Column> isFit, String property) {
        columns.stream().filter(isFit.negate()).findAny().ifPresent(column -> {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                    "%s cannot include %s, which is %s",
                    property,
                    column.name(),
                    column.longText() ? "a long string" : column.type().sql());
        });
    }

    private TableDefinition withMappingsAndIndexes(TableDefinition plain) {
        TableDefinition table = MappingProperties.declare(plain, options, context);
        for (Column column : options.takeColumns("LEARNED_MAPPINGS", table)) {
            table = table.withIndex(Mappings.learned(table, column));
        }
        for (Index.Kind kind : List.of(Index.Kind.ROWS, Index.Kind.TEXT)) {
            for (Map.Entry<String, String> index :
                    options.takeAll(IndexStatements.prefixOf(kind)).entrySet()) {
                table = table.withIndex(IndexStatements.define(table, index.getKey(), kind, index.getValue()));
            }
        }
        return table;
    }

    private TableDefinition withChangeableProperties(TableDefinition table) {
        Optional<Retention> retention = retentionOf(table);
        Map<String, String> properties = new HashMap<>();
        options.take(TableDefinition.COMMENT).ifPresent(comment -> properties.put(TableDefinition.COMMENT, comment));
        options.takeCount(PartitionLimit.PROPERTY, Scheme.MAX_PARTITIONS)
                .ifPresent(limit -> properties.put(PartitionLimit.PROPERTY, limit.toString()));
        options.takeFlag(TableDefinition.AUTO_ANALYZE)
                .ifPresent(flag -> properties.put(TableDefinition.AUTO_ANALYZE, flag.toString()));
        for (String key : List.of(StorageProperties.VERSION_RETENTION, StorageProperties.LABEL_RETENTION)) {
            options.takeAge(key).ifPresent(age -> properties.put(key, age));
        }
        options.takeFlag(StorageProperties.STOCK_EXPORT)
                .ifPresent(flag -> properties.put(StorageProperties.STOCK_EXPORT, flag.toString()));
        options.takeAll("").forEach((key, value) -> {
            if (!table.properties().containsKey(key)) {
                if (FIXED_AT_CREATION.matcher(key).matches()
                        || SchemeDefiner.PROPERTIES.matcher(key).matches()) {
                    throw misfit(key);
                }
                context.warn("The property " + key + " is kept, but has no effect in Carbide");
            }
            properties.put(key, value);
        });
        return Retention.attach(retention, table).withProperties(properties);
    }

    private Optional<Retention> retentionOf(TableDefinition table) {
        List<Column> named = options.takeColumns("RETENTION_COLUMN", table);
        ZoneId zone = options.takeZone("RETENTION_ZONE").orElse(context.zone());
        Optional<String> period = options.take("RETENTION");
        if (period.isEmpty() && named.isEmpty()) {
            return Optional.empty();
        }
        List<Column> columns = named.isEmpty() ? expiringColumns(table) : named;
        if (period.isEmpty() || columns.size() != 1) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                    "Retention needs a RETENTION period, and one partition column or one RETENTION_COLUMN");
        }
        return Optional.of(Retention.of(columns.get(0), period.get(), zone));
    }

    /** The partition columns by which rows could expire. One alone is given whatever its type, to be refused by name. */
    private static List<Column> expiringColumns(TableDefinition table) {
        List<Column> columns =
                Level.columnsOf(table).stream().map(table::column).toList();
        return columns.stream()
                .filter(column -> columns.size() == 1 || Retention.fits(column))
                .toList();
    }
}
