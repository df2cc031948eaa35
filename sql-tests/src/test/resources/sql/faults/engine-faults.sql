-- Statements on which stock CarbonData gives wrong answers or alters values. The numbers are those of docs/engine.md.

-- 1: comparing timestamps and integer sort columns, also after compaction.
CREATE TABLE f1 (n INT, ts TIMESTAMP) TBLPROPERTIES ('SORT_COLUMNS'='n');
INSERT INTO f1 VALUES (1, '2025-01-01 00:00:00');
INSERT INTO f1 VALUES (2, '2025-06-01 00:00:00');
ALTER TABLE f1 COMPACT 'major';
SELECT * FROM f1 WHERE ts < '2025-02-01' AND n < 2;
1|2025-01-01T00:00
DELETE FROM f1 WHERE ts < '2025-02-01';
1

-- 3 and 19: partition values that differ only by case, or that Hive's naming reads as NULL.
CREATE TABLE f3 (n INT) PARTITIONED BY (p STRING);
INSERT INTO f3 VALUES (1, 'A'), (2, 'a'), (3, ''), (4, '__HIVE_DEFAULT_PARTITION__'), (5, NULL);
SELECT n FROM f3 WHERE p = 'a';
2
!partitions 1/5
SELECT * FROM f3;
1|A
2|a
3|
4|__HIVE_DEFAULT_PARTITION__
5|NULL

-- 4: an overwrite after a failed load.
INSERT INTO f3 SELECT id, IF(id < 1, 'a', raise_error('stop')) FROM range(2);
!error INVALID_VALUE stop
INSERT OVERWRITE f3 PARTITION (p = 'a') VALUES (6);
SELECT n FROM f3 WHERE p = 'a';
6

-- 7: fractions of a second.
CREATE TABLE f7 (ts TIMESTAMP);
INSERT INTO f7 VALUES ('2025-01-01 00:00:00.123'), ('2025-01-01 00:00:00.900');
SELECT count(*) FROM f7 WHERE ts = '2025-01-01 00:00:00.123';
1
SELECT count(*) FROM f7 WHERE ts < '2025-01-01 00:00:00.123001';
1
DELETE FROM f7 WHERE ts > '2025-01-01 00:00:00.500';
1

-- 8: counts that are not count(*).
CREATE TABLE f8 AS SELECT id + 1 AS id FROM range(4);
SELECT count(*) FILTER (WHERE id > 2) FROM f8;
2
SELECT count(DISTINCT 1) FROM f8;
1
SELECT CAST(count(*) AS INT) FROM f8;
4

-- 9: a limit under array_contains.
CREATE TABLE f9 AS SELECT id, array('x') AS a FROM range(20);
SELECT id FROM f9 WHERE array_contains(a, 'x') ORDER BY id DESC LIMIT 2;
19
18
SELECT count(*) FROM f9 WHERE array_contains(a, 'x');
20

-- 10: a boolean sort column.
CREATE TABLE f10 (b BOOLEAN, n INT) TBLPROPERTIES ('SORT_COLUMNS'='b');
INSERT INTO f10 VALUES (true, 1), (false, 2), (NULL, 3);
SELECT n FROM f10 WHERE b = false;
2

-- 11 and 15: doubles that are not ordinary, and casts.
CREATE TABLE f11 (d DOUBLE, dt DATE);
INSERT INTO f11 VALUES (double('-0.0'), '2025-01-01'), (1.5, NULL);
INSERT INTO f11 (d) VALUES (double('NaN')), (double('Infinity')), (double('-Infinity'));
SELECT d FROM f11;
-0.0
1.5
NaN
Infinity
-Infinity
SELECT d FROM f11 WHERE d = 0;
-0.0
SELECT d FROM f11 WHERE d > double('Infinity');
NaN
SELECT count(*) FROM f11 WHERE CAST(dt AS STRING) != 'x';
1

-- 12: strings compare as UTF-8, with generated code off too.
CREATE TABLE f12 AS SELECT '😀x' AS s;
SET spark.sql.codegen.wholeStage=false;
SELECT count(*) FROM f12 WHERE s < '～';
0
RESET spark.sql.codegen.wholeStage;
DELETE FROM f12 WHERE s < '～';
0

-- 13: the hour that a zone repeats.
CREATE TABLE f13 (ts TIMESTAMP);
INSERT INTO f13 VALUES ('2025-10-26 00:30:00'), ('2025-10-26 01:30:00');
SET spark.sql.session.timeZone=Europe/Berlin;
SELECT unix_seconds(ts) FROM f13 WHERE ts = '2025-10-26 00:30:00Z';
1761438600
RESET spark.sql.session.timeZone;

-- 14: finer digits are cut toward the past.
CREATE TABLE f14 (ts TIMESTAMP);
INSERT INTO f14 VALUES ('2025-01-01 00:00:00.123456'), ('1969-12-31 23:59:59.999999');
SELECT ts FROM f14 ORDER BY ts;
1969-12-31T23:59:59.999
2025-01-01T00:00:00.123

-- 16: FLOAT.
CREATE TABLE f16 (f FLOAT);
!warning stored as DOUBLE
INSERT INTO f16 VALUES (0.29);
SELECT f FROM f16;
0.29

-- 17: CarbonData's markers for NULL.
CREATE TABLE f17 (n INT, s STRING);
INSERT INTO f17 VALUES (1, '@NU#LL$!');
!error INVALID_VALUE Column s cannot store the text '@NU#LL$!'
INSERT INTO f17 VALUES (1, '\\N');
UPDATE f17 SET n = 2;
SELECT * FROM f17;
2|\N

-- 18: BINARY.
CREATE TABLE f18 (n INT, b BINARY);
INSERT INTO f18 VALUES (1, NULL), (2, X''), (3, X'FF');
SELECT * FROM f18;
1|NULL
2|X''
3|X'ff'
DELETE FROM f18 WHERE b = X'FF';
1

-- 20: bucket joins on a date, on two columns, and with an empty side.
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.shuffle.partitions=4;
CREATE TABLE plain AS SELECT id, date_add('2025-01-01', int(id)) AS day FROM range(200);
CREATE TABLE f20 CLUSTERED BY (day) INTO 4 BUCKETS TBLPROPERTIES ('BUCKET_HASH_METHOD'='native') AS SELECT * FROM plain;
!warning BUCKET_HASH_METHOD is kept, but has no effect
SELECT count(*) FROM f20 JOIN plain USING (day);
200
!plan Buckets: 4
CREATE TABLE f21 PARTITIONED BY (odd) CLUSTERED BY (id, day) INTO 4 BUCKETS AS SELECT *, id % 2 AS odd FROM plain;
SELECT count(*) FROM f21 JOIN plain USING (id, day);
200
TRUNCATE TABLE f20;
SELECT count(*) FROM plain LEFT JOIN f20 USING (day);
200

-- 21: compacting a table that is both bucketed and partitioned.
INSERT INTO f21 SELECT *, id % 2 FROM plain;
ALTER TABLE f21 COMPACT 'major';
SHOW PARTITIONS f21;
!has odd=0|200|
SHOW SEGMENTS FOR TABLE f21;
!first 3
SELECT count(*) FROM f21 JOIN plain USING (id, day);
400
REFRESH TABLE f21;
