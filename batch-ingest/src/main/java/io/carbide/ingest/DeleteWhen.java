package io.carbide.ingest;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.statement.StatementContext;
import io.carbide.ingest.file.ColumnFinder;
import io.carbide.ingest.value.TargetColumn;
import io.carbide.store.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** The predicate of {@code --delete-when}. A name in it that is no column's is a field of the input, read as text. */
final class DeleteWhen {
    /** Spark's grammar takes these for names. */
    private static final Set<String> CLOCKS = Set.of("current_date", "current_timestamp");

    private final RowPredicate predicate;

    DeleteWhen(String text, StatementContext context) {
        this.predicate = RowPredicate.parse(LoadOption.DELETE_WHEN, text, context);
    }

    /** The fields that it reads and that fill none of these columns. */
    List<String> fieldsBeside(List<String> columns) {
        List<String> known = new ArrayList<>(columns);
        Plans.find(predicate.parsed(), Expression.class).forEach(node -> nameIn(node)
                .filter(name -> new ColumnFinder(known).find(name).isEmpty())
                .ifPresent(known::add));
        return List.copyOf(known.subList(columns.size(), known.size()));
    }

    /** The predicate on rows that have these columns, which include its {@linkplain #fieldsBeside fields}. */
    Expression boundTo(List<TargetColumn> columns, TableName table) {
        ColumnFinder finder =
                new ColumnFinder(columns.stream().map(TargetColumn::name).toList());
        Expression named = Plans.transformUp(predicate.parsed(), node -> nameIn(node)
                .flatMap(finder::find)
                .<Expression>map(UnresolvedAttribute::quoted)
                .orElse(node));
        // A flag that the table lacks is text, which SQL would not take for a condition.
        Expression condition =
                named instanceof UnresolvedAttribute ? new EqualTo(named, Expressions.literalOf(true)) : named;
        List<Attribute> input = LoadTarget.attributesOf(columns);
        return Expressions.bind(
                new RowPredicate(predicate.option(), condition, predicate.context()).on(input, table), input);
    }

    private static Optional<String> nameIn(Expression node) {
        return node instanceof UnresolvedAttribute use && use.nameParts().size() == 1
                ? Optional.of(use.nameParts().head()).filter(name -> !CLOCKS.contains(name.toLowerCase(Locale.ROOT)))
                : Optional.empty();
    }
}
