package io.carbide.table.hive;

import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.engine.interop.Scala;
import io.carbide.state.error.ErrorCode;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.AlterTableAddColumnsCommand;
import org.apache.spark.sql.execution.command.CreateDataSourceTableCommand;
import org.apache.spark.sql.execution.command.CreateTableCommand;
import org.apache.spark.sql.execution.command.DDLUtils;
import org.apache.spark.sql.hive.execution.CreateHiveTableAsSelectCommand;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.TimestampNTZType;

/** Refuses by name the columns that Hive's formats have no type for. The metastore would fail to parse them. */
final class HiveColumnTypes {
    private HiveColumnTypes() {}

    static void check(SparkSession session, LogicalPlan analyzed) {
        for (StructField column : declaredColumns(analyzed)) {
            if (MicroTimestamp.isIn(column.dataType())) {
                throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                        "Column %s cannot be %s: only a CarbonData table has a precision; use TIMESTAMP",
                        column.name(), column.dataType().sql());
            }
        }
        for (StructField column : newColumns(session, analyzed)) {
            if (column.dataType()
                    .existsRecursively(part -> part instanceof TimestampNTZType || part instanceof AnsiIntervalType)) {
                throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                        "Column %s cannot be stored as %s in a format of Hive's; use TIMESTAMP for TIMESTAMP_NTZ, and a number or STRING for an interval",
                        column.name(), column.dataType().sql());
            }
        }
    }

    private static List<StructField> newColumns(SparkSession session, LogicalPlan analyzed) {
        if (analyzed instanceof CreateTableCommand create && DDLUtils.isHiveTable(create.table())) {
            return List.of(create.table().schema().fields());
        }
        if (analyzed instanceof CreateHiveTableAsSelectCommand create) {
            return List.of(create.query().schema().fields());
        }
        return analyzed instanceof AlterTableAddColumnsCommand add
                        && DDLUtils.isHiveTable(
                                session.sessionState().catalog().getTempViewOrPermanentTableMetadata(add.table()))
                ? Scala.list(add.colsToAdd())
                : List.of();
    }

    /** In any format, Spark's own too. */
    private static List<StructField> declaredColumns(LogicalPlan analyzed) {
        if (analyzed instanceof CreateTableCommand create) {
            return List.of(create.table().schema().fields());
        }
        if (analyzed instanceof CreateDataSourceTableCommand create) {
            return List.of(create.table().schema().fields());
        }
        return analyzed instanceof AlterTableAddColumnsCommand add ? Scala.list(add.colsToAdd()) : List.of();
    }
}
