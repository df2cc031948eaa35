-- What format-72.tar.gz holds: each thing that has come to be stored since format 61. Nothing here expires in our time.
CREATE DATABASE kept;
USE kept;

-- Two levels of partitions, defaults, a summary, marks and earlier versions.
CREATE TABLE calls (id BIGINT, msisdn STRING, charge DECIMAL(10,2), tariff STRING DEFAULT 'basic')
PARTITIONED BY (day DATE, region STRING)
TBLPROPERTIES ('PARTITION_INTERVAL'='1 day', 'SUBPARTITION_TYPE'='LIST', 'SUBPARTITION_LIST_INFO'='north, (east, west)',
  'SORT_COLUMNS'='msisdn', 'VERSION_RETENTION'='500 years');
CREATE MATERIALIZED VIEW daily AS SELECT day, region, count(*) AS calls, sum(charge) AS revenue FROM calls GROUP BY day, region;
INSERT INTO calls (id, msisdn, charge, day, region)
SELECT id, concat('49', 1000 + id), id * 0.01, date_add(DATE '2025-01-01', int(id DIV 150)),
  element_at(array('north', 'east', 'west'), int(id % 3) + 1)
FROM range(300);
DELETE FROM calls WHERE id = 3;
UPDATE calls SET tariff = 'gold' WHERE id = 6;

-- A text index, and microseconds.
CREATE TABLE logs (at TIMESTAMP(6), message STRING);
CREATE INDEX words ON logs (message) AS 'text';
INSERT INTO logs
SELECT timestamp_micros(1735689600000000 + id), if(id = 1500, 'deadlock in 请求', 'all is well') FROM range(3000);

CREATE TABLE trips (x INT, y INT) TBLPROPERTIES ('SORT_COLUMNS'='x, y', 'SORT_ORDER'='ZORDER');
INSERT INTO trips SELECT int(id % 64), int(id DIV 64) FROM range(4096);

-- A dropped table, with lineage and a grant.
CREATE TABLE totals TBLPROPERTIES ('VERSION_RETENTION'='500 years') AS
SELECT region, sum(charge) AS revenue FROM calls GROUP BY region;
GRANT SELECT ON totals TO ann;
DROP TABLE totals;

-- The script beside this file fills these two, by a load and by a stream.
CREATE TABLE cells (cell INT, site STRING) TBLPROPERTIES ('LABEL_RETENTION'='500 years');
CREATE TABLE events (id INT);

CREATE TABLE regions AS SELECT DISTINCT upper(region) AS name FROM calls;

CREATE ROLE north;
GRANT ROLE north TO ann;
GRANT SELECT (id, msisdn, region) ON calls TO ROLE north;
CREATE ROW FILTER own_region ON calls FOR ROLE north AS region = 'north';
CREATE MASK hide ON calls (msisdn) FOR ROLE north AS concat(left(msisdn, 3), '***');
GRANT IMPERSONATE ON USER ann TO tool;

CHECK TABLE calls;
