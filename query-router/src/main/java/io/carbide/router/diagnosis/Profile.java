package io.carbide.router.diagnosis;

import java.util.List;

/**
 * Where a statement's time on Spark went. The names of the components are part of history's stored format.
 *
 * @param planningMs analysis, optimization and physical planning
 */
public record Profile(long planningMs, List<Operator> plan, List<Stage> stages) {}
