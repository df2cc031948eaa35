CREATE TABLE cdr (k INT, msisdn STRING, charge INT, at TIMESTAMP(6)) TBLPROPERTIES ('SORT_COLUMNS'='k, msisdn');
INSERT INTO cdr VALUES (1, '49151000001', 10, '2025-01-01 00:00:00.000001'), (2, '49151000002', 20, NULL), (3, '33600000003', 40, NULL);
CREATE MATERIALIZED VIEW callers AS SELECT msisdn, sum(charge) AS revenue FROM cdr GROUP BY 1;
CREATE ROLE mask_analysts;
GRANT ROLE mask_analysts TO mia;
GRANT ALL ON DATABASE script_masks TO mia;
CREATE MASK hide ON cdr (msisdn) FOR ROLE mask_analysts AS concat(left(msisdn, 5), '******');
SHOW MASKS ON cdr;
hide|script_masks|cdr|msisdn|mask_analysts|ROLE|concat(left(msisdn, 5), '******')|NULL

-- Every part of a statement sees the masked value.
SELECT msisdn FROM cdr WHERE k = 1;
!as mia
49151******
!route lookup
SELECT msisdn FROM cdr WHERE k = 1;
49151000001
SELECT k FROM cdr WHERE msisdn = '49151000001';
!as mia
!empty
SELECT k FROM cdr WHERE msisdn = '33600******';
!as mia
3
SELECT k FROM cdr ORDER BY msisdn DESC, k;
!as mia
1
2
3
SELECT max(msisdn), count(DISTINCT msisdn) FROM cdr;
!as mia
49151******|2
SELECT * FROM callers;
!as mia
33600******|40
49151******|30
!summaries callers
SELECT count(*) FROM cdr JOIN (SELECT '49151000001' AS msisdn) USING (msisdn);
!as mia
0
SELECT raise_error(msisdn) FROM cdr WHERE k = 3;
!as mia
!error INVALID_VALUE 33600******
EXPLAIN EXTENDED SELECT msisdn FROM cdr;
!as mia
!has Mask: hide on script_masks.cdr
!lacks ******
SHOW STATS FOR cdr;
!as mia
!error PERMISSION_DENIED the mask hide

-- A write copies only masked values, and stores none in place of true ones.
CREATE TABLE copied AS SELECT msisdn FROM cdr WHERE k = 1;
!as mia
SELECT * FROM copied;
49151******
UPDATE cdr SET charge = 0;
!as mia
!error PERMISSION_DENIED the mask hide
MERGE INTO cdr USING copied ON false WHEN MATCHED THEN UPDATE SET charge = 0;
!as mia
!error PERMISSION_DENIED the mask hide
DELETE FROM cdr WHERE msisdn = '33600000003';
!as mia
0
DELETE FROM cdr WHERE msisdn = '33600******';
!as mia
1
SELECT msisdn FROM cdr VERSION AS OF 2 WHERE k = 3;
!as mia
33600******

-- A mask keeps the type, gives NULL where it fails or another disagrees, and ignores the reader's settings.
CREATE MASK late ON cdr (at) FOR mia AS at + INTERVAL 1 DAY;
CREATE MASK odd ON cdr (charge) FOR mia AS if(k = 1, to_number(msisdn, '9') + to_number(msisdn, '9'), charge / 0);
SET spark.sql.ansi.enabled = true;
SELECT at, charge, typeof(charge) FROM cdr;
!as mia
2025-01-02T00:00:00.000001|NULL|int
NULL|NULL|int
SELECT count(charge), count(charge + 1) FROM cdr WHERE rand() < 2;
!as mia
0|0
SET spark.sql.ansi.enabled = false;
DROP MASK odd ON cdr;
CREATE MASK same ON cdr (msisdn) FOR mia AS concat(left(msisdn, 5), '******');
SELECT msisdn FROM cdr WHERE k = 1;
!as mia
49151******
CREATE OR REPLACE MASK same ON cdr (msisdn) FOR mia AS right(msisdn, 6);
SELECT msisdn FROM cdr WHERE k = 1;
!as mia
NULL
DROP MASK same ON cdr;
CREATE VIEW counted AS SELECT count(*) AS n FROM cdr;
CREATE MASK none ON counted (n) FOR mia AS NULL;
WITH c AS (SELECT n FROM counted) SELECT n IS NULL, n FROM c;
!as mia
true|NULL

-- A column keeps its mask under a new name, in earlier versions, and when it is made anew.
DROP MATERIALIZED VIEW callers;
ALTER TABLE cdr RENAME COLUMN msisdn TO phone;
ALTER TABLE cdr DROP COLUMNS (charge);
SELECT phone FROM cdr WHERE k = 1;
!as mia
49151******
SELECT msisdn, charge FROM cdr VERSION AS OF 2 WHERE k = 1;
!as mia
49151******|NULL
DROP MASK late ON cdr;
CREATE OR REPLACE TABLE cdr AS SELECT 1 AS k, '12345678' AS msisdn;
SELECT msisdn FROM cdr;
!as mia
12345******
CREATE OR REPLACE TABLE cdr AS SELECT k, msisdn AS number FROM cdr;
!warning The mask hide no longer fits
SELECT * FROM cdr;
!as mia
!error PERMISSION_DENIED cannot be applied

-- A masked CHAR or VARCHAR is text of any length. A subquery does not let an error out.
CREATE TABLE old (k INT, msisdn VARCHAR(4), code CHAR(3)) STORED AS ORC;
INSERT INTO old VALUES (1, '4915', 'a');
CREATE MASK longer ON old (msisdn) FOR mia AS concat(left(msisdn, 2), '******');
CREATE MASK salted ON old (code) FOR mia AS string(to_number(concat(code, (SELECT max(msisdn) FROM copied)), '9'));
CREATE TABLE old_copy USING parquet AS SELECT * FROM old;
!as mia
SELECT *, typeof(msisdn) FROM old_copy;
1|49******|NULL|string

-- Mistakes.
CREATE MASK bad ON cdr (k) FOR mia AS 'hidden';
!error INVALID_STATEMENT k is INT, but the mask gives STRING
CREATE MASK bad ON cdr (nothing) FOR mia AS NULL;
!error COLUMN_NOT_FOUND no column nothing
CREATE MASK bad ON cdr (k) FOR mia AS max(k);
!error NOT_SUPPORTED no aggregate
CREATE MASK bad ON cdr (k) FOR mia AS lag(k) OVER (ORDER BY k);
!error NOT_SUPPORTED no aggregate, window
CREATE MASK bad ON cdr FOR mia AS NULL;
!error SYNTAX_ERROR Expected (
DROP MASK hide ON cdr;
DROP ROLE mask_analysts;
