package io.carbide.store;

import io.carbide.engine.Engine;
import io.carbide.engine.interop.Scala;
import io.carbide.state.storage.Location;
import io.carbide.store.file.CarbonSchema;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
final class Metastore {
    static final String ID_PROPERTY = "carbide.table.id";

    private final Engine engine;

    Metastore(Engine engine) {
        this.engine = engine;
    }

    boolean hasDatabase(String database) {
        return engine.metastore().databaseExists(database);
    }

    boolean has(TableName name) {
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
                                dataSchema(table).add(CarbonSchema.PARTITION_COLUMN, DataTypes.LongType),
                                Option.apply("carbondata"),
                                Scala.seqOf(CarbonSchema.PARTITION_COLUMN),
                                Option.empty(),
                                "",
                                System.currentTimeMillis(),
                                -1,
                                "",
                                Scala.scalaMap(Map.of(ID_PROPERTY, table.id())),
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

    /** Fails if the name is taken by anything else, such as the table of which this one is a restored copy. */
    void createUnlessPresent(TableDefinition table, TableFolder folder) {
        TableName name = table.name();
        if (!isEntryOf(table)
                || !engine.metastore()
                        .getTable(name.database(), name.table())
                        .storage()
                        .properties()
                        .get("tablepath")
                        .contains(folder.root().toString())) {
            create(table, folder);
        }
    }

    /** Can be repeated after a crash. */
    void alter(TableDefinition before, TableDefinition after, TableFolder folder) {
        TableName name = after.name();
        if (!before.name().equals(name)) {
            if (isEntryOf(before)) {
                engine.metastore().renameTable(name.database(), before.name().table(), name.table());
            }
            CatalogTable entry = engine.metastore().getTable(name.database(), name.table());
            CatalogStorageFormat storage = entry.storage();
            engine.metastore()
                    .alterTable(entry.withNewStorage(
                            storage.locationUri(),
                            storage.inputFormat(),
                            storage.outputFormat(),
                            false,
                            storage.serde(),
                            Scala.scalaMap(options(after, folder))));
        }
        if (!dataSchema(before).equals(dataSchema(after))) {
            engine.metastore().alterTableDataSchema(name.database(), name.table(), dataSchema(after));
        }
    }

    void drop(TableDefinition table) {
        if (isEntryOf(table)) {
            engine.metastore().dropTable(table.name().database(), table.name().table(), true, false);
        }
    }

    private boolean isEntryOf(TableDefinition table) {
        return has(table.name())
                && table.id()
                        .equals(Scala.map(engine.metastore()
                                        .getTable(
                                                table.name().database(),
                                                table.name().table())
                                        .properties())
                                .get(ID_PROPERTY));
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
        return Scala.scalaMap(Map.of(CarbonSchema.PARTITION_COLUMN, String.valueOf(partition)));
    }

    private static StructType dataSchema(TableDefinition table) {
        return new StructType(table.columns().stream()
                .map(column -> DataTypes.createStructField(CarbonSchema.nameOf(column), column.storedType(), true))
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
