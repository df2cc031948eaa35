package io.carbide.ingest.file;

/** The kinds of file that can be loaded. */
public enum Format {
    /** Text with any separator. */
    CSV,
    JSONL,
    PARQUET
}
