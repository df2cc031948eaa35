CREATE TABLE cdr (k INT, cell INT, secret STRING, blob BINARY) PARTITIONED BY (region STRING) TBLPROPERTIES ('SORT_COLUMNS'='k');
INSERT INTO cdr VALUES (1, 10, 'x', NULL, 'north'), (2, 20, 'y', NULL, 'south');
CREATE MAPPING ON cdr (cell);
CREATE TABLE cells USING parquet AS SELECT 10 AS cell, 'hill' AS site;
CREATE VIEW open AS SELECT k, cell FROM cdr;
CREATE VIEW sly AS SELECT k FROM cdr WHERE secret = 'x';
CREATE VIEW swapped (k, cell) AS SELECT secret, cell FROM cdr;

-- Nothing is allowed by default, and a refusal does not tell what exists.
SELECT count(*) FROM cdr;
!as ann
!error PERMISSION_DENIED no privilege on script_grants.cdr, or it does not exist
SELECT count(*) FROM missing;
!as ann
!error PERMISSION_DENIED no privilege on script_grants.missing, or it does not exist
DESCRIBE missing;
!as ann
!error PERMISSION_DENIED no privilege
MERGE INTO cdr USING cells ON true WHEN MATCHED THEN DELETE;
!as ann
!error PERMISSION_DENIED lacks DELETE
SHOW DATABASES;
!as ann
default
SHOW TABLES IN script_grants;
!as ann
!error PERMISSION_DENIED no privilege in the database
SHOW TABLES;
!as ann
!empty
GRANT SELECT ON cdr TO ann;
!as ann
!error PERMISSION_DENIED only an administrator
SHOW BLACKLIST;
!as ann
!error PERMISSION_DENIED only an administrator
SELECT * FROM system.audit;
!as ann
!error PERMISSION_DENIED only an administrator
SHOW FUNCTIONS LIKE script_grants.f;
!as ann
!error PERMISSION_DENIED no privilege in the database
SHOW FUNCTIONS IN script_grants;
!as ann
!error PERMISSION_DENIED no privilege in the database
DESCRIBE FUNCTION spark_catalog.script_grants.f;
!as ann
!error PERMISSION_DENIED no privilege in the database
USE NAMESPACE script_grants;
!as ann
!error PERMISSION_DENIED no privilege in the database
DROP VIEW open;
!as ann
!error PERMISSION_DENIED lacks DROP
ALTER VIEW open SET TBLPROPERTIES ('a'='b');
!as ann
!error PERMISSION_DENIED lacks ALTER
ALTER TABLE cells RENAME TO mine;
!as ann
!error PERMISSION_DENIED lacks ALTER

MSCK REPAIR TABLE cells SYNC PARTITIONS;
!as ann
!error PERMISSION_DENIED lacks ALTER

