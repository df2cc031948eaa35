package io.carbide.engine.statement;

/** What can be granted. One that is held on a database holds for all its tables and views. */
public enum Privilege {
    SELECT,
    INSERT,
    UPDATE,
    DELETE,
    CREATE,
    ALTER,
    DROP,
    /** To write files with COPY. It alone is held on a folder, and holds for all below that. */
    EXPORT
}
