CREATE TABLE cdr (k INT, code STRING, charge INT, at TIMESTAMP) PARTITIONED BY (region STRING)
TBLPROPERTIES ('PARTITION_TYPE'='LIST', 'LIST_INFO'='north, south, west', 'SORT_COLUMNS'='k');
INSERT INTO cdr VALUES (1, '7', 10, '2025-01-31 23:00:00', 'north'), (2, '8', 20, '2025-02-01 01:00:00', 'north'),
(3, 'secret', 400, '2025-02-01 01:00:00', 'south'), (4, '9', 8000, '2025-03-01 01:00:00', 'west');
CREATE VIEW whole AS SELECT * FROM cdr;
CREATE MATERIALIZED VIEW totals AS SELECT region, code, sum(charge) AS revenue FROM cdr GROUP BY 1, 2;
CREATE ROLE filter_north;
CREATE ROLE filter_west;
GRANT ROLE filter_north TO nina, both;
GRANT ROLE filter_west TO walt, both;
GRANT ALL ON DATABASE script_row_filters TO nina, walt, both, free;
SET carbide.result_cache = true;
SELECT sum(charge) FROM cdr;
!as nina
8430
SELECT code FROM cdr WHERE k = 3;
!as nina
secret
CREATE ROW FILTER own_region ON cdr FOR ROLE filter_north AS region = 'north';
CREATE ROW FILTER far ON cdr FOR ROLE filter_west AS upper(region) = 'WEST';
SHOW ROW FILTERS ON cdr;
far|script_row_filters|cdr|NULL|filter_west|ROLE|upper(region) = 'WEST'|NULL
own_region|script_row_filters|cdr|NULL|filter_north|ROLE|region = 'north'|NULL

-- No plan or result from before, or of another user, is taken. Several filters add up.
SELECT sum(charge) FROM cdr;
!as nina
30
!route direct
!partitions 1/4
!summaries totals
SELECT sum(charge) FROM cdr;
!as nina
30
!route cache
SELECT sum(charge) FROM cdr;
!as walt
8000
SELECT sum(charge) FROM cdr;
!as both
8030
SELECT sum(charge) FROM cdr;
!as free
8430
SELECT code FROM cdr WHERE k = 3;
!as nina
!empty
!route lookup
SELECT code FROM cdr WHERE k = 3;
secret
SELECT code FROM cdr WHERE k = 2;
!as nina
8
!route lookup
!partitions 1/4
!scanned 0
SELECT k, rank() OVER (ORDER BY charge DESC) FROM cdr;
!as nina
2|1
1|2
!route spark
SELECT k, rank() OVER (ORDER BY charge DESC) FROM cdr;
!as walt
4|1
SET carbide.result_cache = false;
SELECT count(*), max(k) FROM cdr;
!as nina
2|2
SELECT k FROM whole;
!as walt
4
SELECT * FROM totals;
!as walt
west|9|8000
SELECT count(*) FROM cdr VERSION AS OF 2;
!as nina
2
SELECT a.k, b.k FROM cdr a JOIN whole b ON a.at = b.at WHERE a.k = 2;
!as nina
2|2

-- A condition that can fail never meets a hidden row, and still prunes.
SET spark.sql.ansi.enabled = true;
SELECT k FROM cdr WHERE CAST(code AS INT) = 8;
!error INVALID_VALUE secret
SELECT k FROM cdr WHERE CAST(code AS INT) = 8 AND k = 3;
!as both
!empty
!route lookup
SELECT count(*) FROM cdr WHERE 1 / (charge - 400) < 0 AND CAST(code AS INT) > 0;
!as both
2
SELECT count(*) FROM cdr JOIN range(10) ON id = CAST(code AS INT);
!as both
3
SET spark.sql.ansi.enabled = false;
SELECT count(*) FROM cdr WHERE if(k = 3, raise_error(code), 1) IS NOT NULL AND region <> 'west';
!as both
2
SELECT count(*) FROM cdr WHERE region LIKE 'n_r%';
!as both
2
!partitions 2/4

