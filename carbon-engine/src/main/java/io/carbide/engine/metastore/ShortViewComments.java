package io.carbide.engine.metastore;

import com.google.common.reflect.Reflection;
import io.carbide.engine.catalyst.CatalogTables;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.hive.HiveExternalCatalog;
import org.apache.spark.sql.hive.client.HiveClient;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the comments of a view's columns to what Hive's list of columns holds. Hive would try a longer one for a minute, and Spark then
 * store the view with no columns. Spark reads the comments from its own copy among the view's properties, which stays whole.
 */
final class ShortViewComments extends HiveExternalCatalog {
    private static final int LONGEST = 256;

    private final HiveClient client;

    ShortViewComments(SparkConf conf, Configuration hadoopConf, HiveExternalCatalog plain) {
        super(conf, hadoopConf);
        this.client = Reflection.newProxy(HiveClient.class, (proxy, method, arguments) -> {
            boolean stores =
                    method.getName().equals("createTable") || method.getName().equals("alterTable");
            try {
                return method.invoke(
                        plain.client(),
                        stores
                                ? Arrays.stream(arguments)
                                        .map(ShortViewComments::fitted)
                                        .toArray()
                                : arguments);
            } catch (InvocationTargetException e) {
                throw e.getTargetException();
            }
        });
    }

    @Override
    public HiveClient client() {
        return client;
    }

    private static @Nullable Object fitted(@Nullable Object argument) {
        if (!(argument instanceof CatalogTable view)
                || !view.tableType().equals(CatalogTableType.VIEW())
                || !view.properties().keySet().exists(key -> key.startsWith(HiveExternalCatalog.DATASOURCE_SCHEMA()))) {
            return argument;
        }
        StructField[] columns = Arrays.stream(view.schema().fields())
                .map(column -> column.getComment().isEmpty()
                        ? column
                        : column.withComment(
                                StringUtils.abbreviate(column.getComment().get(), LONGEST)))
                .toArray(StructField[]::new);
        return CatalogTables.with(view, new StructType(columns), view.properties());
    }
}
