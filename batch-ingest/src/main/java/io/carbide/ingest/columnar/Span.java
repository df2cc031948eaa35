package io.carbide.ingest.columnar;

/**
 * A length of time.
 *
 * @param text as ISO 8601 spells it
 * @param count in the file's own unit
 */
public record Span(String text, long count) {}
