CREATE TABLE cdr (id INT, start_time TIMESTAMP, cell INT) PARTITIONED BY (call_day DATE, region STRING)
TBLPROPERTIES ('PARTITION_INTERVAL'='1 day', 'SUBPARTITION_TYPE'='LIST', 'SUBPARTITION_LIST_INFO'='north, (east, west)',
  'AUTO_ANALYZE'='false');
INSERT INTO cdr VALUES (1, '2025-03-14 08:00:00', 10, '2025-03-14', 'north'), (2, '2025-03-14 09:00:00', 20, '2025-03-14', 'east'),
  (3, '2025-03-15 08:00:00', 11, '2025-03-15', 'north'), (4, '2025-03-15 09:00:00', 30, '2025-03-15', 'west'),
  (5, '2025-03-15 10:00:00', 40, '2025-03-15', 'south'), (6, NULL, NULL, NULL, NULL);
SHOW PARTITIONS cdr;
!first 0, call_day = DEFAULT / 0, region = DEFAULT
!first 0, call_day = DEFAULT / 1, region = north
!first 0, call_day = DEFAULT / 2, region = east, west
!first 1, 2025-03-14 <= call_day < 2025-03-15 / 0, region = DEFAULT
!first 1, 2025-03-14 <= call_day < 2025-03-15 / 1, region = north
!first 1, 2025-03-14 <= call_day < 2025-03-15 / 2, region = east, west
!first 2, 2025-03-15 <= call_day < 2025-03-16 / 0, region = DEFAULT
!first 2, 2025-03-15 <= call_day < 2025-03-16 / 1, region = north
!first 2, 2025-03-15 <= call_day < 2025-03-16 / 2, region = east, west
SHOW PARTITIONS cdr PARTITION (call_day = '2025-03-15', region = 'west');
!first 2, 2025-03-15 <= call_day < 2025-03-16 / 2, region = east, west
SHOW PARTITIONS cdr LEVEL 2;
!first 0, region = DEFAULT
!first 1, region = north
!first 2, region = east, west
SHOW PARTITIONS cdr LEVEL 3;
!error SYNTAX_ERROR 1 or 2
SHOW PARTITION SIZES ON cdr;
!has 2000001
!has 2025-03-15 <= call_day < 2025-03-16 / region = north

-- Either level prunes, and both together.
SELECT id FROM cdr WHERE call_day = '2025-03-15' AND region = 'north';
3
!partitions 1/9
!plan Partitions: 1 of 9 [2000001]
SELECT count(*) FROM cdr WHERE call_day = '2025-03-15';
3
!partitions 3/9
SELECT count(*) FROM cdr WHERE region = 'north';
2
!partitions 3/9
SELECT id FROM cdr WHERE (call_day = '2025-03-14' AND region = 'north') OR (call_day = '2025-03-15' AND region = 'west');
1
4
!partitions 2/9
SELECT count(*) FROM cdr WHERE call_day = '2025-03-14' OR region = 'north';
3
!partitions 5/9
SELECT id FROM cdr WHERE call_day IS NULL AND region IS NULL;
6
!partitions 1/9
SELECT id FROM cdr JOIN (SELECT region AS r FROM cdr WHERE id = 5) ON region = r;
5
!derived region = 'south'

-- The limit counts the last level.
ALTER TABLE cdr SET TBLPROPERTIES ('MAX_PARTITIONS_PER_QUERY'='2');
SELECT id FROM cdr WHERE call_day = '2025-03-14';
!error TOO_MANY_PARTITIONS Add a filter on call_day or region
SELECT id FROM cdr WHERE call_day = '2025-03-14' AND region = 'east';
2
ALTER TABLE cdr UNSET TBLPROPERTIES ('MAX_PARTITIONS_PER_QUERY');
ANALYZE TABLE cdr PARTITION (region = 'north') COMPUTE STATISTICS;

