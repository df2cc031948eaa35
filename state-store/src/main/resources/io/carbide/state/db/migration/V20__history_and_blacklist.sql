-- Statements are kept in batches, since a row for each would cost a good part of what a lookup does.
CREATE TABLE history_batch (
    -- Lookups are numbered and trimmed apart, so that a flood of them does not push out the other statements.
    of_lookups BOOLEAN NOT NULL,
    last_number BIGINT NOT NULL,
    newest_start BIGINT NOT NULL,
    entries VARCHAR NOT NULL,
    PRIMARY KEY (of_lookups, last_number)
);

CREATE INDEX history_batch_by_age ON history_batch (newest_start);

CREATE TABLE engine_failure (
    fingerprint VARCHAR(64) NOT NULL,
    engine VARCHAR(64) NOT NULL,
    application VARCHAR NOT NULL,
    statement VARCHAR NOT NULL,
    failures INT NOT NULL,
    answered_by VARCHAR(64) NOT NULL,
    last_failure BIGINT NOT NULL,
    PRIMARY KEY (fingerprint, engine)
);
