CREATE TABLE cdr (msisdn STRING, start_time TIMESTAMP) PARTITIONED BY (call_day DATE)
TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='2025-02-01, 2025-03-01, 2025-04-01');
INSERT INTO cdr VALUES ('a', '2025-01-31 23:59:59.999', '2025-01-31'), ('b', '2025-02-01 00:00:00', '2025-02-02');

-- The rows already there are checked.
CREATE MAPPING ON cdr (start_time) AS to_date(start_time);
!error MAPPING_VIOLATED but call_day is 2025-02-02
SHOW MAPPINGS ON cdr;
!empty
UPDATE cdr SET call_day = '2025-02-01' WHERE msisdn = 'b';
1
CREATE MAPPING ON cdr (start_time) AS to_date(start_time);
SHOW MAPPINGS ON cdr;
start_time|declared|to_date(start_time)|UTC|equality, ranges|1.0|4

-- A write that breaks it is refused whole; one that leaves the partition column out has it computed.
INSERT INTO cdr VALUES ('c', '2025-03-01 00:00:00', '2025-03-01'), ('d', '2025-03-01 00:00:00', '2025-02-28');
!error MAPPING_VIOLATED start_time is 2025-03-01 00:00:00
INSERT INTO cdr VALUES ('c', '2025-03-01 00:00:00'), ('n', NULL);
INSERT INTO cdr (start_time, msisdn) VALUES ('2025-02-28 23:30:00', 'd');
SELECT msisdn, call_day FROM cdr;
a|2025-01-31
b|2025-02-01
c|2025-03-01
d|2025-02-28
n|NULL

SELECT msisdn FROM cdr WHERE to_date(start_time) = '2025-02-01';
b
!partitions 1/4
!derived call_day = DATE '2025-02-01'
SELECT msisdn FROM cdr WHERE start_time >= '2025-02-01' AND start_time < '2025-03-01';
b
d
!partitions 1/4
!derived call_day >= DATE '2025-02-01' AND call_day < DATE '2025-03-01'
SELECT count(*) FROM cdr WHERE start_time <= '2025-02-01';
2
!partitions 2/4
SELECT msisdn FROM cdr WHERE start_time IS NULL;
n
!partitions 1/4
SELECT msisdn FROM cdr WHERE date_format(start_time, 'yyyy-MM') = '2025-03';
c
!partitions 1/4
SELECT msisdn FROM cdr WHERE date_trunc('month', start_time) = '2025-01-01';
a
!partitions 1/4
SELECT count(*) FROM cdr WHERE year(start_time) = 2024;
0
!partitions 1/4
EXPLAIN SELECT * FROM cdr WHERE to_date(start_time) = '2025-03-14';
!has Partitions: 1 of 4 [3], Derived: [call_day = DATE '2025-03-14']

-- These keep no order.
SELECT count(*) FROM cdr WHERE month(start_time) = 2;
2
!partitions 4/4
!underived
SELECT count(*) FROM cdr WHERE date_format(start_time, 'dd.MM.yyyy') >= '28';
2
!partitions 4/4

-- Another zone's day reaches into two of the table's.
SET spark.sql.session.timeZone=Europe/Berlin;
SELECT msisdn FROM cdr WHERE to_date(start_time) = '2025-03-01';
c
d
!partitions 2/4
INSERT INTO cdr VALUES ('e', '2025-04-01 00:30:00');
RESET spark.sql.session.timeZone;
SELECT call_day FROM cdr WHERE msisdn = 'e';
2025-03-31

SET carbide.derive_predicates=false;
SELECT msisdn FROM cdr WHERE to_date(start_time) = '2025-02-01';
b
!partitions 4/4
!underived
SET carbide.derive_predicates=true;

