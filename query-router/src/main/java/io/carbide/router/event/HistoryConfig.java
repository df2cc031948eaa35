package io.carbide.router.event;

import java.time.Duration;

/**
 * What history keeps.
 *
 * @param maxStatements this many lookups are kept at most, and this many other statements
 * @param masksLiterals whether values are left out of history and of the log
 */
public record HistoryConfig(Duration retention, int maxStatements, boolean masksLiterals) {
    public static final HistoryConfig DEFAULT = new HistoryConfig(Duration.ofDays(30), 50_000, true);
}
