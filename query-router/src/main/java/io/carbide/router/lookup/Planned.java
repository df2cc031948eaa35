package io.carbide.router.lookup;

import java.util.Set;

/** What is remembered of a shape. */
sealed interface Planned permits LookupPlan, Planned.ForSpark, Planned.NeedsValues {
    /** It is no lookup, whatever its values. */
    record ForSpark() implements Planned {}

    /** What it means may depend on the values of these slots, so they have to be part of it. */
    record NeedsValues(Set<Integer> slots) implements Planned {}
}
