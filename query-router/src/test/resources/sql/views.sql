-- A view reads whichever table has the name.
CREATE TABLE t (`partition` INT, bucket INT) PARTITIONED BY (prefix INT) TBLPROPERTIES ('SORT_COLUMNS'='bucket');
INSERT INTO t VALUES (1, 2, 3);
CREATE TABLE fresh AS SELECT 4 AS `partition`, 5 AS bucket, 6 AS prefix;
CREATE VIEW plain AS SELECT * FROM t;
CREATE VIEW nested AS WITH c AS (SELECT (SELECT max(bucket) FROM script_views.T) AS m) SELECT m FROM c;
CREATE VIEW above AS SELECT bucket FROM plain;
CREATE VIEW shadowed AS WITH t AS (SELECT 't' AS t) SELECT * FROM t;
SELECT * FROM plain;
1|2|3

ALTER TABLE t RENAME TO old;
!warning still name script_views.t, and fail until a table has that name again or ALTER VIEW ... AS changes them: script_views.nested, script_views.plain
SELECT * FROM above WHERE bucket = 2;
!error TABLE_NOT_FOUND not found: t. A view that this statement reads has that name
SELECT 1 WHERE EXISTS (SELECT * FROM nested);
!error TABLE_NOT_FOUND script_views.T. A view that
SELECT * FROM shadowed;
t

ALTER TABLE fresh RENAME TO t;
SELECT * FROM plain;
4|5|6

ALTER TABLE t RENAME COLUMN bucket TO pail;
SELECT * FROM nested;
!error COLUMN_NOT_FOUND A view that
ALTER VIEW nested AS SELECT max(bucket) AS m FROM old;
SELECT * FROM nested;
2

-- A view outlives the names generated for its columns, which here follow the type of a column.
CREATE TABLE counts (n SMALLINT, m INT);
INSERT INTO counts VALUES (7, 1);
CREATE VIEW halves (half, more) AS SELECT n / 2, n + 1L FROM counts;
ALTER TABLE counts ALTER COLUMN n TYPE BIGINT;
SELECT * FROM halves;
3.5|8
-- With a star it goes by names, so an added column does not take the place of another.
CREATE VIEW starred AS SELECT *, m + 1 FROM counts;
ALTER TABLE counts ADD COLUMNS (later INT);
SELECT * FROM starred;
7|1|2
