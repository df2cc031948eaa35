CREATE TABLE t (id INT, v STRING) PARTITIONED BY (c INT)
TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='10, 20', 'SORT_COLUMNS'='id', 'BUCKET_NUMBER'='2', 'BUCKET_COLUMNS'='id');
INSERT INTO t VALUES (1, 'a', 1), (2, 'b', 2), (3, 'c', 11), (4, NULL, NULL);

-- An update of the partition column moves the row.
UPDATE t SET c = 15, v = upper(v) WHERE id = 1;
1
SELECT id, v FROM t WHERE c >= 10 AND c < 20;
1|A
3|c
!partitions 1/3
UPDATE t x SET (v, id) = (concat(x.v, '!'), id + 10) WHERE x.c = 2;
SELECT v FROM t WHERE id = 12;
b!
!route lookup
UPDATE t SET nope = 1 WHERE false;
!error COLUMN_NOT_FOUND nope

-- A row for which the condition is NULL stays.
DELETE FROM t WHERE v <> 'A' AND id < 10;
1
SELECT id FROM t;
1
12
4
CREATE TABLE ids AS SELECT * FROM VALUES (12), (NULL) AS v(id);
DELETE FROM t WHERE id NOT IN (SELECT id FROM ids);
0
UPDATE t SET (v) = (SELECT max(id) FROM ids) WHERE EXISTS (SELECT 1 FROM ids WHERE ids.id = t.id);
1
DELETE FROM t WHERE id IN (SELECT id FROM ids) AND v = '12';
1
DELETE FROM t WHERE rand() > 2;
0
UPDATE t SET id = explode(array(1, 2));
!error NOT_SUPPORTED one value for each row

-- An overwrite replaces exactly the rows with the value, also inside a wider range and with no input.
INSERT INTO t VALUES (5, 'e', 16), (6, 'f', 17);
INSERT OVERWRITE t PARTITION (c = 15) VALUES (7, 'g');
INSERT OVERWRITE t PARTITION (c = 16) SELECT 1, 'x' WHERE false;
SELECT id, c FROM t;
4|NULL
6|17
7|15
INSERT OVERWRITE t PARTITION (c) VALUES (8, 'h', 17), (9, 'i', NULL);
SELECT id, c FROM t;
7|15
8|17
9|NULL
INSERT OVERWRITE t PARTITION (c = NULL) VALUES (10, 'j');
WITH next AS (SELECT id + 100 AS id, v, c FROM t) INSERT OVERWRITE t SELECT * FROM next;
SELECT id FROM t;
107
108
110
INSERT INTO t PARTITION (v = 'x') VALUES (1, 1);
!error INVALID_PARTITION v is not a partition column

INSERT INTO t VALUES (107, 'again', 15);
ALTER TABLE t COMPACT 'major';
SELECT v FROM t WHERE id = 107;
again
g
TRUNCATE TABLE t PARTITION (c = 17);
1
TRUNCATE TABLE t;
3
SELECT count(*) FROM t;
0

CREATE TABLE h (n INT) PARTITIONED BY (a STRING, b DATE);
INSERT INTO h VALUES (1, 'x', '2025-01-01'), (2, 'x', '2025-01-02'), (3, 'y', NULL);
INSERT OVERWRITE h PARTITION (a = 'x', b) VALUES (4, '2025-01-02'), (5, '2025-01-03');
INSERT INTO h PARTITION (a = 'z', b = DATE '2025-01-01') VALUES (6);
ALTER TABLE h DROP PARTITION (a = 'y');
SHOW PARTITIONS h;
!first a=x/b=2025-01-01
!first a=x/b=2025-01-02
!first a=x/b=2025-01-03
!first a=z/b=2025-01-01
SELECT n FROM h WHERE a = 'x' AND b > '2025-01-01';
4
5
!partitions 2/4
ALTER TABLE h DROP PARTITION (a = 'y');
!error INVALID_PARTITION no such partition

-- What would go around the commit is refused.
LOAD DATA INPATH 'x.csv' INTO TABLE h;
!error NOT_SUPPORTED carbide load
ALTER TABLE h RECOVER PARTITIONS;
!error NOT_SUPPORTED ALTER TABLE
ALTER TABLE h SET LOCATION 'elsewhere';
!error NOT_SUPPORTED ALTER TABLE
CACHE TABLE h;
!error NOT_SUPPORTED CACHE TABLE
INSERT OVERWRITE DIRECTORY 'out' USING csv SELECT * FROM h;
!error NOT_ALLOWED INSERT OVERWRITE
WITH one AS (SELECT 1 AS id) FROM one INSERT INTO ids SELECT id INSERT INTO ids SELECT id;
!error NOT_SUPPORTED several INSERT clauses is not supported
FROM ids INSERT INTO ids SELECT id INSERT INTO h SELECT *;
!error NOT_SUPPORTED write one statement for each INSERT

-- Dropping one of Spark's own tables deletes a folder of its name.
CREATE TABLE default.script_writes USING parquet AS SELECT 1 AS n;
DROP TABLE default.script_writes;
SELECT count(id) FROM ids;
1
