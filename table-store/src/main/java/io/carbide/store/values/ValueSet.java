package io.carbide.store.values;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An immutable set of one column's values: any number of ranges of keys, with or without NULL. */
public final class ValueSet implements Serializable {
    private static final long serialVersionUID = 1L;

    public static final ValueSet NONE = new ValueSet(false, new Key[0], false);
    public static final ValueSet NULL = new ValueSet(false, new Key[0], true);
    public static final ValueSet NOT_NULL = new ValueSet(true, new Key[0], false);
    public static final ValueSet ALL = new ValueSet(true, new Key[0], true);

    /** The keys from {@code low} up to but not including {@code high}. A null end is open. */
    public record Range(@Nullable Key low, @Nullable Key high) {
        public boolean isPoint() {
            return low != null && Objects.equals(low.next(), high);
        }
    }

    private final boolean startsInside;
    /** Ascending. Membership flips at each edge, so equal sets have equal edges. */
    private final Key[] edges;

    private final boolean hasNull;

    private ValueSet(boolean startsInside, Key[] edges, boolean hasNull) {
        this.startsInside = startsInside;
        this.edges = edges;
        this.hasNull = hasNull;
    }

    public static ValueSet of(Key key) {
        return range(key, key.next());
    }

    public static ValueSet range(@Nullable Key low, @Nullable Key high) {
        return ofRanges(List.of(new Range(low, high)));
    }

    public static ValueSet ofKeys(Collection<? extends Key> keys) {
        return ofRanges(keys.stream().map(key -> new Range(key, key.next())).toList());
    }

    /** The union of ranges in any order. */
    public static ValueSet ofRanges(List<Range> ranges) {
        List<Range> sorted = new ArrayList<>(ranges);
        sorted.removeIf(range ->
                range.low() != null && range.high() != null && range.low().compareTo(range.high()) >= 0);
        sorted.sort(Comparator.comparing(Range::low, Comparator.nullsFirst(Comparator.naturalOrder())));
        List<Key> edges = new ArrayList<>();
        Key end = null;
        for (Range range : sorted) {
            Key low = range.low();
            if (low != null && (end == null || low.compareTo(end) > 0)) {
                if (end != null) {
                    edges.add(end);
                }
                edges.add(low);
            }
            Key high = range.high();
            if (high == null) {
                end = null;
                break;
            }
            end = end == null || high.compareTo(end) > 0 ? high : end;
        }
        if (end != null) {
            edges.add(end);
        }
        return new ValueSet(!sorted.isEmpty() && sorted.get(0).low() == null, edges.toArray(Key[]::new), false);
    }

    public static ValueSet unionOf(Collection<ValueSet> sets) {
        ValueSet union =
                ofRanges(sets.stream().flatMap(set -> set.ranges().stream()).toList());
        return sets.stream().anyMatch(ValueSet::hasNull) ? union.withNull() : union;
    }

    public ValueSet withNull() {
        return new ValueSet(startsInside, edges, true);
    }

    public ValueSet withoutNull() {
        return new ValueSet(startsInside, edges, false);
    }

    /** Every other value, NULL counting as one. */
    public ValueSet complement() {
        return new ValueSet(!startsInside, edges, !hasNull);
    }

    public ValueSet union(ValueSet other) {
        List<Key> merged = new ArrayList<>();
        int mine = 0;
        int theirs = 0;
        boolean inside = startsInside || other.startsInside;
        while (mine < edges.length || theirs < other.edges.length) {
            int order;
            if (mine == edges.length) {
                order = 1;
            } else if (theirs == other.edges.length) {
                order = -1;
            } else {
                order = edges[mine].compareTo(other.edges[theirs]);
            }
            Key edge = order <= 0 ? edges[mine] : other.edges[theirs];
            mine += order <= 0 ? 1 : 0;
            theirs += order >= 0 ? 1 : 0;
            if (inside != (isInsideAfter(mine) || other.isInsideAfter(theirs))) {
                inside = !inside;
                merged.add(edge);
            }
        }
        return new ValueSet(startsInside || other.startsInside, merged.toArray(Key[]::new), hasNull || other.hasNull);
    }

