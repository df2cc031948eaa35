package io.carbide.partition.scheme;

import static java.util.Objects.requireNonNull;

import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A scheme applied to its table's columns: which values each partition can hold, and which partition holds a value. */
public final class Partitions {
    private static final int MAX_HASHED_KEYS = 10_000;

    private final Scheme scheme;
    private final List<Column> columns;
    /** By position in the scheme, then by column. Empty for a hash. */
    private final List<List<ValueSet>> values = new ArrayList<>();

    /** By physical id. */
    private final Map<Long, Integer> positions = new HashMap<>();

    public Partitions(Scheme scheme, TableDefinition table) {
        this.scheme = scheme;
        this.columns = scheme.columns().stream().map(table::column).toList();
        for (int position = 0; position < size(); position++) {
            for (long id : get(position).physicalIds()) {
                positions.put(id, position);
            }
        }
        if (scheme.kind() == Scheme.Kind.HIVE) {
            scheme.partitions()
                    .forEach(partition -> values.add(IntStream.range(0, columns.size())
                            .mapToObj(i -> valueOf(
                                    partition.values().get(i), columns.get(i).domain()))
                            .toList()));
        } else if (scheme.hasDefault()) {
            ValueSet all = column().domain().all();
            List<ValueSet> named = scheme.partitions().stream()
                    .skip(1)
                    .map(partition -> namedValues(partition).intersect(all))
                    .toList();
            values.add(List.of(scheme.interval() == null ? all.subtract(ValueSet.unionOf(named)) : ValueSet.NULL));
            named.forEach(set -> values.add(List.of(set)));
        }
    }

    static ValueSet valueOf(@Nullable Bound value, Domain domain) {
        return value == null ? ValueSet.NULL : ValueSet.of(value.key(domain));
    }

    private ValueSet namedValues(Partition partition) {
        Domain domain = column().domain();
        return scheme.kind() == Scheme.Kind.RANGE
                ? ValueSet.range(keyOf(partition.low()), keyOf(partition.high()))
                : ValueSet.unionOf(partition.values().stream()
                        .map(value -> valueOf(value, domain))
                        .toList());
    }

    @Nullable
    Key keyOf(@Nullable Bound bound) {
        return bound == null ? null : bound.key(column().domain());
    }

    public Scheme scheme() {
        return scheme;
    }

    public List<Column> columns() {
        return columns;
    }

    public Column column() {
        return columns.get(0);
    }

    public int size() {
        return scheme.partitions().size();
    }

    public Partition get(int position) {
        return scheme.partitions().get(position);
    }

    /** The values of the first column that the partition at a position can hold. Not for a hash. */
    public ValueSet valuesAt(int position) {
        return values.get(position).get(0);
    }

    /** The position of the partition that has this id, or has absorbed it. */
    public int positionOf(long id) {
        return requireNonNull(positions.get(id), () -> "No partition has the id " + id);
    }

    /** The id itself, unless another partition has absorbed it. */
    long ownerOf(long id) {
        return positions.containsKey(id) ? get(positionOf(id)).id() : id;
    }

    /** The positions of the partitions that can hold a row which satisfies a constraint. */
    BitSet matching(Constraint constraint) {
        Constraint relevant =
                constraint.replaceLeaves(leaf -> scheme.columns().contains(leaf.column()) ? leaf : Constraint.TRUE);
        Map<Constraint.Within, IntPredicate> tests = new IdentityHashMap<>();
        return IntStream.range(0, size())
                .filter(position -> relevant.mayHold(
                        leaf -> tests.computeIfAbsent(leaf, this::mayHold).test(position)))
                .collect(BitSet::new, BitSet::set, BitSet::or);
    }

