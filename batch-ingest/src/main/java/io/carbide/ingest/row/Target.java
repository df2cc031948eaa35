package io.carbide.ingest.row;

import io.carbide.ingest.value.TargetColumn;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Literal;

/**
 * The table as a load sees it.
 *
 * @param added the columns added since the table was created, which a file may lack
 * @param computed the columns that the table works out itself when no file has them
 * @param defaults the values of the columns that have a default, which a file may lack too
 */
public record Target(
        List<TargetColumn> columns, Set<String> added, Set<String> computed, Map<String, Literal> defaults) {
    public Target {
        columns = List.copyOf(columns);
        added = Set.copyOf(added);
        computed = Set.copyOf(computed);
        defaults = Map.copyOf(defaults);
    }

    public static Target of(List<TargetColumn> columns) {
        return new Target(columns, Set.of(), Set.of(), Map.of());
    }

    public List<String> names() {
        return columns.stream().map(TargetColumn::name).toList();
    }
}
