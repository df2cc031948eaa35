package io.carbide.partition.scheme;

import static io.carbide.partition.scheme.Schemes.applied;
import static io.carbide.partition.scheme.Schemes.empty;
import static io.carbide.partition.scheme.Schemes.withId;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.store.values.Constraint;
import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Checks reshapes against an array that names the partition of each value. */
class RandomReshapesTest {
    private static final int SIZE = 40;

    private final Random random = new Random(Long.getLong("seed", 1));
    private final long[] owners = new long[SIZE];
    /** The physical id of a row with each value, which a drop that keeps rows does not change. */
    private final long[] rows = new long[SIZE];

    private long lastId;

    @ParameterizedTest
    @EnumSource(names = {"RANGE", "LIST"})
    @Tag("random")
    void eachValueStaysInExactlyOnePartitionWhichPruningKeeps(Scheme.Kind kind) {
        Partitions partitions = empty(kind, DataTypes.IntegerType);
        for (int step = 0; step < 300; step++) {
            int value = random.nextInt(SIZE - 1);
            partitions = applied(partitions, reshape(partitions, owners[value]));
            checkOwners(partitions);
            checkPruning(partitions);
        }
    }

    private Scheme reshape(Partitions partitions, long id) {
        boolean isRange = partitions.scheme().kind() == Scheme.Kind.RANGE;
        // The last value is never given away, so that every range has a value above it.
        List<Integer> values = IntStream.range(0, SIZE - 1)
                .filter(value -> owners[value] == id)
                .boxed()
                .collect(Collectors.toList());
        if (!isRange) {
            Collections.shuffle(values, random);
        }
        Reshape reshape = new Reshape(partitions);
        int cut = 1 + random.nextInt(values.size());
        if (id == 0) {
            return reshape.add(List.of(create(values.subList(0, cut), isRange)));
        }
        if (cut < values.size() && random.nextInt(3) > 0) {
            return reshape.split(
                    withId(partitions, id),
                    List.of(
                            create(values.subList(0, cut), isRange),
                            create(values.subList(cut, values.size()), isRange)));
        }
        long heir = isRange ? owners[Collections.max(values) + 1] : 0;
        values.forEach(value -> owners[value] = heir);
        if (random.nextBoolean()) {
            return reshape.dropKeepingRows(withId(partitions, id));
        }
        values.forEach(value -> rows[value] = heir);
        return reshape.dropWithRows(withId(partitions, id));
    }

    /** Gives the values to a new partition, and returns how a statement would declare it. */
    private List<String> create(List<Integer> values, boolean isRange) {
        lastId++;
        for (int value : values) {
            owners[value] = lastId;
            rows[value] = lastId;
        }
        return isRange
                ? List.of(String.valueOf(Collections.max(values) + 1))
                : values.stream().map(String::valueOf).toList();
    }

    private void checkOwners(Partitions partitions) {
        Locator locator = new Locator(partitions);
        for (int value = 0; value < SIZE; value++) {
            Key key = new Key.Whole(value);
            assertThat(idsOf(
                            partitions,
                            position -> partitions.valuesAt(position).contains(key)))
                    .isEqualTo(Set.of(owners[value]));
            assertThat(locator.apply(value)).isEqualTo(owners[value]);
            assertThat(withId(partitions, owners[value]).physicalIds()).contains(rows[value]);
        }
        assertThat(partitions.scheme().partitions())
                .flatMap(Partition::physicalIds)
                .doesNotHaveDuplicates();
    }

    private void checkPruning(Partitions partitions) {
        List<Key.Whole> keys = random.longs(random.nextInt(6), 0, SIZE)
                .mapToObj(Key.Whole::new)
                .toList();
        Set<Long> expected = new HashSet<>();
        keys.forEach(key -> expected.add(owners[(int) key.value()]));
        ValueSet filter = ValueSet.ofKeys(keys);
        if (random.nextBoolean()) {
            filter = filter.withNull();
            expected.add(0L);
        }
        assertThat(idsOf(partitions, partitions.mayHold(new Constraint.Within(1, filter))))
                .isEqualTo(expected);
    }

    private static Set<Long> idsOf(Partitions partitions, IntPredicate positions) {
        return IntStream.range(0, partitions.size())
                .filter(positions)
                .mapToObj(position -> partitions.get(position).id())
                .collect(Collectors.toSet());
    }
}
