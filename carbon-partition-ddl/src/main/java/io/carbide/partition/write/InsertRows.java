package io.carbide.partition.write;

import io.carbide.engine.ErrorCode;
import io.carbide.engine.Expressions;
import io.carbide.engine.Plans;
import io.carbide.engine.Scala;
import io.carbide.engine.sql.Command;
import io.carbide.engine.sql.Result;
import io.carbide.engine.sql.StatementContext;
import io.carbide.partition.mapping.DeclaredMapping;
import io.carbide.partition.scheme.Scheme;
import io.carbide.store.TableStore;
import io.carbide.store.Transaction;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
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
            long rows = writer.append(named(context.analyze(query), clause, transaction.definition()));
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

    private LogicalPlan named(LogicalPlan rows, PartitionClause clause, TableDefinition table) {
        List<Attribute> values = Plans.output(rows);
        List<Column> targets = new ArrayList<>(Scala.list(insert.userSpecifiedCols()).stream()
                .map(table::column)
                .toList());
        if (targets.isEmpty()) {
            table.columns().stream()
                    .filter(column -> !clause.fixed().containsKey(column))
                    .forEach(targets::add);
            if (values.size() == targets.size() - 1
                    && !DeclaredMapping.of(table).isEmpty()) {
                targets.remove(table.column(Scheme.of(table).orElseThrow().column()));
            }
        }
        if (values.size() != targets.size()) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "The rows have %d columns, but the INSERT into %s needs %d: %s",
                    values.size(),
                    name,
                    targets.size(),
                    targets.stream().map(Column::name).collect(Collectors.joining(", ")));
        }
        List<NamedExpression> columns = new ArrayList<>();
        targets.forEach(column -> columns.add(Expressions.alias(values.get(columns.size()), column.name())));
        clause.fixed().forEach((column, value) -> columns.add(Expressions.alias(value, column.name())));
        return Plans.project(columns, rows);
    }
}
