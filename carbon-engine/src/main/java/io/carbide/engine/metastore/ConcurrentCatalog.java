package io.carbide.engine.metastore;

import io.carbide.engine.interop.Scala;
import org.apache.spark.sql.catalyst.catalog.CatalogDatabase;
import org.apache.spark.sql.catalyst.catalog.CatalogFunction;
import org.apache.spark.sql.catalyst.catalog.CatalogStatistics;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.Seq;
import scala.collection.immutable.Map;

/** Says of each of Spark's calls to the metastore what it reads or changes. */
record ConcurrentCatalog(Connections connections) implements ExternalCatalog {
    @Override
    public void createDatabase(CatalogDatabase database, boolean ignoreIfExists) {
        connections.change(Scope.whole(database.name()), hive -> hive.createDatabase(database, ignoreIfExists));
    }

    @Override
    public void dropDatabase(String database, boolean ignoreIfMissing, boolean cascade) {
        connections.change(Scope.whole(database), hive -> hive.dropDatabase(database, ignoreIfMissing, cascade));
    }

    @Override
    public void alterDatabase(CatalogDatabase database) {
        connections.change(Scope.whole(database.name()), hive -> hive.alterDatabase(database));
    }

    @Override
    public CatalogDatabase getDatabase(String database) {
        return connections.read(Scope.of(database), hive -> hive.getDatabase(database));
    }

    @Override
    public boolean databaseExists(String database) {
        return connections.read(Scope.of(database), hive -> hive.databaseExists(database));
    }

    @Override
    public Seq<String> listDatabases() {
        return connections.read(Scope.NONE, hive -> hive.listDatabases());
    }

    @Override
    public Seq<String> listDatabases(String pattern) {
        return connections.read(Scope.NONE, hive -> hive.listDatabases(pattern));
    }

    /** Every call names its database, so no connection needs a current one. */
    @Override
    public void setCurrentDatabase(String database) {
        requireDbExists(database);
    }

    @Override
    public void createTable(CatalogTable table, boolean ignoreIfExists) {
        connections.change(
                Scope.of(table.database(), table.identifier().table()),
                hive -> LongViewComments.create(table, ignoreIfExists, hive));
    }

    @Override
    public void dropTable(String database, String table, boolean ignoreIfMissing, boolean purge) {
        connections.change(Scope.of(database, table), hive -> hive.dropTable(database, table, ignoreIfMissing, purge));
    }

    @Override
    public void renameTable(String database, String table, String newName) {
        connections.change(Scope.of(database, table, newName), hive -> hive.renameTable(database, table, newName));
    }

    @Override
    public void alterTable(CatalogTable table) {
        connections.change(
                Scope.of(table.database(), table.identifier().table()), hive -> LongViewComments.alter(table, hive));
    }

    @Override
    public void alterTableDataSchema(String database, String table, StructType schema) {
        connections.change(Scope.of(database, table), hive -> hive.alterTableDataSchema(database, table, schema));
    }

    @Override
    public void alterTableStats(String database, String table, Option<CatalogStatistics> statistics) {
        connections.change(Scope.of(database, table), hive -> hive.alterTableStats(database, table, statistics));
    }

    @Override
    public CatalogTable getTable(String database, String table) {
        return connections.read(Scope.of(database, table), hive -> hive.getTable(database, table));
    }

    @Override
    public Seq<CatalogTable> getTablesByName(String database, Seq<String> tables) {
        return connections.read(Scope.of(database, Scala.list(tables)), hive -> hive.getTablesByName(database, tables));
    }

    @Override
    public boolean tableExists(String database, String table) {
        return connections.read(Scope.of(database, table), hive -> hive.tableExists(database, table));
    }

    @Override
    public Seq<String> listTables(String database) {
        return connections.read(Scope.of(database), hive -> hive.listTables(database));
    }

    @Override
    public Seq<String> listTables(String database, String pattern) {
        return connections.read(Scope.of(database), hive -> hive.listTables(database, pattern));
    }

    @Override
    public Seq<String> listViews(String database, String pattern) {
        return connections.read(Scope.of(database), hive -> hive.listViews(database, pattern));
    }

