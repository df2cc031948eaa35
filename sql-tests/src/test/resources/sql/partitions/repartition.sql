CREATE TABLE t (id INT, at TIMESTAMP, region STRING) PARTITIONED BY (day DATE)
TBLPROPERTIES ('PARTITION_INTERVAL'='1 day', 'MAPPING.at'='to_date(at)', 'LEARNED_MAPPINGS'='region', 'AUTO_ANALYZE'='false');
INSERT INTO t VALUES (1, '2025-03-14 08:00:00', 'north'), (2, '2025-03-15 08:00:00', 'east'), (3, '2025-04-01 08:00:00', 'north'), (4, NULL, NULL);

ALTER TABLE t REPARTITION BY (day) TBLPROPERTIES ('PARTITION_INTERVAL'='1 month');
SHOW PARTITIONS t;
!first 0, day = DEFAULT
!first 1, 2025-03-01 <= day < 2025-04-01
!first 2, 2025-04-01 <= day < 2025-05-01
SELECT id FROM t WHERE at = '2025-03-15 08:00:00';
2
!partitions 1/3
-- An earlier version keeps its own partitions.
SELECT id FROM t VERSION AS OF 2 WHERE day = '2025-03-15';
2
!partitions 1/4

-- Other properties change in the same rewrite.
ALTER TABLE t REPARTITION BY (region, day)
TBLPROPERTIES ('PARTITION_TYPE'='LIST', 'LIST_INFO'='north', 'SUBPARTITION_TYPE'='HASH', 'SUBPARTITION_NUM_PARTITIONS'=2, 'SORT_COLUMNS'='id');
!warning The learned mapping on region has nothing left to prune
SELECT id FROM t WHERE region = 'north' AND at = '2025-04-01 08:00:00';
3
!partitions 1/4
SHOW TBLPROPERTIES t ('SORT_COLUMNS');
SORT_COLUMNS|id

-- Hive-style. The mapping no longer prunes, but feeds that leave its column out rely on it.
ALTER TABLE t REPARTITION BY (region);
INSERT INTO t VALUES (5, '2025-05-05 08:00:00', 'west');
SELECT day FROM t WHERE region = 'west';
2025-05-05
!partitions 1/4
ALTER TABLE t DROP COLUMN day;
!error INVALID_TABLE_DEFINITION the column that a mapping computes

ALTER TABLE t REPARTITION BY ();
SHOW PARTITIONS t;
!error INVALID_PARTITION is not partitioned
CREATE TABLE twin LIKE t;
INSERT INTO twin SELECT id, at, region FROM t;
SELECT id, day FROM twin ORDER BY id;
1|2025-03-14
2|2025-03-15
3|2025-04-01
4|NULL
5|2025-05-05

-- A refusal changes nothing.
ALTER TABLE t REPARTITION BY (nowhere);
!error INVALID_PARTITION nowhere
ALTER TABLE t REPARTITION BY (id) TBLPROPERTIES ('PARTITION_TYPE'='HASH', 'NUM_PARTITIONS'='2', 'LIST_INFO'='1');
!error INVALID_TABLE_DEFINITION LIST_INFO does not fit
ALTER TABLE t REPARTITION BY () TBLPROPERTIES ('PARTITION_INTERVAL'='5');
!error INVALID_TABLE_DEFINITION PARTITION_INTERVAL does not fit
ALTER TABLE t REPARTITION BY (id) TBLPROPERTIES ('PARTITION_INTERVAL'='5', 'partition_interval'='6');
!error INVALID_TABLE_DEFINITION given twice
ALTER TABLE t SET TBLPROPERTIES ('PARTITION_INTERVAL'='5');
!error NOT_SUPPORTED REPARTITION BY

RESTORE TABLE t TO VERSION AS OF 2;
SELECT count(*) FROM t WHERE day < '2025-04-01';
2
!partitions 2/4
ALTER TABLE t ADD SUBPARTITION ('x');
!error INVALID_PARTITION has one level

-- Days keep their zone.
CREATE TABLE tokyo (id INT) PARTITIONED BY (at TIMESTAMP) TBLPROPERTIES ('PARTITION_INTERVAL'='1 day', 'PARTITION_ZONE'='Asia/Tokyo');
ALTER TABLE tokyo REPARTITION BY (at) TBLPROPERTIES ('PARTITION_INTERVAL'='1 month');
SHOW TBLPROPERTIES tokyo ('PARTITION_ZONE');
PARTITION_ZONE|Asia/Tokyo
ALTER TABLE tokyo REPARTITION BY (at, at);
!error INVALID_TABLE_DEFINITION by a column twice
