package io.carbide.governance.guard;

import com.google.common.collect.Sets;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Result;
import io.carbide.engine.statement.Guard;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementControl;
import io.carbide.engine.statement.Viewer;
import io.carbide.governance.access.Access;
import io.carbide.governance.allow.AllowList;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.catalog.KnownTables;
import io.carbide.governance.grant.GrantUpkeep;
import io.carbide.governance.lineage.LineageNotes;
import io.carbide.governance.lineage.Operation;
import io.carbide.governance.policy.Restrictions;
import io.carbide.governance.usage.PlanUsage;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.AllowedFolders;
import io.carbide.state.storage.Location;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableName;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.types.StructType;

/**
 * Checks one statement as it goes, and notes its lineage.
 *
 * <p>Queries are checked on the very analysis that is then run, so no view can be swapped in between. A view gives no
 * right of its own: the reader needs the view's columns and those that the view reads.
 */
public final class StatementGuard implements Guard, AutoCloseable {
    private final Access access;
    private final AllowList allowList;
    private final GrantUpkeep.Changes changes;
    private final KnownTables tables;
    private final SparkSession session;
    private final Restrictions restrictions;
    private final LineageNotes notes = new LineageNotes();

    /** The tables that the statement has been allowed to act on. */
    private final Set<DataName> targets = new HashSet<>();

    private final Set<DataName> resolved = new HashSet<>();
    private final Set<TableName> tablesRead = ConcurrentHashMap.newKeySet();
    private boolean showsPlans;

    public StatementGuard(
            Access access,
            AllowList allowList,
            GrantUpkeep.Changes changes,
            KnownTables tables,
            SparkSession session,
            StatementControl control) {
        this.session = session;
        this.access = access;
        this.allowList = allowList;
        this.changes = changes;
        this.tables = tables;
        this.restrictions = new Restrictions(access, allowList, tables, session, control);
    }

    @Override
    public Viewer viewer() {
        return access;
    }

    public LineageNotes notes() {
        return notes;
    }

    /** The tables and views that the statement's plans have read so far, the one that it changes too. */
    public Set<TableName> tablesRead() {
        return Set.copyOf(tablesRead);
    }

    public boolean isRestrictedOn(TableName table) {
        return !access.restrictionsOn(DataName.ofTable(table.database(), table.table()))
                .isEmpty();
    }

    /** The tables that the statement has been allowed to alter or drop and that had row filters or masks, with their keys. */
    public Map<DataName, DataName> guardedTablesChanged() {
        return changes.guarded();
    }

    public Restrictions restrictions() {
        return restrictions;
    }

    @Override
    public boolean mayRestrict() {
        return access.mayBeRestricted();
    }

    @Override
    public LogicalPlan restrict(List<String> table, LogicalPlan rows) {
        return restrictions.applyTo(resolve(table), rows);
    }

    @Override
    public List<String> describeRestrictions() {
        return restrictions.inForce().describe();
    }

    /** Checks what a statement of Spark's grammar needs beside its queries, if it is of a known kind. */
    public void authorize(LogicalPlan parsed) {
        allowList.checkContents(parsed);
        new StatementNeeds(this, access, changes, tables).check(parsed);
    }

    /** Gives the place of a folder that the sender may fill with COPY. */
    public Location requireExport(String written) {
        String folder = AllowedFolders.realSpelling(written);
        access.requireExport(DataName.ofFolder(folder), written);
        return allowList.checkTarget(folder);
    }

    /** Completes a table's name, as the statement wrote it. */
    DataName resolve(List<String> written) {
        return DataName.resolve(written, session);
    }

    /** Whether the sender reads all columns of a table, or of the table that a summary of this name is of. */
    boolean readsAllOf(DataName name) {
        TableName named = new TableName(name.database(), name.table());
        TableName table = tables.store().summarizedBy(named).map(Snapshot::name).orElse(named);
        return access.readsAllColumns(table.database(), table.table());
    }

    boolean isTemporaryView(List<String> name) {
        return name.size() == 1 && session.sessionState().catalog().isTempView(Scala.seq(name));
    }

    /** A plan shows all columns of its tables, with their bounds and statistics. */
    public void showPlans() {
        showsPlans = true;
    }

    @Override
    public void requireAdministrator() {
        access.requireAdministrator();
    }

    @Override
    public void require(Privilege privilege, List<String> table) {
        require(privilege, resolve(table));
    }

    void require(Privilege privilege, DataName table) {
        requireOnVisibleRows(privilege, table);
        if (privilege != Privilege.INSERT && privilege != Privilege.CREATE) {
            access.requireUnrestricted(table);
        }
        if (privilege == Privilege.ALTER || privilege == Privilege.DROP) {
            changes.alter(table);
        } else if (privilege == Privilege.CREATE) {
            changes.create(table, access.identity());
        }
    }

    /** For a statement that finds the rows which it changes through the sender's row filters. */
    void requireOnVisibleRows(Privilege privilege, DataName table) {
        access.require(privilege, table);
        tables.refuseSummary(table, privilege);
        targets.add(table);
    }

    void requireUpdate(DataName column) {
        access.requireUpdate(column);
        access.requireUnmasked(column.wholeTable());
        targets.add(column.wholeTable());
    }

    @Override
    public void requireColumns(List<String> table, Collection<String> columns) {
        requireColumns(resolve(table), columns);
    }

