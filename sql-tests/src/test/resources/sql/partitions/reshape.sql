CREATE TABLE r (n INT) PARTITIONED BY (c INT)
TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='10, 20', 'BUCKET_NUMBER'='2', 'BUCKET_COLUMNS'='n');
INSERT INTO r SELECT id, id * 5 FROM range(10) UNION ALL SELECT 99, NULL;

-- Rows in the default partition move to the new one.
ALTER TABLE r ADD PARTITION ('30', '40');
SELECT c FROM r WHERE c BETWEEN 20 AND 29;
20
25
!partitions 1/5
ALTER TABLE r SPLIT PARTITION (2) INTO ('15', '20');
SHOW PARTITIONS r;
!first 0, c = DEFAULT
!first 1, c < 10
!first 5, 10 <= c < 15
!first 6, 15 <= c < 20
!first 3, 20 <= c < 30
!first 4, 30 <= c < 40
!has 0, c = DEFAULT|3|
!has 6, 15 <= c < 20|1|

-- Without DATA the rows go to the next range, or from the last to the default.
ALTER TABLE r DROP PARTITION (6);
ALTER TABLE r DROP PARTITION FOR ('35');
SELECT count(*) FROM r WHERE c = 15 OR c = 35;
2
!partitions 2/4
ALTER TABLE r DROP PARTITION FOR ('0') WITH DATA;
ALTER TABLE r ADD PARTITION ('33');
SHOW PARTITIONS r;
!first 0, c = DEFAULT
!first 5, c < 15
!first 3, 15 <= c < 30
!first 7, 30 <= c < 33
!has 7, 30 <= c < 33|1|
SELECT count(*), min(c) FROM r;
9|10

ALTER TABLE r ADD PARTITION ('33');
!error INVALID_PARTITION '33' is not above '33'
ALTER TABLE r SPLIT PARTITION (3) INTO ('20', '31');
!error INVALID_PARTITION last bound
ALTER TABLE r SPLIT PARTITION (3) INTO ('15', '30');
!error INVALID_PARTITION must ascend
ALTER TABLE r SPLIT PARTITION (0) INTO ('50', '60');
!error INVALID_PARTITION use ADD PARTITION
ALTER TABLE r DROP PARTITION (0);
!error INVALID_PARTITION default
ALTER TABLE r DROP PARTITION (6);
!error INVALID_PARTITION no partition 6
ALTER TABLE r DROP PARTITION (c = 1);
!error INVALID_PARTITION Hive-style

CREATE TABLE l (n INT) PARTITIONED BY (c STRING) TBLPROPERTIES ('PARTITION_TYPE'='LIST', 'LIST_INFO'='x, (p, q)');
INSERT INTO l VALUES (1, 'x'), (2, 'p'), (3, 'q'), (4, 'u'), (5, NULL), (6, 'X');
ALTER TABLE l ADD PARTITION ('z', '(u, v)');
ALTER TABLE l SPLIT PARTITION (2) INTO ('q', 'p');
ALTER TABLE l DROP PARTITION (1);
SHOW PARTITIONS l;
!first 0, c = DEFAULT
!first 5, c = q
!first 6, c = p
!first 3, c = z
!first 4, c = u, v
!has 0, c = DEFAULT|3|
SELECT n FROM l WHERE c IN ('x', 'u');
1
4
!partitions 2/5
SELECT count(*) FROM l WHERE c NOT IN ('p', 'q');
3
!partitions 3/5
ALTER TABLE l ADD PARTITION ('(a, z)');
!error INVALID_PARTITION 'z' is listed twice
ALTER TABLE l SPLIT PARTITION (4) INTO ('u', 'w');
!error INVALID_PARTITION exactly the values

CREATE TABLE h (n INT) PARTITIONED BY (c STRING) TBLPROPERTIES ('PARTITION_TYPE'='HASH', 'NUM_PARTITIONS'='3');
INSERT INTO h VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, NULL);
SHOW PARTITIONS h;
!first c = HASH_NUMBER(3)
!first partitionIds = [0, 1, 2]
SELECT n FROM h WHERE c = 'a';
1
!plan Partitions: 1 of 3 [1]
SELECT n FROM h WHERE c IS NULL;
4
!plan Partitions: 1 of 3 [0]
SELECT count(*) FROM h WHERE c > 'a';
2
!partitions 3/3
ALTER TABLE h ADD PARTITION ('x');
!error INVALID_PARTITION HASH

-- An interval creates only the partitions that get rows.
CREATE TABLE i (n INT) PARTITIONED BY (ts TIMESTAMP) TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'PARTITION_INTERVAL'='1 day');
INSERT INTO i VALUES (1, '2025-03-02 00:00:00'), (2, '2025-03-01 23:59:59.999'), (3, '9999-12-31 12:00:00'), (4, NULL);
INSERT INTO i VALUES (5, '2025-03-02 10:00:00'), (6, '2025-02-01 10:00:00');
SHOW PARTITIONS i;
!first 0, ts = DEFAULT
!first 4, 2025-02-01 00:00:00 <= ts < 2025-02-02 00:00:00
!first 1, 2025-03-01 00:00:00 <= ts < 2025-03-02 00:00:00
!first 2, 2025-03-02 00:00:00 <= ts < 2025-03-03 00:00:00
!first 3, 9999-12-31 00:00:00 <= ts
SELECT n FROM i WHERE to_date(ts) = '2025-03-02';
1
5
!partitions 1/5
ALTER TABLE i SPLIT PARTITION (2) INTO ('2025-03-02 06:00:00', '2025-03-03 00:00:00');
ALTER TABLE i DROP PARTITION FOR ('2025-03-02 01:00:00') WITH DATA;
INSERT INTO i VALUES (7, '2025-03-02 01:00:00');
SHOW PARTITIONS i;
!has 7, 2025-03-02 00:00:00 <= ts < 2025-03-02 06:00:00|1|
ALTER TABLE i DROP PARTITION (3);
!error INVALID_PARTITION WITH DATA

CREATE TABLE steps (c INT) PARTITIONED BY (c) TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='-150', 'PARTITION_INTERVAL'='100');
INSERT INTO steps VALUES (-500), (-101), (-1), (2147483647);
SHOW PARTITIONS steps;
!first 0, c = DEFAULT
!first 1, c < -150
!first 2, -150 <= c < -100
!first 3, -100 <= c < 0
!first 4, 2147483600 <= c

CREATE TABLE kept (n INT) PARTITIONED BY (day DATE) TBLPROPERTIES ('PARTITION_INTERVAL'='1 month', 'RETENTION'='13 months');
INSERT INTO kept SELECT 1, add_months(current_date(), -14);
!error INVALID_VALUE already expired
INSERT INTO kept SELECT 1, add_months(current_date(), -12) UNION ALL SELECT 2, current_date() UNION ALL SELECT 3, DATE '9999-01-01' UNION ALL SELECT 4, NULL;
ALTER TABLE kept SET TBLPROPERTIES ('RETENTION'='2 months');
SELECT n FROM kept;
2
3
4
!partitions 3/3

-- Without an interval, the lowest range that is left widens downwards.
CREATE TABLE aging (n INT) PARTITIONED BY (day DATE) TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='2001-01-01, 2002-01-01, 9000-01-01');
INSERT INTO aging VALUES (1, '2000-06-01'), (2, '2001-06-01'), (3, '2002-06-01'), (4, '8000-01-01');
ALTER TABLE aging SET TBLPROPERTIES ('RETENTION'='1 year');
SHOW PARTITIONS aging;
!first 0, day = DEFAULT
!first 3, day < 9000-01-01
SELECT n FROM aging;
4
