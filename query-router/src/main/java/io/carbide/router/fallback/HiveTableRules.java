package io.carbide.router.fallback;

import io.carbide.engine.ErrorCode;
import io.carbide.engine.Plans;
import io.carbide.engine.Scala;
import io.carbide.engine.sql.Statements;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.hive.execution.InsertIntoHiveTable;
import scala.runtime.BoxedUnit;

/** What it takes for Hive's tables to behave on Spark as jobs expect, or else to be left to Hive. */
public final class HiveTableRules implements Statements {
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

    /** Jobs lift Hive's guard against dynamic partitions with a SET that does not reach Spark. */
    @Override
    public Map<String, String> sessionDefaults() {
        return Map.of("hive.exec.dynamic.partition.mode", "nonstrict");
    }

    /** Spark knows nothing of Hive's delta files, and would miss rows or show deleted ones without a word. */
    @Override
    public void addRules(SparkSessionExtensions rules) {
        rules.injectCheckRule(session -> analyzed -> {
            tablesIn(analyzed)
                    .filter(HiveTableRules::isTransactional)
                    .findFirst()
                    .ifPresent(table -> {
                        throw ErrorCode.NOT_SUPPORTED.error(
                                "%s is a transactional table of Hive's, which Spark cannot read or write",
                                table.qualifiedName());
                    });
            return BoxedUnit.UNIT;
        });
    }

    private static boolean isTransactional(CatalogTable table) {
        return Scala.optional(table.properties().get("transactional"))
                .filter(Boolean::parseBoolean)
                .isPresent();
    }
}
