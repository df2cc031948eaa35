package io.carbide.router.lane;

import io.carbide.governance.usage.PlanUsage;
import io.carbide.router.direct.DirectPlan;
import io.carbide.router.lookup.LookupPlan;
import io.carbide.router.lookup.PlannedTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** What is remembered of a shape. */
sealed interface Planned {
    /** No lane takes it, whatever its values. */
    record ForSpark() implements Planned {}

    /** What it means may depend on the values of these slots, so they have to be part of it. */
    record NeedsValues(Set<Integer> slots) implements Planned {}

    /**
     * One lane or both may take it.
     *
     * @param operands the formula of each of the plans' slots
     * @param tables all that the statement names, also those that the plans have no need to read
     * @param isRepeatable whether equal operands give equal rows for as long as the tables stay as they are
     */
    record Ready(
            List<Expression> operands,
            PlanUsage usage,
            List<PlannedTable> tables,
            List<CatalogTable> views,
            boolean isRepeatable,
            Optional<LookupPlan> lookup,
            Optional<DirectPlan> report)
            implements Planned {}
}
