-- Row filters and masks, each once for every user or role that it is for. A stored table is named by its id.
CREATE TABLE IF NOT EXISTS access_policy (
    grantee_kind VARCHAR(8) NOT NULL,
    grantee VARCHAR NOT NULL,
    database_name VARCHAR NOT NULL,
    table_name VARCHAR NOT NULL,
    policy_name VARCHAR NOT NULL,
    is_mask BOOLEAN NOT NULL,
    restriction VARCHAR NOT NULL
);
