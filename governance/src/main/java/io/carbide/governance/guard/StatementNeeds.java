package io.carbide.governance.guard;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.internals.SparkNodes;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.sql.Parsed;
import io.carbide.engine.statement.Privilege;
import io.carbide.governance.access.Access;
import io.carbide.governance.allow.AllowedStorage;
import io.carbide.governance.allow.StatementKinds;
import io.carbide.governance.allow.StatementKinds.Effect;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.catalog.KnownTables;
import io.carbide.governance.grant.GrantUpkeep;
import io.carbide.governance.lineage.Operation;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Targets;
import io.carbide.store.scan.SessionTables;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.GlobalTempView$;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunctionName;
import org.apache.spark.sql.catalyst.analysis.UnresolvedPartitionSpec;
import org.apache.spark.sql.catalyst.plans.logical.AlterColumn;
import org.apache.spark.sql.catalyst.plans.logical.AlterViewAs;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.catalyst.plans.logical.CreateNamespace;
import org.apache.spark.sql.catalyst.plans.logical.CreateView;
import org.apache.spark.sql.catalyst.plans.logical.DeleteAction;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.DescribeColumn;
import org.apache.spark.sql.catalyst.plans.logical.DescribeRelation;
import org.apache.spark.sql.catalyst.plans.logical.DropNamespace;
import org.apache.spark.sql.catalyst.plans.logical.DropPartitions;
import org.apache.spark.sql.catalyst.plans.logical.DropTable;
import org.apache.spark.sql.catalyst.plans.logical.DropView;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LoadData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeAction;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.RefreshTable;
import org.apache.spark.sql.catalyst.plans.logical.RenameTable;
import org.apache.spark.sql.catalyst.plans.logical.ShowColumns;
import org.apache.spark.sql.catalyst.plans.logical.ShowTables;
import org.apache.spark.sql.catalyst.plans.logical.TruncatePartition;
import org.apache.spark.sql.catalyst.plans.logical.UpdateAction;
import org.apache.spark.sql.catalyst.plans.logical.UpdateStarAction;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;
import org.apache.spark.sql.execution.command.CreateTableLikeCommand;
import org.apache.spark.sql.execution.command.CreateViewCommand;
import org.apache.spark.sql.execution.command.SetNamespaceCommand;
import scala.collection.Seq;

/** The privileges that a statement of Spark's grammar needs on what it acts on. Its queries are checked when they are analyzed. */
record StatementNeeds(StatementGuard guard, Access access, GrantUpkeep.Changes changes, KnownTables tables) {
    /** Spark applies these to a temporary view. It would apply others to the table that the view's name hides. */
    private static final Set<Class<?>> FOR_TEMPORARY_VIEWS = Set.of(
            DescribeRelation.class,
            DescribeColumn.class,
            ShowColumns.class,
            RefreshTable.class,
            DropTable.class,
            DropView.class,
            AlterViewAs.class,
            RenameTable.class);

    void check(LogicalPlan parsed) {
        LogicalPlan statement = StatementKinds.withoutCommonTables(parsed);
        Optional<Effect> effect = StatementKinds.effectOf(statement);
        Optional<List<String>> subject = Targets.nameIn(statement);
        if (subject.isPresent() && guard.isTemporaryView(subject.get())) {
            if (!FOR_TEMPORARY_VIEWS.contains(statement.getClass())) {
                throw ErrorCode.NOT_SUPPORTED.error(
                        "This statement does not apply to the temporary view %s",
                        subject.get().get(0));
            }
        } else if (effect.isEmpty()) {
            subject.ifPresent(guard::resolves);
            if (statement instanceof CreateTableLikeCommand like) {
                guard.require(Privilege.SELECT, partsOf(like.sourceTable()));
                guard.require(Privilege.CREATE, partsOf(like.targetTable()));
            }
        } else {
            check(
                    effect.get(),
                    statement,
                    () -> guard.resolve(subject.orElseThrow(
                            () -> ErrorCode.NOT_SUPPORTED.error("This statement must name a table"))));
        }
    }

