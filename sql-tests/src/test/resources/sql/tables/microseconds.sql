CREATE TABLE events (id INT, at TIMESTAMP(6), plain TIMESTAMP(3), seen ARRAY<TIMESTAMP(6)>, since TIMESTAMP(6) DEFAULT '1969-12-31 23:59:59.999999')
TBLPROPERTIES ('SORT_COLUMNS'='at', 'AUTO_ANALYZE'='false');

INSERT INTO events (id, at, seen) VALUES (1, '0001-01-01 00:00:00.000001', NULL), (2, '1969-12-31 23:59:59.999999', NULL),
  (3, '2025-03-01 12:00:00.123456', array(TIMESTAMP '2025-03-01 12:00:00.000001')), (4, '2025-03-01 12:00:00.123457', NULL), (5, '9999-12-31 23:59:59.999999', NULL);
!quiet

SHOW CREATE TABLE events;
!has `at` TIMESTAMP(6),
!has `plain` TIMESTAMP,
!has `seen` ARRAY<TIMESTAMP(6)>

SELECT id, string(at), string(since) FROM events WHERE at = CAST('2025-03-01 12:00:00.123456' AS TIMESTAMP(6));
3|2025-03-01 12:00:00.123456|1969-12-31 23:59:59.999999
!route lookup

SELECT string(min(at)), string(max(at)), count(DISTINCT at), string(max(CAST(since AS TIMESTAMP(3)))) FROM events;
0001-01-01 00:00:00.000001|9999-12-31 23:59:59.999999|5|1969-12-31 23:59:59.999

MERGE INTO events t USING (SELECT TIMESTAMP '2025-03-01 12:00:00.123457' AS at) s ON t.at = s.at
WHEN MATCHED THEN UPDATE SET at = s.at + INTERVAL 1 MICROSECOND, plain = s.at;
!warning Timestamps cut to milliseconds in column plain

SELECT id, string(at), string(plain) FROM events WHERE at > '2025-03-01 12:00:00.123456' AND year(at) < 9999;
4|2025-03-01 12:00:00.123458|2025-03-01 12:00:00.123

ANALYZE TABLE events COMPUTE STATISTICS FOR ALL COLUMNS;

SHOW STATS FOR events;
!has 0001-01-01 00:00:00.000001

-- A new table has the microseconds of whatever is computed from them.
CREATE VIEW latest AS WITH both AS (SELECT plain AS t, id FROM events UNION ALL SELECT at, id FROM events) SELECT id, max(t) AS last FROM both GROUP BY id;

CREATE TABLE derived AS SELECT last, explode(seen) AS element, date_trunc('hour', at) AS hour, if(at IS NULL, NULL, plain) AS plain,
  (SELECT min(at) FROM events) AS first, CAST(string(id) AS TIMESTAMP(6)) AS text FROM latest JOIN events USING (id);
!quiet

DESCRIBE derived;
last|timestamp(6)|NULL
element|timestamp(6)|NULL
hour|timestamp|NULL
plain|timestamp|NULL
first|timestamp(6)|NULL
text|timestamp(6)|NULL

DESCRIBE QUERY SELECT max(at) AS last, max(plain) AS plain FROM events;
last|timestamp(6)|NULL
plain|timestamp|NULL

DESCRIBE latest;
!has timestamp(6)

CREATE TABLE given AS SELECT at, plain, from_json('{"a": "2025-01-01 10:00:00.123456"}', 'a TIMESTAMP(6)').a AS json,
  from_csv('2025-01-01 10:00:00.123456', 'a timestamp (6)').a AS csv, transform(array(at), x -> date_trunc('hour', x))[0] AS hour
FROM VALUES (NULL, NULL), (CAST('2025-01-01 10:00:00.123456' AS TIMESTAMP(6)), TIMESTAMP '2025-01-01 10:00:00') AS x(at, plain);
!quiet

DESCRIBE given;
at|timestamp(6)|NULL
plain|timestamp|NULL
json|timestamp(6)|NULL
csv|timestamp(6)|NULL
hour|timestamp|NULL

