package io.carbide.insight.diagnosis;

import org.jspecify.annotations.Nullable;

/**
 * One line of a plan. A plan is a list of them, each followed by its inputs at the next depth.
 *
 * @param rows how many it gave, if it counts them
 */
public record Operator(int depth, String name, String detail, @Nullable Long rows) {}
