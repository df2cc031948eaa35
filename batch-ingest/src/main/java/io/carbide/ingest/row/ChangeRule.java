package io.carbide.ingest.row;

import java.io.Serializable;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * How a load that merges takes a row for a change. Columns are given by their positions in its {@link Target}.
 *
 * @param identity the key's columns and the one that orders changes, in which no row may have NULL
 * @param consulted those, and all others that must be read to know whether a row deletes
 * @param deletes a bound predicate; null if no row does
 * @param signals the names of the fields that only this predicate reads, and that are not stored
 */
public record ChangeRule(
        Set<Integer> identity, Set<Integer> consulted, @Nullable Expression deletes, Set<String> signals)
        implements Serializable {
    /** For a load that only adds rows. */
    public static final ChangeRule NONE = new ChangeRule(Set.of(), Set.of(), null, Set.of());

    public ChangeRule {
        identity = Set.copyOf(identity);
        consulted = Set.copyOf(consulted);
        signals = Set.copyOf(signals);
    }

    /** Whether some rows may do without the column at this position. */
    boolean spares(int column) {
        return deletes != null && !consulted.contains(column);
    }
}
