package io.carbide.engine.catalyst;

import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Map;

/** Copies the metastore's entries, since Java cannot leave out the arguments of Scala's {@code copy}. */
public final class CatalogTables {
    private CatalogTables() {}

    public static CatalogTable with(CatalogTable table, StructType columns, Map<String, String> properties) {
        return table.copy(
                table.identifier(),
                table.tableType(),
                table.storage(),
                columns,
                table.provider(),
                table.partitionColumnNames(),
                table.bucketSpec(),
                table.owner(),
                table.createTime(),
                table.lastAccessTime(),
                table.createVersion(),
                properties,
                table.stats(),
                table.viewText(),
                table.comment(),
                table.unsupportedFeatures(),
                table.tracksPartitionsInCatalog(),
                table.schemaPreservesCase(),
                table.ignoredProperties(),
                table.viewOriginalText());
    }
}
