package io.carbide.ingest.row;

import com.google.common.collect.Sets;
import io.carbide.ingest.value.TargetColumn;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;

/**
 * The table as a load sees it.
 *
 * @param columns the table's, and after them the fields that only tell whether a row deletes
 * @param added the columns added since the table was created, which a file may lack
 * @param computed the bound expressions of the columns that are worked out from others where a row leaves them out
 * @param defaults the values of the columns that have a default, which a file may lack too
 */
public record Target(
        List<TargetColumn> columns,
        Set<String> added,
        Map<String, Expression> computed,
        Map<String, Literal> defaults,
        ChangeRule changes)
        implements Serializable {
    public Target {
        columns = List.copyOf(columns);
        added = Set.copyOf(added);
        computed = Map.copyOf(computed);
        defaults = Map.copyOf(defaults);
    }

    public static Target of(List<TargetColumn> columns) {
        return new Target(columns, Set.of(), Map.of(), Map.of(), ChangeRule.NONE);
    }

    public List<String> names() {
        return columns.stream().map(TargetColumn::name).toList();
    }

    /** The columns that get something else than NULL where a row leaves them out. */
    public Set<String> filled() {
        return Sets.union(defaults.keySet(), computed.keySet());
    }
}
