-- H2 cannot roll back these statements, so each can be repeated after a crash.

-- One row: the number of the latest change that read-only servers follow.
CREATE TABLE IF NOT EXISTS change_count (number BIGINT NOT NULL);
INSERT INTO change_count SELECT 0 WHERE NOT EXISTS (SELECT 1 FROM change_count);

-- The latest change to each thing that they keep in memory.
CREATE TABLE IF NOT EXISTS last_change (
    subject VARCHAR(16) NOT NULL,
    subject_id VARCHAR(36) NOT NULL,
    number BIGINT NOT NULL,
    detail VARCHAR NOT NULL,
    PRIMARY KEY (subject, subject_id)
);
CREATE INDEX IF NOT EXISTS last_change_by_number ON last_change (number);

-- The count of changes before the commit that last added, retired, marked or amended the file.
ALTER TABLE manifest_file ADD COLUMN IF NOT EXISTS revision BIGINT;
CREATE INDEX IF NOT EXISTS manifest_file_by_revision ON manifest_file (table_id, revision);

-- A row for each read-only server, with the latest change that is in effect there.
CREATE TABLE IF NOT EXISTS reader_lease (
    reader VARCHAR PRIMARY KEY,
    expires TIMESTAMP WITH TIME ZONE NOT NULL,
    seen BIGINT NOT NULL
);

-- The oldest version of a table that such a server may still read. Without a row it may read any.
CREATE TABLE IF NOT EXISTS reader_hold (
    table_id VARCHAR(36) NOT NULL,
    reader VARCHAR NOT NULL REFERENCES reader_lease ON DELETE CASCADE,
    oldest BIGINT NOT NULL,
    PRIMARY KEY (table_id, reader)
);