-- Setting the mapped column moves the row.
UPDATE cdr SET start_time = '2025-01-05 10:00:00' WHERE msisdn = 'c';
SELECT msisdn FROM cdr WHERE call_day = '2025-01-05';
c
ALTER TABLE cdr RENAME COLUMN start_time TO began;
SHOW MAPPINGS ON cdr;
!has to_date(`began`)
SELECT msisdn FROM cdr WHERE to_date(began) = '2025-01-05';
c
!partitions 1/4
DROP MAPPING ON cdr (began);
SELECT msisdn FROM cdr WHERE to_date(began) = '2025-01-05';
c
!partitions 4/4

CREATE MAPPING ON cdr (began) AS current_date();
!error INVALID_MAPPING plain expression of began
CREATE MAPPING ON cdr (began) AS date_add(to_date(began), cast(rand() AS INT));
!error INVALID_MAPPING deterministic
CREATE MAPPING ON cdr (began) AS least(to_date(began), current_date());
!error INVALID_MAPPING clock
CREATE MAPPING ON cdr (began) AS to_date(msisdn);
!error INVALID_MAPPING it uses msisdn
CREATE MAPPING ON cdr (began) AS year(began);
!error INVALID_MAPPING the partition column is DATE
CREATE MAPPING ON cdr (call_day) AS call_day;
!error INVALID_MAPPING is the partition column

-- Any deterministic expression derives from = and IN, and from a filter on itself.
CREATE TABLE m (id BIGINT) PARTITIONED BY (r INT) TBLPROPERTIES ('PARTITION_TYPE'='LIST', 'LIST_INFO'='0, 1, 2', 'MAPPING.id'='id % 3');
INSERT INTO m SELECT id FROM range(9);
SELECT count(*) FROM m WHERE id IN (1, 4, 5);
3
!partitions 2/4
!derived r IN (1, 2)
SELECT count(*) FROM m WHERE id % 3 = 2;
3
!partitions 1/4
SELECT count(*) FROM m WHERE id > 7;
1
!partitions 4/4

CREATE TABLE p (msisdn STRING) PARTITIONED BY (net STRING) TBLPROPERTIES ('PARTITION_TYPE'='LIST', 'LIST_INFO'='130, 138, 139');
CREATE MAPPING ON p (msisdn) AS substring(msisdn, 1, 3);
INSERT INTO p VALUES ('1300'), ('1381'), ('1389'), ('139'), ('13');
SELECT count(*) FROM p WHERE msisdn LIKE '138%';
2
!partitions 1/4
SELECT count(*) FROM p WHERE left(msisdn, 3) = '139';
1
!partitions 1/4
SELECT count(*) FROM p WHERE msisdn BETWEEN '1382' AND '1388';
0
!partitions 1/4

CREATE TABLE d (id INT) PARTITIONED BY (k INT) TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='0, 1, 2', 'MAPPING.id'='id div 100');
INSERT INTO d VALUES (-100), (-99), (99), (100), (200);
SELECT count(*) FROM d WHERE id BETWEEN -99 AND 99;
2
!partitions 1/4

CREATE TABLE ym (ts TIMESTAMP) PARTITIONED BY (month INT)
TBLPROPERTIES ('PARTITION_TYPE'='LIST', 'LIST_INFO'='202501, 202502', 'MAPPING.ts'='date_format(ts, "yyyyMM")');
INSERT INTO ym VALUES ('2025-01-31 23:59:59'), ('2025-02-01 00:00:00');
SELECT month FROM ym WHERE ts BETWEEN '2025-02-01' AND '2025-02-20';
202502
!partitions 1/3

-- A mapping computes what it did on Spark 3.1, whose hash and split differ from those of 3.5.
CREATE TABLE hashed (s STRING) PARTITIONED BY (part INT)
TBLPROPERTIES ('MAPPING.s'="pmod(hash(double(s)), 7) + 10 * size(split(s, ''))");
INSERT INTO hashed VALUES ('-0.0'), ('1');
SELECT part FROM hashed WHERE s = '-0.0';
52
!partitions 1/2
