CREATE TABLE stored_table (
    id VARCHAR(36) PRIMARY KEY,
    -- Relative to the data folder, so that the folder can be moved or restored elsewhere.
    location VARCHAR(4000) NOT NULL,
    dropped BOOLEAN NOT NULL DEFAULT FALSE
);

-- A row is an intent until the table's status file has its checksum. It is finished once the schema file and the
-- metastore agree with it, and then the rows before it go.
CREATE TABLE table_version (
    table_id VARCHAR(36) NOT NULL REFERENCES stored_table ON DELETE CASCADE,
    version BIGINT NOT NULL,
    definition TEXT NOT NULL,
    status_checksum VARCHAR(64) NOT NULL,
    finished BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (table_id, version)
);

CREATE TABLE commit_note (
    table_id VARCHAR(36) NOT NULL REFERENCES stored_table ON DELETE CASCADE,
    kind VARCHAR(64) NOT NULL,
    note_key VARCHAR(1000) NOT NULL,
    version BIGINT NOT NULL,
    payload TEXT NOT NULL,
    committed_at BIGINT NOT NULL,
    PRIMARY KEY (table_id, kind, note_key)
);
