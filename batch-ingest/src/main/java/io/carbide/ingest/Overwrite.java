package io.carbide.ingest;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.statement.StatementContext;
import io.carbide.ingest.row.RowCheck;
import io.carbide.store.table.TableDefinition;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** The predicate of {@code --overwrite-where}: the table's rows that match it go, and each new row must match it. */
final class Overwrite {
    private final String text;
    private final TableDefinition table;
    private final Expression condition;

    Overwrite(String text, TableDefinition table, StatementContext context) {
        this.text = text;
        this.table = table;
        List<Attribute> columns = table.columns().stream()
                .<Attribute>map(column -> Expressions.attribute(column.name(), column.type()))
                .toList();
        this.condition =
                RowPredicate.parse(LoadOption.OVERWRITE_WHERE, text, context).on(columns, table.name());
    }

    List<String> columns() {
        return Plans.find(condition, Attribute.class).stream()
                .map(Attribute::name)
                .toList();
    }

    /** The predicate with its columns named, as {@link TableWriter#delete} takes it. */
    Expression condition() {
        return Plans.transformUp(
                condition, node -> node instanceof Attribute column ? UnresolvedAttribute.quoted(column.name()) : node);
    }

    /** Fails the load at a row that does not match. */
    RowCheck check() {
        Expression bound = Plans.transformUp(
                condition,
                node -> node instanceof Attribute column
                        ? LoadTarget.valueOf(table.column(column.name()), table)
                        : node);
        String reason = "the row does not match --overwrite-where " + text;
        return () -> {
            BasePredicate matches = RowCheck.evaluator(bound);
            return row -> matches.eval(row) ? Optional.empty() : Optional.of(new RowCheck.Refusal(reason, true));
        };
    }
}
