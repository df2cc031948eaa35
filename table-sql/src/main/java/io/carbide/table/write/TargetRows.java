package io.carbide.table.write;

import org.apache.spark.sql.catalyst.AliasIdentifier;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import io.carbide.store.table.DataFile;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import java.util.Optional;
import io.carbide.engine.interop.Scala;
import io.carbide.store.snapshot.Snapshot;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import io.carbide.store.table.TableName;
import io.carbide.store.scan.TableScan;

/** The rows of the table that a statement changes, as its conditions know them. */
public final class TargetRows {
    private TargetRows() {}

    /** The table's columns and then {@link Column#POSITION}, under its name or an alias. */
    public static LogicalPlan of(Snapshot table, List<DataFile> files, Optional<String> alias) {
        TableName name = table.name();
        return new SubqueryAlias(
                alias.map(AliasIdentifier::new)
                        .orElse(new AliasIdentifier(name.table(), Scala.seq(List.of(CatalogManager.SESSION_CATALOG_NAME(), name.database())))),
                TableScan.readWithPositions(table, files));
    }

    /** @param table as a statement's parsed plan has it */
    public static Optional<String> aliasOf(LogicalPlan table) {
        return table instanceof SubqueryAlias alias ? Optional.of(alias.alias()) : Optional.empty();
    }
}
