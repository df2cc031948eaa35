package io.carbide.insight.diagnosis;

import static java.util.Objects.requireNonNull;

import io.carbide.store.file.FileBounds;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.table.Column;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.util.List;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampType;

/** How much time lies between dates or timestamps. It is a figure, which tells no value. */
public final class TimeSpan {
    private TimeSpan() {}

    public static boolean fits(Column column) {
        return column.type() instanceof DateType || column.type() instanceof TimestampType;
    }

    public static long millisBetween(Key first, Key last, Column column) {
        return millisOf(last, column) - millisOf(first, column);
    }

    /** From the first to the last of these values; 0 if there is none, or they are no times. An open range ends with the scan's files. */
    static long millisOf(ValueSet values, Column column, ScanSource scan) {
        if (!fits(column)) {
            return 0;
        }
        Domain domain = column.domain();
        boolean isOpen = values.contains(domain.first()) || values.contains(requireNonNull(domain.last()));
        List<Key> edges = values.intersect(isOpen ? storedIn(scan, column) : ValueSet.ALL)
                .intersect(domain.all())
                .edges();
        return edges.isEmpty() ? 0 : millisBetween(edges.get(0), edges.get(edges.size() - 1), column);
    }

    private static ValueSet storedIn(ScanSource scan, Column column) {
        return ValueSet.ofRanges(scan.files().stream()
                .flatMap(file -> new FileBounds(file, scan.snapshot().cache()).of(column.id()).stream())
                .map(bounds -> new ValueSet.Range(bounds.min(), bounds.max().next()))
                .toList());
    }

    private static long millisOf(Key time, Column column) {
        Object value = column.domain().valueOf(time);
        return value instanceof Integer days ? days * Domain.MILLIS_PER_DAY : (Long) value / 1000;
    }
}
