package io.carbide.ingest.file;

/** The kinds of file that can be loaded. */
public enum Format {
    /** Text with any separator. */
    CSV,
    JSONL,
    PARQUET,
    ORC,
    ARROW,
    /** The folder of a table that stock CarbonData wrote. */
    CARBONDATA;

    /** Whether a file has typed columns, and rows that are not lines. */
    boolean isColumnar() {
        return this != CSV && this != JSONL;
    }
}
