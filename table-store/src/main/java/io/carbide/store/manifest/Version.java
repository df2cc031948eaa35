package io.carbide.store.manifest;

import java.time.Instant;

/**
 * One commit to a table, as SHOW VERSIONS lists it.
 *
 * @param user empty for upkeep, and on a server without users
 * @param rowsAdded leaves out rows that only moved to another file, as does {@code rowsRemoved}
 */
public record Version(long number, Instant committedAt, Kind kind, String user, long rowsAdded, long rowsRemoved) {
    /** What made it. The names are stored. */
    public enum Kind {
        CREATE,
        REPLACE,
        INSERT,
        LOAD,
        OVERWRITE,
        UPDATE,
        DELETE,
        MERGE,
        /** Records of a stream, with their offsets. */
        STREAM,
        TRUNCATE,
        ALTER,
        COMPACT,
        EXPIRE,
        PURGE,
        RESTORE,
        REPAIR,
        /** The table as it was when it came from format 61. */
        UPGRADE
    }
}
