-- Plans and stages are larger than the rest of history and are wanted one at a time, so they are kept apart.
CREATE TABLE statement_profile (
    id VARCHAR(64) NOT NULL PRIMARY KEY,
    started_at BIGINT NOT NULL,
    profile VARCHAR NOT NULL
);

CREATE INDEX statement_profile_by_age ON statement_profile (started_at);
