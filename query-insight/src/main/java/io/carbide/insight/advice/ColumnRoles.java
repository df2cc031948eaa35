package io.carbide.insight.advice;

import io.carbide.governance.lineage.ColumnUsage;
import io.carbide.governance.usage.PlanUsage;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What lineage knows of one table's columns: how many statements have used them, if one has lately. */
record ColumnRoles(List<ColumnUsage> usage) {
    static final ColumnRoles NONE = new ColumnRoles(List.of());

    static Map<TableName, ColumnRoles> byTable(List<ColumnUsage> usage, Instant since) {
        return usage.stream()
                .filter(used -> used.lastAt() >= since.toEpochMilli())
                .collect(Collectors.groupingBy(
                        used -> new TableName(
                                used.column().database(), used.column().table()),
                        Collectors.collectingAndThen(Collectors.toList(), ColumnRoles::new)));
    }

    /** Lineage counts each column alone, so for several this is an upper bound. */
    long joinsAndGroupingsBy(List<Column> columns) {
        return columns.stream()
                .mapToLong(column -> count(column, PlanUsage.Purpose.JOIN) + count(column, PlanUsage.Purpose.GROUP))
                .min()
                .orElse(0);
    }

    long filtersBy(Column column) {
        return count(column, PlanUsage.Purpose.FILTER);
    }

    private long count(Column column, PlanUsage.Purpose purpose) {
        return usage.stream()
                .filter(used ->
                        used.purpose() == purpose && used.column().column().equalsIgnoreCase(column.name()))
                .mapToLong(ColumnUsage::statements)
                .sum();
    }
}