    @Override
    public void loadTable(String database, String table, String path, boolean overwrites, boolean isLocal) {
        connections.change(
                Scope.of(database, table), hive -> hive.loadTable(database, table, path, overwrites, isLocal));
    }

    @Override
    public void loadPartition(
            String database,
            String table,
            String path,
            Map<String, String> spec,
            boolean overwrites,
            boolean inherits,
            boolean isLocal) {
        connections.change(
                Scope.of(database, table),
                hive -> hive.loadPartition(database, table, path, spec, overwrites, inherits, isLocal));
    }

    @Override
    public void loadDynamicPartitions(
            String database,
            String table,
            String path,
            Map<String, String> spec,
            boolean overwrites,
            int dynamicColumns) {
        connections.change(
                Scope.of(database, table),
                hive -> hive.loadDynamicPartitions(database, table, path, spec, overwrites, dynamicColumns));
    }

    @Override
    public void createPartitions(
            String database, String table, Seq<CatalogTablePartition> partitions, boolean ignoreIfExists) {
        connections.change(
                Scope.of(database, table), hive -> hive.createPartitions(database, table, partitions, ignoreIfExists));
    }

    @Override
    public void dropPartitions(
            String database,
            String table,
            Seq<Map<String, String>> specs,
            boolean ignoreIfMissing,
            boolean purge,
            boolean retainsData) {
        connections.change(
                Scope.of(database, table),
                hive -> hive.dropPartitions(database, table, specs, ignoreIfMissing, purge, retainsData));
    }

    @Override
    public void renamePartitions(
            String database, String table, Seq<Map<String, String>> specs, Seq<Map<String, String>> newSpecs) {
        connections.change(Scope.of(database, table), hive -> hive.renamePartitions(database, table, specs, newSpecs));
    }

    @Override
    public void alterPartitions(String database, String table, Seq<CatalogTablePartition> partitions) {
        connections.change(Scope.of(database, table), hive -> hive.alterPartitions(database, table, partitions));
    }

    @Override
    public CatalogTablePartition getPartition(String database, String table, Map<String, String> spec) {
        return connections.read(Scope.of(database, table), hive -> hive.getPartition(database, table, spec));
    }

    @Override
    public Option<CatalogTablePartition> getPartitionOption(String database, String table, Map<String, String> spec) {
        return connections.read(Scope.of(database, table), hive -> hive.getPartitionOption(database, table, spec));
    }

    @Override
    public Seq<String> listPartitionNames(String database, String table, Option<Map<String, String>> spec) {
        return connections.read(Scope.of(database, table), hive -> hive.listPartitionNames(database, table, spec));
    }

    @Override
    public Seq<CatalogTablePartition> listPartitions(String database, String table, Option<Map<String, String>> spec) {
        return connections.read(Scope.of(database, table), hive -> hive.listPartitions(database, table, spec));
    }

    @Override
    public Seq<CatalogTablePartition> listPartitionsByFilter(
            String database, String table, Seq<Expression> filters, String zone) {
        return connections.read(
                Scope.of(database, table), hive -> hive.listPartitionsByFilter(database, table, filters, zone));
    }

    @Override
    public void createFunction(String database, CatalogFunction function) {
        connections.change(
                Scope.of(database, function.identifier().funcName()), hive -> hive.createFunction(database, function));
    }

    @Override
    public void dropFunction(String database, String function) {
        connections.change(Scope.of(database, function), hive -> hive.dropFunction(database, function));
    }

    @Override
    public void alterFunction(String database, CatalogFunction function) {
        connections.change(
                Scope.of(database, function.identifier().funcName()), hive -> hive.alterFunction(database, function));
    }

    @Override
    public void renameFunction(String database, String function, String newName) {
        connections.change(
                Scope.of(database, function, newName), hive -> hive.renameFunction(database, function, newName));
    }

    @Override
    public CatalogFunction getFunction(String database, String function) {
        return connections.read(Scope.of(database, function), hive -> hive.getFunction(database, function));
    }

    @Override
    public boolean functionExists(String database, String function) {
        return connections.read(Scope.of(database, function), hive -> hive.functionExists(database, function));
    }

    @Override
    public Seq<String> listFunctions(String database, String pattern) {
        return connections.read(Scope.of(database), hive -> hive.listFunctions(database, pattern));
    }
}
