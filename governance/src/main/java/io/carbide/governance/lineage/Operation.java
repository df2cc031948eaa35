package io.carbide.governance.lineage;

/** What a statement did to data. */
public enum Operation {
    SELECT,
    INSERT,
    OVERWRITE,
    UPDATE,
    DELETE,
    MERGE,
    LOAD,
    CREATE_TABLE,
    CREATE_VIEW,
    RENAME,
    EXPORT
}
