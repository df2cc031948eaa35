SET carbide.result_cache = true;
CREATE TABLE t (k INT, at_time TIMESTAMP) PARTITIONED BY (p INT)
TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='10', 'SORT_COLUMNS'='k');
INSERT INTO t VALUES (1, TIMESTAMP '2025-03-01 23:00:00', 1);

-- A repeated report comes from the cache, with the figures of the run that made it.
SELECT sum(k) FROM t WHERE p < 5;
1
!route direct
SELECT sum(k) FROM t WHERE p < 5;
1
!route cache
!partitions 1/2

-- A lookup never does.
SELECT p FROM t WHERE k = 1;
SELECT p FROM t WHERE k = 1;
!route lookup

-- A write is seen at once.
INSERT INTO t VALUES (2, NULL, 2), (3, NULL, 20);
SELECT sum(k) FROM t WHERE p < 5;
3
!route direct

-- So is a replaced view, also under another view, and a temporary one that hides it.
CREATE VIEW inner_view AS SELECT k + p AS n FROM t;
CREATE VIEW outer_view AS SELECT max(n) AS n FROM inner_view;
SELECT n FROM outer_view;
23
SELECT n FROM outer_view;
!route cache
CREATE OR REPLACE VIEW inner_view AS SELECT k * p AS n FROM t;
SELECT n FROM outer_view;
60
CREATE TEMPORARY VIEW outer_view AS SELECT min(k) AS n FROM t;
SELECT n FROM outer_view;
1

-- The zone and other settings are part of the key.
SELECT max(day(at_time)) FROM t;
1
SET spark.sql.session.timeZone = Asia/Shanghai;
SELECT max(day(at_time)) FROM t;
2
SELECT max(day(at_time)) FROM t;
!route cache

-- A limit set later holds for a query that was cached.
ALTER TABLE t SET TBLPROPERTIES ('MAX_PARTITIONS_PER_QUERY'='1');
SELECT max(day(at_time)) FROM t;
!error TOO_MANY_PARTITIONS would read 2 partitions

-- Nothing is kept of tables that others can write.
CREATE TABLE outside USING parquet AS SELECT 1 AS k;
SELECT k FROM t WHERE p = 1 UNION ALL SELECT k FROM outside;
SELECT k FROM t WHERE p = 1 UNION ALL SELECT k FROM outside;
!route spark

SET carbide.route = spark;
SELECT sum(k) FROM t WHERE p < 5;
SELECT sum(k) FROM t WHERE p < 5;
!route spark
