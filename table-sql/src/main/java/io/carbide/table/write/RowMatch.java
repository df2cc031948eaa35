package io.carbide.table.write;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Transaction;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.scan.TableScan;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableName;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.AliasIdentifier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import scala.Option;

/**
 * The rows that a DELETE, an UPDATE or an overwrite is about. One pass finds the files that hold any; only those are
 * written again, so readers never have deletes to apply.
 */
final class RowMatch {
    private final Transaction transaction;
    private final StatementContext context;
    /** The table's rows, with their file as a last column. */
    private final LogicalPlan rows;

    private final UnaryOperator<LogicalPlan> matching;
    private final UnaryOperator<LogicalPlan> others;

    private RowMatch(
            Transaction transaction,
            StatementContext context,
            LogicalPlan rows,
            UnaryOperator<LogicalPlan> matching,
            UnaryOperator<LogicalPlan> others) {
        this.transaction = transaction;
        this.context = context;
        this.rows = rows;
        this.matching = matching;
        this.others = others;
    }

    static RowMatch of(Expression condition, Transaction transaction, StatementContext context) {
        return of(condition, Optional.empty(), transaction, context);
    }

    /** @param alias the name by which the condition knows the table */
    static RowMatch of(
            Expression condition, Optional<String> alias, Transaction transaction, StatementContext context) {
        TableName name = transaction.base().name();
        LogicalPlan table = new SubqueryAlias(
                alias.map(AliasIdentifier::new)
                        .orElse(new AliasIdentifier(
                                name.table(),
                                Scala.seq(List.of(CatalogManager.SESSION_CATALOG_NAME(), name.database())))),
                TableScan.readWithPositions(transaction.base(), transaction.keptFiles()));
        LogicalPlan analyzed = Plans.atInstant(context.analyze(new Filter(condition, table)), Instant.now());
        if (!(analyzed instanceof Filter filter)
                || !Plans.expressions(filter).stream().allMatch(Expression::deterministic)) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "The condition of a write must be deterministic, since it is evaluated twice");
        }
        Expression isNotTrue = new Not(new Coalesce(Scala.seq(List.of(filter.condition(), Literal.FalseLiteral()))));
        return new RowMatch(
                transaction,
                context,
                filter.child(),
                input -> new Filter(filter.condition(), input),
                input -> new Filter(isNotTrue, input));
    }

    /** The rows that have, in these columns, values that the transaction has added. */
    static RowMatch replacedByAdded(List<Column> columns, Transaction transaction, StatementContext context) {
        LogicalPlan added = TableScan.read(transaction.base(), transaction.addedFiles());
        List<Attribute> keys = columns.stream()
                .map(column -> valueOf(column, added, transaction))
                .toList();
        List<InternalRow> values = context.collect(new Aggregate(Scala.seq(keys), Scala.seq(keys), added));
        LogicalPlan present = new LocalRelation(Scala.seq(keys), Scala.seq(values), false);

        LogicalPlan rows = TableScan.readWithPositions(transaction.base(), transaction.keptFiles());
        Option<Expression> same = Option.apply(Expressions.and(columns.stream()
                .map(column ->
                        new EqualNullSafe(valueOf(column, rows, transaction), valueOf(column, added, transaction)))
                .toList()));
        return new RowMatch(
                transaction,
                context,
                rows,
                input -> new Join(input, present, LeftSemi$.MODULE$, same, JoinHint.NONE()),
                input -> new Join(input, present, LeftAnti$.MODULE$, same, JoinHint.NONE()));
    }

    private static Attribute valueOf(Column column, LogicalPlan rows, Transaction transaction) {
        return Plans.output(rows).get(transaction.definition().positionOf(column.id()));
    }

    /** For a condition that the sender wrote: the number of rows that it matches tells of the columns in it. */
    RowMatch checked() {
        context.guard().picks(matching.apply(rows));
        return this;
    }

    boolean isEmpty() {
        return countByFile().isEmpty();
    }

    long delete(TableWriter writer) {
        Map<DataFile, Long> matches = countByFile();
        List<DataFile> partlyMatched = matches.keySet().stream()
                .filter(file -> !Objects.equals(matches.get(file), file.rows()))
                .toList();
        long kept = partlyMatched.isEmpty() ? 0 : writer.write(withoutFile(others.apply(rowsOf(partlyMatched))));
        return replace(matches, kept + sum(matches));
    }

    /** @param changed gives the matching rows' new values as named columns */
    long update(UnaryOperator<LogicalPlan> changed, TableWriter writer) {
        // Analyzed first, so that a bad assignment is refused even when no row matches.
        LogicalPlan assigned = context.analyze(changed.apply(rows));
        context.guard().updates(assigned);
        writer.conform(assigned);
        Map<DataFile, Long> matches = countByFile();
        if (matches.isEmpty()) {
            return 0;
        }
        LogicalPlan touched = rowsOf(List.copyOf(matches.keySet()));
        LogicalPlan updated = writer.conform(context.analyze(changed.apply(matching.apply(touched))));
        LogicalPlan all = new Union(Scala.seq(List.of(updated, withoutFile(others.apply(touched)))), false, false);
        return replace(matches, writer.write(context.analyze(all)));
    }

    private long replace(Map<DataFile, Long> matches, long accountedFor) {
        if (accountedFor != matches.keySet().stream().mapToLong(DataFile::rows).sum()) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "The condition matched different rows when evaluated again, so nothing was changed. Does it read a table that is changing?");
        }
        transaction.retire(matches.keySet());
        transaction.carry(accountedFor - sum(matches));
        return sum(matches);
    }

    private static long sum(Map<DataFile, Long> matches) {
        return matches.values().stream().mapToLong(Long::longValue).sum();
    }

    private Map<DataFile, Long> countByFile() {
        if (transaction.keptFiles().isEmpty()) {
            return Map.of();
        }
        Attribute file = rows.output().apply(rows.output().size() - 2);
        NamedExpression count = Expressions.count(Literal.TrueLiteral());
        Map<String, DataFile> files =
                transaction.keptFiles().stream().collect(Collectors.toMap(DataFile::name, each -> each));
        Map<DataFile, Long> matches = new LinkedHashMap<>();
        for (InternalRow row : context.collect(
                new Aggregate(Scala.seqOf(file), Scala.seq(List.of(file, count)), matching.apply(rows)))) {
            matches.put(requireNonNull(files.get(row.getString(0))), row.getLong(1));
        }
        return matches;
    }

    private LogicalPlan rowsOf(List<DataFile> files) {
        return Plans.transformUp(
                rows,
                node -> node instanceof TableScan scan
                        ? scan.withSource(ScanSource.of(transaction.base(), files))
                        : node);
    }

    private static LogicalPlan withoutFile(LogicalPlan plan) {
        return Plans.project(Plans.output(plan).subList(0, plan.output().size() - 2), plan);
    }
}
