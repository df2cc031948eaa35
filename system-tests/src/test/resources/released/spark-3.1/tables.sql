-- What data.tar.gz holds. Release 93b80a3, on Spark 3.1, ran these as the administrator root, one statement a line.
-- Its users are root, ann and bob, and each one's password is the name followed by "-password".
CREATE DATABASE was COMMENT 'Written on Spark 3.1';
CREATE TABLE was.base AS SELECT int(id) AS a, double(id) * 1.25 AS b, CAST(id * 1.01 AS DECIMAL(10,2)) AS c, concat('s', id % 5, '-', id) AS s, date_add(DATE '2025-01-01', int(id) * 3) AS d, timestamp_seconds(1735689600 + id * 40000) AS ts, IF(id % 4 = 0, NULL, id) AS n FROM range(12);

-- Each scheme, with mappings, indexes and buckets.
CREATE TABLE was.ranged (a INT, s STRING, ts TIMESTAMP, cell INT) PARTITIONED BY (day DATE) TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='2025-01-03, 2025-01-05', 'SORT_COLUMNS'='s');
CREATE MAPPING ON was.ranged (ts) AS to_date(ts);
CREATE MAPPING ON was.ranged (cell);
CREATE INDEX by_a ON was.ranged (a);
INSERT INTO was.ranged (a, s, ts, cell) SELECT a, s, ts, day(ts) FROM was.base;
CREATE TABLE was.listed (a INT, s STRING) PARTITIONED BY (prefix STRING) TBLPROPERTIES ('PARTITION_TYPE'='LIST', 'LIST_INFO'='s0, (s1, s2)');
CREATE MAPPING ON was.listed (s) AS substring(s, 1, 2);
INSERT INTO was.listed (a, s) SELECT a, s FROM was.base;
CREATE TABLE was.hashed (s STRING, b DOUBLE) PARTITIONED BY (a INT) TBLPROPERTIES ('PARTITION_TYPE'='HASH', 'NUM_PARTITIONS'='2', 'BUCKET_NUMBER'='2', 'BUCKET_COLUMNS'='s');
INSERT INTO was.hashed SELECT s, b, a FROM was.base;
CREATE TABLE was.monthly (a INT, d DATE) PARTITIONED BY (due DATE) TBLPROPERTIES ('PARTITION_INTERVAL'='1 month');
CREATE MAPPING ON was.monthly (d) AS d + INTERVAL 36 HOURS;
INSERT INTO was.monthly (a, d) SELECT a, d FROM was.base;
CREATE TABLE was.by_value (a INT, c DECIMAL(10,2)) PARTITIONED BY (band BIGINT);
CREATE MAPPING ON was.by_value (c) AS floor(c / 6);
INSERT INTO was.by_value (a, c) SELECT a, c FROM was.base;
CREATE TABLE was.by_hash (s STRING) PARTITIONED BY (part INT);
CREATE MAPPING ON was.by_hash (s) AS pmod(hash(double(s)), 7) + 10 * size(split(s, ''));
INSERT INTO was.by_hash (s) VALUES ('-0.0'), ('0.0');
CREATE TABLE was.bucketed CLUSTERED BY (s) INTO 2 BUCKETS AS SELECT s, c FROM was.base;
CREATE TABLE was.named AS SELECT a + 1, floor(b), sum(c), count(*), max(d) FROM was.base WHERE a < 3 GROUP BY a, b;
ANALYZE TABLE was.base COMPUTE STATISTICS FOR ALL COLUMNS;

