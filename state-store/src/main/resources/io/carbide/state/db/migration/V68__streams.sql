-- H2 cannot roll back these statements, so each can be repeated after a crash.

-- A stream's offsets are not here. They are a note of its table, and are committed with the rows.
CREATE TABLE IF NOT EXISTS stream_definition (
    id VARCHAR(36) PRIMARY KEY,
    definition TEXT NOT NULL
);

-- The latest records that each stream could not load.
CREATE TABLE IF NOT EXISTS stream_bad_record (
    stream_id VARCHAR(36) NOT NULL,
    topic_partition INT NOT NULL,
    record_offset BIGINT NOT NULL,
    -- Grows with each of a stream's rows here.
    arrival BIGINT NOT NULL,
    found_at BIGINT NOT NULL,
    reason VARCHAR NOT NULL,
    PRIMARY KEY (stream_id, topic_partition, record_offset)
);
