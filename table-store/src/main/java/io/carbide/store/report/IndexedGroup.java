package io.carbide.store.report;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.store.file.FileBounds;
import io.carbide.store.file.MinMax;
import io.carbide.store.rollup.Measure;
import io.carbide.store.rollup.PlainExpressions;
import io.carbide.store.rollup.Rollup;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.Key;
import io.carbide.store.values.TimeGrain;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.jspecify.annotations.Nullable;

/** The one group of a file whose rows all have the same keys, where the manifest and the index give its measures exactly. */
final class IndexedGroup {
    private final Rollup rollup;
    private final TableDefinition table;
    private final List<Expression> keys;

    IndexedGroup(Rollup rollup, TableDefinition table) {
        this.rollup = rollup;
        this.table = table;
        this.keys = rollup.keys().stream().map(PlainExpressions::forOneThread).toList();
    }

    static boolean mayGive(Rollup rollup) {
        return rollup.keys().stream()
                        .allMatch(key -> PlainExpressions.isPlain(key)
                                && Rollup.columnsIn(key).size() == 1)
                && rollup.measures().stream()
                        .allMatch(measure -> measure.argument() instanceof BoundReference
                                && (measure.kind() == Measure.Kind.COUNT || measure.isExtreme()));
    }

    Optional<InternalRow> of(FileBounds file) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Expression key : keys) {
            Column column = table.column(Rollup.columnsIn(key).get(0));
            MinMax bounds = file.exactly(column).orElse(null);
            if (bounds == null || !isSameBetween(bounds, key, column)) {
                return Optional.empty();
            }
            values.add(valueAt(bounds.min(), key, column));
        }
        values.add(file.file().rows());
        for (Measure measure : rollup.measures()) {
            Column column = table.column(((BoundReference) measure.argument()).ordinal());
            Optional<Object> value = measure.kind() == Measure.Kind.COUNT
                    ? Optional.<Object>of(file.file().rows()).filter(rows -> !file.mayHoldNull(column.id()))
                    : file.exactly(column).map(bounds -> column.domain()
                            .valueOf(measure.kind() == Measure.Kind.MIN ? bounds.min() : bounds.max()));
            if (value.isEmpty()) {
                return Optional.empty();
            }
            values.add(value.get());
        }
        return Optional.of(Expressions.row(values.toArray()));
    }

    private static boolean isSameBetween(MinMax bounds, Expression key, Column column) {
        return bounds.min().equals(bounds.max())
                || (TimeGrain.of(key)
                                .filter(grain -> grain.givesStart() && grain.isSteadyBeside(grain))
                                .isPresent()
                        && Objects.equals(valueAt(bounds.min(), key, column), valueAt(bounds.max(), key, column)));
    }

    private static @Nullable Object valueAt(Key bound, Expression key, Column column) {
        InternalRow row = new GenericInternalRow(column.id() + 1);
        row.update(column.id(), column.domain().valueOf(bound));
        return key.eval(row);
    }
}
