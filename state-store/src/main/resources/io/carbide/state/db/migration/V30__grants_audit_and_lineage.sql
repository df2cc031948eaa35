-- These three are read once, at the start.
CREATE TABLE access_grant (
    grantee_kind VARCHAR(8) NOT NULL,
    grantee VARCHAR NOT NULL,
    privilege_name VARCHAR(16) NOT NULL,
    database_name VARCHAR NOT NULL,
    table_name VARCHAR NOT NULL,
    column_name VARCHAR NOT NULL,
    -- Stays when the column is renamed.
    column_id VARCHAR NOT NULL
);

-- A role is there as long as it has a row with an empty member.
CREATE TABLE role_member (
    role_name VARCHAR NOT NULL,
    member_name VARCHAR NOT NULL
);

-- Tells a user who was removed and added again, and so starts with no grants.
CREATE TABLE known_account (
    account_name VARCHAR(64) NOT NULL PRIMARY KEY,
    account_id VARCHAR NOT NULL
);

-- At most one row: the users' file as it was last read.
CREATE TABLE users_copy (
    changed_at BIGINT NOT NULL,
    content VARCHAR NOT NULL
);

CREATE TABLE audit_event (
    event_number BIGINT NOT NULL PRIMARY KEY,
    happened_at BIGINT NOT NULL,
    user_name VARCHAR NOT NULL,
    event_kind VARCHAR(32) NOT NULL,
    origin VARCHAR NOT NULL,
    query_id VARCHAR(64),
    detail VARCHAR NOT NULL
);

-- The lineage of recent statements. Writes, queries and lookups are numbered and trimmed apart.
CREATE TABLE lineage_batch (
    lane VARCHAR(16) NOT NULL,
    last_number BIGINT NOT NULL,
    content VARCHAR NOT NULL,
    PRIMARY KEY (lane, last_number)
);

-- What all statements add up to: the links between tables, and the uses of each table's columns.
CREATE TABLE lineage_total (
    total_kind VARCHAR(16) NOT NULL,
    total_id VARCHAR(64) NOT NULL,
    content VARCHAR NOT NULL,
    PRIMARY KEY (total_kind, total_id)
);
