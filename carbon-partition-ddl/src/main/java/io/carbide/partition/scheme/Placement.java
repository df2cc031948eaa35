package io.carbide.partition.scheme;

import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.interop.Scala;
import io.carbide.store.table.Column;
import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedOrdering;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Places the rows of one write at one level. Executors group them by keys that they can compute alone; each group then gets its
 * partition here, on the driver, where new partitions can be given their ids before any file is written.
 */
final class Placement {
    private final Partitions partitions;
    private final Scheme scheme;
    private final int firstKey;
    private final Locator locator;
    private final List<Partition> created = new ArrayList<>();
    private final Map<List<ValueSet>, Long> known = new HashMap<>();

    /** @param firstKey the position of this level's first key among those of a group */
    Placement(Partitions partitions, int firstKey) {
        this.partitions = partitions;
        this.firstKey = firstKey;
        this.scheme = partitions.scheme();
        this.locator = new Locator(partitions);
        if (scheme.kind() == Scheme.Kind.HIVE) {
            scheme.partitions().forEach(partition -> known.put(identityOf(partition.values()), partition.id()));
        }
    }

    /** @param values the rows' values of the partition columns */
    List<Expression> groupKeys(List<Expression> values) {
        return scheme.kind() == Scheme.Kind.HIVE
                ? values
                : List.of(new Apply("partition_of", values.get(0), DataTypes.LongType, locator));
    }

    /** The id of each group's partition. New ids are given in the order of the values. */
    Map<UnsafeRow, Long> assign(Collection<UnsafeRow> keys) {
        List<SortOrder> own = new ArrayList<>();
        for (Column column : partitions.columns()) {
            DataType type = scheme.kind() == Scheme.Kind.HIVE ? column.type() : DataTypes.LongType;
            own.add(new SortOrder(
                    new BoundReference(firstKey + own.size(), type, true),
                    Ascending$.MODULE$,
                    NullsFirst$.MODULE$,
                    Scala.emptySeq()));
        }
        return keys.stream()
                .distinct()
                .sorted(new InterpretedOrdering(Scala.seq(own)))
                .collect(Collectors.toMap(key -> key, this::partitionOf));
    }

    private long partitionOf(UnsafeRow key) {
        if (scheme.kind() == Scheme.Kind.HIVE) {
            List<@Nullable Bound> values = new ArrayList<>();
            for (Column column : partitions.columns()) {
                Object value = key.get(firstKey + values.size(), column.type());
                values.add(value == null ? null : Bound.of(column.domain().keyOf(value), column, scheme.zoneId()));
            }
            return known.computeIfAbsent(identityOf(values), absent -> create(Partition.list(nextId(), values)));
        }
        if (key.isNullAt(firstKey)) {
            return Partition.DEFAULT_ID;
        }
        if (!scheme.grows()) {
            return key.getLong(firstKey);
        }
        Key low = new Key.Whole(key.getLong(firstKey));
        // Groups that differ only at the other level share the new range.
        return locator.idOf(low)
                .orElseGet(() -> known.computeIfAbsent(List.of(ValueSet.of(low)), absent -> {
                    ValueSet.Range range = locator.gapAround(low);
                    return create(Partition.range(nextId(), boundAt(range.low()), boundAt(range.high())));
                }));
    }

    private List<ValueSet> identityOf(List<@Nullable Bound> values) {
        List<ValueSet> identity = new ArrayList<>();
        values.forEach(value -> identity.add(Partitions.valueOf(
                value, partitions.columns().get(identity.size()).domain())));
        return identity;
    }

    private @Nullable Bound boundAt(@Nullable Key key) {
        return key == null ? null : Bound.of(key, partitions.column(), scheme.zoneId());
    }

    private long nextId() {
        return scheme.lastId() + created.size() + 1;
    }

    private long create(Partition partition) {
        created.add(partition);
        return partition.id();
    }

    /** The partitions that {@link #assign} had to create. */
    List<Partition> created() {
        return List.copyOf(created);
    }
}
