package io.carbide.store.export;

import io.carbide.engine.Engine;
import io.carbide.engine.interop.Scala;
import io.carbide.state.storage.Location;
import io.carbide.store.file.CarbonSchema;
import io.carbide.store.scan.SessionTables;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableFolder;
import io.carbide.store.table.TableName;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * Keeps each table's entry in the Hive metastore, through which stock Spark with CarbonData finds it. Carbide itself
 * never reads these entries. They are external tables, so that the metastore neither moves nor deletes files.
 */
public final class Metastore {
    private final Engine engine;

    public Metastore(Engine engine) {
        this.engine = engine;
    }

    public boolean hasDatabase(String database) {
        return engine.metastore().databaseExists(database);
    }

    public boolean has(TableName name) {
        return engine.metastore().tableExists(name.database(), name.table());
    }

    void create(TableDefinition table, TableFolder folder) {
        engine.metastore()
                .createTable(
                        new CatalogTable(
                                new TableIdentifier(
                                        table.name().table(),
                                        Option.apply(table.name().database())),
                                CatalogTableType.EXTERNAL(),
                                storage(folder.root(), options(table, folder)),
                                dataSchema(table).add(TableFolder.PARTITION_COLUMN, DataTypes.LongType),
                                Option.apply("carbondata"),
                                Scala.seqOf(TableFolder.PARTITION_COLUMN),
                                Option.empty(),
                                "",
                                System.currentTimeMillis(),
                                -1,
                                "",
                                Scala.scalaMap(Map.of(SessionTables.ID_PROPERTY, table.id())),
                                Option.empty(),
                                Option.empty(),
                                Option.empty(),
                                Scala.emptySeq(),
                                true,
                                true,
                                Scala.scalaMap(Map.of()),
                                Option.empty()),
                        false);
    }

    /**
     * Makes an entry agree with the definition, whatever it has become. It fails if the name is taken by anything else,
     * such as the table of which this one is a restored copy.
     */
    void ensure(TableDefinition table, TableFolder folder) {
        TableName name = table.name();
        CatalogTable entry = entryOf(name, table.id()).orElse(null);
        if (entry == null || !folderOf(entry).equals(folder.root())) {
            // The warehouse has moved, unless a shared metastore has the original that this is a copy of.
            if (entry != null && !(engine.sharesMetastore() && folderOf(entry).exists())) {
                drop(name, table.id());
            }
            create(table, folder);
            return;
        }
        CatalogStorageFormat storage = entry.storage();
        if (!storage.properties().get("tableName").contains(name.table())) {
            engine.metastore()
                    .alterTable(entry.withNewStorage(
                            storage.locationUri(),
                            storage.inputFormat(),
                            storage.outputFormat(),
                            false,
                            storage.serde(),
                            Scala.scalaMap(options(table, folder))));
        }
        if (!entry.dataSchema().equals(dataSchema(table))) {
            engine.metastore().alterTableDataSchema(name.database(), name.table(), dataSchema(table));
        }
    }

    private static Location folderOf(CatalogTable entry) {
        return Location.of(StringUtils.removeStart(entry.storage().properties().apply("tablepath"), "file:"));
    }

    /** Whether one entry would do for both. */
    static boolean looksAlike(TableDefinition first, TableDefinition second) {
        return first.name().equals(second.name()) && dataSchema(first).equals(dataSchema(second));
    }

    void rename(TableName from, TableName to, String id) {
        if (entryOf(from, id).isPresent()) {
            engine.metastore().renameTable(from.database(), from.table(), to.table());
        }
    }

    /** Leaves alone whatever else has the name. */
    public void drop(TableName name, String id) {
        if (entryOf(name, id).isPresent()) {
            engine.metastore().dropTable(name.database(), name.table(), true, false);
        }
    }

    private Optional<CatalogTable> entryOf(TableName name, String id) {
        return has(name)
                ? Optional.of(engine.metastore().getTable(name.database(), name.table()))
                        .filter(entry -> entry.properties()
                                .get(SessionTables.ID_PROPERTY)
                                .contains(id))
                : Optional.empty();
    }

    Set<Long> partitionsOf(TableName name) {
        return Scala.list(engine.metastore().listPartitionNames(name.database(), name.table(), Option.empty())).stream()
                .map(TableFolder::partitionOf)
                .collect(Collectors.toSet());
    }

    void addPartitions(TableName name, TableFolder folder, Set<Long> partitions) {
        if (!partitions.isEmpty()) {
            List<CatalogTablePartition> entries = partitions.stream()
                    .map(id -> new CatalogTablePartition(
                            specOf(id),
                            storage(folder.partition(id), Map.of()),
                            Scala.scalaMap(Map.of()),
                            System.currentTimeMillis(),
                            -1,
                            Option.empty()))
                    .toList();
            engine.metastore().createPartitions(name.database(), name.table(), Scala.seq(entries), true);
        }
    }

    void dropPartitions(TableName name, Set<Long> partitions) {
        if (!partitions.isEmpty()) {
            engine.metastore()
                    .dropPartitions(
                            name.database(),
                            name.table(),
                            Scala.seq(partitions.stream().map(Metastore::specOf).toList()),
                            true,
                            false,
                            true);
        }
    }

    private static scala.collection.immutable.Map<String, String> specOf(long partition) {
        return Scala.scalaMap(Map.of(TableFolder.PARTITION_COLUMN, String.valueOf(partition)));
    }

    private static StructType dataSchema(TableDefinition table) {
        return new StructType(table.columns().stream()
                .map(column -> DataTypes.createStructField(
                        CarbonSchema.nameOf(column, table), CarbonSchema.exportedType(column), true))
                .toArray(StructField[]::new));
    }

    private static Map<String, String> options(TableDefinition table, TableFolder folder) {
        return Map.of(
                "tablepath",
                folder.root().toString(),
                "dbname",
                table.name().database(),
                "tableName",
                table.name().table(),
                "isTransactional",
                "true",
                "isExternal",
                "false",
                "isVisible",
                "true");
    }

    private static CatalogStorageFormat storage(Location location, Map<String, String> options) {
        URI uri = location.toHadoopPath().toUri();
        return new CatalogStorageFormat(
                Option.apply(uri), Option.empty(), Option.empty(), Option.empty(), false, Scala.scalaMap(options));
    }
}