SELECT string(at), string(json), string(csv) FROM given WHERE at IS NOT NULL;
2025-01-01 10:00:00.123456|2025-01-01 10:00:00.123456|2025-01-01 10:00:00.123456

SELECT CAST(seen AS ARRAY<TIMESTAMP(3)>) FROM events;
!error NOT_SUPPORTED cannot cut to TIMESTAMP(3) inside an array

-- Another format has no precision, but Parquet holds the digits.
CREATE TABLE outside USING parquet AS SELECT at FROM given;

CREATE VIEW on_outside AS SELECT * FROM outside;

DESCRIBE on_outside;
at|timestamp|NULL

SELECT string(max(at)) FROM outside;
2025-01-01 10:00:00.123456

-- A time inside a struct is stored as text, which never names the clock.
CREATE TABLE nested (s STRUCT<d: DATE, t: TIMESTAMP(6)>) TBLPROPERTIES ('AUTO_ANALYZE'='false');

CREATE MATERIALIZED VIEW by_day AS SELECT s.d, max(s.t) AS last FROM nested GROUP BY 1;

INSERT INTO nested SELECT struct(DATE '2025-01-01', TIMESTAMP '2025-01-01 10:00:00.123456');

SHOW MATERIALIZED VIEWS ON nested;
!has nested|1|1|

SELECT string(s.d), string(max(s.t)) FROM nested GROUP BY s.d;
2025-01-01|2025-01-01 10:00:00.123456
!summaries by_day

-- A computed column is widened with its source, if it gets the microseconds.
CREATE TABLE shifted (at TIMESTAMP, id INT) PARTITIONED BY (later TIMESTAMP)
TBLPROPERTIES ('PARTITION_INTERVAL'='1 day', 'MAPPING.at'='at + INTERVAL 1 HOUR', 'AUTO_ANALYZE'='false');

INSERT INTO shifted (at) VALUES ('2025-01-02 10:00:00.123');

ALTER TABLE shifted ALTER COLUMN at TYPE TIMESTAMP(6);
!warning Column later is now TIMESTAMP(6) too

INSERT INTO shifted (at) VALUES ('2025-01-01 10:00:00.123456');
!quiet

SELECT string(later) FROM shifted ORDER BY 1;
2025-01-01 11:00:00.123456
2025-01-02 11:00:00.123

CREATE TABLE cut (at TIMESTAMP, text STRING) PARTITIONED BY (ms TIMESTAMP) TBLPROPERTIES ('PARTITION_INTERVAL'='1 day', 'AUTO_ANALYZE'='false');

CREATE MAPPING ON cut (text) AS CAST(text AS TIMESTAMP(6));
!warning The mapping gives microseconds, which ms cannot hold

DROP MAPPING ON cut (text);

CREATE MAPPING ON cut (at) AS CAST(at AS TIMESTAMP(3));
!quiet

ALTER TABLE cut CHANGE at seen TIMESTAMP(6);

INSERT INTO cut (seen) VALUES ('2025-01-01 10:00:00.123456'), ('2025-01-02 10:00:00.123456');
!quiet

SELECT string(ms) FROM cut WHERE seen >= '2025-01-02 10:00:00.123456';
2025-01-02 10:00:00.123
!partitions 1/3

DESCRIBE cut;
seen|timestamp(6)|NULL
text|string|NULL
ms|timestamp|NULL

SHOW CREATE TABLE cut;
!has CAST(`seen` AS TIMESTAMP(3))

CREATE TABLE alike LIKE events;

ALTER TABLE alike ADD COLUMNS (added TIMESTAMP(6), pair STRUCT<t: TIMESTAMP>);

ALTER TABLE alike ALTER COLUMN pair.t TYPE TIMESTAMP(6);

ALTER TABLE alike ADD COLUMNS (pair.u TIMESTAMP);
!warning is stored as STRUCT<t: TIMESTAMP(6), u: TIMESTAMP(6)>

ALTER TABLE alike ALTER COLUMN added COMMENT 'kept';

DESCRIBE alike;
id|int|NULL
at|timestamp(6)|NULL
plain|timestamp|NULL
seen|array<timestamp(6)>|NULL
since|timestamp(6)|NULL
added|timestamp(6)|kept
pair|struct<t:timestamp(6),u:timestamp(6)>|NULL

