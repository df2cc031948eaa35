-- TIMESTAMP_NTZ and intervals are values of queries, and no table of Carbide's stores them.
CREATE TABLE bad (at TIMESTAMP_NTZ);
!error INVALID_TABLE_DEFINITION use TIMESTAMP for TIMESTAMP_NTZ
CREATE TABLE bad AS SELECT array(named_struct('at', localtimestamp())) AS nested;
!error INVALID_TABLE_DEFINITION use TIMESTAMP for TIMESTAMP_NTZ
CREATE TABLE bad AS SELECT make_dt_interval(1) AS length;
!error INVALID_TABLE_DEFINITION store an interval as
-- Nor do Hive's formats, while Spark's own do.
CREATE TABLE bad (k INT) PARTITIONED BY (at TIMESTAMP_NTZ) STORED AS ORC;
!error INVALID_TABLE_DEFINITION Column at cannot be stored as TIMESTAMP_NTZ
CREATE TABLE bad STORED AS PARQUET AS SELECT array(make_ym_interval(1)) AS lengths;
!error INVALID_TABLE_DEFINITION Column lengths cannot be stored as
CREATE TABLE hives (k INT) STORED AS ORC;
ALTER TABLE hives ADD COLUMNS (at TIMESTAMP_NTZ);
!error INVALID_TABLE_DEFINITION Column at cannot be stored as TIMESTAMP_NTZ
CREATE TABLE sparks USING parquet AS SELECT TIMESTAMP_NTZ '2025-03-30 02:30:00' AS at, make_ym_interval(1, 2) AS length;
SELECT CAST(at AS STRING), typeof(at), CAST(length AS STRING) FROM sparks;
2025-03-30 02:30:00|timestamp_ntz|INTERVAL '1-2' YEAR TO MONTH
CREATE TABLE sparks_orc USING orc AS SELECT * FROM sparks;
SELECT CAST(at AS STRING), typeof(at), CAST(length AS STRING) FROM sparks_orc;
2025-03-30 02:30:00|timestamp_ntz|INTERVAL '1-2' YEAR TO MONTH

-- Clocks in Berlin went from 02:00 to 03:00 on 30 March 2025, and from 03:00 back to 02:00 on 26 October.
SET spark.sql.session.timeZone=Europe/Berlin;
CREATE TABLE t (k INT, at TIMESTAMP) PARTITIONED BY (day DATE)
TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='2025-03-01, 2025-04-01, 2025-11-01', 'SORT_COLUMNS'='k', 'MAPPING.at'='to_date(at)');
ALTER TABLE t ADD COLUMNS (length MAP<STRING, INTERVAL YEAR TO MONTH>);
!error INVALID_TABLE_DEFINITION store an interval as
CREATE MAPPING ON t (k) AS date_add(CAST(localtimestamp() AS DATE), k);
!error INVALID_MAPPING not read the clock
CREATE MAPPING ON t (k) AS date_add(DATE '2025-01-01', k + length(current_user()));
!error INVALID_MAPPING must be deterministic
INSERT INTO t VALUES (1, TIMESTAMP_NTZ '2025-02-28 23:30:00'), (2, TIMESTAMP_NTZ '2025-03-01 00:30:00'), (3, TIMESTAMP_NTZ '2025-03-30 02:30:00');
INSERT INTO t VALUES (4, '2025-10-26 02:30:00+02:00'), (5, '2025-10-26 02:30:00+01:00');
SELECT k, date_format(to_utc_timestamp(at, 'Europe/Berlin'), 'MM-dd HH:mm'), day FROM t WHERE k <= 3;
1|02-28 22:30|2025-02-28
2|02-28 23:30|2025-03-01
3|03-30 01:30|2025-03-30
INSERT INTO t (k) SELECT make_dt_interval(1);
!error INVALID_VALUE Cannot write INTERVAL DAY TO SECOND to column k

SELECT k FROM t WHERE at >= TIMESTAMP_NTZ '2025-03-01 00:00:00' AND at < TIMESTAMP_NTZ '2025-04-01 00:00:00';
2
3
!partitions 1/4
SELECT k FROM t WHERE k BETWEEN 1 AND 5 AND at = TIMESTAMP_NTZ '2025-03-01 00:30:00';
2
!route lookup
SELECT k FROM t WHERE k BETWEEN 1 AND 5 AND at = TIMESTAMP_NTZ '2025-02-28 23:30:00';
1
!route lookup
SELECT k FROM t WHERE CAST(at AS TIMESTAMP_NTZ) = TIMESTAMP_NTZ '2025-10-26 02:30:00';
4
5
SELECT k FROM t WHERE k BETWEEN 1 AND 5 AND CAST(at AS TIMESTAMP_NTZ) > TIMESTAMP_NTZ '2025-10-26 02:15:00';
4
5
!route lookup
SELECT k FROM t WHERE CAST(at AS TIMESTAMP_NTZ) = TIMESTAMP_NTZ '2025-03-30 02:30:00';
!empty
SELECT k FROM t WHERE CAST(at AS TIMESTAMP_NTZ) < TIMESTAMP_NTZ '2025-03-01 00:00:00';
1
SELECT k FROM t WHERE day < TIMESTAMP_NTZ '2025-03-01 00:00:01';
1
2
SELECT k FROM t WHERE k BETWEEN 1 AND 5 AND day = TIMESTAMP_NTZ '2025-03-01 00:00:00';
2
!route lookup
SELECT k FROM t WHERE day = TIMESTAMP_NTZ '2025-03-01 00:00:01';
!empty
SELECT k FROM t WHERE at + make_dt_interval(0, 1) >= '2025-03-01' AND at + make_dt_interval(0, 1) < '2025-03-01 01:00:00';
1
SELECT k FROM t WHERE day + make_ym_interval(0, 1) = '2025-03-28';
1
SELECT k FROM t WHERE k = 1 AND at < localtimestamp();
1
!route lookup

SELECT TIMESTAMP_NTZ '2025-03-30 02:30:00.000001', make_dt_interval(-1, -2, 0, -0.5), array(make_ym_interval(1, 2));
2025-03-30T02:30:00.000001|PT-26H-0.5S|[P1Y2M]

-- A session may have Spark's ANSI intervals. Stored mappings and defaults mean what they meant.
CREATE TABLE noon (d DATE, e STRING DEFAULT DATE '2025-01-01' + INTERVAL 12 HOURS) PARTITIONED BY (p STRING)
TBLPROPERTIES ('MAPPING.d'='CAST(d + INTERVAL 12 HOURS AS STRING)');
SET spark.sql.legacy.interval.enabled=false;
INSERT INTO noon (d) VALUES ('2025-01-02');
SELECT e, p, CAST(d + INTERVAL 12 HOURS AS STRING), d - DATE '2025-01-01' FROM noon;
2025-01-01|2025-01-02|2025-01-02 12:00:00|PT24H
SELECT k FROM t WHERE at >= TIMESTAMP '2025-03-31 00:00:00' - INTERVAL '1' DAY AND at < DATE '2025-03-01' + INTERVAL '1' MONTH;
3
!partitions 1/4
SELECT k FROM t WHERE k BETWEEN 1 AND 5 AND at - INTERVAL '1' HOUR < '2025-02-28 23:30:00';
1
!route lookup
SELECT k FROM t WHERE k BETWEEN 1 AND 5 AND at - INTERVAL '1' DAY < '2025-02-28 23:30:00';
1
2
!route lookup
