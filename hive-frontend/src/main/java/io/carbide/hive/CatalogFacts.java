package io.carbide.hive;

import io.carbide.engine.interop.Scala;
import io.carbide.partition.scheme.Level;
import io.carbide.partition.scheme.Scheme;
import io.carbide.router.Request;
import io.carbide.router.Warehouse;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.execution.command.DDLUtils;
import org.apache.spark.sql.internal.SQLConf;

/**
 * What Hive's listings need to know beyond the rows of Spark's. Grants are not checked here, so a fact is for the client
 * only once a statement about the same thing has succeeded.
 *
 * @param request tells whose session gives names their meaning
 */
record CatalogFacts(Warehouse warehouse, Request request) {
    /** Empty for a temporary view. */
    private Optional<TableName> resolve(List<String> name) {
        int size = name.size();
        return size > 1
                ? Optional.of(new TableName(name.get(size - 2), name.get(size - 1)))
                : warehouse
                        .sessionOf(request)
                        .filter(state -> !state.hasTemporaryView(name.get(0)))
                        .map(state -> new TableName(state.database(), name.get(0)));
    }

    boolean isHidden(List<String> name) {
        return resolve(name)
                .filter(table ->
                        !warehouse.governance().viewer(request.identity()).seesTable(table.database(), table.table()))
                .isPresent();
    }

    /** Whether it is stored with one of Hive's SerDes. */
    boolean isHiveTable(List<String> name) {
        return resolve(name)
                .filter(table -> warehouse.store().peek(table).isEmpty())
                .flatMap(this::inMetastore)
                .filter(DDLUtils::isHiveTable)
                .filter(table -> table.viewText().isEmpty())
                .isPresent();
    }

    /** Only those with a partition for each value, since clients make filters of the partitions' names. */
    List<String> partitionColumnsOf(List<String> name) {
        return resolve(name)
                .flatMap(table -> warehouse
                        .store()
                        .peek(table)
                        .map(stored -> hiveStyleColumnsOf(stored.definition()))
                        .or(() -> inMetastore(table).map(other -> Scala.list(other.partitionColumnNames()))))
                .orElse(List.of());
    }

    private static List<String> hiveStyleColumnsOf(TableDefinition table) {
        boolean isHiveStyle = Stream.of(Level.values())
                .flatMap(level -> level.schemeOf(table).stream())
                .allMatch(scheme -> scheme.kind() == Scheme.Kind.HIVE);
        return isHiveStyle
                ? Level.columnsOf(table).stream()
                        .map(column -> table.column(column).name())
                        .toList()
                : List.of();
    }

    private Optional<CatalogTable> inMetastore(TableName name) {
        ExternalCatalog metastore = warehouse.engine().metastore();
        return metastore.databaseExists(name.database()) && metastore.tableExists(name.database(), name.table())
                ? Optional.of(metastore.getTable(name.database(), name.table()))
                : Optional.empty();
    }

    /** Without the values that Spark takes for secrets. */
    Map<String, String> propertiesOfDatabase(String name) {
        Map<String, String> properties = new HashMap<>(Scala.map(new SQLConf()
                .redactOptions(warehouse.engine().metastore().getDatabase(name).properties())));
        properties.remove(SupportsNamespaces.PROP_OWNER);
        return properties;
    }
}
