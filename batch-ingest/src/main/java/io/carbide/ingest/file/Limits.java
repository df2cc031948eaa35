package io.carbide.ingest.file;

import io.carbide.state.error.ErrorCode;

/** The stated limits of a load. They keep its memory bounded, whatever a file holds. */
public final class Limits {
    public static final int FIELD_CHARS = 8_000_000;
    public static final int ROW_CHARS = 16_000_000;
    public static final int RECORD_BYTES = FIELD_CHARS;
    public static final int COLUMNS = 4096;
    public static final int FILES = 10_000;
    public static final long UPLOAD_BYTES = 100L << 30;
    /** Bad rows are held in memory until the reply that returns them. */
    public static final int REJECTED_CHARS = 32_000_000;

    private Limits() {}

    public static void requireFiles(long count) {
        if (count > FILES) {
            throw ErrorCode.LOAD_TOO_LARGE.error("A load takes at most %,d files. Split it into several loads", FILES);
        }
    }

    public static void requireUpload(long bytes) {
        if (bytes > UPLOAD_BYTES) {
            throw ErrorCode.LOAD_TOO_LARGE.error(
                    "A load takes an upload of at most %d GiB. Compress the files, split the load, or use --server-path",
                    UPLOAD_BYTES >> 30);
        }
    }
}