    public ValueSet intersect(ValueSet other) {
        return complement().union(other.complement()).complement();
    }

    public ValueSet subtract(ValueSet other) {
        return intersect(other.complement());
    }

    public boolean hasNull() {
        return hasNull;
    }

    public boolean isEmpty() {
        return !startsInside && edges.length == 0 && !hasNull;
    }

    /** Whether the set has an end on both sides. */
    public boolean isBounded() {
        return !startsInside && edges.length % 2 == 0;
    }

    public boolean contains(Key key) {
        return isInsideAfter(edgesUpTo(key));
    }

    /** Whether the set holds every key from {@code min} to {@code max}, both included. */
    public boolean encloses(Key min, Key max) {
        int passed = edgesUpTo(min);
        return isInsideAfter(passed) && passed == edgesUpTo(max);
    }

    /** Whether the set holds a key from {@code min} to {@code max}, both included. */
    public boolean overlaps(Key min, Key max) {
        int passed = edgesUpTo(min);
        return isInsideAfter(passed) || (passed < edges.length && edges[passed].compareTo(max) <= 0);
    }

    public boolean overlaps(ValueSet other) {
        if (edges.length < other.edges.length) {
            return other.overlaps(this);
        }
        if ((hasNull && other.hasNull) || (startsInside && other.startsInside)) {
            return true;
        }
        for (int low = other.startsInside ? -1 : 0; low < other.edges.length; low += 2) {
            int passed = low < 0 ? 0 : edgesUpTo(other.edges[low]);
            boolean isOpenAbove = low + 1 == other.edges.length;
            if (isInsideAfter(passed)
                    || (passed < edges.length && (isOpenAbove || edges[passed].compareTo(other.edges[low + 1]) < 0))) {
                return true;
            }
        }
        return false;
    }

    /** The ranges in ascending order; none touches another. */
    public List<Range> ranges() {
        List<Range> ranges = new ArrayList<>();
        for (int low = startsInside ? -1 : 0; low < edges.length; low += 2) {
            ranges.add(new Range(low < 0 ? null : edges[low], low + 1 < edges.length ? edges[low + 1] : null));
        }
        return ranges;
    }

    /** The keys one by one, if there are no more than the limit. */
    public Optional<List<Key>> keys(int limit) {
        List<Key> keys = new ArrayList<>();
        for (Range range : ranges()) {
            if (range.low() == null || !mayHoldAtMost(range, limit)) {
                return Optional.empty();
            }
            for (Key key = range.low(); key != null && !key.equals(range.high()); key = key.next()) {
                if (keys.size() == limit) {
                    return Optional.empty();
                }
                keys.add(key);
            }
        }
        return Optional.of(keys);
    }

    private static boolean mayHoldAtMost(Range range, int limit) {
        if (range.low() instanceof Key.Whole low && range.high() instanceof Key.Whole high) {
            return Long.compareUnsigned(high.value() - low.value(), limit) <= 0;
        }
        return range.isPoint();
    }

    /** The keys at which membership flips, for callers that test many values. */
    public List<Key> edges() {
        return Collections.unmodifiableList(Arrays.asList(edges));
    }

    /** Whether a key is in the set when this many edges are at or below it. */
    public boolean isInsideAfter(int edgesPassed) {
        return startsInside == (edgesPassed % 2 == 0);
    }

    private int edgesUpTo(Key key) {
        int found = Arrays.binarySearch(edges, key);
        return found >= 0 ? found + 1 : -found - 1;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ValueSet set
                && startsInside == set.startsInside
                && hasNull == set.hasNull
                && Arrays.equals(edges, set.edges);
    }

    @Override
    public int hashCode() {
        return Objects.hash(startsInside, hasNull, Arrays.hashCode(edges));
    }

    @Override
    public String toString() {
        return ranges() + (hasNull ? " and NULL" : "");
    }
}
