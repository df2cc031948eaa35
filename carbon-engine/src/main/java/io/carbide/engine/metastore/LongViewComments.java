package io.carbide.engine.metastore;

import io.carbide.engine.catalyst.CatalogTables;
import io.carbide.engine.interop.Scala;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.hive.HiveExternalCatalog;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.runtime.BoxedUnit;

/**
 * Stores a view whose columns have longer comments than Hive's list of columns holds. Hive would try for a minute, and Spark then store
 * the view with no such list. Here the list gets them cut, and Spark's own copy of the columns, among the properties, has them whole.
 */
final class LongViewComments {
    private static final int LONGEST_COMMENT = 256;
    private static final int LONGEST_PROPERTY = 4000;

    private LongViewComments() {}

    static void create(CatalogTable table, boolean ignoreIfExists, HiveExternalCatalog hive) {
        String name = table.identifier().table();
        if (!areIn(table) || hive.tableExists(table.database(), name)) {
            hive.createTable(table, ignoreIfExists);
            return;
        }
        hive.createTable(CatalogTables.with(table, cut(table.schema()), table.properties()), ignoreIfExists);
        CatalogTable stored = hive.getTable(table.database(), name);
        alter(CatalogTables.with(stored, table.schema(), stored.properties()), hive);
    }

    static void alter(CatalogTable table, HiveExternalCatalog hive) {
        Map<String, String> properties = new HashMap<>(Scala.map(table.properties()));
        // Spark refuses a property with its own prefix.
        if (!areIn(table)
                || properties.keySet().stream()
                        .anyMatch(key -> key.startsWith(HiveExternalCatalog.SPARK_SQL_PREFIX()))) {
            hive.alterTable(table);
            return;
        }
        properties.put(HiveExternalCatalog.CREATED_SPARK_VERSION(), table.createVersion());
        CatalogTable.splitLargeTableProp(
                HiveExternalCatalog.DATASOURCE_SCHEMA(),
                table.schema().json(),
                (key, part) -> {
                    properties.put(key, part);
                    return BoxedUnit.UNIT;
                },
                LONGEST_PROPERTY);
        hive.client().alterTable(CatalogTables.with(table, cut(table.schema()), Scala.scalaMap(properties)));
    }

    private static boolean areIn(CatalogTable table) {
        return table.tableType().equals(CatalogTableType.VIEW())
                && Arrays.stream(table.schema().fields()).anyMatch(LongViewComments::isLong);
    }

    private static boolean isLong(StructField column) {
        return column.getComment().isDefined() && column.getComment().get().length() > LONGEST_COMMENT;
    }

    private static StructType cut(StructType columns) {
        return new StructType(Arrays.stream(columns.fields())
                .map(column -> isLong(column)
                        ? column.withComment(
                                StringUtils.abbreviate(column.getComment().get(), LONGEST_COMMENT))
                        : column)
                .toArray(StructField[]::new));
    }
}
