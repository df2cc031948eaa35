package io.carbide.governance.guard;

import io.carbide.engine.spi.Result;
import io.carbide.governance.access.Access;
import io.carbide.governance.catalog.DataName;
import io.carbide.store.Targets;
import io.carbide.store.scan.SessionTables;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.DescribeRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ShowColumns;
import org.apache.spark.sql.catalyst.plans.logical.ShowNamespaces;
import org.apache.spark.sql.catalyst.plans.logical.ShowTables;
import org.apache.spark.sql.catalyst.plans.logical.ShowViews;

/** Takes the databases, tables and columns that a user may not know of out of SHOW and DESCRIBE. */
final class HideRows {
    private HideRows() {}

    static Result in(Result result, LogicalPlan parsed, Access access, StatementGuard guard) {
        if (parsed instanceof ShowNamespaces) {
            return result.filter(row -> access.seesDatabase(row.getString(0).replace("`", "")));
        }
        if (parsed instanceof ShowTables || parsed instanceof ShowViews) {
            // The session's temporary views have no database, and a system table decides for itself who reads it.
            return result.filter(row -> row.getString(0).isEmpty()
                    || row.getString(0).equals(SessionTables.SYSTEM_DATABASE)
                    || access.seesTable(row.getString(0), row.getString(1)));
        }
        if (!(parsed instanceof DescribeRelation || parsed instanceof ShowColumns)) {
            return result;
        }
        Optional<List<String>> name = Targets.nameIn(parsed);
        if (name.isEmpty() || guard.isTemporaryView(name.get())) {
            return result;
        }
        DataName table = guard.resolve(name.get());
        if (StatementNeeds.isSystem(table) || guard.readsAllOf(table)) {
            return result;
        }
        return result.filter(row -> access.seesColumn(table.database(), table.table(), row.getString(0)));
    }
}
