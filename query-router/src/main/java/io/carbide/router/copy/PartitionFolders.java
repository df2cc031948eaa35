package io.carbide.router.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.router.format.JsonValues;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.MonotonicallyIncreasingID;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * The folders, named as Hive's are, among which {@code PARTITIONED BY} divides a query's rows.
 *
 * @param keys the columns that name them, which are not in the files
 */
record PartitionFolders(StructType keys) implements Serializable {
    /** As many as one load takes files. */
    static final int MOST = 10_000;

    private static final int LONGEST_NAME = 255;

    /** The query's columns of these names. */
    static List<Attribute> find(List<String> names, List<Attribute> columns) {
        List<Attribute> keys = names.stream().map(name -> find(name, columns)).toList();
        if (Set.copyOf(keys).size() < keys.size()) {
            throw ErrorCode.INVALID_STATEMENT.error("PARTITIONED BY names a column twice");
        }
        if (keys.size() == columns.size()) {
            throw ErrorCode.INVALID_STATEMENT.error("The files need a column besides those of PARTITIONED BY");
        }
        return keys;
    }

    private static Attribute find(String name, List<Attribute> columns) {
        List<Attribute> found = columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .toList();
        if (found.isEmpty()) {
            throw ErrorCode.COLUMN_NOT_FOUND.error("PARTITIONED BY names %s, which is not a column of the query", name);
        }
        if (found.size() > 1) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "PARTITIONED BY names %s, which the query has more than once", name);
        }
        if (name.isEmpty() || name.startsWith("_") || name.startsWith(".")) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "Readers pass over folders that are named like '%s'. Give the column another name with AS", name);
        }
        DataType type = found.get(0).dataType();
        if (Stream.of(StringType.class, IntegralType.class, DecimalType.class, BooleanType.class, DatetimeType.class)
                .noneMatch(kind -> kind.isInstance(type))) {
            throw ErrorCode.NOT_SUPPORTED.error("%s is of the type %s, which cannot name a folder", name, type.sql());
        }
        return found.get(0);
    }

    /** The keys and then the other columns, with each folder's rows together and in the order that the query gave them. */
    static LogicalPlan gather(LogicalPlan rows, List<Attribute> keys) {
        if (keys.isEmpty()) {
            return rows;
        }
        List<Attribute> columns = Stream.concat(
                        keys.stream(), Plans.output(rows).stream().filter(column -> !keys.contains(column)))
                .toList();
        Alias position = Expressions.alias(new MonotonicallyIncreasingID(), "position");
        LogicalPlan numbered = Plans.project(
                Stream.<NamedExpression>concat(columns.stream(), Stream.of(position))
                        .toList(),
                rows);
        List<SortOrder> order = Stream.concat(keys.stream(), Stream.of(position.toAttribute()))
                .map(key -> new SortOrder(key, Ascending$.MODULE$, NullsFirst$.MODULE$, Scala.emptySeq()))
                .toList();
        LogicalPlan gathered = new RebalancePartitions(Scala.seq(keys), numbered, Option.empty(), Option.empty());
        return Plans.project(columns, new Sort(Scala.seq(order), false, gathered));
    }

    static void checkCount(long folders) {
        if (folders > MOST) {
            throw ErrorCode.TOO_MANY_PARTITIONS.error("PARTITIONED BY would make more than %,d folders", MOST);
        }
    }

    /** The path below the copy's folder for these values, with a slash after each name. */
    String pathOf(List<@Nullable Object> values) throws IOException {
        StringBuilder path = new StringBuilder();
        for (int i = 0; i < values.size(); i++) {
            path.append(nameOf(keys.fields()[i], values.get(i))).append('/');
        }
        return path.toString();
    }

    private static String nameOf(StructField key, @Nullable Object value) throws IOException {
        String ofNull = ExternalCatalogUtils.DEFAULT_PARTITION_NAME();
        String text = value == null ? ofNull : JsonValues.text(value, key.dataType());
        if (value != null && (text.isEmpty() || text.equals(ofNull))) {
            throw ErrorCode.INVALID_VALUE.error(
                    "%s holds '%s', which as a folder's name would be read as NULL. Replace it in the query",
                    key.name(), text);
        }
        // Later versions of Hive than Spark's escape NUL too.
        String name =
                ExternalCatalogUtils.getPartitionPathString(key.name(), text).replace("\0", "%00");
        if (name.getBytes(UTF_8).length > LONGEST_NAME) {
            throw ErrorCode.INVALID_VALUE.error(
                    "%s holds a value that is too long for a folder's name, which may have %d bytes",
                    key.name(), LONGEST_NAME);
        }
        return name;
    }
}
