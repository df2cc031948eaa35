CREATE TABLE t (k INT, n INT NOT NULL, body STRING, tag STRING, s STRUCT<a: INT, inner: STRUCT<x: INT>>,
  list ARRAY<STRUCT<a: INT>>, m MAP<STRING, STRUCT<a: INT>>) PARTITIONED BY (region STRING)
TBLPROPERTIES ('SORT_COLUMNS'='k, tag', 'INDEX.bodies'='body', 'LEARNED_MAPPINGS'='body');
INSERT INTO t VALUES (1, 10, 'short', 'a', struct(1, struct(2)), array(struct(3), NULL), map('k', struct(4)), 'north');
CREATE MATERIALIZED VIEW by_field AS SELECT s.a AS a, count(n) AS c, count(*) AS rows FROM t GROUP BY s.a;
CREATE VIEW whole AS SELECT k, n, s FROM t;
CREATE VIEW spread AS SELECT s.* FROM t;

-- DROP NOT NULL. The lanes and the summary have seen the column without NULLs.
SELECT k, n IS NULL FROM t WHERE k = 2;
!empty
!route lookup
ALTER TABLE t ALTER COLUMN n DROP NOT NULL;
INSERT INTO t (k, s, region) VALUES (2, struct(1, NULL), 'north');
SELECT k, n IS NULL FROM t WHERE k = 2;
2|true
!route lookup
SELECT s.a, count(n), count(*) FROM t GROUP BY s.a;
1|1|2
!summaries by_field
SELECT k FROM whole WHERE n IS NULL;
2

-- Comments
ALTER TABLE t ALTER COLUMN s.inner.x COMMENT 'in C:\\';
COMMENT ON COLUMN t.n IS 'it''s a count';
COMMENT ON COLUMN script_feed_changes.t.k IS 'key';
ALTER TABLE t CHANGE COLUMN tag tag STRING COMMENT 'label';
COMMENT ON TABLE t IS 'calls';
SHOW CREATE TABLE t;
!has STRUCT<x: INT COMMENT 'in C:\\'>
!has `n` INT COMMENT 'it\'s a count'
!has `tag` STRING COMMENT 'label'
!has COMMENT 'calls'
DESCRIBE t s.inner.x;
col_name|x
data_type|int
comment|in C:\
SELECT s.a, count(n), count(*) FROM t GROUP BY s.a;
1|1|2
!summaries by_field
COMMENT ON COLUMN t.k IS NULL;
COMMENT ON TABLE t IS NULL;
DESCRIBE t t.k;
col_name|k
data_type|int
comment|NULL
SHOW TBLPROPERTIES t;
!lacks comment
COMMENT ON COLUMN t.nothing IS 'x';
!error COLUMN_NOT_FOUND nothing
COMMENT ON COLUMN k IS 'x';
!error SYNTAX_ERROR the column's name
COMMENT ON COLUMN whole.k IS 'x';
DESCRIBE whole whole.k;
!has comment|x
COMMENT ON COLUMN whole.k IS NULL;
DESCRIBE whole whole.k;
!has comment|NULL
COMMENT ON COLUMN whole.nothing IS 'x';
!error COLUMN_NOT_FOUND has no column nothing
COMMENT ON VIEW whole IS 'all of it';
DESCRIBE EXTENDED whole;
!has all of it
COMMENT ON VIEW whole IS NULL;
DESCRIBE EXTENDED whole;
!lacks all of it

-- New fields are NULL in the existing rows, and a NULL struct stays one.
ALTER TABLE t ADD COLUMNS (s.z STRING FIRST, s.b DATE COMMENT 'day' AFTER A, S.inner.y INT, list.element.b INT, m.value.b INT);
SELECT s, list, m FROM t ORDER BY k;
[null, 1, null, [2, null]]|[[3, null], null]|{k=[4, null]}
[null, 1, null, null]|NULL|NULL
UPDATE t SET s = named_struct('a', 5, 'z', 'new', 'b', NULL, 'inner', struct(6, 7)) WHERE k = 2;
SELECT s.z, s.inner.y FROM t WHERE k = 2;
new|7
!route lookup
SELECT s FROM whole WHERE k = 2;
[5, [6]]
SELECT * FROM spread ORDER BY a;
1|[2]
5|[6]
ALTER TABLE t ALTER COLUMN s.a TYPE BIGINT;
!error INVALID_TABLE_DEFINITION a struct can gain fields
SELECT * FROM by_field ORDER BY a;
1|1|1
5|0|1
SELECT s FROM t VERSION AS OF 2;
[1, [2]]
-- Hive's way is to state the whole type.
ALTER TABLE t CHANGE list list ARRAY<STRUCT<a: INT, _corrupt_record: INT, b: INT>>;
SELECT list FROM t WHERE k = 1;
[[3, null, null], null]
ALTER TABLE t CHANGE list list ARRAY<STRUCT<a: INT, c: INT, b: INT>>;
!error INVALID_TABLE_DEFINITION a struct can gain fields
ALTER TABLE t ALTER COLUMN m.value TYPE STRUCT<b: INT, a: INT>;
!error INVALID_TABLE_DEFINITION a struct can gain fields
ALTER TABLE t ADD COLUMN s.A INT;
!error INVALID_TABLE_DEFINITION two fields named s.A
ALTER TABLE t ADD COLUMN list.c INT;
!error INVALID_TABLE_DEFINITION list.element
ALTER TABLE t ADD COLUMN k.c INT;
!error INVALID_TABLE_DEFINITION k is INT, which has no fields
ALTER TABLE t ADD COLUMN s.c INT AFTER nothing;
!error COLUMN_NOT_FOUND s.nothing
ALTER TABLE t ADD COLUMN s.c INT DEFAULT 1;
!error NOT_SUPPORTED NOT NULL or DEFAULT
ALTER TABLE t ADD COLUMN s.c TIMESTAMP_NTZ;
!error INVALID_TABLE_DEFINITION TIMESTAMP_NTZ
ALTER TABLE t DROP COLUMN s.z;
!error NOT_SUPPORTED Cannot drop s.z
ALTER TABLE t RENAME COLUMN s.z TO y;
!error NOT_SUPPORTED Cannot rename s.z