-- Spark's own tables.
CREATE TABLE was.parquet USING parquet PARTITIONED BY (odd) AS SELECT *, array(a) AS list, map('k', s) AS pairs, named_struct('x', b) AS nested, a % 2 AS odd FROM was.base;
CREATE TABLE was.orc USING orc AS SELECT * FROM was.base;
CREATE TABLE was.hive_parquet STORED AS parquet AS SELECT a, c, s, d, ts FROM was.base;
CREATE TABLE was.hive_orc (a INT, code CHAR(4), label VARCHAR(8), f FLOAT, t TINYINT, bytes BINARY) STORED AS orc;
INSERT INTO was.hive_orc SELECT a, substring(s, 1, 2), s, b, a, binary(s) FROM was.base WHERE a < 3;
CREATE TABLE was.hive_text (a INT, s STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ';' STORED AS textfile;
INSERT INTO was.hive_text SELECT a, s FROM was.base WHERE a < 3;
CREATE TABLE was.ancient_orc USING orc AS SELECT DATE '1001-01-01' AS d, TIMESTAMP '1500-02-03 04:05:06.789' AS ts;
CREATE TABLE was.named_orc USING orc AS SELECT -a, a * 2, floor(b), upper(s) FROM was.base WHERE a < 3;
CREATE TABLE was.named_parquet USING parquet AS SELECT a, 7, 'text', true FROM was.base WHERE a < 3;
CREATE TABLE was.named_csv USING csv AS SELECT a + 1, floor(b), upper(s) FROM was.base WHERE a < 3;
CREATE TABLE was.named_hive STORED AS orc AS SELECT a + 1, floor(b) FROM was.base WHERE a < 3;
CREATE TABLE was.spark_buckets USING parquet CLUSTERED BY (a) INTO 2 BUCKETS AS SELECT /*+ COALESCE(1) */ a, s FROM was.base;
CREATE TABLE was.hive_left (a INT, s STRING) CLUSTERED BY (a) SORTED BY (a) INTO 3 BUCKETS STORED AS orc;
CREATE TABLE was.hive_right (a INT, c DECIMAL(10,2)) CLUSTERED BY (a) INTO 3 BUCKETS STORED AS parquet;
INSERT INTO was.hive_left SELECT a, s FROM was.base WHERE a < 6;
INSERT INTO was.hive_left SELECT a, s FROM was.base WHERE a >= 6;
INSERT INTO was.hive_right SELECT a, c FROM was.base;
ANALYZE TABLE was.orc COMPUTE STATISTICS FOR ALL COLUMNS;

-- Views whose columns Spark named.
CREATE VIEW was.sums AS SELECT a + 1.5, floor(b), sum(c), avg(c), count(*), count(DISTINCT n) FROM was.base WHERE a < 4 GROUP BY a, b;
CREATE VIEW was.numbers AS SELECT a / 2, a DIV 2, a % 3, -a, c * c, c / 3, a + b, n + a, round(b), round(c, 1), bround(b, 1), ceil(c), abs(a), pow(a, 2), sqrt(a), 1.0, 1e2, NULL FROM was.base WHERE a IN (1, 4);
CREATE VIEW was.dates AS SELECT d + 1, d - 1, string(d - DATE '2025-01-01'), d + INTERVAL 1 MONTH, d + INTERVAL 12 HOURS, ts + INTERVAL 1 DAY, ts - INTERVAL '1' HOUR, datediff(ts, d), year(ts), to_date(ts), date_trunc('month', ts), date_format(d, 'yyyyMM'), unix_timestamp(ts), add_months(d, 1), extract(DAY FROM d) FROM was.base WHERE a IN (1, 4);
CREATE VIEW was.texts AS SELECT upper(s), s || a, substr(s, 2), split(s, '-'), split(s, '-')[0], split(s, ''), lpad(s, 6, '*'), trim(s), s LIKE 's1%', regexp_extract(s, '-(.*)'), base64(s), length(a), left(s, 1), CAST(a AS STRING), string(array(a, n)) FROM was.base WHERE a IN (1, 4);
CREATE VIEW was.choices AS SELECT CASE WHEN a > 1 THEN c ELSE 0 END, IF(n IS NULL, 0, b), coalesce(n, a), nvl(n, 0), nullif(a, 1), a IN (1, 2.0), a BETWEEN 1 AND 2, a <> n, NOT a > b, d > '2025-01-05', greatest(a, b), named_struct('x', a).x, map('k', a)['k'] FROM was.base WHERE a IN (1, 4);
CREATE VIEW was.windows AS SELECT a, row_number() OVER (ORDER BY a), sum(c) OVER (PARTITION BY a % 2 ORDER BY a), lag(a) OVER (ORDER BY a), (SELECT max(a) FROM was.base) FROM was.base WHERE a < 3;
CREATE VIEW was.aggregates AS SELECT first(a), stddev(a), percentile(a, 0.5), approx_count_distinct(a), count_if(a > 0), sum(a) FILTER (WHERE a > 0), max(a) - min(a), bool_and(a > 0) FROM was.base WHERE a = 1;

-- Views of other shapes.
CREATE VIEW was.listed_columns (next COMMENT 'a and one', whole, total) AS SELECT a + 1, floor(b), sum(c) FROM was.base WHERE a < 3 GROUP BY a, b;
CREATE VIEW was.everything AS SELECT * FROM was.listed;
ALTER TABLE was.listed ADD COLUMNS (later STRING);
CREATE VIEW was.over_star AS SELECT * FROM was.sums;
CREATE VIEW was.over_names AS SELECT `sum(c)` * 2, `FLOOR(b)` AS whole, `(CAST(CAST(a AS DECIMAL(10,0)) AS DECIMAL(12,1)) + CAST(1.5 AS DECIMAL(12,1)))` AS more FROM was.over_star;
CREATE VIEW was.over_subquery AS WITH t AS (SELECT a * 2.5, ceil(b) FROM was.base WHERE a < 2) SELECT * FROM t UNION ALL SELECT 7, 8;
CREATE VIEW was.inner_names AS SELECT `CEIL(b)` AS up, `(CAST(a AS DOUBLE) / CAST(2 AS DOUBLE))` AS half FROM (SELECT ceil(b), a / 2 FROM was.base WHERE a < 2);
CREATE VIEW was.exploded AS SELECT a, part FROM was.parquet LATERAL VIEW explode(split(s, '-')) AS part WHERE a = 1;
CREATE VIEW was.rolled AS SELECT a % 2, grouping_id(), count(*) FROM was.orc GROUP BY a % 2 WITH ROLLUP;
-- Through the Presto protocol.
CREATE VIEW was.translated AS SELECT a / 2 AS half, cardinality(split(s, '-')) AS parts, date_add('day', 1, d) AS next, try(6 / a) AS sixth, sum(n) AS total, CAST(c AS VARCHAR) AS text FROM was.base WHERE a < 3 GROUP BY a, s, d, c;

CREATE ROLE readers;
GRANT ROLE readers TO bob;
GRANT SELECT (a, b, c) ON was.base TO ann;
GRANT SELECT ON was.listed_columns TO ann;
GRANT SELECT ON was.texts TO ann;
GRANT SELECT (`sum(c)`) ON was.named TO ann;
GRANT SELECT, INSERT ON was.ranged TO ROLE readers;
