package io.carbide.store.rollup;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.store.file.Batch;
import io.carbide.store.file.Selection;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** The groups of a rollup while they are added up. {@link PageFeed} adds rows to them, and {@link SummaryFeed} other groups. */
public final class Groups {
    private static final int BYTES_PER_KEY = 32;

    final Rollup rollup;
    final List<Values> keys;
    final List<Totals> totals;
    long[] rows = {};

    /** For each key after the first, numbers the pairs of that key's value and the keys before it. */
    private final List<Pairs> levels;

    private int[] numbers = {};
    private int[] scratch = {};
    private int size;

    public Groups(Rollup rollup) {
        this.rollup = rollup;
        this.keys =
                rollup.keys().stream().map(key -> new Values(key.dataType())).toList();
        this.totals = rollup.measures().stream().map(Accumulators::of).toList();
        this.levels = rollup.keys().stream().skip(1).map(key -> new Pairs()).toList();
    }

    public int size() {
        return size;
    }

    /** About how much of the heap they take. */
    public long bytes() {
        long bytes = (long) size * (Long.BYTES + BYTES_PER_KEY * levels.size());
        for (Values key : keys) {
            bytes += key.bytes();
        }
        for (Totals measure : totals) {
            bytes += measure.bytes(size);
        }
        return bytes;
    }

    /**
     * Leaves selected the rows that pass all conditions, and gives the group of each.
     *
     * @param coders for each key, with the numbering of its {@link Values}
     */
    int[] assign(Batch batch, List<Coder> conditions, List<Coder> coders) {
        Selection selected = batch.selection();
        if (numbers.length < selected.count()) {
            numbers = new int[selected.count()];
            scratch = new int[selected.count()];
        }
        for (Coder condition : conditions) {
            condition.code(batch, scratch);
            selected.retain(scratch);
        }
        if (coders.isEmpty()) {
            size = Math.max(size, Math.min(1, selected.count()));
        } else {
            coders.get(0).code(batch, numbers);
            size = keys.get(0).all().size();
        }
        for (int level = 0; level < levels.size(); level++) {
            coders.get(level + 1).code(batch, scratch);
            levels.get(level).number(numbers, scratch, selected.count());
            size = levels.get(level).size();
        }
        if (size > rows.length) {
            rows = Arrays.copyOf(rows, Math.max(size, 2 * rows.length));
            totals.forEach(measure -> measure.grow(rows.length));
        }
        return numbers;
    }

    /** The number of a group's value among the {@link Values} of a key. */
    int numberOf(int group, int key) {
        int number = group;
        for (int level = levels.size() - 1; level >= key; level--) {
            number = levels.get(level).first(number);
        }
        return key == 0 ? number : levels.get(key - 1).second(number);
    }

    public Iterator<InternalRow> iterator() {
        return IntStream.range(0, size).mapToObj(this::rowOf).iterator();
    }

    private InternalRow rowOf(int group) {
        @Nullable Object[] values = new Object[keys.size() + 1 + totals.size()];
        int at = 0;
        for (; at < keys.size(); at++) {
            values[at] = keys.get(at).all().get(numberOf(group, at));
        }
        values[at++] = rows[group];
        for (Totals measure : totals) {
            values[at++] = measure.valueOf(group, rows[group] - measure.nullsIn(group));
        }
        return Expressions.row(values);
    }
}
