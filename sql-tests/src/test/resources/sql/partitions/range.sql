CREATE TABLE t (name STRING) PARTITIONED BY (c INT) STORED BY 'carbondata'
TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='10, 20, 30', 'SORT_COLUMNS'='name');
INSERT INTO t VALUES ('a', 9), ('b', 10), ('c', 19), ('d', 20), ('e', 29), ('f', 30), ('g', NULL);
7
SHOW PARTITIONS t;
!first 0, c = DEFAULT
!first 1, c < 10
!first 2, 10 <= c < 20
!first 3, 20 <= c < 30

-- The hidden id never shows.
SELECT * FROM t WHERE c = 10;
b|10
!partitions 1/4
!plan Partitions: 1 of 4 [2]
DESCRIBE t;
name|string|NULL
c|int|NULL
DESCRIBE EXTENDED t;
!lacks carbide_partition
SELECT carbide_partition FROM t;
!error COLUMN_NOT_FOUND carbide_partition

-- Each comparison, on both sides of a bound.
SELECT name FROM t WHERE c < 10;
a
!partitions 1/4
SELECT count(*) FROM t WHERE c <= 10;
2
!partitions 2/4
SELECT count(*) FROM t WHERE c > 19;
3
!partitions 2/4
SELECT count(*) FROM t WHERE c >= 19;
4
!partitions 3/4
SELECT count(*) FROM t WHERE c BETWEEN 10 AND 19;
2
!partitions 1/4
SELECT count(*) FROM t WHERE c IN (9, 29);
2
!partitions 2/4
SELECT name FROM t WHERE c IS NULL;
g
!partitions 1/4
SELECT name FROM t WHERE c <=> 20;
d
!partitions 1/4
SELECT count(*) FROM t WHERE NOT (c < 10 OR c >= 20);
2
!partitions 1/4
SELECT count(*) FROM t WHERE c > 15.5 AND c < 19.5;
1
!partitions 1/4

-- Nothing can be proved here.
SELECT count(*) FROM t WHERE c % 10 = 0 OR c = 9;
4
!partitions 4/4
SELECT count(*) FROM t WHERE c = 9 OR name = 'f';
2
!partitions 4/4

-- Through views, subqueries and CTEs.
CREATE VIEW v AS SELECT name, c AS k FROM t;
SELECT name FROM v WHERE k = 29;
e
!partitions 1/4
WITH w AS (SELECT * FROM (SELECT name, c FROM t) s) SELECT name FROM w WHERE c < 5;
!empty
!partitions 1/4
SELECT (SELECT max(name) FROM t WHERE c = 19);
c
!partitions 1/4
SELECT a.name, b.name FROM t a JOIN t b ON a.c + 1 = b.c WHERE a.c = 9 AND b.c < 20;
a|b
EXPLAIN SELECT * FROM v WHERE k >= 20;
!has Route: spark
!has Partitions: 2 of 4 [0, 3]
DROP VIEW v;
DROP TABLE t;
SELECT * FROM t;
!error TABLE_NOT_FOUND t
