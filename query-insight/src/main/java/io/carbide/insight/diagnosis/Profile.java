package io.carbide.insight.diagnosis;

import io.carbide.store.table.TableName;
import java.util.List;

/**
 * Where a statement's time on Spark went. The names of the components are part of history's stored format.
 *
 * @param planningMs analysis, optimization and physical planning
 * @param tables those whose columns the plan may name
 */
public record Profile(long planningMs, List<Operator> plan, List<Stage> stages, List<TableName> tables) {}
