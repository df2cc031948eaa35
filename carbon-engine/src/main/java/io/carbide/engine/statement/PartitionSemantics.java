package io.carbide.engine.statement;

/**
 * How a statement's sender expects Hive-style partitions to behave. A Hive client expects those of a Parquet table, and so
 * does whoever has set {@code partitionOverwriteMode}.
 */
public enum PartitionSemantics {
    /** Columns stay in their declared order, and only a PARTITION clause narrows an overwrite. */
    AS_DECLARED,
    /** Partition columns come last, and {@code partitionOverwriteMode} decides what an overwrite replaces. */
    AS_ON_PARQUET
}
