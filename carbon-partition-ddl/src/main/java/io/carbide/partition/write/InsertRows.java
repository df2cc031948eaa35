package io.carbide.partition.write;

import io.carbide.engine.ErrorCode;
import io.carbide.engine.Expressions;
import io.carbide.engine.Plans;
import io.carbide.engine.Scala;
import io.carbide.engine.sql.Command;
import io.carbide.engine.sql.Result;
import io.carbide.engine.sql.StatementContext;
import io.carbide.partition.mapping.DeclaredMapping;
import io.carbide.store.TableStore;
import io.carbide.store.Transaction;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import io.carbide.store.write.StoreAssignment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** INSERT INTO and INSERT OVERWRITE. */
record InsertRows(TableStore store, TableName name, InsertIntoStatement insert, LogicalPlan query) implements Command {
    @Override
    public Result run(StatementContext context) {
        if (insert.ifPartitionNotExists()) {
            throw ErrorCode.NOT_SUPPORTED.error("INSERT OVERWRITE ... IF NOT EXISTS is not supported");
        }
        try (Transaction transaction = store.begin(name)) {
            PartitionClause clause =
                    PartitionClause.of(Scala.map(insert.partitionSpec()), transaction.definition(), context.zone());
            TableWriter writer = new TableWriter(transaction, context);
            long rows = writer.append(named(clause, transaction.definition(), context));
            if (insert.overwrite()) {
                removeOverwritten(clause, transaction, writer, context);
            }
            writer.commit();
            return Result.written(rows);
        }
    }

    private static void removeOverwritten(
            PartitionClause clause, Transaction transaction, TableWriter writer, StatementContext context) {
        if (!clause.open().isEmpty()) {
            List<Column> columns = Stream.concat(clause.fixed().keySet().stream(), clause.open().stream())
                    .toList();
            if (!transaction.addedFiles().isEmpty()) {
                RowMatch.replacedByAdded(columns, transaction, context).delete(writer);
            }
        } else if (clause.fixed().isEmpty()) {
            transaction.retire(transaction.keptFiles());
        } else {
            writer.delete(clause.condition());
        }
    }

    /** The query's values under the names of the columns that they go to. */
    private LogicalPlan named(PartitionClause clause, TableDefinition table, StatementContext context) {
        InsertedValues given = new InsertedValues(query, context);
        List<InsertedValues.Value> values = given.values();
        List<Column> targets = insert.byName()
                ? values.stream()
                        .map(value -> table.column(value.attribute().name()))
                        .toList()
                : targetsByPosition(values.size(), clause, table);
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
        Expression written = insert.byName() ? MatchFieldsByName.in(value.attribute(), column) : value.attribute();
        return value.flag().isEmpty()
                ? written
                : new If(
                        value.flag().get(),
                        ColumnDefaults.of(context).valueOf(column),
                        StoreAssignment.convert(written, column, context.zone()));
    }

    private List<Column> targetsByPosition(int values, PartitionClause clause, TableDefinition table) {
        List<Column> targets = new ArrayList<>(Scala.list(insert.userSpecifiedCols()).stream()
                .map(table::column)
                .toList());
        if (targets.isEmpty()) {
            table.columns().stream()
                    .filter(column -> !clause.fixed().containsKey(column))
                    .forEach(targets::add);
            if (values == targets.size() - 1) {
                targets.removeIf(column -> DeclaredMapping.computes(table, column));
            }
        }
        if (values != targets.size()) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "The rows have %d columns, but the INSERT into %s needs %d: %s",
                    values,
                    name,
                    targets.size(),
                    targets.stream().map(Column::name).collect(Collectors.joining(", ")));
        }
        return targets;
    }
}