-- A column is checked wherever it is used, and not where it is only carried along.
GRANT SELECT (k, CELL) ON TABLE cdr TO ann;
!warning no users
GRANT SELECT ON cells TO USER ann;
SELECT count(*) FROM cdr;
!as ann
2
SELECT k FROM (SELECT * FROM cdr) JOIN cells USING (cell);
!as ann
1
SELECT k, count(*) FROM cdr WHERE EXISTS (SELECT * FROM cdr WHERE k = 2) GROUP BY ROLLUP (k);
!as ann
1|1
2|1
NULL|2
SELECT * FROM cdr;
!as ann
!error PERMISSION_DENIED ann may read only these columns of script_grants.cdr: k, cell
SELECT blob FROM cdr;
!as ann
!error PERMISSION_DENIED only these columns
SELECT k FROM cdr WHERE secret = 'x';
!as ann
!error PERMISSION_DENIED only these columns
SELECT k FROM cdr ORDER BY secret;
!as ann
!error PERMISSION_DENIED only these columns
SELECT count(*) FROM cdr GROUP BY secret;
!as ann
!error PERMISSION_DENIED only these columns
SELECT count(*) FROM cdr GROUP BY CUBE (k, secret);
!as ann
!error PERMISSION_DENIED only these columns
SELECT k FROM cdr GROUP BY k HAVING max(secret) = 'x';
!as ann
!error PERMISSION_DENIED only these columns
SELECT count(*) FILTER (WHERE secret = 'x') FROM cdr;
!as ann
!error PERMISSION_DENIED only these columns
SELECT site FROM cells JOIN cdr ON secret = site;
!as ann
!error PERMISSION_DENIED only these columns
SELECT site FROM cells WHERE site IN (SELECT secret FROM cdr);
!as ann
!error PERMISSION_DENIED only these columns
SELECT k FROM cdr WHERE EXISTS (SELECT 1 FROM cells WHERE site = secret);
!as ann
!error PERMISSION_DENIED only these columns
SELECT (SELECT max(secret) FROM cdr);
!as ann
!error PERMISSION_DENIED only these columns
SELECT rank() OVER (ORDER BY secret) FROM cdr;
!as ann
!error PERMISSION_DENIED only these columns
SELECT k FROM cdr LATERAL VIEW explode(split(secret, '')) letters;
!as ann
!error PERMISSION_DENIED only these columns
SELECT count(*) FROM (SELECT DISTINCT secret FROM cdr);
!as ann
!error PERMISSION_DENIED only these columns
SELECT 'x' EXCEPT SELECT secret FROM cdr;
!as ann
!error PERMISSION_DENIED only these columns
SELECT site FROM cells UNION ALL SELECT secret FROM cdr;
!as ann
!error PERMISSION_DENIED only these columns
WITH c AS (SELECT secret AS k FROM cdr) SELECT k FROM c;
!as ann
!error PERMISSION_DENIED only these columns
SELECT k FROM cdr DISTRIBUTE BY secret;
!as ann
!error PERMISSION_DENIED only these columns
WITH unused AS (SELECT secret FROM cdr), c AS (SELECT * FROM cdr) SELECT max(k) FROM c;
!as ann
2
WITH unused AS (SELECT * FROM sly) SELECT 1;
!as ann
1
SELECT max(l.k) FROM cdr, LATERAL (SELECT k, secret) l;
!as ann
2
SELECT b.k FROM cells a JOIN cdr b USING (cell) WHERE b.cell = 10 ORDER BY b.secret;
!as ann
!error PERMISSION_DENIED only these columns
SELECT secret FROM SPARK_CATALOG.script_grants.cdr;
!as ann
!error PERMISSION_DENIED only these columns
SELECT k FROM cdr ORDER BY ALL LIMIT 1 OFFSET 1;
!as ann
2

-- Spark's own messages would list the columns, or give a hidden one's type.
SELECT nothing FROM cdr;
!as ann
!error PERMISSION_DENIED only these columns
SELECT blob + array(1) FROM cdr;
!as ann
!error PERMISSION_DENIED only these columns
SELECT secre FROM cdr;
!as ann
!error PERMISSION_DENIED only these columns
SELECT k FROM cdr JOIN cells USING (site);
!as ann
!error PERMISSION_DENIED only these columns
SELECT map(1, 1)[secre] FROM cdr;
!as ann
!error PERMISSION_DENIED only these columns
SELECT nothing.* FROM cdr;
!as ann
!error PERMISSION_DENIED only these columns
SELECT r.nothing FROM (SELECT struct(*) AS r FROM cdr);
!as ann
!error PERMISSION_DENIED only these columns
WITH unused AS (SELECT secre FROM cdr) SELECT k FROM cdr, LATERAL (SELECT secre);
!as ann
!error PERMISSION_DENIED only these columns
SELECT k FROM cdr UNPIVOT (v FOR n IN (cell, blob));
!as ann
!error PERMISSION_DENIED only these columns

-- Each sender is its own current user, whatever has been kept of another's statement.
SET carbide.result_cache=true;
CREATE VIEW me AS SELECT k, current_user() AS name FROM cdr;
GRANT SELECT ON me TO ann, carl;
GRANT SELECT (k) ON cdr TO carl;
SELECT name, user FROM me WHERE k = 1;
!as ann
ann|ann
SELECT name, user FROM me WHERE k = 1;
!as carl
carl|carl
DROP VIEW me;
REVOKE ALL ON cdr FROM carl;
RESET carbide.result_cache;