-- Long strings lie beside short ones, in one index.
INSERT INTO t (k, body) VALUES (3, repeat('x', 40000));
!error INVALID_VALUE SET TBLPROPERTIES ('LONG_STRING_COLUMNS'
ALTER TABLE t SET TBLPROPERTIES ('LONG_STRING_COLUMNS'='body');
!quiet
INSERT INTO t (k, body, region) VALUES (3, repeat('x', 40000), 'south');
SELECT k, length(body) FROM t WHERE body IN ('short', repeat('x', 40000));
1|5
3|40000
ALTER TABLE t SET TBLPROPERTIES ('LONG_STRING_COLUMNS'='body, region');
!error INVALID_TABLE_DEFINITION region, which is a partition column
ALTER TABLE t ALTER COLUMN tag TYPE VARCHAR(100000);
!error INVALID_TABLE_DEFINITION SORT_COLUMNS cannot include tag
ALTER TABLE t SET TBLPROPERTIES ('LONG_STRING_COLUMNS'='body, n');
!error INVALID_TABLE_DEFINITION n, which is INT
ALTER TABLE t SET TBLPROPERTIES ('SORT_COLUMNS'='k');
-- Every file is new by now, so the summary need not wait for upkeep.
SELECT s.a, count(n) FROM t GROUP BY s.a;
1|1
5|0
NULL|0
!summaries by_field
ALTER TABLE t ALTER COLUMN tag TYPE VARCHAR(100000);
SHOW TBLPROPERTIES t ('LONG_STRING_COLUMNS');
LONG_STRING_COLUMNS|body, tag
ALTER TABLE t UNSET TBLPROPERTIES ('LONG_STRING_COLUMNS');
!error INVALID_VALUE Column body cannot store a value of 40000 bytes
ALTER TABLE t SET TBLPROPERTIES ('LONG_STRING_COLUMNS'='body');
!warning tag is no longer in LONG_STRING_COLUMNS

-- A declared length makes a new column long too, unless it places rows.
CREATE TABLE wide (big VARCHAR(32001), small VARCHAR(32000), s VARCHAR(40000), b VARCHAR(40000)) PARTITIONED BY (p VARCHAR(40000))
TBLPROPERTIES ('SORT_COLUMNS'='s', 'BUCKET_COLUMNS'='b', 'BUCKET_NUMBER'='2');
!warning Column s holds at most 32,000 bytes
ALTER TABLE wide ADD COLUMNS (later VARCHAR(100000), brief VARCHAR(10));
SHOW TBLPROPERTIES wide ('LONG_STRING_COLUMNS');
LONG_STRING_COLUMNS|big, later
INSERT INTO wide (big, later) SELECT repeat('x', 40000), repeat('y', 40001);
SELECT length(big), length(later) FROM wide;
40000|40001

-- A default and a summary must fit the new fields.
CREATE TABLE u (k INT NOT NULL, d STRUCT<a: INT> DEFAULT named_struct('a', 1), s STRUCT<a: INT>, body STRING);
ALTER TABLE u ADD COLUMN d.b INT;
!error INVALID_VALUE Invalid DEFAULT
CREATE MATERIALIZED VIEW ones AS SELECT k, count(*) FROM u WHERE s = named_struct('a', 1) GROUP BY k;
ALTER TABLE u ADD COLUMN s.b INT;
!error INVALID_TABLE_DEFINITION ones would not fit the new fields of s
DROP MATERIALIZED VIEW ones;

-- A summary goes on when its struct gains a time. A type that is stated anew keeps the comments of its fields.
CREATE TABLE timed (k INT, s STRUCT<n: INT COMMENT 'kept', o: INT COMMENT 'old', p: INT COMMENT 'removed'>);
CREATE MATERIALIZED VIEW by_n AS SELECT s.n, count(*) FROM timed GROUP BY 1;
ALTER TABLE timed CHANGE s s STRUCT<n: INT, o: INT COMMENT 'new', p: INT, d: DATE>;
ALTER TABLE timed ALTER COLUMN s.p COMMENT '';
SHOW CREATE TABLE timed;
!has STRUCT<n: INT COMMENT 'kept', o: INT COMMENT 'new', p: INT, d: DATE>
INSERT INTO timed SELECT 1, struct(7, 0, 0, DATE '2025-01-02') FROM range(10);
SELECT s.n, count(*) FROM timed GROUP BY 1;
7|10
!summaries by_n
ALTER TABLE timed CHANGE k key INT NOT NULL;
!warning key can still be NULL

-- A restore takes all of it back.
ALTER TABLE u ADD COLUMN s.b INT;
ALTER TABLE u ALTER COLUMN k DROP NOT NULL;
INSERT INTO u (s) SELECT struct(1, 2);
RESTORE TABLE u TO VERSION AS OF 1;
INSERT INTO u (s) SELECT struct(1);
!error INVALID_VALUE k is NOT NULL
