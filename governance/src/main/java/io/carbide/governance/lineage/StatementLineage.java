package io.carbide.governance.lineage;

import io.carbide.governance.catalog.DataName;
import io.carbide.governance.usage.PlanUsage.Derivation;
import io.carbide.governance.usage.PlanUsage.Use;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where one statement's data came from and went. It holds names and no values. The names of the components are part of
 * the stored format.
 *
 * @param target null for a query
 * @param sources the tables, views and files that were read
 */
public record StatementLineage(
        Operation operation, @Nullable DataName target, Set<DataName> sources, Set<Use> uses, Set<Flow> flows) {
    /** A column that went into a column of the target, or of a query's result. */
    public record Flow(DataName source, String column, Derivation derivation) {}

    /** One run of a statement. */
    public record Run(String queryId, long endedAt, String user, String application) {}
}