    /** For each position, whether the partition can hold a row that passes a leaf. Other columns' leaves always pass. */
    public IntPredicate mayHold(Constraint.Within leaf) {
        int column = scheme.columns().indexOf(leaf.column());
        if (column < 0) {
            return position -> true;
        }
        if (scheme.kind() != Scheme.Kind.HASH) {
            return position -> leaf.values().overlaps(values.get(position).get(column));
        }
        Domain domain = column().domain();
        Optional<List<Key>> keys = leaf.values().intersect(domain.all()).keys(MAX_HASHED_KEYS);
        if (keys.isEmpty()) {
            return position -> true;
        }
        BitSet kept = new BitSet();
        kept.set(0, leaf.values().hasNull());
        keys.get().forEach(key -> kept.set(hashPartitionOf(key, domain, size())));
        return kept::get;
    }

    /** The partition that holds a value, if one does. Not for Hive-style schemes. */
    public Optional<Partition> holding(Key key) {
        IntPredicate holds = mayHold(new Constraint.Within(scheme.column(), ValueSet.of(key)));
        return IntStream.range(0, size()).filter(holds).mapToObj(this::get).findFirst();
    }

    /** The rule of CarbonData 1.x, on the Java value: a String, a BigDecimal, a boxed number, or a time's milliseconds. */
    static int hashPartitionOf(Key key, Domain domain, int count) {
        Object value = domain.valueOf(key);
        if (value instanceof UTF8String) {
            value = value.toString();
        } else if (value instanceof Decimal decimal) {
            value = decimal.toJavaBigDecimal();
        } else if (domain.type() instanceof DateType || domain.type() instanceof TimestampType) {
            value = domain.millisOf(key);
        }
        return (value.hashCode() & Integer.MAX_VALUE) % count;
    }

    /** The scheme with those of some new partitions that it does not have yet. */
    public Scheme with(List<Partition> created) {
        Set<Long> present = scheme.partitions().stream().map(Partition::id).collect(Collectors.toSet());
        List<Partition> all = new ArrayList<>(scheme.partitions());
        created.stream().filter(partition -> !present.contains(partition.id())).forEach(all::add);
        if (scheme.kind() == Scheme.Kind.RANGE) {
            all.subList(1, all.size())
                    .sort(Comparator.comparing(
                            partition -> keyOf(partition.low()), Comparator.nullsFirst(Comparator.naturalOrder())));
        }
        return scheme.withPartitions(all);
    }

    /** The text of SHOW PARTITIONS. */
    public String describe(Partition partition) {
        return (scheme.kind() == Scheme.Kind.HIVE ? "" : partition.id() + ", ") + describeValues(partition);
    }

    /** As Hive names a partition's folder, from which its tools take the values back. Other kinds have no such name. */
    public String describeAsHive(Partition partition) {
        if (scheme.kind() != Scheme.Kind.HIVE) {
            return describe(partition);
        }
        return IntStream.range(0, columns.size())
                .mapToObj(i -> ExternalCatalogUtils.getPartitionPathString(
                        columns.get(i).name(),
                        Optional.ofNullable(partition.values().get(i))
                                .map(Bound::text)
                                .orElse(null)))
                .collect(Collectors.joining("/"));
    }

    public String describeValues(Partition partition) {
        String name = column().name();
        List<String> texts = partition.values().stream()
                .map(value -> value == null ? "NULL" : value.text())
                .toList();
        if (scheme.hasDefault() && partition.id() == Partition.DEFAULT_ID) {
            return name + " = DEFAULT";
        }
        Bound low = partition.low();
        Bound high = partition.high();
        return switch (scheme.kind()) {
            case HIVE ->
                IntStream.range(0, columns.size())
                        .mapToObj(i -> columns.get(i).name() + "=" + texts.get(i))
                        .collect(Collectors.joining("/"));
            case HASH -> "hash(" + name + ") = " + partition.id();
            case LIST -> name + " = " + String.join(", ", texts);
            case RANGE -> (low == null ? "" : low.text() + " <= ") + name + (high == null ? "" : " < " + high.text());
        };
    }
}
