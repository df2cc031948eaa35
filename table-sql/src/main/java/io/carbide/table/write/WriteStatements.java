package io.carbide.table.write;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementHandler;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.scheme.Scheme;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Author;
import io.carbide.store.TableStore;
import io.carbide.store.Targets;
import io.carbide.store.Transaction;
import io.carbide.store.manifest.Version;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.analysis.UnresolvedPartitionSpec;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.DropPartitions;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OverwriteByExpression;
import org.apache.spark.sql.catalyst.plans.logical.TruncatePartition;
import org.apache.spark.sql.catalyst.plans.logical.TruncateTable;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Some;

/** The statements that change a table's rows. */
public final class WriteStatements implements StatementHandler {
    private final TableStore store;

    public WriteStatements(TableStore store) {
        this.store = store;
    }

    @Override
    public Optional<Command> takeOver(LogicalPlan parsed, StatementContext context) {
        LogicalPlan statement = CommonTables.movedInto(parsed);
        return Targets.storedTable(statement, store, context).map(name -> commandFor(statement, parsed, name));
    }

    private @Nullable Command commandFor(LogicalPlan statement, LogicalPlan parsed, TableName name) {
        if (statement instanceof InsertIntoStatement insert) {
            return new InsertRows(
                    store,
                    name,
                    insert,
                    parsed instanceof UnresolvedWith with
                            ? new UnresolvedWith(insert.query(), with.cteRelations())
                            : insert.query());
        }
        if (statement instanceof OverwriteByExpression) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "INSERT ... REPLACE WHERE is not supported; use INSERT OVERWRITE with PARTITION, or DELETE and INSERT");
        }
        if (statement instanceof DeleteFromTable delete) {
            return write(name, Version.Kind.DELETE, (transaction, writer, context) -> {
                TargetRows rows = TargetRows.of(
                        transaction.base(), transaction.keptFiles(), TargetRows.aliasOf(delete.table()), context);
                return delete.condition().equals(Literal.TrueLiteral()) && rows.areWhole()
                        ? deleteAll(transaction)
                        : RowMatch.of(delete.condition(), rows, context)
                                .checked()
                                .delete(writer);
            });
        }
        if (statement instanceof UpdateTable update) {
            return write(name, Version.Kind.UPDATE, (transaction, writer, context) -> {
                RowMatch match = RowMatch.of(
                        Scala.optional(update.condition()).orElse(Literal.TrueLiteral()),
                        TargetRows.aliasOf(update.table()),
                        transaction,
                        context);
                Assignments set = Assignments.of(Scala.list(update.assignments()), transaction.definition());
                return match.checked().update(set.inPlaceOf(Plans.output(match.matching()), context), writer);
            });
        }
        if (parsed instanceof TruncateTable) {
            return write(name, Version.Kind.TRUNCATE, (transaction, writer, context) -> deleteAll(transaction));
        }
        if (parsed instanceof TruncatePartition truncate) {
            return write(
                    name,
                    Version.Kind.TRUNCATE,
                    (transaction, writer, context) -> writer.delete(conditionOf(
                            ((UnresolvedPartitionSpec) truncate.partitionSpec()).spec(), transaction, context)));
        }
        if (parsed instanceof DropPartitions drop) {
            return write(
                    name,
                    Version.Kind.ALTER,
                    (transaction, writer, context) -> dropHivePartitions(drop, transaction, writer, context));
        }
        return null;
    }

    /** A change to rows, which tells how many it touched. */
    @FunctionalInterface
    private interface Change {
        long apply(Transaction transaction, TableWriter writer, StatementContext context);
    }

    private Command write(TableName name, Version.Kind kind, Change change) {
        return context -> {
            try (Transaction transaction = store.begin(name, Author.of(kind, context))) {
                TableWriter writer = new TableWriter(transaction, context);
                long rows = change.apply(transaction, writer, context);
                writer.commit();
                return Result.written(rows);
            }
        };
    }

    private static long deleteAll(Transaction transaction) {
        transaction.retire(transaction.base().files());
        return transaction.base().files().rows();
    }

    private static long dropHivePartitions(
            DropPartitions drop, Transaction transaction, TableWriter writer, StatementContext context) {
        if (Scheme.of(transaction.definition())
                .filter(scheme -> scheme.kind() != Scheme.Kind.HIVE)
                .isPresent()) {
            throw ErrorCode.INVALID_PARTITION.error(
                    "DROP PARTITION (column = value) is for Hive-style partitions; write DROP PARTITION (id) or DROP PARTITION FOR ('value')");
        }
        Expression condition = Scala.list(drop.parts()).stream()
                .map(part -> conditionOf(((UnresolvedPartitionSpec) part).spec(), transaction, context))
                .reduce(Or::new)
                .orElseThrow();
        long rows = writer.delete(condition);
        if (rows == 0 && !drop.ifExists()) {
            throw ErrorCode.INVALID_PARTITION.error(
                    "Table %s has no such partition", transaction.base().name());
        }
        return rows;
    }

    private static Expression conditionOf(
            scala.collection.Map<String, String> spec, Transaction transaction, StatementContext context) {
        Map<String, Option<String>> values = new LinkedHashMap<>();
        Scala.map(spec).forEach((column, value) -> values.put(column, new Some<>(value)));
        return PartitionClause.of(values, transaction.definition(), context).condition();
    }

    @Override
    public Optional<LogicalPlan> explain(LogicalPlan written, StatementContext context) {
        LogicalPlan parsed = CommonTables.movedInto(written);
        if (!(parsed instanceof UpdateTable || parsed instanceof DeleteFromTable)) {
            return Optional.empty();
        }
        Expression condition = parsed instanceof UpdateTable update
                ? Scala.optional(update.condition()).orElse(Literal.TrueLiteral())
                : ((DeleteFromTable) parsed).condition();
        return Targets.storedTable(parsed, store, context).map(name -> {
            context.guard().require(Privilege.SELECT, List.of(name.database(), name.table()));
            Snapshot table = store.pins(context).get(name);
            TargetRows rows = TargetRows.of(
                    table, table.files(), TargetRows.aliasOf(parsed.children().head()), context);
            return RowMatch.of(condition, rows, context).matching();
        });
    }
}
