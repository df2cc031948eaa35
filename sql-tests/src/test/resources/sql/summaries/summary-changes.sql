CREATE TABLE t (id INT, k STRING, n INT, spare INT);
INSERT INTO t VALUES (1, 'a', 1, 0), (2, 'a', 2, 0), (3, 'b', 4, 0);
CREATE MATERIALIZED VIEW s AS SELECT script_summary_changes.t.k, sum(n) AS total FROM t GROUP BY k;

-- It is exact after every kind of write, and at every version.
INSERT INTO t VALUES (4, 'b', 8, 0);
UPDATE t SET n = 16 WHERE id = 1;
DELETE FROM t WHERE id = 3;
ALTER TABLE t COMPACT 'major';
SELECT * FROM s;
a|18
b|8
!plan From the index: 0, From rows: 0
SELECT * FROM s VERSION AS OF 4;
a|3
b|12
!summaries s
RESTORE TABLE t TO VERSION AS OF 2;
SELECT * FROM s;
a|3
b|4
INSERT OVERWRITE t VALUES (5, 'c', 32, 0);
SELECT * FROM s;
c|32
!summaries s
CREATE OR REPLACE TABLE t AS SELECT 6 AS id, 64 AS n, 'd' AS k, 0 AS spare;
SELECT * FROM s;
d|64
!summaries s
DROP TABLE t;
SELECT * FROM s;
!error TABLE_NOT_FOUND s
CREATE VIEW s AS SELECT 1;
UNDROP TABLE t;
!error ALREADY_EXISTS its materialized view script_summary_changes.s
DROP VIEW s;
UNDROP TABLE t;
CHECK TABLE t;
!empty

-- It follows renames, and keeps its own columns' names.
ALTER TABLE t RENAME COLUMN n TO amount;
ALTER TABLE t RENAME COLUMN id TO n;
ALTER TABLE t RENAME TO u;
INSERT INTO u VALUES (7, 128, 'd', 0);
SELECT k, total FROM s;
d|192
SELECT sum(amount) FROM u;
192
!summaries s
SELECT sum(n) FROM u;
13
!summaries
SHOW MATERIALIZED VIEWS ON u;
!has SELECT t.k, sum(n) AS total FROM (SELECT `k` AS `k`, `amount` AS `n` FROM `script_summary_changes`.`u`) `t` GROUP BY k

-- What would break it is refused by name.
ALTER TABLE u DROP COLUMN amount;
!error INVALID_TABLE_DEFINITION script_summary_changes.s needs the column amount
ALTER TABLE u ALTER COLUMN amount TYPE BIGINT;
!error INVALID_TABLE_DEFINITION script_summary_changes.s needs the column amount
CREATE OR REPLACE TABLE u (k STRING);
!error INVALID_TABLE_DEFINITION script_summary_changes.s needs the column amount
ALTER TABLE u DROP COLUMN spare;

-- It shares its names with tables and views, and is neither.
CREATE TABLE s (a INT);
!error ALREADY_EXISTS script_summary_changes.s
CREATE TABLE s (a INT) USING parquet;
!error ALREADY_EXISTS script_summary_changes.s
CREATE OR REPLACE VIEW s AS SELECT 1;
!error ALREADY_EXISTS script_summary_changes.s
ALTER TABLE u RENAME TO s;
!error ALREADY_EXISTS script_summary_changes.s
CREATE MATERIALIZED VIEW s AS SELECT count(*) FROM u;
!error ALREADY_EXISTS script_summary_changes.s
CREATE MATERIALIZED VIEW u AS SELECT count(*) FROM u;
!error ALREADY_EXISTS script_summary_changes.u
CREATE MATERIALIZED VIEW IF NOT EXISTS s AS SELECT count(*) FROM u;
INSERT INTO s VALUES ('x', 1);
!error NOT_SUPPORTED is a materialized view
DELETE FROM s;
!error NOT_SUPPORTED is a materialized view
DROP TABLE IF EXISTS s;
!error NOT_SUPPORTED DROP MATERIALIZED VIEW
DROP VIEW s;
!error NOT_SUPPORTED DROP MATERIALIZED VIEW
REFRESH MATERIALIZED VIEW s;
REFRESH MATERIALIZED VIEW u;
!error TABLE_NOT_FOUND There is no materialized view

