package io.carbide.table.write;

import io.carbide.engine.assign.MatchFieldsByName;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.mapping.DeclaredMapping;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Author;
import io.carbide.store.TableStore;
import io.carbide.store.Transaction;
import io.carbide.store.manifest.Version;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import io.carbide.store.write.StoreAssignment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** INSERT INTO and INSERT OVERWRITE. */
record InsertRows(TableStore store, TableName name, InsertIntoStatement insert, LogicalPlan query) implements Command {
    @Override
    public boolean sharesTable(StatementContext context) {
        return !insert.overwrite();
    }

    @Override
    public Result run(StatementContext context) {
        Author author = Author.of(insert.overwrite() ? Version.Kind.OVERWRITE : Version.Kind.INSERT, context);
        if (!insert.overwrite()) {
            try (Transaction transaction = store.beginAppend(name, author)) {
                PartitionClause clause = clauseFor(transaction, context);
                LogicalPlan given = named(clause, transaction.definition(), context);
                // Rows that come of the table's own must be made with no other writer at work. Only analysis tells.
                if (!store.pins(context).release(name)) {
                    return write(given, clause, transaction, context);
                }
            }
        }
        try (Transaction transaction = store.begin(name, author)) {
            PartitionClause clause = clauseFor(transaction, context);
            return write(named(clause, transaction.definition(), context), clause, transaction, context);
        }
    }

    private PartitionClause clauseFor(Transaction transaction, StatementContext context) {
        return PartitionClause.of(Scala.map(insert.partitionSpec()), transaction.definition(), context);
    }

    private Result write(LogicalPlan given, PartitionClause clause, Transaction transaction, StatementContext context) {
        Optional<Overwrite> overwrite = insert.overwrite()
                ? Optional.of(Overwrite.of(clause, transaction.definition(), context))
                : Optional.empty();
        if (insert.ifPartitionNotExists()
                && !RowMatch.of(clause.condition(), transaction, context).isEmpty()) {
            return Result.written(0);
        }
        TableWriter writer = new TableWriter(transaction, context);
        long rows = writer.append(given);
        overwrite.ifPresent(replaced -> replaced.remove(transaction, writer, context));
        writer.commit();
        return Result.written(rows);
    }

    /** The query's values under the names of the columns that they go to. */
    private LogicalPlan named(PartitionClause clause, TableDefinition table, StatementContext context) {
        InsertedValues given = new InsertedValues(query, context);
        List<InsertedValues.Value> values = given.values();
        List<Column> targets = insert.byName()
                ? values.stream()
                        .map(value -> table.column(value.attribute().name()))
                        .toList()
                : targetsByPosition(values, clause, table, context);
        List<NamedExpression> columns = new ArrayList<>();
        for (int i = 0; i < targets.size(); i++) {
            Column column = targets.get(i);
            InsertedValues.Value value = values.get(i);
            boolean isComputed = DeclaredMapping.computes(table, column);
            if (isComputed && value.flag().isPresent()) {
                throw ErrorCode.NOT_SUPPORTED.error(
                        "A mapping computes %s, so it must be DEFAULT in all rows or in none", column.name());
            }
            if (!(isComputed && value.isDefault())) {
                columns.add(Expressions.alias(valueFor(column, value, context), column.name()));
            }
        }
        clause.fixed().forEach((column, value) -> columns.add(Expressions.alias(value, column.name())));
        return Plans.project(columns, given.rows());
    }

    private Expression valueFor(Column column, InsertedValues.Value value, StatementContext context) {
        if (value.isDefault()) {
            return ColumnDefaults.of(context).valueOf(column);
        }
        Attribute given = value.attribute();
        Expression written = insert.byName() ? MatchFieldsByName.always(given, column.name(), column.type()) : given;
        return value.flag().isEmpty()
                ? written
                : new If(
                        value.flag().get(),
                        ColumnDefaults.of(context).valueOf(column),
                        StoreAssignment.convert(written, column, context));
    }

    private List<Column> targetsByPosition(
            List<InsertedValues.Value> values,
            PartitionClause clause,
            TableDefinition table,
            StatementContext context) {
        List<Column> targets = insert.userSpecifiedCols().isEmpty()
                ? unlistedTargets(values, clause, table, context)
                : Scala.list(insert.userSpecifiedCols()).stream()
                        .map(table::column)
                        .toList();
        if (values.size() != targets.size()) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "The rows have %d columns, but the INSERT into %s needs %d: %s",
                    values.size(), name, targets.size(), namesOf(targets));
        }
        return targets;
    }

    /**
     * Hive's partition columns come last in an INSERT, but need not in the table. Then the table's own {@code SELECT *},
     * which is in the other order, is known by its names.
     */
    private List<Column> unlistedTargets(
            List<InsertedValues.Value> values,
            PartitionClause clause,
            TableDefinition table,
            StatementContext context) {
        List<Column> declared = table.columns().stream()
                .filter(column -> !clause.fixed().containsKey(column))
                .collect(Collectors.toCollection(ArrayList::new));
        List<Column> computed = declared.stream()
                .filter(column -> DeclaredMapping.computes(table, column))
                .toList();
        if (values.size() == declared.size() - computed.size()) {
            declared.removeAll(computed);
        }
        boolean expectsPartitionsLast =
                HiveStyleWrites.areAsOnParquet(table, context) || !clause.open().isEmpty();
        if (!expectsPartitionsLast || haveNamesOf(declared, values)) {
            return declared;
        }
        List<Column> targets = HiveStyleWrites.partitionsLast(table).stream()
                .filter(declared::contains)
                .toList();
        if (!targets.equals(declared) && !haveNamesOf(targets, values)) {
            context.warn(
                    "The values went to %s in this order, since partition columns come last. Name the columns to be sure"
                            .formatted(namesOf(targets)));
        }
        return targets;
    }

    private static boolean haveNamesOf(List<Column> columns, List<InsertedValues.Value> values) {
        return columns.size() == values.size()
                && IntStream.range(0, values.size()).allMatch(at -> columns.get(at)
                        .name()
                        .equalsIgnoreCase(values.get(at).attribute().name()));
    }

    private static String namesOf(List<Column> columns) {
        return columns.stream().map(Column::name).collect(Collectors.joining(", "));
    }
}
