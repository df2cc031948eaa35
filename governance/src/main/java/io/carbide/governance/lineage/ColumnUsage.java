package io.carbide.governance.lineage;

import io.carbide.governance.catalog.DataName;
import io.carbide.governance.usage.PlanUsage;

/** How many statements have used a column for one purpose, and when the last ended. It is part of the stored format. */
public record ColumnUsage(DataName column, PlanUsage.Purpose purpose, long statements, long lastAt) {
    ColumnUsage plus(ColumnUsage later) {
        return new ColumnUsage(column, purpose, statements + later.statements, later.lastAt);
    }
}
