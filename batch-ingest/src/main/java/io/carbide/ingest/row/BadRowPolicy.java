package io.carbide.ingest.row;

import java.io.Serializable;

/**
 * What a load does about bad rows.
 *
 * @param keepsAll whether every bad row is wanted back, and not only the first few as examples
 */
public record BadRowPolicy(long allowed, boolean keepsAll) implements Serializable {}
