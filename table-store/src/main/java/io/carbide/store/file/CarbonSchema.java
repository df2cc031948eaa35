package io.carbide.store.file;

import io.carbide.state.storage.Location;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableFolder;
import io.carbide.store.values.Domain;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.carbondata.core.metadata.converter.ThriftWrapperSchemaConverterImpl;
import org.apache.carbondata.core.metadata.datatype.DataTypes;
import org.apache.carbondata.core.metadata.encoder.Encoding;
import org.apache.carbondata.core.metadata.schema.BucketingInfo;
import org.apache.carbondata.core.metadata.schema.PartitionInfo;
import org.apache.carbondata.core.metadata.schema.SchemaEvolution;
import org.apache.carbondata.core.metadata.schema.SchemaEvolutionEntry;
import org.apache.carbondata.core.metadata.schema.partition.PartitionType;
import org.apache.carbondata.core.metadata.schema.table.CarbonTable;
import org.apache.carbondata.core.metadata.schema.table.TableInfo;
import org.apache.carbondata.core.metadata.schema.table.TableSchema;
import org.apache.carbondata.core.metadata.schema.table.column.ColumnSchema;
import org.apache.carbondata.core.util.CarbonUtil;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;

/** A table's definition in CarbonData's terms: a table with one Hive-style partition column, the hidden id. */
public final class CarbonSchema {
    /** Small blocklets spread a scan evenly over tasks, and keep the headers that a lookup parses short. */
    private static final String BLOCKLET_MEGABYTES = "8";

    private CarbonSchema() {}

    /** The columns in the order of the files: sort columns, other dimensions, then measures. */
    static List<Column> inFileOrder(TableDefinition table) {
        List<Column> sorted = sortColumns(table);
        Stream<Column> others = table.columns().stream()
                .filter(column -> !sorted.contains(column))
                .sorted(Comparator.comparing((Column column) -> !isAlwaysDimension(column))
                        .thenComparing(Column::isStoredAsLongText));
        return Stream.concat(sorted.stream(), others).toList();
    }

    static boolean isDimension(TableDefinition table, Column column) {
        return isAlwaysDimension(column) || sortColumns(table).contains(column);
    }

    private static boolean isAlwaysDimension(Column column) {
        DataType type = column.storedType();
        return type instanceof StringType
                || type instanceof DateType
                || (type instanceof TimestampType && !column.micros());
    }

    /** Rows are sorted by all sort columns, but CarbonData is told only of those that it can search correctly. */
    private static List<Column> sortColumns(TableDefinition table) {
        return table.layout().sortColumns().stream()
                .map(table::column)
                .takeWhile(column -> isAlwaysDimension(column) || Domain.isIntegral(exportedType(column)))
                .toList();
    }

    /** CarbonData's TIMESTAMP counts milliseconds, so stock readers get microseconds as a BIGINT. */
    public static DataType exportedType(Column column) {
        return column.domain().holdsMicros() ? org.apache.spark.sql.types.DataTypes.LongType : column.storedType();
    }

    /** A count of microseconds has a name of its own, so that a query which takes it for a timestamp fails. */
    public static String nameOf(Column column, TableDefinition table) {
        String name = column.name().toLowerCase(Locale.ROOT);
        if (!column.domain().holdsMicros()) {
            return name;
        }
        return Stream.iterate(name + "_micros", taken -> taken + "_")
                .filter(free -> table.findColumn(free).isEmpty())
                .findFirst()
                .orElseThrow();
    }

    /** The contents of {@code Metadata/schema}. */
    public static byte[] toBytes(TableDefinition table, Location folder) {
        return CarbonUtil.getByteArray(new ThriftWrapperSchemaConverterImpl()
                .fromWrapperToExternalTableInfo(
                        tableInfo(table, folder),
                        table.name().database(),
                        table.name().table()));
    }