-- What tells of all rows is refused, or left out.
EXPLAIN SELECT * FROM cdr WHERE k = 1;
!as nina
!has Route: lookup
!has Partitions: 1 of 4
!has Row filter: own_region on script_row_filters.cdr
!lacks north
EXPLAIN COST SELECT max(charge) FROM whole;
!as nina
!lacks rowCount
EXPLAIN ANALYZE SELECT * FROM cdr;
!as nina
!has Rows: 2 in
!lacks actual
EXPLAIN (TYPE IO) SELECT * FROM cdr;
!as nina
!has "outputRowCount" : "NaN"
!lacks .0
SHOW BRIEF STATS FOR cdr;
!as nina
!error PERMISSION_DENIED sees only through the row filter own_region
GRANT EXPORT ON FOLDER 's3a://bucket/allowed' TO nina;
EXPLAIN COST COPY (SELECT * FROM cdr) TO 's3a://bucket/allowed/filtered';
!as nina
!has Row filter: own_region
!lacks north
REVOKE EXPORT ON FOLDER 's3a://bucket/allowed' FROM nina;
CREATE MAPPING ON cdr (charge);
CREATE ROW FILTER small ON cdr FOR free AS k < 3;
SELECT k FROM cdr WHERE charge = 400;
!as free
!empty
!partitions 4/4
SELECT k FROM cdr WHERE charge = 401;
!as free
!empty
!partitions 4/4
DROP ROW FILTER small ON cdr;
SHOW STATS FOR cdr;
!as nina
!error PERMISSION_DENIED sees only through the row filter own_region
SHOW PARTITIONS cdr;
!as nina
!error PERMISSION_DENIED own_region
DESCRIBE EXTENDED cdr;
!as nina
!error PERMISSION_DENIED own_region
DESCRIBE cdr k;
!as nina
!has int
DESCRIBE cdr;
!as nina
!has charge
SELECT count(*) FROM system.table_sizes WHERE table_name = 'cdr' AND database_name = 'script_row_filters';
!as nina
0
SHOW ROW FILTERS;
!as nina
!error PERMISSION_DENIED only an administrator
DROP ROW FILTER own_region ON cdr;
!as nina
!error PERMISSION_DENIED only an administrator

-- Writes reach and copy only what is visible.
CREATE TABLE copied TBLPROPERTIES ('SORT_COLUMNS'='k') AS SELECT * FROM cdr;
!as nina
CREATE TABLE copied_plain USING parquet AS SELECT * FROM cdr;
!as nina
INSERT INTO copied_plain SELECT * FROM whole;
!as walt
SELECT k FROM copied UNION ALL SELECT k FROM copied_plain;
1
2
1
2
4
SELECT DISTINCT source_column, relation FROM system.column_lineage
WHERE target_database = 'script_row_filters' AND target_table = 'copied' AND source_column = 'region';
region|COPY
UPDATE cdr SET charge = charge + 1;
!as nina
2
MERGE INTO cdr USING (SELECT explode(array(1, 3)) AS k) AS s ON cdr.k = s.k
WHEN MATCHED THEN UPDATE SET charge = 0 WHEN NOT MATCHED BY SOURCE THEN DELETE;
!as nina
2
DELETE FROM cdr;
!as walt
1
INSERT INTO cdr VALUES (5, '5', 5, NULL, 'west');
!as walt
1
SELECT k, charge FROM cdr;
1|0
3|400
5|5
TRUNCATE TABLE cdr;
!as nina
!error PERMISSION_DENIED own_region
INSERT OVERWRITE cdr SELECT * FROM copied;
!as nina
!error PERMISSION_DENIED own_region
CREATE OR REPLACE TABLE cdr (k INT);
!as nina
!error PERMISSION_DENIED own_region
ALTER TABLE cdr DROP PARTITION FOR ('south');
!as nina
!error PERMISSION_DENIED own_region
RESTORE TABLE cdr TO VERSION AS OF 1;
!as nina
!error PERMISSION_DENIED own_region
DROP TABLE cdr;
!as nina
!error PERMISSION_DENIED own_region

-- The keys of the reader's join do not thin out the table by which a filter hides rows.
CREATE TABLE barred AS SELECT id AS k FROM range(2, 60000);
CREATE TABLE notes AS SELECT id AS k, if(id = 1, 'open', 'secret') AS note FROM range(1, 4);
CREATE TABLE asked AS SELECT id AS k, id AS turn FROM range(1, 30);
GRANT SELECT ON notes TO olga;
GRANT SELECT ON asked TO olga;
CREATE ROW FILTER unbarred ON notes FOR olga AS NOT EXISTS (SELECT 1 FROM barred b WHERE b.k = notes.k);
SET spark.sql.autoBroadcastJoinThreshold = -1;
SELECT /*+ BROADCAST(a) */ note FROM notes n JOIN asked a ON n.k = a.k
WHERE turn = 1 AND if(note = 'open', true, raise_error(note) = 1);
!as olga
open
RESET spark.sql.autoBroadcastJoinThreshold;

-- Nothing in the reader's session changes what a filter means, and its tables need no grant.
CREATE DATABASE script_row_filters_keys;
CREATE TABLE script_row_filters_keys.owners AS VALUES (1, 'olga'), (3, 'otto') AS t (k, name);
CREATE VIEW owners AS SELECT * FROM script_row_filters_keys.owners;
GRANT SELECT (k) ON copied TO olga, otto;
CREATE ROW FILTER mine ON copied FOR olga, otto AS k IN (SELECT k FROM owners WHERE name = current_user());
CREATE TEMPORARY VIEW owners AS SELECT 2 AS k, 'olga' AS name;
SELECT k FROM copied;
!as olga
1
SELECT k FROM copied;
!as otto
!empty
SELECT k FROM script_row_filters_keys.owners;
!as olga
!error PERMISSION_DENIED no privilege
DROP VIEW owners;
SELECT count(*) FROM copied WHERE CAST(coalesce(
  if(k = 2, named_struct('d', DATE '+5000000-01-01'), NULL), named_struct('d', DATE '2020-01-01')).d AS TIMESTAMP) > '2000-01-01';
