package io.carbide.engine.sql;

import java.util.function.Supplier;

/**
 * A read-only table of the {@code system} database, whose rows are made when a statement names it.
 *
 * @param name the name after {@code system.}, in lower case
 */
public record SystemTable(String name, Supplier<Result> contents) {}
