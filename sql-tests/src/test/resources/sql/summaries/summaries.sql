CREATE TABLE cdr (id INT, region STRING, kind STRING, cell INT, at TIMESTAMP, seconds INT, charge DECIMAL(10,2), day DATE)
PARTITIONED BY (day) TBLPROPERTIES ('SORT_COLUMNS'='id', 'PARTITION_TYPE'='RANGE', 'RANGE_INFO'='2025-02-01, 2025-03-01');
CREATE MAPPING ON cdr (at) AS to_date(at);
INSERT INTO cdr (id, region, kind, cell, at, seconds, charge) VALUES
  (1, 'north', 'local', 1, TIMESTAMP '2025-01-10 08:10:00', 10, 1.00),
  (2, 'north', 'local', 1, TIMESTAMP '2025-01-10 08:50:00', 20, 2.01),
  (3, 'south', 'roaming', 2, TIMESTAMP '2025-01-31 23:30:00', NULL, NULL),
  (4, 'south', 'local', 2, TIMESTAMP '2025-02-01 00:10:00', 40, 4.00),
  (5, NULL, 'roaming', 3, TIMESTAMP '2025-02-20 12:00:00', 50, 5.50);
CREATE TABLE cells (cell INT, site STRING, masts INT);
INSERT INTO cells VALUES (1, 'hill', 2), (2, 'dale', 3), (2, 'pier', 1);

-- It can be made on a table that has rows, and queries use it with no change of text.
CREATE MATERIALIZED VIEW daily AS
SELECT day, region, kind, count(*) AS calls, sum(charge) AS revenue, avg(seconds) AS length, max(seconds) AS longest,
  approx_count_distinct(id) AS callers
FROM cdr GROUP BY day, region, kind;
!quiet
SELECT region, count(*), count(charge), sum(charge), avg(charge), sum(seconds), approx_count_distinct(id) FROM cdr GROUP BY region;
north|2|2|3.01|1.505000|30|2
south|2|1|4.00|4.000000|40|2
NULL|1|1|5.50|5.500000|50|1
!summaries daily
!route direct
!plan From summaries: 2, From the index: 0, From rows: 0
SELECT * FROM daily WHERE day = DATE '2025-01-10';
2025-01-10|north|local|2|3.01|15.0|20|2
!summaries daily
!partitions 1/3
SELECT a.calls + b.calls FROM daily a JOIN daily b ON a.region = b.region AND a.day < b.day;
2
DESCRIBE daily;
!has revenue|decimal(20,2)
SHOW MATERIALIZED VIEWS ON cdr;
!has script_summaries.daily|script_summaries.cdr|2|2|
SHOW MATERIALIZED VIEWS;
!has GROUP BY day, region, kind

-- Coarser groups, filters on keys, HAVING, FILTER, CASE, grouping sets and distinct keys.
SELECT month(day), sum(charge) FILTER (WHERE kind = 'local'), sum(CASE WHEN kind = 'roaming' THEN charge ELSE 0 END), count(DISTINCT region), min(day)
FROM cdr WHERE region IS NULL OR region LIKE '%th' GROUP BY 1 HAVING count(*) > 1;
1|3.01|0.00|2|2025-01-10
2|4.00|5.50|1|2025-02-01
!summaries daily
SELECT region, kind, grouping(kind), count(*), count(kind) FROM cdr WHERE region = 'south' GROUP BY ROLLUP (region, kind);
south|local|0|1|1
south|roaming|0|1|1
south|NULL|1|2|2
NULL|NULL|1|2|2
!summaries daily
CREATE VIEW local_calls AS SELECT region, charge AS paid FROM cdr WHERE kind = 'local';
SELECT max(total) FROM (SELECT region, sum(paid) AS total FROM local_calls GROUP BY region);
4.00
!summaries daily
SELECT id FROM cdr WHERE charge > (SELECT avg(charge) FROM cdr);
4
5
!summaries daily
!route spark

-- No rows.
SELECT count(*), sum(charge), avg(seconds), approx_count_distinct(id) FROM cdr WHERE region = 'sound';
0|NULL|NULL|0
!summaries daily
SELECT kind, count(*) FROM cdr WHERE day > DATE '2030-01-01' GROUP BY kind;
!empty

-- The mapping says that the key is the day of the time, so whole days of that are served too.
SELECT to_date(at), count(*) FROM cdr WHERE at >= TIMESTAMP '2025-01-31 00:00:00' AND at < TIMESTAMP '2025-02-02 00:00:00' GROUP BY 1;
2025-01-31|1
2025-02-01|1
!plan From summaries: 2, From the index: 0, From rows: 0

SELECT sum(charge) FILTER (WHERE at >= '2025-02-01'), sum(CASE WHEN to_date(at) < DATE '2025-02-01' THEN charge END),
  max(CASE WHEN kind = 'local' THEN seconds ELSE 0L END) FROM cdr;
9.50|3.01|40
!summaries daily

-- Any other filter leaves to the rows the files that it cuts.
SELECT sum(charge) FROM cdr WHERE at > TIMESTAMP '2025-01-10 08:30:00';
11.51
!summaries daily
!plan From summaries: 1, From the index: 0, From rows: 1
EXPLAIN SELECT sum(charge) FROM cdr WHERE at > TIMESTAMP '2025-01-10 08:30:00';
!has Summary: script_summaries.daily serves 1 of 2 files; for the others, its keys cannot decide the filter on at
-- The bounds would hold, but a row has NULL.
SELECT sum(charge), count(*) FROM cdr WHERE seconds < 100;
12.51|4
!plan From summaries: 1, From the index: 0, From rows: 1

