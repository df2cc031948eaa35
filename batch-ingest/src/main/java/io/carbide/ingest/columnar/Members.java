package io.carbide.ingest.columnar;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The value of a STRUCT, whose keys are its names, or of a MAP. */
public record Members(List<? extends @Nullable Object> keys, List<@Nullable Object> values) {}
