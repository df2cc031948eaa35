package io.carbide.table.ddl;

import com.google.common.collect.Comparators;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.failure.Failures;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Author;
import io.carbide.store.SideFileUpkeep;
import io.carbide.store.TableStore;
import io.carbide.store.Transaction;
import io.carbide.store.manifest.Version;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.summary.Summary;
import io.carbide.store.summary.SummaryKind;
import io.carbide.store.summary.SummaryQuery;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import io.carbide.table.write.TableWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.internal.SQLConf;

/**
 * CREATE MATERIALIZED VIEW. It commits the definition, and then summarizes the files that are already there while others go on
 * writing. The view is exact from the commit on, since queries read the rows of a file that has no summary yet.
 *
 * @param name as written
 * @param query parsed from the text
 */
record CreateSummary(TableStore store, List<String> name, boolean ifNotExists, LogicalPlan query, String text)
        implements Command {
    private static final int MAX_SUMMARIES = 16;

    /** Whether it shrinks the rows is judged on the largest files, and only if they have enough rows to tell. */
    private static final int FILES_JUDGED = 10;

    private static final long FEWEST_ROWS_JUDGED = 100;

    @Override
    public void authorize(StatementContext context) {
        context.guard().require(Privilege.ALTER, tableAsWritten(context));
        context.guard().require(Privilege.SELECT, tableAsWritten(context));
    }

    private List<String> tableAsWritten(StatementContext context) {
        List<LogicalPlan> leaves = Scala.list(query.collectLeaves());
        if (leaves.size() != 1
                || !(leaves.get(0) instanceof UnresolvedRelation table)
                || query.subqueriesAll().nonEmpty()
                || !Plans.find(query, UnresolvedWith.class).isEmpty()) {
            throw SummaryQuery.wrongForm();
        }
        if (context.session().sessionState().catalog().isTempView(table.multipartIdentifier())) {
            throw ErrorCode.NOT_SUPPORTED.error("A materialized view needs a CarbonData table, not a temporary view");
        }
        return Scala.list(table.multipartIdentifier());
    }

    @Override
    public Result run(StatementContext context) {
        TableName table = TableName.of(tableAsWritten(context), context);
        TableName view = TableName.of(name, context);
        if (!view.database().equals(table.database())) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "A materialized view lies in its table's database; name it %s.%s", table.database(), view.table());
        }
        try {
            create(view, table, context);
        } catch (CarbideException e) {
            // Another statement may have made it since this one began.
            if (!ifNotExists || e.code() != ErrorCode.ALREADY_EXISTS || store.isTaken(view)) {
                throw e;
            }
        }
        return Result.none();
    }

    private void create(TableName view, TableName table, StatementContext context) {
        context.guard().require(Privilege.CREATE, List.of(view.database(), view.table()));
        store.pins(context).get(table);
        // For the allow-list, and for errors at their places in the statement.
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (String column : context.analyze(query).schema().fieldNames()) {
            if (!names.add(column)) {
                throw ErrorCode.INVALID_STATEMENT.error("The materialized view has two columns named %s", column);
            }
        }
        store.pins(context).release(table);
        SummaryKind kind;
        try (Transaction transaction = store.begin(table, Author.of(Version.Kind.ALTER, context))) {
            kind = define(view, transaction, context);
            new TableWriter(transaction, context).commit();
        }
        build(kind, table, context);
    }

    private SummaryKind define(TableName view, Transaction transaction, StatementContext context) {
        TableDefinition table = transaction.definition();
        List<Summary> summaries = new ArrayList<>(Summary.of(table));
        if (view.equals(table.name()) || Summary.find(table, view.table()).isPresent()) {
            throw ErrorCode.ALREADY_EXISTS.error("Table or view %s already exists", view);
        }
        if (summaries.size() == MAX_SUMMARIES) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                    "Table %s has %d materialized views, which is the limit: each write keeps them all",
                    table.name(), MAX_SUMMARIES);
        }
        SQLConf conf = context.session().sessionState().conf();
        // The version makes it differ from every other that the table has had.
        String id = "v" + (transaction.base().version() + 1);
        Summary summary = SummaryQuery.narrowed(
                new Summary(
                        view.database(),
                        view.table(),
                        id,
                        text,
                        context.zone().getId(),
                        conf.ansiEnabled(),
                        table.columns()),
                context.session());
        SummaryKind kind = SummaryKind.of(summary, context.session());
        summaries.add(summary);
        transaction.define(Summary.attach(summaries, table));
        return kind;
    }

    /** The view exists by now, so a failure here is only a warning. */
    private void build(SummaryKind kind, TableName table, StatementContext context) {
        try {
            context.control().reacquireSlot();
            Snapshot pinned = store.pins(context).get(table);
            if (Summary.of(pinned.definition()).contains(kind.summary())) {
                List<DataFile> files =
                        SideFileUpkeep.lacking(kind, pinned.files()).toList();
                warnIfLarge(kind, store.sideFiles().build(pinned, kind, files), context);
            }
        } catch (Exception e) {
            // Spark throws checked exceptions that it does not declare.
            context.warn(
                    "The materialized view exists, and the background will summarize the table's files. This statement could not: "
                            + context.cancellation()
                                    .reason()
                                    .orElseGet(() -> Failures.classify(e))
                                    .getMessage());
        }
    }

    private static void warnIfLarge(SummaryKind kind, Snapshot table, StatementContext context) {
        List<DataFile> largest = table.files().stream()
                .collect(Comparators.greatest(FILES_JUDGED, Comparator.comparingLong(DataFile::rows)));
        long rows = FileSet.rowsOf(largest);
        long groups = largest.stream()
                .mapToLong(file -> kind.read(file, table.cache())
                        .map(stored -> (long) stored.size())
                        .orElse(file.rows()))
                .sum();
        if (rows >= FEWEST_ROWS_JUDGED && 2 * groups > rows) {
            context.warn(
                    kind.summary().fullName()
                            + " does not shrink the data, so it will make few queries quicker and each write slower. Files hold more than"
                            + " one group for every two rows, or too many groups, or a row on which an expression fails. Group by fewer or coarser keys");
        }
    }
}
