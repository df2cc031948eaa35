package io.carbide.table.write;

import io.carbide.engine.catalyst.Barrier;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.scan.TableScan;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableName;
import io.carbide.store.write.RowPositions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.AliasIdentifier;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.connector.catalog.CatalogManager;

/**
 * The rows of the table that a statement changes, under its name or an alias.
 *
 * @param visible has the table's columns, and is what the statement's expressions are resolved on
 * @param withPositions has the same attributes, and then {@link Column#POSITION}
 */
public record TargetRows(LogicalPlan visible, LogicalPlan withPositions) {
    /** Only those that the sender's row filters let pass, and under their masks. */
    public static TargetRows of(
            Snapshot table, List<DataFile> files, Optional<String> alias, StatementContext context) {
        TableName name = table.name();
        AliasIdentifier known = alias.map(AliasIdentifier::new)
                .orElse(new AliasIdentifier(
                        name.table(), Scala.seq(List.of(CatalogManager.SESSION_CATALOG_NAME(), name.database()))));
        LogicalPlan all = context.guard()
                .restrict(List.of(name.database(), name.table()), TableScan.readWithPositions(table, files));
        int width = table.definition().columns().size();
        LogicalPlan own = all instanceof Project decoding
                ? Plans.project(Scala.list(decoding.projectList()).subList(0, width), decoding.child())
                : Plans.project(Plans.output(all).subList(0, width), all);
        return new TargetRows(new SubqueryAlias(known, own), new SubqueryAlias(known, all));
    }

    /** Whether they are all of the table's rows, as they are. */
    boolean areWhole() {
        return !withPositions.exists(Barrier.class::isInstance);
    }

    /** @param table as a statement's parsed plan has it */
    public static Optional<String> aliasOf(LogicalPlan table) {
        return table instanceof SubqueryAlias alias ? Optional.of(alias.alias()) : Optional.empty();
    }

    /** An analyzed plan on the visible rows, with each row's position as its last columns. */
    LogicalPlan addPositionsTo(LogicalPlan plan) {
        if (plan instanceof SubqueryAlias) {
            return withPositions;
        }
        if (plan instanceof Project project) {
            List<NamedExpression> columns = new ArrayList<>(Scala.list(project.projectList()));
            columns.addAll(RowPositions.columnsIn(withPositions));
            return Plans.project(columns, addPositionsTo(project.child()));
        }
        if (plan instanceof Filter || plan instanceof Window) {
            return plan.mapChildren(this::addPositionsTo);
        }
        throw ErrorCode.NOT_SUPPORTED.error(
                "A write needs one value for each row, so it takes no aggregate or generator");
    }
}
