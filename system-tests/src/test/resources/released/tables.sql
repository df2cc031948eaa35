-- What the backups beside this file hold: every kind of column, side file and table.
CREATE DATABASE old;
CREATE TABLE old.records (
  id BIGINT, name STRING, seen TIMESTAMP, money DECIMAL(10,2), half DOUBLE, even BOOLEAN, bytes BINARY, tags ARRAY<INT>, cell INT)
PARTITIONED BY (day DATE)
TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='2025-01-05, 2025-01-10', 'SORT_COLUMNS'='name',
  'BUCKET_NUMBER'='2', 'BUCKET_COLUMNS'='id');
CREATE MAPPING ON old.records (seen) AS to_date(seen);
CREATE MAPPING ON old.records (cell);
CREATE INDEX ids ON old.records (id);
INSERT INTO old.records (id, name, seen, money, half, even, bytes, tags, cell)
SELECT id, concat('n', id), timestamp_seconds(1735689600 + id * 3600), id * 0.01, id / 2, id % 2 = 0, unhex(hex(id)),
  array(int(id)), 1 + id DIV 24
FROM range(300);
DELETE FROM old.records WHERE id = 7;
ALTER TABLE old.records ADD COLUMNS (later STRING);
ANALYZE TABLE old.records COMPUTE STATISTICS FOR ALL COLUMNS;

CREATE TABLE old.plain (id BIGINT) PARTITIONED BY (part STRING) STORED AS parquet;
INSERT INTO old.plain PARTITION (part = 'a b') VALUES (6), (7), (8);
CREATE VIEW old.joined AS SELECT * FROM old.records JOIN old.plain USING (id);