-- Listings, plans and figures.
SHOW TABLES;
!as ann
script_grants|cdr|false
script_grants|cells|false
SHOW VIEWS;
!as ann
!empty
DESCRIBE cdr;
!as ann
!first k
!first cell
SHOW COLUMNS IN cdr;
!as ann
k
cell
DESCRIBE EXTENDED cdr;
!as ann
!error PERMISSION_DENIED all columns
DESCRIBE QUERY SELECT * FROM cdr;
!as ann
!error PERMISSION_DENIED only these columns
EXPLAIN SELECT k FROM cdr WHERE k = 1;
!as ann
!error PERMISSION_DENIED all columns
EXPLAIN (TYPE IO) SELECT k FROM cdr WHERE k = 1;
!as ann
!error PERMISSION_DENIED all columns
SHOW BRIEF STATS FOR cdr;
!as ann
!error PERMISSION_DENIED all columns
SHOW STATS FOR (SELECT k FROM cdr);
!as ann
!error PERMISSION_DENIED all columns
CREATE TABLE days (started TIMESTAMP) PARTITIONED BY (day DATE) TBLPROPERTIES ('PARTITION_INTERVAL'='1 day');
CREATE MAPPING ON days (started) AS to_date(started);
INSERT INTO days VALUES (TIMESTAMP '2025-03-01 12:00:00');
GRANT SELECT (started) ON days TO ann;
GRANT SELECT (day), UPDATE ON days TO bob;
SELECT count(*) FROM days WHERE started = TIMESTAMP '2025-03-01 12:00:00';
!derived day = DATE '2025-03-01'
SELECT count(*) FROM days WHERE started = TIMESTAMP '2025-03-01 12:00:00';
!as ann
!underived
UPDATE days SET day = DATE '2025-03-02';
!as bob
!error PERMISSION_DENIED only these columns
-- Partitions show values.
GRANT ALTER ON days TO bob;
ALTER TABLE days REPARTITION BY (started);
!as bob
!error PERMISSION_DENIED all columns
SHOW PARTITIONS days LEVEL 1;
!as bob
!error PERMISSION_DENIED all columns
REVOKE ALTER ON days FROM bob;

-- A view gives no right of its own, and needs a grant of its own.
SELECT k FROM open;
!as ann
!error PERMISSION_DENIED no privilege on script_grants.open
GRANT SELECT (k) ON VIEW open TO ann;
GRANT SELECT ON sly TO ann;
GRANT SELECT ON swapped TO ann;
SELECT max(k) FROM open;
!as ann
2
SELECT cell FROM open;
!as ann
!error PERMISSION_DENIED only these columns of script_grants.open: k
SELECT k FROM sly;
!as ann
!error PERMISSION_DENIED only these columns
SELECT k FROM swapped;
!as ann
!error PERMISSION_DENIED only these columns
CREATE TEMPORARY VIEW mine AS SELECT secret FROM cdr;
!as ann
!error PERMISSION_DENIED only these columns
CREATE GLOBAL TEMPORARY VIEW ours AS SELECT 1;
!as ann
!error PERMISSION_DENIED only an administrator

-- Spark would apply this to the table that the temporary view hides.
CREATE TEMPORARY VIEW cells AS SELECT k FROM cdr;
!as ann
ALTER TABLE cells SET TBLPROPERTIES ('a'='b');
!as ann
!error NOT_SUPPORTED temporary view
DROP VIEW cells;
!as ann