    private void check(Effect effect, LogicalPlan statement, Supplier<DataName> subject) {
        switch (effect) {
            case NONE ->
                Plans.find(statement, UnresolvedFunctionName.class).stream()
                        .map(function -> Scala.list(function.multipartIdentifier()))
                        .filter(name -> name.size() > 1)
                        .forEach(name -> access.requireDatabase(name.get(name.size() - 2)));
            case ENTERS_DATABASE ->
                databaseIn(statement)
                        .filter(name -> !listsSystemTables(statement, name))
                        .ifPresent(access::requireDatabase);
            case CHANGES_DATABASE ->
                databaseIn(statement)
                        .filter(name -> !name.isBlank())
                        .ifPresentOrElse(
                                name -> changeDatabase(statement, DataName.ofDatabase(name)),
                                access::requireAdministrator);
            case CREATES -> create(statement);
            case REPLACES -> {
                if (tables.exists(subject.get())) {
                    guard.replaces(subject.get());
                } else {
                    create(statement);
                }
            }
            case LISTS_COLUMNS -> {
                if (statement instanceof DescribeRelation describe
                        && (describe.isExtended() || describe.partitionSpec().nonEmpty())) {
                    requireUnlessSystem(subject.get());
                } else if (!isSystem(subject.get()) && !guard.readsAllOf(subject.get())) {
                    access.requireVisible(subject.get());
                }
            }
            case SHOWS_DETAILS -> {
                if (!(statement instanceof DescribeColumn column
                        && !column.isExtended()
                        && guard.readsAllOf(subject.get()))) {
                    requireUnlessSystem(subject.get());
                }
            }
            case INSERTS -> {
                boolean overwrites = statement instanceof InsertIntoStatement insert
                        ? insert.overwrite()
                        : ((LoadData) statement).isOverwrite();
                write(Privilege.INSERT, overwrites ? Operation.OVERWRITE : Operation.INSERT, subject.get());
                if (overwrites) {
                    guard.require(Privilege.DELETE, subject.get());
                }
                if (statement instanceof LoadData load) {
                    guard.notes().load(subject.get(), List.of(load.path()));
                }
            }
            case UPDATES -> {
                requireUpdates(((UpdateTable) statement).assignments(), subject.get());
                guard.notes().begin(Operation.UPDATE, subject.get());
            }
            case MERGES -> merge((MergeIntoTable) statement, subject.get());
            case DELETES -> {
                if (statement instanceof DeleteFromTable) {
                    guard.requireOnVisibleRows(Privilege.DELETE, subject.get());
                    guard.notes().begin(Operation.DELETE, subject.get());
                } else {
                    write(Privilege.DELETE, Operation.DELETE, subject.get());
                }
            }
            case ALTERS -> {
                guard.require(Privilege.ALTER, subject.get());
                if (statement instanceof AlterViewAs) {
                    guard.notes().begin(Operation.CREATE_VIEW, subject.get());
                }
            }
            case RENAMES -> {
                if (statement instanceof AlterColumn alter
                        && alter.setDefaultExpression().isDefined()) {
                    guard.require(Privilege.ALTER, subject.get());
                } else {
                    rename(statement, subject.get());
                }
            }
            case DROPS -> {
                guard.require(Privilege.DROP, subject.get());
                changes.drop(subject.get());
            }
        }
        if (AllowedStorage.namesPlace(statement)) {
            access.requireAdministrator();
        }
        List<String> picking = columnsThatPickRows(statement);
        if (!picking.isEmpty()) {
            guard.requireColumns(subject.get(), picking);
        }
    }

    /** A PARTITION clause that removes rows is a filter: how many go tells of the columns in it. */
    private static List<String> columnsThatPickRows(LogicalPlan statement) {
        if (statement instanceof InsertIntoStatement insert && insert.overwrite()) {
            return Scala.list(insert.partitionSpec().keys().toSeq());
        }
        if (statement instanceof TruncatePartition truncate) {
            return Scala.list(((UnresolvedPartitionSpec) truncate.partitionSpec())
                    .spec()
                    .keys()
                    .toSeq());
        }
        return statement instanceof DropPartitions drop
                ? Scala.list(drop.parts()).stream()
                        .flatMap(part -> Scala.map(((UnresolvedPartitionSpec) part).spec()).keySet().stream())
                        .toList()
                : List.of();
    }

