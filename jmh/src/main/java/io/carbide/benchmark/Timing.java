package io.carbide.benchmark;

/** How long repeated calls took. */
record Timing(Figure median, Figure p99) {}
