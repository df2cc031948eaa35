package io.carbide.ingest;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.statement.StatementContext;
import io.carbide.ingest.row.RowCheck;
import io.carbide.ingest.value.TargetColumn;
import io.carbide.partition.mapping.MappingFunction;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.table.write.RowChecks;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Predicate$;

/**
 * The rows that a load reads, seen as rows of its table. They are checked as they are read, since only then are their file
 * and line known.
 *
 * @param columns those that the rows have: all but a partition column that a mapping computes
 */
record ReadRows(TableDefinition table, List<TargetColumn> columns, StatementContext context) {
    /** An expression that takes the column's value from such a row. */
    Expression valueOf(Column column) {
        int position = columns.stream().map(TargetColumn::name).toList().indexOf(column.name());
        if (position >= 0) {
            return new BoundReference(position, column.type(), true);
        }
        MappingFunction formula = MappingFunction.of(table, context).get(0);
        return Expressions.cast(
                formula.applyTo(valueOf(table.column(formula.mapping().column()))), column.type(), context.zone());
    }

    /** A row that breaks a mapping, or has expired by this time, is a bad row. */
    RowCheck checkRules(Instant now) {
        List<MappingFunction> mappings = MappingFunction.of(table, context);
        // The mapping that computes the partition column cannot be broken.
        int computing = table.columns().size() - columns.size();
        return RowChecks.rules(table, mappings.subList(computing, mappings.size()), this::valueOf, now).stream()
                .map(ReadRows::check)
                .reduce(RowCheck::and)
                .orElse(RowCheck.NONE);
    }

    private static RowCheck check(RowChecks.Rule rule) {
        return () -> {
            BasePredicate holds = Predicate$.MODULE$.create(rule.holds());
            return row -> holds.eval(row)
                    ? Optional.empty()
                    : Optional.of(new RowCheck.Refusal(
                            "the row " + rule.breach() + ": " + rule.detail().eval(row), false));
        };
    }
}
