package io.carbide.state.storage;

import io.carbide.state.error.ErrorCode;

/** What {@code COPY ... TO} names its files, by which a load knows them. */
public final class CopiedFiles {
    /** Begins the name of a file that stands in a folder while a copy is filling it, where no rename can hide that. */
    public static final String UNFINISHED = "_UNFINISHED-";

    /** CSV whose every line below the header is a row, and whose text has been through {@link SpreadsheetText#mark}. */
    public static final String CSV = ".carbide.csv";

    /** The same with its text as it was. */
    public static final String VERBATIM_CSV = ".verbatim" + CSV;

    private CopiedFiles() {}

    public static boolean isCsv(String name) {
        return name.endsWith(CSV);
    }

    public static boolean hasMarkedText(String name) {
        return isCsv(name) && !name.endsWith(VERBATIM_CSV);
    }

    /** @param entry the name of something in the folder, which is about to be read */
    public static void refuseUnfinished(String folder, String entry) {
        if (entry.startsWith(UNFINISHED)) {
            throw ErrorCode.INVALID_FILE.error("%s is not whole: a COPY is writing it, or was cut off", folder);
        }
    }
}