    static TableInfo tableInfo(TableDefinition table, Location folder) {
        List<ColumnSchema> columns = new ArrayList<>(inFileOrder(table).stream()
                .map(column -> describe(table, column))
                .toList());
        ColumnSchema partition = describe(
                TableFolder.PARTITION_COLUMN,
                "0",
                DataTypes.LONG,
                table.columns().size());
        columns.add(partition);
        SchemaEvolutionEntry created = new SchemaEvolutionEntry();
        SchemaEvolution evolution = new SchemaEvolution();
        evolution.setSchemaEvolutionEntryList(new ArrayList<>(List.of(created)));

        TableSchema schema = new TableSchema();
        schema.setTableId(table.id());
        schema.setTableName(table.name().table());
        schema.setListOfColumns(columns);
        schema.setSchemaEvolution(evolution);
        schema.setPartitionInfo(new PartitionInfo(new ArrayList<>(List.of(partition)), PartitionType.NATIVE_HIVE));
        schema.setTableProperties(properties(table));
        if (table.layout().buckets() > 0) {
            schema.setBucketingInfo(new BucketingInfo(
                    table.layout().bucketColumns().stream()
                            .map(id -> describe(table, table.column(id)))
                            .toList(),
                    table.layout().buckets()));
        }
        return tableInfo(table, folder, schema);
    }

    /** The table without its partition column, which CarbonData keeps in folder names and not in files. */
    static CarbonTable forWriting(TableDefinition table, Location folder) {
        TableInfo info = tableInfo(table, folder);
        info.getFactTable().getListOfColumns().remove(table.columns().size());
        // Stops the writer from collecting segment statistics in a static map that only CarbonData's commit empties.
        info.getFactTable().setPartitionInfo(new PartitionInfo(new ArrayList<>(), PartitionType.NATIVE_HIVE));
        return CarbonTable.buildFromTableInfo(info);
    }

    private static TableInfo tableInfo(TableDefinition table, Location folder, TableSchema schema) {
        TableInfo info = new TableInfo();
        info.setDatabaseName(table.name().database());
        info.setTableUniqueName(CarbonTable.buildUniqueName(
                table.name().database(), table.name().table()));
        info.setFactTable(schema);
        info.setTablePath(folder.toString());
        info.setTransactionalTable(true);
        return info;
    }

    private static Map<String, String> properties(TableDefinition table) {
        List<Column> sorted = sortColumns(table);
        Map<String, String> properties = new HashMap<>();
        properties.put(
                "sort_columns",
                sorted.stream().map(column -> nameOf(column, table)).collect(Collectors.joining(",")));
        properties.put("sort_scope", sorted.isEmpty() ? "NO_SORT" : "LOCAL_SORT");
        properties.put("table_blocksize", "2048");
        properties.put("table_blocklet_size", BLOCKLET_MEGABYTES);
        properties.put("local_dictionary_enable", "true");
        properties.put("local_dictionary_threshold", "1000");
        return properties;
    }

    private static ColumnSchema describe(TableDefinition table, Column column) {
        ColumnSchema schema = describe(
                nameOf(column, table), String.valueOf(column.id()), typeOf(column), table.positionOf(column.id()));
        schema.setDimensionColumn(isDimension(table, column));
        schema.setSortColumn(sortColumns(table).contains(column));
        schema.setLocalDictColumn(schema.getDataType() == DataTypes.STRING);
        if (column.type() instanceof DateType) {
            schema.setEncodingList(new ArrayList<>(List.of(Encoding.DICTIONARY, Encoding.DIRECT_DICTIONARY)));
        }
        if (column.type() instanceof DecimalType decimal) {
            schema.setPrecision(decimal.precision());
            schema.setScale(decimal.scale());
        }
        return schema;
    }

    private static ColumnSchema describe(
            String name, String id, org.apache.carbondata.core.metadata.datatype.DataType type, int position) {
        ColumnSchema schema = new ColumnSchema();
        schema.setColumnName(name);
        schema.setColumnUniqueId(id);
        schema.setColumnReferenceId(id);
        schema.setDataType(type);
        schema.setSchemaOrdinal(position);
        schema.setEncodingList(new ArrayList<>());
        return schema;
    }

    private static org.apache.carbondata.core.metadata.datatype.DataType typeOf(Column column) {
        if (column.isStoredAsLongText()) {
            return DataTypes.VARCHAR;
        }
        if (column.type() instanceof DecimalType decimal) {
            return DataTypes.createDecimalType(decimal.precision(), decimal.scale());
        }
        return switch (exportedType(column).typeName()) {
            case "string" -> DataTypes.STRING;
            case "boolean" -> DataTypes.BOOLEAN;
            case "short" -> DataTypes.SHORT;
            case "integer" -> DataTypes.INT;
            case "long" -> DataTypes.LONG;
            case "double" -> DataTypes.DOUBLE;
            case "date" -> DataTypes.DATE;
            case "timestamp" -> DataTypes.TIMESTAMP;
            default -> throw new IllegalArgumentException("Not a stored type: " + column.type());
        };
    }
}