-- Why one does not serve.
EXPLAIN SELECT cell, count(*) FROM cdr GROUP BY cell;
!has script_summaries.daily is not used: its keys do not give what the query needs of cell
EXPLAIN SELECT min(charge) FROM cdr;
!has is not used: it does not keep the query's min of charge
EXPLAIN SELECT sum(charge * seconds) FROM cdr;
!has is not used: it does not keep the query's sum of an expression of charge and seconds
EXPLAIN SELECT stddev(charge) FROM cdr;
!has is not used: no summary can keep this form of stddev
EXPLAIN SELECT * FROM cdr;
!has is not used: the query needs the table's single rows
SELECT approx_count_distinct(id, 0.01) FROM cdr;
5
!summaries
SET carbide.use_summaries = false;
EXPLAIN SELECT sum(charge) FROM cdr;
!has is not used: carbide.use_summaries is false
SELECT sum(revenue) FROM daily;
12.51
!summaries
RESET carbide.use_summaries;

-- Joins on its keys, also where a key has several partners or none.
CREATE MATERIALIZED VIEW hourly AS SELECT date_trunc('hour', at) AS hour, cell, sum(charge) AS revenue FROM cdr GROUP BY 1, 2;
SELECT site, count(*), sum(charge), sum(masts), count(masts) FROM cdr LEFT JOIN cells USING (cell) GROUP BY site;
hill|2|3.01|4|2
dale|2|4.00|6|2
pier|2|4.00|2|2
NULL|1|5.50|NULL|0
!summaries hourly
!route direct
SELECT sum(charge) FROM cdr WHERE cell IN (SELECT cell FROM cells WHERE masts < 3);
7.01
!summaries hourly
-- Here the join would make rows of NULLs.
SELECT count(*) FROM cdr FULL JOIN cells ON cdr.cell = cells.cell AND site = 'hill';
7
!summaries

-- Hours give the days of each zone whose days begin on the hour.
SET spark.sql.session.timeZone = Europe/Berlin;
SELECT date_format(at, 'yyyy-MM'), count(*) FROM cdr GROUP BY 1;
2025-01|2
2025-02|3
!summaries hourly
SET spark.sql.session.timeZone = Asia/Kolkata;
SELECT hour(at), count(*) FROM cdr WHERE cell = 1 GROUP BY 1;
13|1
14|1
!summaries
EXPLAIN SELECT hour(at), count(*) FROM cdr WHERE cell = 1 GROUP BY 1;
!has hourly is not used: its periods do not fit those of the query's time zone
SELECT hour, revenue FROM hourly WHERE cell = 1;
2025-01-10T13:30|3.01
!summaries hourly
RESET spark.sql.session.timeZone;

-- One with a filter serves the queries that imply it.
CREATE MATERIALIZED VIEW long_calls AS SELECT kind, min(id) AS first FROM cdr WHERE seconds >= 20 GROUP BY kind;
SELECT min(id) FROM cdr WHERE seconds > 19 AND kind <> 'x';
2
!plan From summaries: 2
SELECT min(id) FROM cdr WHERE kind <> 'x';
1
!plan From summaries: 1
SELECT min(id) FROM cdr WHERE seconds > 45;
5
!summaries

-- An expression that fails leaves the write alone, and fails only the queries that would fail anyway.
CREATE TABLE odd (k INT, n INT);
SET spark.sql.ansi.enabled = true;
CREATE MATERIALIZED VIEW shares AS SELECT k, sum(100 DIV n) AS share FROM odd GROUP BY k;
INSERT INTO odd VALUES (1, 10);
INSERT INTO odd VALUES (2, 50), (3, 0);
SELECT sum(100 DIV n) FROM odd WHERE k < 3;
12
!summaries shares
SELECT sum(100 DIV n) FILTER (WHERE k < 3) FROM odd;
12
!summaries
SELECT * FROM shares;
!error INVALID_VALUE zero
RESET spark.sql.ansi.enabled;

-- Files that are older than the summary keep their NULLs, of every type.
CREATE TABLE gaps (i INT, b BOOLEAN, d DOUBLE, day DATE, at TIMESTAMP);
INSERT INTO gaps VALUES (5, true, 5, DATE '2025-01-01', TIMESTAMP '2025-01-01'), (NULL, NULL, NULL, NULL, NULL);
ALTER TABLE gaps ADD COLUMNS (late INT);
CREATE MATERIALIZED VIEW of_gaps AS SELECT i, b, d, day, at, late, count(i + 1), min(d + 1) FROM gaps GROUP BY ALL;
SELECT * FROM of_gaps;
5|true|5.0|2025-01-01|2025-01-01T00:00|NULL|1|6.0
NULL|NULL|NULL|NULL|NULL|NULL|0|NULL
!summaries of_gaps

-- Sums overflow as they do without it.
CREATE TABLE huge (k INT, whole BIGINT, wide DECIMAL(38,0));
CREATE MATERIALIZED VIEW totals AS SELECT k, sum(whole), sum(wide) FROM huge GROUP BY k;
INSERT INTO huge VALUES (1, 9223372036854775807, 99999999999999999999999999999999999998), (1, 1, 1), (2, 1, 1);
SELECT k, sum(whole), sum(wide) FROM huge GROUP BY ROLLUP (k);
1|-9223372036854775808|99999999999999999999999999999999999999
2|1|1
NULL|-9223372036854775807|NULL
!summaries totals
SET spark.sql.ansi.enabled = true;
SELECT sum(whole) FROM huge;
!error INVALID_VALUE overflow
SELECT sum(wide) FROM huge;
!error INVALID_VALUE 38
RESET spark.sql.ansi.enabled;

CREATE TABLE many AS SELECT id FROM range(3000);
CREATE MATERIALIZED VIEW each_id AS SELECT id, count(*) AS n FROM many GROUP BY id;
!warning each_id does not shrink the data
SELECT sum(n) FROM each_id;
3000
