package io.carbide.partition.prune;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.sql.SqlText;
import io.carbide.partition.scheme.Leaf;
import io.carbide.partition.scheme.Level;
import io.carbide.partition.scheme.Levels;
import io.carbide.partition.scheme.Partitions;
import io.carbide.partition.scheme.Scheme;
import io.carbide.store.table.Column;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampType;

/** Writes derived predicates for people to read. Long ones are cut short with "...". */
final class PredicateText {
    private static final int ITEMS_SHOWN = 10;
    private static final int VALUES_LISTED = 1000;

    private PredicateText() {}

    /** That a row is in one of these partitions. */
    static String of(Levels levels, List<Leaf> leaves) {
        Partitions partitions = levels.at(Level.FIRST);
        if (levels.columns().size() > 1 || partitions.scheme().kind() == Scheme.Kind.HASH) {
            return "partition IN (" + join(leaves.stream().map(leaf -> String.valueOf(leaf.id())), ", ") + ")";
        }
        return of(
                partitions.column(),
                ValueSet.unionOf(leaves.stream()
                        .map(leaf -> partitions.valuesAt(partitions.positionOf(leaf.id())))
                        .toList()),
                partitions.scheme().zoneId());
    }

    static String of(Column column, ValueSet values, ZoneId zone) {
        ValueSet all = column.domain().all().withoutNull();
        ValueSet present = values.intersect(all);
        Function<Key, String> literal = key -> literal(key, column, zone);
        List<String> parts = new ArrayList<>();
        boolean arePoints = present.ranges().stream().allMatch(ValueSet.Range::isPoint);
        List<Key> points = present.keys(
                        arePoints || Domain.isIntegral(column.type())
                                ? Math.max(ITEMS_SHOWN, present.ranges().size())
                                : 0)
                .orElse(List.of());
        Optional<List<Key>> absent = all.subtract(present).keys(VALUES_LISTED);
        if (!points.isEmpty()) {
            String list = join(points.stream().map(literal), ", ");
            parts.add(column.name() + (points.size() == 1 ? " = " + list : " IN (" + list + ")"));
        } else if (absent.isPresent()) {
            parts.add(column.name()
                    + (absent.get().isEmpty()
                            ? " IS NOT NULL"
                            : " NOT IN (" + join(absent.get().stream().map(literal), ", ") + ")"));
        } else {
            present.ranges().stream()
                    .limit(ITEMS_SHOWN + 1)
                    .forEach(range -> parts.add(range(column, range, all, literal)));
        }
        if (values.hasNull()) {
            parts.add(column.name() + " IS NULL");
        }
        return parts.isEmpty() ? "false" : join(parts.stream(), " OR ");
    }

    private static String range(Column column, ValueSet.Range range, ValueSet all, Function<Key, String> literal) {
        Key low = requireNonNull(range.low());
        Key high = range.high();
        if (range.isPoint()) {
            return column.name() + " = " + literal.apply(low);
        }
        List<String> ends = new ArrayList<>();
        if (!low.equals(column.domain().first())) {
            ends.add(column.name() + (isSuccessor(low) ? " > " : " >= ") + literal.apply(low));
        }
        if (high != null && all.contains(high)) {
            ends.add(column.name() + (isSuccessor(high) ? " <= " : " < ") + literal.apply(high));
        }
        return String.join(" AND ", ends);
    }

    /** The string right after another ends in a zero byte, and reads better as that other. */
    private static boolean isSuccessor(Key key) {
        return key instanceof Key.Text && key.toString().endsWith("\0");
    }

    private static String literal(Key key, Column column, ZoneId zone) {
        String text = StringUtils.removeEnd(
                Expressions.toText(column.domain().valueOf(key), column.storedType(), zone), "\0");
        if (column.type() instanceof DateType || column.type() instanceof TimestampType) {
            return column.type().sql() + " " + SqlText.string(text);
        }
        return key instanceof Key.Text ? SqlText.string(text) : text;
    }

    private static String join(Stream<String> items, String separator) {
        List<String> first = items.limit(ITEMS_SHOWN + 1).toList();
        return String.join(separator, first.subList(0, Math.min(first.size(), ITEMS_SHOWN)))
                + (first.size() > ITEMS_SHOWN ? separator + "..." : "");
    }
}
