package io.carbide.store.rollup;

import com.google.common.collect.Iterables;
import io.carbide.engine.catalyst.Plans;
import io.carbide.store.table.Column;
import io.carbide.store.values.Constraints;
import io.carbide.store.values.Domain;
import java.io.Serializable;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * The first step of an aggregation: groups, each with its keys, its number of rows and its measures, in that order. The same
 * keys may come more than once, so whoever takes the groups merges them.
 *
 * <p>Its expressions know a table's column as a {@link BoundReference} whose ordinal is the column's id. So they mean the same
 * in every statement, and after a rename.
 */
public record Rollup(List<Expression> keys, List<Measure> measures) implements Serializable {
    public Rollup {
        keys = List.copyOf(keys);
        measures = List.copyOf(measures);
    }

    public static BoundReference reference(Column column) {
        return new BoundReference(column.id(), column.storedType(), true);
    }

    /** The ids of the columns that an expression reads. */
    public static List<Integer> columnsIn(Expression expression) {
        return Plans.find(expression, BoundReference.class).stream()
                .map(BoundReference::ordinal)
                .distinct()
                .toList();
    }

    /** Reads conditions on such references. */
    public static Constraints constraints(IntFunction<Domain> domainOf) {
        return new Constraints(
                expression -> expression instanceof BoundReference column
                        ? OptionalInt.of(column.ordinal())
                        : OptionalInt.empty(),
                domainOf);
    }

    public Stream<Expression> expressions() {
        return Stream.concat(keys.stream(), measures.stream().map(Measure::argument));
    }

    public Rollup map(UnaryOperator<Expression> change) {
        return new Rollup(
                keys.stream().map(change).toList(),
                measures.stream()
                        .map(measure -> measure.of(change.apply(measure.argument())))
                        .toList());
    }

    /** Where it has a measure that gives this one, or -1. */
    public int indexOf(Measure wanted) {
        return Iterables.indexOf(measures, measure -> measure.gives(wanted));
    }
}