!as olga
1
GRANT DELETE ON copied TO olga;
SET carbide.route = spark;
DELETE FROM copied WHERE k = 2;
!as olga
0
SELECT count(*) FROM system.query_profiles WHERE `user` = 'olga';
!as olga
0
SET carbide.route = auto;
-- A name that comes to mean something else denies.
CREATE TABLE keys AS SELECT 1 AS k;
CREATE OR REPLACE ROW FILTER mine ON copied FOR olga AS EXISTS (SELECT 1 FROM keys WHERE k = copied.k);
SELECT k FROM copied;
!as olga
1
ALTER TABLE keys RENAME COLUMN k TO j;
SELECT k FROM copied;
!as olga
!error PERMISSION_DENIED cannot be applied
DROP TABLE keys;
CREATE TABLE keys AS SELECT 2 AS k;
SELECT k FROM copied;
!as olga
!error PERMISSION_DENIED cannot be applied
CREATE OR REPLACE ROW FILTER mine ON copied FOR olga AS
CASE WHEN to_number(if(k = 1, '1', 'x'), '9') > (SELECT max(k) FROM keys) THEN false ELSE true END;
SELECT k FROM copied;
!as olga
1
CREATE ROW FILTER bad ON copied FOR olga AS EXISTS (SELECT 1 FROM keys WHERE to_number(copied.code, '9') > 0);
!error NOT_SUPPORTED can only compare
CREATE ROW FILTER bad ON copied FOR olga AS current_timezone() = 'UTC';
!error NOT_SUPPORTED its reader chooses
CREATE OR REPLACE ROW FILTER mine ON copied FOR olga, otto AS k = if(current_user() = 'olga', 1, 2);
SELECT k FROM copied WHERE k IN (1, 2);
!as olga
1
!route lookup
SELECT k FROM copied WHERE k IN (1, 2);
!as otto
2
!route lookup
CREATE OR REPLACE ROW FILTER mine ON copied FOR olga AS month(at) = 2;
SET TIME ZONE 'Asia/Kolkata';
SELECT k FROM copied;
!as olga
2
SET TIME ZONE 'UTC';
-- A row on which the filter fails is hidden.
CREATE OR REPLACE ROW FILTER mine ON copied FOR olga AS assert_true(k = 1, code) IS NULL;
SELECT k FROM copied;
!as olga
1

-- A filter follows its table and columns, and denies where it cannot.
DROP MATERIALIZED VIEW totals;
CREATE OR REPLACE ROW FILTER own_region ON cdr FOR ROLE filter_north AS cdr.code = '7';
ALTER TABLE cdr RENAME COLUMN code TO old_code;
ALTER TABLE cdr ADD COLUMNS (code STRING DEFAULT '7');
ALTER TABLE cdr RENAME TO calls;
!warning Another table that takes this name will have none
DROP TABLE calls;
UNDROP TABLE calls;
SELECT k FROM calls;
!as nina
1
ALTER TABLE calls DROP COLUMNS (code, old_code);
!warning The row filter own_region no longer fits
SELECT k FROM calls;
!as nina
!error PERMISSION_DENIED the row filter own_region cannot be applied
SHOW ROW FILTERS ON calls;
!has cannot be resolved
CREATE ROW FILTER few ON copied_plain FOR nina AS k = 4;
SELECT k FROM copied_plain;
!as nina
4
ALTER TABLE copied_plain RENAME TO other;
!error NOT_SUPPORTED would lose the row filter few
DROP TABLE copied_plain;
CREATE TABLE copied_plain USING parquet AS SELECT 1 AS k;
SHOW ROW FILTERS ON copied_plain;
!empty

-- Mistakes.
CREATE ROW FILTER far ON calls FOR nina AS true;
!error ALREADY_EXISTS the row filter far
CREATE ROW FILTER bad ON calls FOR nina AS nothing = 1;
!error COLUMN_NOT_FOUND nothing
CREATE ROW FILTER bad ON calls FOR nina AS k;
!error INVALID_STATEMENT boolean
CREATE ROW FILTER bad ON calls FOR nina AS rand() < 0.5;
!error NOT_SUPPORTED no random values
CREATE ROW FILTER bad ON calls FOR nina AS at > DATE 'today';
!error NOT_SUPPORTED current_date
CREATE ROW FILTER bad ON calls FOR nina AS java_method('java.lang.System', 'getenv', 'HOME') = '';
!error NOT_ALLOWED java_method
CREATE ROW FILTER bad ON missing FOR nina AS true;
!error TABLE_NOT_FOUND missing
CREATE ROW FILTER bad ON calls FOR ROLE nobody AS true;
!error INVALID_STATEMENT no role nobody
DROP ROW FILTER bad ON calls;
!error INVALID_STATEMENT has no row filter bad
DROP ROW FILTER IF EXISTS bad ON calls;
DROP ROLE filter_north;
!error INVALID_STATEMENT Drop that first
DROP ROW FILTER own_region ON calls;
DROP ROW FILTER far ON calls;
SELECT count(*) FROM calls;
!as nina
3
DROP ROLE filter_north;
DROP ROLE filter_west;
DROP DATABASE script_row_filters_keys CASCADE;