-- What cannot be kept.
CREATE MATERIALIZED VIEW bad AS SELECT k FROM u;
!error NOT_SUPPORTED GROUP BY
CREATE MATERIALIZED VIEW bad AS SELECT a.k, count(*) FROM u a JOIN u b ON a.n = b.n GROUP BY 1;
!error NOT_SUPPORTED one table
CREATE MATERIALIZED VIEW bad AS SELECT k, count(*) FROM u GROUP BY k HAVING count(*) > 1;
!error NOT_SUPPORTED HAVING
CREATE MATERIALIZED VIEW bad AS SELECT k, count(*) FROM u VERSION AS OF 2 GROUP BY k;
!error NOT_SUPPORTED one table
CREATE MATERIALIZED VIEW bad AS SELECT k, count(*) FROM s GROUP BY k;
!error NOT_SUPPORTED is a materialized view
CREATE MATERIALIZED VIEW bad AS SELECT count(DISTINCT k) FROM u;
!error NOT_SUPPORTED Group by that column
CREATE MATERIALIZED VIEW bad AS SELECT stddev(n) FROM u;
!error NOT_SUPPORTED stddev
CREATE MATERIALIZED VIEW bad AS SELECT count(*) FROM u WHERE n > rand();
!error NOT_SUPPORTED deterministic
CREATE MATERIALIZED VIEW bad AS SELECT count(*) FROM u WHERE n > year(current_date);
!error NOT_SUPPORTED deterministic
CREATE MATERIALIZED VIEW bad AS SELECT count(*) FROM u WHERE n > year(DATE 'today');
!error NOT_SUPPORTED deterministic
CREATE MATERIALIZED VIEW bad AS SELECT count(*) FROM u WHERE n > year('today');
!error NOT_SUPPORTED deterministic
CREATE MATERIALIZED VIEW bad AS SELECT count(*) FROM u WHERE k = current_user();
!error NOT_SUPPORTED deterministic
CREATE MATERIALIZED VIEW bad AS SELECT k, sum(n) AS k FROM u GROUP BY 1;
!error INVALID_STATEMENT two columns named k
CREATE MATERIALIZED VIEW bad AS SELECT sum(nope) FROM u;
!error COLUMN_NOT_FOUND nope
CREATE MATERIALIZED VIEW default.bad AS SELECT count(*) FROM u;
!error NOT_SUPPORTED its table's database
CREATE TABLE plain USING parquet AS SELECT 1 AS a;
CREATE MATERIALIZED VIEW bad AS SELECT count(*) FROM plain;
!error NOT_SUPPORTED not one of Carbide's CarbonData tables

-- Grants are those of the query as written, and a query by name is one of the table's columns.
SELECT * FROM s;
!as ann
!error PERMISSION_DENIED no privilege on script_summary_changes.s, or it does not exist
DROP MATERIALIZED VIEW s;
!as ann
!error TABLE_NOT_FOUND no materialized view
GRANT SELECT (k) ON u TO ann;
SELECT k, count(*) FROM u GROUP BY k;
!as ann
d|2
!summaries s
SELECT sum(amount) FROM u;
!as ann
!error PERMISSION_DENIED may read only these columns of script_summary_changes.u
SELECT total FROM s;
!as ann
!error PERMISSION_DENIED may read only these columns of script_summary_changes.u
SHOW MATERIALIZED VIEWS;
!as ann
!lacks script_summary_changes
GRANT SELECT (amount) ON u TO ann;
SELECT total FROM s;
!as ann
192
DROP MATERIALIZED VIEW s;
!as ann
!error PERMISSION_DENIED ALTER
GRANT SELECT, ALTER ON u TO ann;
DESCRIBE s;
!as ann
!has total
CREATE MATERIALIZED VIEW hers AS SELECT count(*) FROM u;
!as ann
!error PERMISSION_DENIED CREATE
-- A writer keeps it up without the right to read it.
GRANT INSERT ON u TO bob;
INSERT INTO u VALUES (8, 256, 'd');
!as bob
SELECT total FROM s;
448
!plan From rows: 0

DROP MATERIALIZED VIEW s;
!as ann
DROP MATERIALIZED VIEW s;
!error TABLE_NOT_FOUND no materialized view script_summary_changes.s
DROP MATERIALIZED VIEW IF EXISTS s;
SELECT sum(amount) FROM u;
448
!summaries
ALTER TABLE u DROP COLUMN amount;
