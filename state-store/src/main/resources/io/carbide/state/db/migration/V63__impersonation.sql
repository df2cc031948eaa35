-- Who may act for whom. An empty user stands for all users.
CREATE TABLE impersonation_grant (
    grantee_kind VARCHAR(8) NOT NULL,
    grantee VARCHAR NOT NULL,
    user_name VARCHAR NOT NULL,
    reaches_administrator BOOLEAN NOT NULL
);

-- The last migration must be in this module, whose own tests have no audit.
ALTER TABLE IF EXISTS audit_event ADD COLUMN impersonator_name VARCHAR;
