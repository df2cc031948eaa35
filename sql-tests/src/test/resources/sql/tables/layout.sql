-- Changing sort columns and buckets. The Parquet copy is the oracle.
CREATE TABLE plain USING parquet AS SELECT int(id % 50) AS k, IF(id % 9 = 0, NULL, concat('s', id % 31)) AS s, id / 4 AS x, int(id % 3) AS p FROM range(600);
CREATE TABLE t (k INT, s STRING, x DOUBLE) PARTITIONED BY (p INT) TBLPROPERTIES ('PARTITION_TYPE'='LIST', 'LIST_INFO'='0, 1', 'SORT_COLUMNS'='s', 'INDEX.by_x'='x');
INSERT INTO t SELECT * FROM plain;
SET spark.sql.autoBroadcastJoinThreshold = -1;

SELECT x FROM t WHERE k = 7 AND x < 20;
1.75
14.25
!route spark

ALTER TABLE t SET TBLPROPERTIES ('SORT_COLUMNS'='k, s');
SELECT x FROM t WHERE k = 7 AND x < 20;
1.75
14.25
!route lookup
SELECT k FROM t WHERE x = 14.25;
7
!route lookup

SELECT count(*) FROM (SELECT a.k FROM t a JOIN t b ON a.k = b.k);
7200
!plan hashpartitioning
ALTER TABLE t SET TBLPROPERTIES ('bucket_columns'='k', 'bucket_number'='4');
SELECT count(*) FROM (SELECT a.k FROM t a JOIN t b ON a.k = b.k);
7200
!noplan hashpartitioning

-- One property alone keeps the others.
ALTER TABLE t SET TBLPROPERTIES ('BUCKET_NUMBER'='3');
SHOW CREATE TABLE t;
!has 'SORT_COLUMNS'='k, s'
!has 'BUCKET_COLUMNS'='k'
!has 'BUCKET_NUMBER'='3'
SELECT count(*) FROM t WHERE k IN (1, 2, 3, 4, 5);
60
SELECT * FROM (SELECT * FROM t EXCEPT ALL SELECT * FROM plain) UNION ALL (SELECT * FROM plain EXCEPT ALL SELECT * FROM t);
!empty

-- The same layout again, or another property, writes nothing.
ALTER TABLE t SET TBLPROPERTIES ('SORT_COLUMNS'='K,S', 'comment'='calls');
SHOW SEGMENTS FOR TABLE t;
!first 5

ALTER TABLE t SET TBLPROPERTIES ('BUCKET_COLUMNS'='x');
!error INVALID_TABLE_DEFINITION BUCKET_COLUMNS cannot include x
ALTER TABLE t SET TBLPROPERTIES ('SORT_COLUMNS'='nothing');
!error INVALID_TABLE_DEFINITION not a column of the table
ALTER TABLE t UNSET TBLPROPERTIES ('BUCKET_NUMBER');
!error INVALID_TABLE_DEFINITION Buckets need both

ALTER TABLE t UNSET TBLPROPERTIES ('BUCKET_COLUMNS', 'SORT_COLUMNS');
SHOW CREATE TABLE t;
!lacks BUCKET
!lacks SORT
SELECT * FROM (SELECT * FROM t EXCEPT ALL SELECT * FROM plain) UNION ALL (SELECT * FROM plain EXCEPT ALL SELECT * FROM t);
!empty
SHOW PARTITION SIZES ON t;
!has 0|p = DEFAULT|200|
!has 2|p = 1|200|

-- With a retention in the same statement, the rows that it keeps are written once.
CREATE TABLE aging (k INT, day DATE);
INSERT INTO aging VALUES (1, current_date()), (2, DATE '2001-01-01'), (3, current_date());
ALTER TABLE aging SET TBLPROPERTIES ('RETENTION'='1 year', 'RETENTION_COLUMN'='day', 'BUCKET_COLUMNS'='k', 'BUCKET_NUMBER'='8');
SELECT k FROM aging WHERE k IN (1, 2, 3);
1
3
SHOW PARTITION SIZES ON aging;
!has NULL|NULL|2|
