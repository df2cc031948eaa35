package io.carbide.ingest.query;

import io.carbide.engine.catalyst.Plans;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.AllowedFolders;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/** Spark empties the folder of a table in its own format before it reads the new rows, and knows only of its own readers. */
public final class KeepQueriedFiles {
    private KeepQueriedFiles() {}

    /** Refuses an analyzed statement that would delete the files that it reads. */
    public static void check(SparkSession session, LogicalPlan analyzed) {
        for (InsertIntoHadoopFsRelationCommand insert : Plans.find(analyzed, InsertIntoHadoopFsRelationCommand.class)) {
            AllowedFolders emptied =
                    new AllowedFolders(List.of(insert.outputPath().toString()));
            for (DataSourceV2Relation source : Plans.findWithSubqueries(analyzed, DataSourceV2Relation.class)) {
                if (insert.mode() == SaveMode.Overwrite
                        && source.table() instanceof QueriedFiles table
                        && table.files().inputs().stream()
                                .anyMatch(file -> emptied.holds(new Path(file.location()).toString()))) {
                    throw ErrorCode.INVALID_STATEMENT.error(
                            "Cannot overwrite a table with rows that are read from its own files in %s", table.path());
                }
            }
        }
    }
}
