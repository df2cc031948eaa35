package io.carbide.state.database;

/** What a read-only server keeps in memory, in the order in which it applies changes. The names are stored. */
public enum Subject {
    /** A digest of the writer's rules for the users of a directory. */
    DIRECTORY,
    /** Before the users, so that none signs in with the grants of an earlier one of the same name. */
    GRANTS,
    OWNERS,
    USERS,
    /** The one with an id. */
    TABLE,
    /** The names that stored tables have in the metastore. */
    ENTRIES,
    /** What names mean: databases, views and tables of every format. */
    CATALOG,
    STREAMS,
    /** Results that were read from the table with an id must be erased. */
    PURGE,
    /** A server has begun to take writes, at an address. */
    WRITER
}
