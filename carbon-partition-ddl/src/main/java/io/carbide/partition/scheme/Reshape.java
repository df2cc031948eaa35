package io.carbide.partition.scheme;

import io.carbide.state.error.ErrorCode;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** ADD, SPLIT and DROP PARTITION as changes to a range or list scheme. Moving the rows is the caller's job. */
public final class Reshape {
    private final Partitions current;
    private final Scheme scheme;
    private final Domain domain;

    public Reshape(Partitions current) {
        this.current = current;
        this.scheme = current.scheme();
        this.domain = current.column().domain();
        if (!scheme.hasDefault()) {
            throw ErrorCode.INVALID_PARTITION.error(
                    "Only RANGE and LIST partitions can be added, split or dropped this way, and these are %s",
                    scheme.kind());
        }
    }

    /** New partitions at the end, cut out of the default one. */
    public Scheme add(List<List<String>> groups) {
        List<Partition> partitions = new ArrayList<>(scheme.partitions());
        Partition last = partitions.get(partitions.size() - 1);
        if (scheme.kind() == Scheme.Kind.LIST) {
            Set<Key> taken = new HashSet<>();
            partitions.forEach(partition -> taken.addAll(keysOf(partition)));
            partitions.addAll(lists(groups, taken));
        } else if (last.id() != Partition.DEFAULT_ID && last.high() == null) {
            throw ErrorCode.INVALID_PARTITION.error(
                    "Partition %d has no upper bound, so none can be added above it", last.id());
        } else {
            partitions.addAll(ranges(last.high(), groups));
        }
        return scheme.withPartitions(partitions);
    }

    /** Without the groups that are there already: a bound at which a range ends, or values that all are listed. */
    public List<List<String>> missingOf(List<List<String>> groups) {
        Set<@Nullable Key> present = new HashSet<>();
        for (Partition partition : scheme.partitions()) {
            present.add(current.keyOf(partition.high()));
            present.addAll(keysOf(partition));
        }
        return groups.stream()
                .filter(group -> !group.stream()
                        .allMatch(text -> present.contains(parse(text).key(domain))))
                .toList();
    }

    /** New partitions in the place of one, holding exactly its values. */
    public Scheme split(Partition source, List<List<String>> groups) {
        if (source.id() == Partition.DEFAULT_ID) {
            throw ErrorCode.INVALID_PARTITION.error("The default partition 0 cannot be split; use ADD PARTITION");
        }
        if (groups.size() < 2) {
            throw ErrorCode.INVALID_PARTITION.error("A partition must be split into at least two");
        }
        List<Partition> pieces =
                scheme.kind() == Scheme.Kind.LIST ? splitList(source, groups) : splitRange(source, groups);
        List<Partition> partitions = new ArrayList<>(scheme.partitions());
        int position = partitions.indexOf(source);
        partitions.remove(position);
        partitions.addAll(position, pieces);
        return scheme.withPartitions(partitions);
    }

    private List<Partition> splitList(Partition source, List<List<String>> groups) {
        Set<Key> listed = new HashSet<>();
        List<Partition> pieces = lists(groups, listed);
        if (!listed.equals(keysOf(source))) {
            throw ErrorCode.INVALID_PARTITION.error(
                    "The pieces must hold exactly the values of partition %s", current.describe(source));
        }
        return pieces;
    }

    private List<Partition> splitRange(Partition source, List<List<String>> groups) {
        List<Partition> pieces = ranges(source.low(), groups);
        if (!Objects.equals(current.keyOf(pieces.get(pieces.size() - 1).high()), current.keyOf(source.high()))) {
            throw ErrorCode.INVALID_PARTITION.error(
                    "The last bound must be the upper bound of partition %s", current.describe(source));
        }
        return pieces;
    }

    /** The partition's values, and the rows that have them, go to the next range or to the default partition. */
    public Scheme dropKeepingRows(Partition dropped) {
        List<Partition> partitions = without(dropped);
        int heir = heirOf(dropped);
        if (heir == 0 && scheme.interval() != null) {
            throw ErrorCode.INVALID_PARTITION.error(
                    "Partition %d is the last of a table with a PARTITION_INTERVAL, so its rows have nowhere to go; use WITH DATA",
                    dropped.id());
        }
        Partition widened = heir == 0 ? partitions.get(0) : partitions.get(heir).startingAt(dropped.low());
        partitions.set(heir, widened.absorbing(dropped));
        return scheme.withPartitions(partitions);
    }

    /** Later rows with the partition's values go to the next range or the default partition, or create it anew. */
    public Scheme dropWithRows(Partition dropped) {
        List<Partition> partitions = without(dropped);
        int heir = heirOf(dropped);
        if (heir > 0 && scheme.interval() == null) {
            partitions.set(heir, partitions.get(heir).startingAt(dropped.low()));
        }
        return scheme.withPartitions(partitions);
    }

    /** Drops the lowest ranges with their rows. */
    public Scheme dropLowest(int count) {
        List<Partition> partitions = new ArrayList<>(scheme.partitions());
        partitions.subList(1, count + 1).clear();
        if (scheme.interval() == null) {
            partitions.set(1, partitions.get(1).startingAt(null));
        }
        return scheme.withPartitions(partitions);
    }

    private List<Partition> without(Partition dropped) {
        if (dropped.id() == Partition.DEFAULT_ID) {
            throw ErrorCode.INVALID_PARTITION.error("The default partition 0 cannot be dropped");
        }
        List<Partition> partitions = new ArrayList<>(scheme.partitions());
        partitions.remove(dropped);
        return partitions;
    }

    /** A position in the scheme without the dropped partition. */
    private int heirOf(Partition dropped) {
        int position = scheme.partitions().indexOf(dropped);
        return scheme.kind() == Scheme.Kind.RANGE && position < current.size() - 1 ? position : 0;
    }

    private List<Partition> ranges(@Nullable Bound start, List<List<String>> groups) {
        List<Partition> ranges = new ArrayList<>();
        Bound low = start;
        for (List<String> group : groups) {
            if (group.size() > 1) {
                throw ErrorCode.INVALID_PARTITION.error(
                        "A range's bound is one value, not the group %s", ValueLists.format(List.of(group)));
            }
            Bound high = parse(group.get(0));
            if (low != null && high.key(domain).compareTo(low.key(domain)) <= 0) {
                throw ErrorCode.INVALID_PARTITION.error(
                        "Range bounds must ascend, but '%s' is not above '%s'", high.text(), low.text());
            }
            ranges.add(Partition.range(scheme.lastId() + ranges.size() + 1, low, high));
            low = high;
        }
        return ranges;
    }

    private List<Partition> lists(List<List<String>> groups, Set<Key> taken) {
        List<Partition> lists = new ArrayList<>();
        for (List<String> group : groups) {
            List<@Nullable Bound> values = new ArrayList<>();
            for (String text : group) {
                Bound value = parse(text);
                if (!taken.add(value.key(domain))) {
                    throw ErrorCode.INVALID_PARTITION.error(
                            "The value '%s' is listed twice; a value can be in only one partition", text);
                }
                values.add(value);
            }
            lists.add(Partition.list(scheme.lastId() + lists.size() + 1, values));
        }
        return lists;
    }

    private Set<Key> keysOf(Partition partition) {
        return partition.values().stream().map(current::keyOf).collect(Collectors.toSet());
    }

    private Bound parse(String text) {
        return Bound.parse(text, current.column(), scheme.zoneId());
    }
}
