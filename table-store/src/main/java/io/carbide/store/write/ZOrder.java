package io.carbide.store.write;

import io.carbide.store.file.CarbonValues;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/**
 * Finds the Z-order of the rows of one file, in two passes over them. The first takes a sample, and the second replaces each value
 * by its rank in that. So only the order of a column's values matters, and not their type, range or distribution.
 */
final class ZOrder {
    /** Several for each page of a full file, and few enough for {@link ZCells#RANK_BITS}. */
    private static final int SAMPLE_ROWS = 1 << 14;

    /** CarbonData keeps no bounds of longer strings. */
    private static final int TEXT_BYTES = 200;

    private static final Key NULL_TEXT = new Key.Text(CarbonValues.NULL_MARKER.getBytes());

    private record Axis(int position, Domain domain, List<@Nullable Key> sample) {
        /** The bounds of a page of strings take in the marker that stands for NULL. */
        @Nullable
        Key keyIn(InternalRow row) {
            if (row.isNullAt(position)) {
                return domain.type() instanceof StringType ? NULL_TEXT : null;
            }
            Key key = domain.keyOf(row.get(position, domain.type()));
            return key instanceof Key.Text text && text.bytes().length > TEXT_BYTES
                    ? new Key.Text(Arrays.copyOf(text.bytes(), TEXT_BYTES))
                    : key;
        }

        Key[] quantiles() {
            return sample.stream().filter(Objects::nonNull).distinct().sorted().toArray(Key[]::new);
        }
    }

    private final List<Axis> axes;
    private final SplittableRandom random = new SplittableRandom(0);
    private int count;

    ZOrder(TableDefinition table) {
        axes = table.layout().zOrderColumns().stream()
                .map(id -> new Axis(table.positionOf(id), table.column(id).domain(), new ArrayList<>()))
                .toList();
    }

    /** For rows in memory. */
    static List<InternalRow> arrange(List<InternalRow> rows, TableDefinition table) {
        ZOrder order = new ZOrder(table);
        rows.forEach(order::add);
        int[] places = order.placesOf(rows.iterator());
        List<InternalRow> arranged = new ArrayList<>(rows);
        for (int row = 0; row < places.length; row++) {
            arranged.set(places[row], rows.get(row));
        }
        return arranged;
    }

    /** @param row starts with the table's columns, in their stored types */
    void add(InternalRow row) {
        if (count++ < SAMPLE_ROWS) {
            axes.forEach(axis -> axis.sample().add(axis.keyIn(row)));
            return;
        }
        int replaced = random.nextInt(count);
        if (replaced < SAMPLE_ROWS) {
            axes.forEach(axis -> axis.sample().set(replaced, axis.keyIn(row)));
        }
    }

    /**
     * Each row's place in the file, from 0.
     *
     * @param rows those that were added, in the same order
     */
    int[] placesOf(Iterator<InternalRow> rows) {
        List<Key[]> quantiles = axes.stream().map(Axis::quantiles).toList();
        long[] points = new long[count];
        for (int at = 0; at < count; at++) {
            InternalRow row = rows.next();
            for (int axis = 0; axis < axes.size(); axis++) {
                points[at] |= rankOf(axes.get(axis).keyIn(row), quantiles.get(axis)) << (axis * ZCells.RANK_BITS);
            }
        }
        return ZCells.placesOf(points, axes.size());
    }

    /** 0 for NULL, even for a value of the sample, and odd between two. */
    private static long rankOf(@Nullable Key key, Key[] quantiles) {
        if (key == null) {
            return 0;
        }
        int found = Arrays.binarySearch(quantiles, key);
        return found >= 0 ? 2L * found + 2 : -2L * found - 1;
    }
}
