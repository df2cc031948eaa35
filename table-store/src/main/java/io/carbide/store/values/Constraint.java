package io.carbide.store.values;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a filter implies about columns' values. Every row that passes the filter satisfies the constraint; the reverse
 * need not hold. There is no negation, so replacing any part by {@link #TRUE} is always safe.
 */
public sealed interface Constraint extends Serializable {
    Constraint TRUE = new AllOf(List.of());
    Constraint FALSE = new AnyOf(List.of());

    /** The column with this id has one of these values. */
    record Within(int column, ValueSet values) implements Constraint {}

    /** The text in the column with this id contains a word. If the case is ignored, that is so once both are folded. */
    record Mentions(int column, String word, boolean ignoresCase) implements Constraint {}

    record AllOf(List<Constraint> parts) implements Constraint {}

    record AnyOf(List<Constraint> parts) implements Constraint {}

    static Constraint within(int column, ValueSet values) {
        if (values.isEmpty()) {
            return FALSE;
        }
        return values.equals(ValueSet.ALL) ? TRUE : new Within(column, values);
    }

    static Constraint allOf(List<Constraint> parts) {
        List<Constraint> merged = mergeByColumn(
                parts.stream().flatMap(part -> part instanceof AllOf all ? all.parts().stream() : Stream.of(part)),
                ValueSet::intersect);
        merged.removeIf(TRUE::equals);
        if (merged.contains(FALSE)) {
            return FALSE;
        }
        return merged.size() == 1 ? merged.get(0) : new AllOf(List.copyOf(merged));
    }

    static Constraint anyOf(List<Constraint> parts) {
        List<Constraint> merged = mergeByColumn(
                parts.stream().flatMap(part -> part instanceof AnyOf any ? any.parts().stream() : Stream.of(part)),
                ValueSet::union);
        if (merged.contains(TRUE)) {
            return TRUE;
        }
        return merged.size() == 1 ? merged.get(0) : new AnyOf(List.copyOf(merged));
    }

    private static List<Constraint> mergeByColumn(Stream<Constraint> parts, BinaryOperator<ValueSet> merge) {
        Map<Integer, ValueSet> columns = new LinkedHashMap<>();
        Set<Constraint> others = new LinkedHashSet<>();
        parts.forEach(part -> {
            if (part instanceof Within within) {
                columns.merge(within.column(), within.values(), merge);
            } else {
                others.add(part);
            }
        });
        List<Constraint> merged = new ArrayList<>();
        columns.forEach((column, values) -> merged.add(within(column, values)));
        merged.addAll(others);
        return merged;
    }

    default Constraint and(Constraint other) {
        return allOf(List.of(this, other));
    }

    /** The ids of those that it constrains. */
    default Set<Integer> columns() {
        if (this instanceof Mentions word) {
            return Set.of(word.column());
        }
        return this instanceof Within within
                ? Set.of(within.column())
                : parts().stream().flatMap(part -> part.columns().stream()).collect(Collectors.toSet());
    }

    /** The words that it names. */
    default Set<Mentions> mentions() {
        return this instanceof Mentions word
                ? Set.of(word)
                : parts().stream().flatMap(part -> part.mentions().stream()).collect(Collectors.toSet());
    }

    /** Whether some row may satisfy the constraint, given whether one may satisfy each leaf. It may have any word. */
    default boolean mayHold(Predicate<Within> leafMayHold) {
        return mayHold(leafMayHold, word -> true);
    }

    default boolean mayHold(Predicate<Within> leafMayHold, Predicate<Mentions> mayMention) {
        if (this instanceof Mentions word) {
            return mayMention.test(word);
        }
        if (this instanceof Within within) {
            return leafMayHold.test(within);
        }
        boolean needsAll = this instanceof AllOf;
        for (Constraint part : parts()) {
            if (part.mayHold(leafMayHold, mayMention) != needsAll) {
                return !needsAll;
            }
        }
        return needsAll;
    }

    /** The result is about values alone, and names no word. */
    default Constraint replaceLeaves(Function<Within, Constraint> replacement) {
        return replaceLeaves(replacement, word -> TRUE);
    }

    default Constraint replaceLeaves(Function<Within, Constraint> replacement, Function<Mentions, Constraint> ofWord) {
        if (this instanceof Mentions word) {
            return ofWord.apply(word);
        }
        if (this instanceof Within within) {
            return replacement.apply(within);
        }
        List<Constraint> replaced = parts().stream()
                .map(part -> part.replaceLeaves(replacement, ofWord))
                .toList();
        return this instanceof AllOf ? allOf(replaced) : anyOf(replaced);
    }

    /** The values that one column can have in a row that satisfies the constraint. */
    default ValueSet valuesOf(int column) {
        Constraint alone = replaceLeaves(leaf -> leaf.column() == column ? leaf : TRUE);
        if (alone instanceof Within within) {
            return within.values();
        }
        return alone.equals(FALSE) ? ValueSet.NONE : ValueSet.ALL;
    }

    default List<Constraint> parts() {
        return List.of();
    }
}