    private void changeDatabase(LogicalPlan statement, DataName database) {
        boolean creates = statement instanceof CreateNamespace;
        if (statement instanceof DropNamespace drop) {
            access.requireOnDatabase(Privilege.DROP, database);
            if (drop.cascade()) {
                access.requireDropOfTablesIn(database);
                changes.drop(database);
            }
        } else {
            access.requireOnDatabase(creates ? Privilege.CREATE : Privilege.ALTER, database);
        }
        changes.changeDatabase(database);
        if (creates) {
            changes.create(database, access.identity());
        }
    }

    /** Ranger allows and denies an update column by column. */
    private void requireUpdates(Seq<Assignment> assignments, DataName table) {
        for (Assignment assignment : Scala.list(assignments)) {
            guard.requireUpdate(table.withColumn(
                    ((UnresolvedAttribute) assignment.key()).nameParts().last()));
        }
    }

    /** Each clause takes what the statement of its name would. */
    private void merge(MergeIntoTable statement, DataName table) {
        for (Seq<MergeAction> actions : List.of(
                statement.matchedActions(), statement.notMatchedActions(), statement.notMatchedBySourceActions())) {
            for (MergeAction action : Scala.list(actions)) {
                if (action instanceof UpdateAction update) {
                    requireUpdates(update.assignments(), table);
                } else if (action instanceof UpdateStarAction) {
                    guard.requireOnVisibleRows(Privilege.UPDATE, table);
                    tables.columnsOf(table)
                            .orElse(Map.of())
                            .values()
                            .forEach(column -> guard.requireUpdate(table.withColumn(column)));
                } else {
                    guard.requireOnVisibleRows(
                            action instanceof DeleteAction ? Privilege.DELETE : Privilege.INSERT, table);
                }
            }
        }
        guard.notes().begin(Operation.MERGE, table);
    }

    private void write(Privilege privilege, Operation operation, DataName table) {
        guard.require(privilege, table);
        guard.notes().begin(operation, table);
    }

    /** A system table decides for itself who sees it. */
    private void requireUnlessSystem(DataName table) {
        if (!isSystem(table)) {
            guard.require(Privilege.SELECT, table);
        }
    }

    private static boolean listsSystemTables(LogicalPlan statement, String database) {
        return statement instanceof ShowTables && database.equalsIgnoreCase(SessionTables.SYSTEM_DATABASE);
    }

    static boolean isSystem(DataName table) {
        return table.database().equals(SessionTables.SYSTEM_DATABASE);
    }

    private void create(LogicalPlan statement) {
        if (statement instanceof CreateViewCommand view) {
            if (view.viewType() == GlobalTempView$.MODULE$) {
                access.requireAdministrator();
            }
            return;
        }
        DataName name = guard.resolve(nameIn(statement));
        guard.require(Privilege.CREATE, name);
        boolean isNew = changes.isNew(name);
        if (statement instanceof CreateView view && (isNew || view.replace())) {
            if (!isNew) {
                guard.require(Privilege.ALTER, name);
            }
            guard.notes().begin(Operation.CREATE_VIEW, name);
        } else if (isNew) {
            guard.notes().begin(Operation.CREATE_TABLE, name);
        }
    }

    private void rename(LogicalPlan statement, DataName table) {
        guard.require(Privilege.ALTER, table);
        guard.require(Privilege.SELECT, table);
        if (statement instanceof RenameTable rename) {
            List<String> parts = Scala.list(rename.newName());
            DataName next = guard.resolve(parts.size() == 1 ? List.of(table.database(), parts.get(0)) : parts);
            guard.require(Privilege.CREATE, next);
            changes.rename(table);
            guard.notes()
                    .rename(
                            table,
                            next,
                            List.copyOf(tables.columnsOf(table).orElse(Map.of()).values()));
        }
    }

    private static Optional<String> databaseIn(LogicalPlan statement) {
        List<String> parts =
                statement instanceof SetNamespaceCommand use ? Scala.list(use.namespace()) : nameIn(statement);
        return parts.isEmpty() ? Optional.empty() : Optional.of(parts.get(parts.size() - 1));
    }

    private static List<String> nameIn(LogicalPlan statement) {
        return Parsed.name(SparkNodes.subjectOf(statement).orElseThrow());
    }

    private static List<String> partsOf(TableIdentifier table) {
        return Stream.concat(Scala.optional(table.database()).stream(), Stream.of(table.table()))
                .toList();
    }
}