-- A plan or a result that is kept for one user is checked for the next, and a revocation holds at once.
SET carbide.result_cache=true;
SELECT secret FROM cdr WHERE k = 1;
!route lookup
SELECT secret FROM cdr WHERE k = 2;
!as ann
!error PERMISSION_DENIED only these columns
SELECT region FROM cdr WHERE k = 2;
!as ann
!error PERMISSION_DENIED only these columns
SELECT region FROM cdr WHERE k = 2;
!route lookup
SELECT cell FROM cdr WHERE k = 1;
!as ann
!route lookup
SELECT sum(cell) FROM cdr;
SELECT sum(cell) FROM cdr;
!as ann
!route cache
REVOKE SELECT (cell) ON cdr FROM ann;
SELECT cell FROM cdr WHERE k = 1;
!as ann
!error PERMISSION_DENIED only these columns
SELECT sum(cell) FROM cdr;
!as ann
!error PERMISSION_DENIED only these columns

-- Roles.
CREATE ROLE writers;
GRANT CREATE ON DATABASE script_grants TO writers;
GRANT INSERT, UPDATE, DELETE ON cdr TO ROLE writers;
GRANT writers TO ann;
SHOW ROLES;
writers|ann
SHOW ROLES;
!as bob
!empty
SHOW GRANTS ON cdr FOR ann;
ann|USER|SELECT|script_grants|cdr|k
writers|ROLE|CREATE|script_grants|NULL|NULL
writers|ROLE|INSERT|script_grants|cdr|NULL
writers|ROLE|UPDATE|script_grants|cdr|NULL
writers|ROLE|DELETE|script_grants|cdr|NULL
SHOW GRANTS ON cdr;
!as bob
!empty
REVOKE INSERT ON cdr FROM ann;
!warning USER ann still has INSERT
GRANT CREATE ON cdr TO ann;
!error INVALID_STATEMENT on a database
GRANT INSERT (k) ON cdr TO ann;
!error INVALID_STATEMENT Only SELECT
GRANT SELECT ON missing TO ann;
!error TABLE_NOT_FOUND missing
GRANT ROLE nobody TO ann;
!error INVALID_STATEMENT no role nobody

-- A write reads what its condition and its values name, and nothing else.
UPDATE cdr SET cell = k WHERE k = 1;
!as ann
1
UPDATE cdr SET k = length(secret);
!as ann
!error PERMISSION_DENIED only these columns
UPDATE cdr SET k = cell;
!as ann
!error PERMISSION_DENIED only these columns
DELETE FROM cdr WHERE secret = 'x';
!as ann
!error PERMISSION_DENIED only these columns
DELETE FROM cdr WHERE spark_catalog.script_grants.cdr.k IN (WITH c AS (SELECT k FROM cdr) SELECT a.k + 9 FROM c a JOIN c b USING (k));
!as ann
0
DELETE FROM cdr WHERE k IN (WITH c AS (SELECT length(secret) AS n FROM cdr) SELECT a.n FROM c a JOIN c b USING (n));
!as ann
!error PERMISSION_DENIED only these columns
DELETE FROM cdr WHERE k + 9 IN (SELECT max(cell) FROM cells WHERE cell > 10 HAVING nullif(count(site), 1) IS NULL);
!as ann
0
DELETE FROM cdr WHERE k IN (SELECT max(k) FROM cdr HAVING nullif(count(secret), 1) IS NULL);
!as ann
!error PERMISSION_DENIED only these columns
UPDATE cdr SET k = (WITH c AS (SELECT secret FROM cdr) SELECT count(secret) FROM c);
!as ann
!error PERMISSION_DENIED only these columns
TRUNCATE TABLE cdr PARTITION (Region = 'north');
!as ann
!error PERMISSION_DENIED only these columns
INSERT OVERWRITE cdr PARTITION (region = 'north') VALUES (1, 1, 'x', NULL);
!as ann
!error PERMISSION_DENIED only these columns
INSERT INTO cdr (k) SELECT cell FROM cdr;
!as ann
!error PERMISSION_DENIED only these columns
CREATE TABLE copied AS SELECT secret FROM cdr;
!as ann
!error PERMISSION_DENIED only these columns
CREATE TABLE copied USING parquet AS SELECT secret FROM cdr;
!as ann
!error PERMISSION_DENIED only these columns
CREATE TABLE copied LIKE cdr;
!as ann
!error PERMISSION_DENIED all columns
CREATE TABLE copied USING csv LOCATION '/nowhere';
!as ann
!error PERMISSION_DENIED only an administrator
CREATE OR REPLACE VIEW open AS SELECT 1 AS k;
!as ann
!error PERMISSION_DENIED lacks ALTER
INSERT INTO cdr BY NAME SELECT length(secret) AS k FROM SPARK_CATALOG.script_grants.cdr;
!as ann
!error PERMISSION_DENIED only these columns

