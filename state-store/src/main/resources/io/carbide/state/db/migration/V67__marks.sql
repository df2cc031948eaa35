-- H2 cannot roll back these statements, so each can be repeated after a crash.

-- The rows that one version marked as deleted in one row of manifest_file. A version sees those up to its own.
CREATE TABLE IF NOT EXISTS manifest_marks (
    table_id VARCHAR(36) NOT NULL,
    file_name VARCHAR NOT NULL,
    added BIGINT NOT NULL,
    version BIGINT NOT NULL,
    -- The rows' numbers from 0, in RoaringBitmap's portable format and then base64.
    row_numbers TEXT NOT NULL,
    PRIMARY KEY (table_id, file_name, added, version)
);

-- A note that stands does not expire, and lasts until the next of its kind and key.
ALTER TABLE manifest_note ADD COLUMN IF NOT EXISTS stands BOOLEAN DEFAULT FALSE NOT NULL;
CREATE INDEX IF NOT EXISTS manifest_note_by_key ON manifest_note (table_id, kind, note_key, removed);
