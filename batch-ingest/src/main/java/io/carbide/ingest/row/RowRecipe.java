package io.carbide.ingest.row;

import io.carbide.ingest.value.Spelling;
import java.io.Serializable;

/** All that it takes to turn lines into rows, on any machine. */
public record RowRecipe(ColumnMatch match, Spelling spelling, RowCheck check) implements Serializable {}
