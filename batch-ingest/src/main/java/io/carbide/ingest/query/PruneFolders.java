package io.carbide.ingest.query;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.ingest.ExaminedFiles;
import io.carbide.ingest.file.Header;
import io.carbide.ingest.file.Lines;
import io.carbide.ingest.file.Outline;
import io.carbide.ingest.file.Part;
import io.carbide.ingest.row.ColumnMatch;
import io.carbide.ingest.row.RowCheck;
import io.carbide.ingest.row.RowConverter;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/**
 * Leaves out the files whose folders' keys rule out a filter.
 *
 * <pre>
 * Filter(color = 'red', sales/color=red and sales/color=blue)   becomes   Filter(color = 'red', sales/color=red)
 * </pre>
 *
 * The filter stays. A file goes only if all of its rows have the folder's value, and a term is not true of that.
 */
public final class PruneFolders implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return Plans.transformUp(plan, node -> {
            if (!(node instanceof Filter filter
                    && filter.child() instanceof DataSourceV2Relation relation
                    && relation.table() instanceof QueriedFiles table)) {
                return node;
            }
            QueriedFiles kept = table.keeping(partsFor(filter.condition(), Plans.output(relation), table.files()));
            return new Filter(
                    filter.condition(),
                    relation.copy(
                            kept, relation.output(), relation.catalog(), relation.identifier(), relation.options()));
        });
    }

    /** @param columns the positions of those that it reads */
    private record Term(BasePredicate holds, List<Integer> columns) {}

    private static List<Part> partsFor(Expression condition, List<Attribute> columns, ExaminedFiles files) {
        List<Term> terms = Expressions.conjuncts(condition).stream()
                .filter(term -> Plans.find(term, Expression.class).stream()
                        .allMatch(node -> node instanceof Attribute || Plans.dependsOnItsArgumentsAlone(node)))
                .map(term -> Expressions.bind(term, columns))
                .map(term -> new Term(
                        RowCheck.evaluator(term),
                        Plans.find(term, BoundReference.class).stream()
                                .map(BoundReference::ordinal)
                                .toList()))
                .toList();
        RowConverter converter = new RowConverter(files.recipe());
        return files.parts().stream()
                .filter(part -> mayMatch(part, terms, files.recipe().match(), converter))
                .toList();
    }

    private static boolean mayMatch(Part part, List<Term> terms, ColumnMatch match, RowConverter converter) {
        Header header = part.header();
        List<Integer> fields = requireNonNull(match.fields().get(header));
        List<Term> decided = terms.stream()
                .filter(term -> term.columns().stream().map(fields::get).allMatch(header::isOfFolder))
                .toList();
        if (decided.isEmpty()) {
            return true;
        }
        converter.begin(header);
        try (Lines outline = Outline.of(part).open()) {
            return converter.convert(requireNonNull(outline.next())) != null
                    || decided.stream().allMatch(term -> term.holds().eval(converter.row()));
        } catch (RuntimeException failsOnThisValue) {
            // Whether the query fails is left to the filter, in which another term may come first.
            return true;
        }
    }
}