    /** A name that is no column's is left for the statement to refuse. */
    void requireColumns(DataName table, Collection<String> written) {
        Collection<String> all = tables.columnsOf(table).orElse(Map.of()).values();
        all.stream()
                .filter(column -> written.stream().anyMatch(column::equalsIgnoreCase))
                .forEach(column -> access.requireColumn(table.withColumn(column), all));
    }

    @Override
    public void resolves(List<String> table) {
        if (restrictions.isReadingText()) {
            return;
        }
        DataName name = resolve(table);
        if (!targets.contains(name)) {
            access.requireVisible(name);
        }
        resolved.add(name);
    }

    @Override
    public void opens(StructType columns) {
        allowList.checkDefaults(columns);
    }

    @Override
    public QueryExecution analyze(LogicalPlan plan, Supplier<QueryExecution> analysis) {
        allowList.checkContents(plan);
        // Such a plan names no table: Carbide has built it of parts that were checked.
        boolean isBuilt = plan.resolved();
        QueryExecution execution = analysis.get();
        if (!isBuilt) {
            read(PlanUsage.of(execution.analyzed(), targets));
        }
        return execution;
    }

    /** Also for a plan that was analyzed for an earlier statement, which may have been another user's. */
    public void read(PlanUsage usage) {
        check(usage);
        notes.read(usage);
    }

    @Override
    public void picks(LogicalPlan rows) {
        read(PlanUsage.of(Plans.project(List.of(), rows)));
    }

    @Override
    public void writes(LogicalPlan rows) {
        PlanUsage usage = PlanUsage.of(rows);
        check(usage);
        notes.write(usage);
    }

    @Override
    public void updates(LogicalPlan rows) {
        Project assignments = (Project) rows;
        writes(Plans.project(
                Scala.list(assignments.projectList()).stream()
                        .filter(column -> !(column instanceof Alias alias
                                && alias.child() instanceof Attribute old
                                && old.name().equals(alias.name())))
                        .toList(),
                assignments.child()));
    }

    @Override
    public void replaces(List<String> table) {
        replaces(resolve(table));
    }

    void replaces(DataName table) {
        for (Privilege privilege : List.of(Privilege.ALTER, Privilege.INSERT, Privilege.DELETE)) {
            require(privilege, table);
        }
        notes.begin(Operation.OVERWRITE, table);
    }

    @Override
    public boolean mayUndrop(List<String> table, String id, String dropper) {
        return access.mayUndrop(resolve(table), DataName.ofDropped(id), dropper);
    }

    @Override
    public void undrops(List<String> table, String id) {
        changes.undrop(resolve(table), id, access.identity());
    }

    @Override
    public void loads(List<String> table, List<String> files) {
        notes.load(resolve(table), files);
    }

    private void check(PlanUsage usage) {
        usage.tables().keySet().stream()
                .filter(table -> !table.isFiles())
                .forEach(table -> tablesRead.add(new TableName(table.database(), table.table())));
        if (access.isAdministrator()) {
            return;
        }
        if (usage.tables().keySet().stream().anyMatch(DataName::isFiles)) {
            access.requireAdministrator();
        }
        for (PlanUsage.Use use : usage.uses()) {
            access.requireColumn(
                    use.column(), usage.tables().getOrDefault(use.column().wholeTable(), List.of()));
        }
        usage.tables().forEach((table, columns) -> {
            // To count rows takes some column.
            if (showsPlans
                    || !(targets.contains(table)
                            || columns.stream().anyMatch(column -> access.reads(table.withColumn(column))))) {
                access.require(Privilege.SELECT, table);
            }
        });
    }

    /** Takes from a listing what the user may not know of. */
    public Result hideIn(Result result, LogicalPlan parsed) {
        return access.isAdministrator() ? result : HideRows.in(result, parsed, access, this);
    }

    /** A failure that tells nothing of hidden columns, as Spark's messages and the checks of rows otherwise would. */
    public CarbideException hideIn(CarbideException failure) {
        if (access.isAdministrator() || failure.code() == ErrorCode.PERMISSION_DENIED) {
            return failure;
        }
        if (failure.code() == ErrorCode.INTERNAL_ERROR
                && !restrictions.inForce().isEmpty()) {
            // Such a message may quote the plan, with the text of a mask.
            return new CarbideException(
                    failure.code(), "The statement failed; the server's log says why", null, failure);
        }
        String message = String.valueOf(failure.getMessage());
        for (DataName table : Sets.union(resolved, targets)) {
            Collection<String> columns =
                    tables.columnsOf(table).orElse(Map.of()).values();
            for (String column : columns) {
                // An UPDATE's rows are the table's, not the sender's own.
                boolean isHidden = notes.isUpdateOf(table) && failure.code() == ErrorCode.MAPPING_VIOLATED
                        ? !access.reads(table.withColumn(column))
                        : !access.seesColumn(table.database(), table.table(), column);
                if (isHidden && (failure.code() == ErrorCode.COLUMN_NOT_FOUND || mentions(message, column))) {
                    access.requireColumn(table.withColumn(column), columns);
                }
            }
        }
        return failure;
    }

    /** Spark puts backquotes around a name, and around each part of one that has dots. */
    private static boolean mentions(String message, String column) {
        return Pattern.compile("(?iu)(?<!\\w)" + Pattern.quote(column.replace("`", "")) + "(?!\\w)")
                .matcher(message + " " + message.replace("`", ""))
                .find();
    }

    @Override
    public void close() {
        changes.finish();
    }
}
