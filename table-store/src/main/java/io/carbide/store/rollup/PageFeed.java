package io.carbide.store.rollup;

import io.carbide.engine.catalyst.Plans;
import io.carbide.store.file.Batch;
import io.carbide.store.file.Selection;
import io.carbide.store.table.Column;
import io.carbide.store.values.TimeGrain;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Adds the rows of pages to groups, in a loop over the page for each key and each measure. */
public final class PageFeed {
    private final Groups groups;
    private final Effort effort;
    private final List<Coder> conditions;
    private final List<Coder> keys = new ArrayList<>();
    private final List<Expression> arguments;

    // The rows that have a value, and their groups, for a page with NULLs.
    private int[] rowsLeft = {};
    private int[] groupsLeft = {};

    /** @param columns those of the pages, as {@link #columnsFor} gives them */
    public PageFeed(Groups groups, List<Expression> conditions, List<Column> columns, Effort effort) {
        this.groups = groups;
        this.effort = effort;
        List<Integer> ids = columns.stream().map(Column::id).toList();
        UnaryOperator<Expression> place = expression -> Plans.transformUp(
                expression,
                node -> node instanceof BoundReference column
                        ? new BoundReference(ids.indexOf(column.ordinal()), column.dataType(), true)
                        : node);
        this.conditions = conditions.stream()
                .map(condition -> Coder.ofCondition(place.apply(condition), effort))
                .toList();
        Rollup placed = groups.rollup.map(place);
        for (Expression key : placed.keys()) {
            long codesPerValue = TimeGrain.of(key)
                    .map(grain -> grain.keysPerValue(
                            columns.get(grain.column().ordinal()).domain()))
                    .orElse(1L);
            keys.add(new Coder(key, codesPerValue, groups.keys.get(keys.size())::numberOf, effort));
        }
        this.arguments = placed.measures().stream()
                .map(measure -> PlainExpressions.forOneThread(measure.argument()))
                .toList();
    }

    /** The columns that a rollup and its conditions read. */
    public static List<Column> columnsFor(Rollup rollup, List<Expression> conditions, List<Column> table) {
        Set<Integer> ids = Stream.concat(rollup.expressions(), conditions.stream())
                .flatMap(expression -> Rollup.columnsIn(expression).stream())
                .collect(Collectors.toSet());
        return table.stream().filter(column -> ids.contains(column.id())).toList();
    }

    public void add(Batch pages) {
        int[] assigned = groups.assign(pages, conditions, keys);
        int count = pages.selection().count();
        long[] rows = groups.rows;
        for (int i = 0; i < count; i++) {
            rows[assigned[i]]++;
        }
        for (int measure = 0; measure < arguments.size(); measure++) {
            Totals totals = groups.totals.get(measure);
            Expression argument = arguments.get(measure);
            Batch.Codes codes = argument instanceof BoundReference column && totals.takesCodes()
                    ? pages.codesOf(column.ordinal())
                    : null;
            if (codes == null) {
                addValues(totals, argument, pages, assigned);
            } else if (codes.nulls().isEmpty()) {
                totals.addCodes(codes.numbers(), pages.selection().rows(), assigned, count);
            } else {
                addAroundNulls(totals, codes, pages.selection(), assigned);
            }
        }
    }

    private void addValues(Totals totals, Expression argument, Batch pages, int[] assigned) {
        int count = pages.selection().count();
        effort.evaluate(count);
        for (int i = 0; i < count; i++) {
            Object value = argument.eval(pages.row(i));
            if (value == null) {
                totals.addNull(assigned[i]);
            } else {
                totals.addValue(assigned[i], value);
            }
        }
    }

    private void addAroundNulls(Totals totals, Batch.Codes codes, Selection selected, int[] assigned) {
        if (rowsLeft.length < assigned.length) {
            rowsLeft = new int[assigned.length];
            groupsLeft = new int[assigned.length];
        }
        int left = 0;
        for (int i = 0; i < selected.count(); i++) {
            if (codes.nulls().get(selected.rows()[i])) {
                totals.addNull(assigned[i]);
            } else {
                rowsLeft[left] = selected.rows()[i];
                groupsLeft[left++] = assigned[i];
            }
        }
        totals.addCodes(codes.numbers(), rowsLeft, groupsLeft, left);
    }
}