-- A default takes ALTER alone, and DEFAULT in a write hides nothing.
CREATE TABLE notes (n INT, note STRING DEFAULT 'none') USING parquet;
GRANT INSERT ON notes TO ann;
ALTER TABLE notes ALTER COLUMN n SET DEFAULT 7;
!as ann
!error PERMISSION_DENIED lacks ALTER
GRANT ALTER ON notes TO ann;
ALTER TABLE notes ALTER COLUMN n SET DEFAULT 7;
!as ann
INSERT INTO notes VALUES (DEFAULT, 'given');
!as ann
INSERT INTO notes SELECT k, DEFAULT FROM cdr WHERE k = 2;
!as ann
INSERT INTO notes BY NAME SELECT 'named' AS note, 3 AS n;
!as ann
INSERT INTO notes SELECT DEFAULT, secret FROM cdr;
!as ann
!error PERMISSION_DENIED only these columns
SELECT * FROM notes;
7|given
2|none
3|named
GRANT ALTER ON cdr TO ann;
ALTER TABLE cdr ALTER COLUMN cell SET DEFAULT 10;
!as ann
UPDATE cdr SET cell = DEFAULT WHERE k = 1;
!as ann
1
ALTER TABLE cdr ALTER COLUMN cell DROP DEFAULT;
!as ann
ALTER TABLE cdr ALTER COLUMN cell COMMENT 'takes more';
!as ann
!error PERMISSION_DENIED all columns
REVOKE ALTER ON cdr FROM ann;
INSERT OVERWRITE notes VALUES (DEFAULT, DEFAULT);
SELECT * FROM notes;
7|none

-- A creator gets the new table, and only a new one. Grants follow names and end with what they name.
CREATE TABLE IF NOT EXISTS cdr (k INT);
!as ann
DROP TABLE cdr;
!as ann
!error PERMISSION_DENIED lacks DROP
CREATE TABLE own AS SELECT k, k AS twin FROM cdr;
!as ann
GRANT SELECT (k) ON own TO bob;
ALTER TABLE own RENAME COLUMN k TO renamed;
!as ann
ALTER TABLE own RENAME COLUMN twin TO k;
!as ann
ALTER TABLE own RENAME TO moved;
!as ann
SHOW GRANTS ON moved FOR bob;
bob|USER|SELECT|script_grants|moved|renamed
DROP TABLE moved;
!as ann
CREATE TABLE moved (renamed INT);
SELECT renamed FROM moved;
!as ann
!error PERMISSION_DENIED no privilege
DROP ROLE writers;
DELETE FROM cdr;
!as ann
!error PERMISSION_DENIED lacks DELETE

-- Users see their own statements. The audit says what was lacking.
SELECT DISTINCT user FROM system.query_history;
!as bob
bob
SELECT DISTINCT event, detail FROM system.audit WHERE user = 'ann' AND detail LIKE '%cdr.blob';
PERMISSION_DENIED|Lacks: SELECT on script_grants.cdr.blob
SELECT event, detail FROM system.audit WHERE detail LIKE 'REVOKE SELECT ON script_grants%ann';
GRANTS_CHANGED|REVOKE SELECT ON script_grants.cdr.cell FROM USER ann

-- Settings: the value used is the one that holds, and a blocked one stays out of history.
SET spark.sql.shuffle.partitions=1000000;
!warning The value used is 10000
SET spark.sql.shuffle.partitions;
spark.sql.shuffle.partitions|10000
SET fs.s3a.secret.key=hunter2;
!warning is blocked
SELECT statement FROM system.query_history WHERE statement LIKE '%s3a%';
!has fs.s3a.secret.key
!lacks hunter2
