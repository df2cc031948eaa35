package io.carbide.table.hive;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.state.error.ErrorCode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.hive.execution.InsertIntoHiveTable;

/** What it takes for Hive's tables to behave on Spark as jobs expect, or else to be left to Hive. */
public final class HiveTableRules {
    /** Spark's own Parquet and ORC writers empty a table before they have its new rows. Hive's write to a staging folder. */
    public static final Map<String, String> STAGED_WRITES =
            Map.of("spark.sql.hive.convertMetastoreParquet", "false", "spark.sql.hive.convertMetastoreOrc", "false");

    private HiveTableRules() {}

    /** The tables of the metastore that an analyzed plan reads or inserts into. */
    public static Stream<CatalogTable> tablesIn(LogicalPlan analyzed) {
        return Plans.findWithSubqueries(analyzed, LogicalPlan.class).stream().flatMap(node -> tableOf(node).stream());
    }

    private static Optional<CatalogTable> tableOf(LogicalPlan node) {
        if (node instanceof HiveTableRelation read) {
            return Optional.of(read.tableMeta());
        }
        if (node instanceof InsertIntoHiveTable insert) {
            return Optional.of(insert.table());
        }
        if (node instanceof InsertIntoHadoopFsRelationCommand insert) {
            return Scala.optional(insert.catalogTable());
        }
        return node instanceof LogicalRelation read ? Scala.optional(read.catalogTable()) : Optional.empty();
    }

    /**
     * Jobs lift Hive's guard against dynamic partitions with a SET that does not reach Spark. And Spark would delete all
     * partitions of a table in its own format, where Hive replaces only those that are written.
     */
    public static Map<String, String> sessionDefaults() {
        return Map.of(
                "hive.exec.dynamic.partition.mode",
                "nonstrict",
                "spark.sql.sources.partitionOverwriteMode",
                "dynamic",
                // Hive cannot read the decimals of Spark's own form.
                "spark.sql.parquet.writeLegacyFormat",
                "true");
    }

    /** Refuses an analyzed plan that Spark would get wrong on a table of Hive's. */
    public static void check(SparkSession session, LogicalPlan analyzed) {
        tablesIn(analyzed).forEach(HiveTableRules::check);
        HiveColumnTypes.check(session, analyzed);
    }

    /** Spark knows nothing of Hive's delta files and header lines, and would give wrong rows without a word. */
    private static void check(CatalogTable table) {
        Map<String, String> properties = new HashMap<>(Scala.map(table.storage().properties()));
        properties.putAll(Scala.map(table.properties()));
        if (Boolean.parseBoolean(properties.get("transactional"))) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "%s is a transactional table of Hive's, which Spark cannot read or write", table.qualifiedName());
        }
        for (String key : List.of("skip.header.line.count", "skip.footer.line.count")) {
            if (NumberUtils.toInt(properties.get(key)) > 0) {
                throw ErrorCode.NOT_SUPPORTED.error(
                        "%s has %s, which Spark would ignore. Load its files with carbide load",
                        table.qualifiedName(), key);
            }
        }
    }
}
