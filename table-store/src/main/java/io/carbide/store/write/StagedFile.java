package io.carbide.store.write;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * A complete data file that no snapshot holds yet.
 *
 * @param key the values of the group keys that all its rows share
 */
public record StagedFile(String location, UnsafeRow key, int bucket, long rows, long bytes) implements Serializable {}
