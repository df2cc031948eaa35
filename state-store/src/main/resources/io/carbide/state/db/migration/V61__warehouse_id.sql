-- One row. The warehouse's folder has the same id in a file, once is_written is set.
CREATE TABLE warehouse_id (
    id VARCHAR(36) PRIMARY KEY,
    is_written BOOLEAN NOT NULL
);