-- A declared mapping finds its level by its type.
CREATE MAPPING ON cdr (start_time) AS to_date(start_time);
CREATE MAPPING ON cdr (cell) AS elt(cell div 10, 'north', 'east', 'west', 'south');
SELECT id FROM cdr WHERE start_time >= '2025-03-15 01:00:00' AND start_time < '2025-03-15 23:00:00' AND cell = 11;
3
!partitions 1/9
!derived call_day = DATE '2025-03-15'
!derived region = 'north'
SHOW MAPPINGS ON cdr;
start_time|declared to call_day|to_date(start_time)|UTC|equality, ranges|3.0|9
cell|declared to region|elt(cell div 10, 'north', 'east', 'west', 'south')|UTC|equality|3.0|9
INSERT INTO cdr VALUES (7, '2025-03-16 08:00:00', 12);
UPDATE cdr SET cell = 21 WHERE id = 7;
SELECT call_day, region FROM cdr WHERE id = 7;
2025-03-16|east
INSERT INTO cdr VALUES (8, '2025-03-16 08:00:00', 12, '2025-03-16', 'east');
!error MAPPING_VIOLATED but region is east
CREATE TABLE twin LIKE cdr;
INSERT INTO twin (start_time, cell) VALUES ('2025-03-20 08:00:00', 31);
SELECT call_day, region FROM twin;
2025-03-20|west
SHOW CREATE TABLE twin;
!has 'SUBPARTITION_LIST_INFO'='north, (east, west)'
!has 'MAPPING.cell.region'=
DROP MAPPING ON cdr (cell);
CREATE MAPPING ON cdr (cell);
SELECT id FROM cdr WHERE cell = 30;
4
!partitions 1/12
CREATE MAPPING ON cdr (region);
!error INVALID_MAPPING is the partition column

-- A subpartition changes under every partition.
ALTER TABLE cdr ADD SUBPARTITION ('south');
ALTER TABLE cdr ADD SUBPARTITION ('south');
!error INVALID_PARTITION listed twice
ALTER TABLE cdr ADD IF NOT EXISTS SUBPARTITION ('south');
ALTER TABLE cdr SPLIT SUBPARTITION FOR ('east') INTO ('east', 'west');
SELECT id FROM cdr WHERE call_day = '2025-03-15' AND region IN ('south', 'west');
4
5
!plan Partitions: 2 of 20 [2000005, 2000003]
ALTER TABLE cdr DROP SUBPARTITION (1);
ALTER TABLE cdr DROP PARTITION FOR ('2025-03-14');
SELECT id FROM cdr WHERE call_day = '2025-03-14' AND region = 'north';
1
!plan Partitions: 1 of 12 [2000000]
ALTER TABLE cdr DROP SUBPARTITION FOR ('east') WITH DATA;
ALTER TABLE cdr DROP IF EXISTS SUBPARTITION FOR ('east') WITH DATA;
ALTER TABLE cdr DROP IF EXISTS PARTITION (1) WITH DATA;
ALTER TABLE cdr SPLIT IF EXISTS PARTITION (1) INTO ('2025-03-13', '2025-03-15');
ALTER TABLE cdr SPLIT PARTITION (2) INTO ('2025-03-15', '2025-03-16');
SELECT id FROM cdr;
1
3
4
5
6

-- An overwrite names either column, or both.
DROP MAPPING ON cdr (start_time);
INSERT OVERWRITE cdr PARTITION (call_day = '2025-03-15', region = 'west') VALUES (14, NULL, 30);
INSERT OVERWRITE cdr PARTITION (call_day, region = 'north') VALUES (13, NULL, 11, '2025-03-15');
SELECT id FROM cdr;
1
13
14
5
6
INSERT OVERWRITE cdr PARTITION (region = 'north') VALUES (20, NULL, 11, '2025-03-17');
INSERT OVERWRITE cdr PARTITION (call_day = '2025-03-15') VALUES (21, NULL, 11, 'north');
SELECT id FROM cdr;
20
21
6