ALTER TABLE events ALTER COLUMN at TYPE TIMESTAMP;
!error INVALID_TABLE_DEFINITION Cannot change at from TIMESTAMP(6) to TIMESTAMP: it would lose its microseconds

ALTER TABLE events ALTER COLUMN id TYPE TIMESTAMP(6);
!error INVALID_TABLE_DEFINITION Cannot change id from INT to TIMESTAMP(6)

CREATE TABLE nanos (at TIMESTAMP(9));
!error NOT_SUPPORTED TIMESTAMP(9) is not supported

CREATE TABLE other (at TIMESTAMP(6)) USING parquet;
!error INVALID_TABLE_DEFINITION only a CarbonData table has a precision

CREATE TABLE other (at TIMESTAMP(6)) STORED AS orc;
!error INVALID_TABLE_DEFINITION only a CarbonData table has a precision

-- Widening keeps partitions, indexes, summaries and earlier versions.
CREATE TABLE hourly (id INT, seen TIMESTAMP) PARTITIONED BY (at TIMESTAMP)
TBLPROPERTIES ('PARTITION_INTERVAL'='1 hour', 'INDEX.by_seen'='seen', 'LEARNED_MAPPINGS'='seen', 'AUTO_ANALYZE'='false');

CREATE MATERIALIZED VIEW ends AS SELECT id, max(seen) AS last FROM hourly GROUP BY id;

INSERT INTO hourly VALUES (1, '2025-01-01 00:00:00.001', '1969-12-31 23:59:59.999'), (2, '2025-01-01 00:00:00.002', '1970-01-01 00:00:00');

ALTER TABLE hourly ALTER COLUMN at TYPE TIMESTAMP(6);
!warning Stock CarbonData now sees at as a BIGINT

ALTER TABLE hourly CHANGE seen noticed TIMESTAMP(6);

INSERT INTO hourly VALUES (1, '2025-01-01 00:00:00.001001', '1969-12-31 23:59:59.999999');
!quiet

SELECT string(at), string(noticed) FROM hourly WHERE at < '1970-01-01';
1969-12-31 23:59:59.999|2025-01-01 00:00:00.001
1969-12-31 23:59:59.999999|2025-01-01 00:00:00.001001
!partitions 1/3

SELECT id FROM hourly WHERE noticed = '2025-01-01 00:00:00.002';
2
!partitions 1/3

SELECT id, string(max(noticed)) FROM hourly GROUP BY id;
1|2025-01-01 00:00:00.001001
2|2025-01-01 00:00:00.002
!summaries ends

DESCRIBE ends;
id|int|NULL
last|timestamp(6)|NULL

SELECT id, string(max(seen)) FROM hourly VERSION AS OF 3 WHERE at = '1969-12-31 23:59:59.999' GROUP BY id;
1|2025-01-01 00:00:00.001

RESTORE TABLE hourly TO VERSION AS OF 3;

SELECT id, string(max(seen)) FROM hourly GROUP BY id;
1|2025-01-01 00:00:00.001
2|2025-01-01 00:00:00.002
!summaries ends

CHECK TABLE hourly;
!empty

CREATE TABLE listed (id INT) PARTITIONED BY (at TIMESTAMP(6)) TBLPROPERTIES ('PARTITION_TYPE'='LIST', 'LIST_INFO'='1969-12-31 23:59:59.999999, 1969-12-31 23:59:59.999');

INSERT INTO listed VALUES (1, '1969-12-31 23:59:59.999999'), (2, '1969-12-31 23:59:59.999'), (3, '1969-12-31 23:59:59.999001');

ALTER TABLE listed DROP PARTITION FOR ('1969-12-31 23:59:59.999999') WITH DATA;

SELECT id FROM listed;
2
3

CREATE TABLE hashed PARTITIONED BY (at) TBLPROPERTIES ('PARTITION_TYPE'='HASH', 'NUM_PARTITIONS'='3') AS SELECT id, at FROM events;

SELECT id FROM hashed WHERE at = '1969-12-31 23:59:59.999999';
2
!partitions 1/3