-- Of an interval at the second level, a partition has the ranges that hold its rows. Retention drops them.
CREATE TABLE trips (at TIMESTAMP) PARTITIONED BY (car INT, day DATE)
TBLPROPERTIES ('PARTITION_TYPE'='HASH', 'NUM_PARTITIONS'='2', 'SUBPARTITION_INTERVAL'='1 year', 'SUBPARTITION_MAPPING.at'='to_date(at)');
INSERT INTO trips VALUES ('2001-05-05', 0), ('2001-06-06', 1), ('9000-01-01', 1);
SHOW PARTITIONS trips;
!first 0, hash(car) = 0 / 0, day = DEFAULT
!first 0, hash(car) = 0 / 1, 2001-01-01 <= day < 2002-01-01
!first 1, hash(car) = 1 / 0, day = DEFAULT
!first 1, hash(car) = 1 / 1, 2001-01-01 <= day < 2002-01-01
!first 1, hash(car) = 1 / 2, 9000-01-01 <= day < 9001-01-01
SELECT car FROM trips WHERE at > '2020-01-01';
1
!partitions 1/5
ALTER TABLE trips SET TBLPROPERTIES ('RETENTION'='1 year');
SHOW PARTITIONS trips LEVEL 2;
!first 0, day = DEFAULT
!first 2, 9000-01-01 <= day < 9001-01-01
SELECT count(*) FROM trips;
1
ALTER TABLE trips ADD PARTITION ('5');
!error INVALID_PARTITION these are HASH

-- One column can decide both levels.
CREATE TABLE hours (at TIMESTAMP) PARTITIONED BY (day DATE, hour INT)
TBLPROPERTIES ('PARTITION_INTERVAL'='1 day', 'SUBPARTITION_TYPE'='RANGE', 'SUBPARTITION_RANGE_INFO'='12, 24');
CREATE MAPPING ON hours (at) AS to_date(at);
CREATE MAPPING ON hours (at) TO hour AS hour(at);
CREATE MAPPING ON hours (at) AS minute(at);
!error ALREADY_EXISTS already has a mapping
CREATE MAPPING ON hours (day) TO hour AS day(day);
!error INVALID_MAPPING computed by a mapping
INSERT INTO hours VALUES ('2025-03-14 08:00:00'), ('2025-03-14 18:00:00');
SELECT day, hour FROM hours WHERE at = '2025-03-14 18:00:00';
2025-03-14|18
!partitions 1/6

CREATE TABLE bad (a INT, b INT) PARTITIONED BY (a) TBLPROPERTIES ('PARTITION_INTERVAL'='5', 'SUBPARTITION_INTERVAL'='5');
!error INVALID_PARTITION need two partition columns
CREATE TABLE bad (a INT, b INT) PARTITIONED BY (a, b) TBLPROPERTIES ('SUBPARTITION_INTERVAL'='5');
!error INVALID_PARTITION a PARTITION_TYPE or a PARTITION_INTERVAL for the first
CREATE TABLE bad (a INT, b INT) PARTITIONED BY (a, b) TBLPROPERTIES ('PARTITION_INTERVAL'='5', 'SUBPARTITION_TYPE'='LIST');
!error INVALID_PARTITION need the property SUBPARTITION_LIST_INFO
CREATE TABLE bad (a INT, b INT) PARTITIONED BY (a, b) TBLPROPERTIES ('SUBPARTITION_LIST_INFO'='5');
!error INVALID_TABLE_DEFINITION SUBPARTITION_LIST_INFO does not fit
CREATE TABLE bad (a INT, b INT) PARTITIONED BY (a, b)
TBLPROPERTIES ('PARTITION_TYPE'='HASH', 'NUM_PARTITIONS'='1000', 'SUBPARTITION_TYPE'='HASH', 'SUBPARTITION_NUM_PARTITIONS'='51');
!error INVALID_PARTITION would have 51000
CREATE TABLE wide (a INT, b INT) PARTITIONED BY (a, b) TBLPROPERTIES ('PARTITION_INTERVAL'='1', 'SUBPARTITION_INTERVAL'='1');
INSERT INTO wide SELECT id % 1000, id DIV 1000 FROM range(49000);
!error INVALID_PARTITION would have 50001
CREATE TABLE bad (a INT, b INT) PARTITIONED BY (a, b) TBLPROPERTIES ('PARTITION_INTERVAL'='5', 'SUBPARTITION_INTERVAL'='1 day');
!error INVALID_PARTITION Invalid SUBPARTITION_INTERVAL
