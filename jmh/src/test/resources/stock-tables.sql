-- What stock CarbonData writes for StockLoadTest.

-- Loaded three times, updated, deleted from, altered and compacted; and then most of that again.
CREATE TABLE lived (id INT, name STRING, gone STRING, amount DECIMAL(8,2), n INT, ok BOOLEAN, at TIMESTAMP, day DATE)
  STORED AS carbondata TBLPROPERTIES ('SORT_COLUMNS'='name,id');
CREATE TEMPORARY VIEW made AS SELECT id, concat('n', id % 7), 'g', id / 100, id AS n, IF(id % 3 = 0, NULL, id % 2 = 0),
  timestamp_millis(id * 1000123), date_add('2025-01-01', int(id % 40)) FROM range(300);
INSERT INTO lived SELECT * FROM made WHERE id < 100;
INSERT INTO lived SELECT * FROM made WHERE id BETWEEN 100 AND 199;
INSERT INTO lived SELECT * FROM made WHERE id >= 200;
UPDATE lived SET (name) = ('updated') WHERE id % 10 = 1;
DELETE FROM lived WHERE id % 10 = 2;
ALTER TABLE lived DROP COLUMNS (gone);
ALTER TABLE lived ADD COLUMNS (plan STRING, seats INT) TBLPROPERTIES ('DEFAULT.VALUE.plan'='basic', 'DEFAULT.VALUE.seats'='7');
ALTER TABLE lived COMPACT 'major';
INSERT INTO lived SELECT id, 'late', id / 100, id, NULL, NULL, NULL, 'gold', NULL FROM range(1000, 1100);
ALTER TABLE lived CHANGE n wide BIGINT;
ALTER TABLE lived CHANGE amount amount DECIMAL(20,4);
UPDATE lived SET (wide) = (5000000000) WHERE id IN (4, 1050);
ALTER TABLE lived DROP COLUMNS (plan);
ALTER TABLE lived ADD COLUMNS (plan INT, tier STRING, score DOUBLE, small SMALLINT, flag BOOLEAN, price DECIMAL(6,2), born DATE, met TIMESTAMP)
  TBLPROPERTIES ('DEFAULT.VALUE.tier'='t', 'DEFAULT.VALUE.score'='0.1', 'DEFAULT.VALUE.small'='-3', 'DEFAULT.VALUE.flag'='true',
    'DEFAULT.VALUE.price'='9.5', 'DEFAULT.VALUE.born'='1969-07-20', 'DEFAULT.VALUE.met'='2001-02-03 04:05:06');
DELETE FROM lived WHERE id % 10 = 3;
DELETE FROM lived WHERE id IN (4, 5);
ALTER TABLE lived SET TBLPROPERTIES ('SORT_COLUMNS'='seats,name');
INSERT INTO lived SELECT 2000, 'last', 0.0001, 1, true, NULL, NULL, 3, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL;

CREATE TABLE kinds (id INT, sm SMALLINT, l BIGINT, f FLOAT, d DOUBLE, m DECIMAL(38,10), s STRING, text STRING, b BINARY, day DATE, at TIMESTAMP, c CHAR(3))
  STORED AS carbondata TBLPROPERTIES ('LONG_STRING_COLUMNS'='text', 'SORT_COLUMNS'='at,day,l,sm');
INSERT INTO kinds VALUES
  (1, -32768, -9223372036854775808, 0.29, 1e-300, 1234567890123456789012345678.0123456789, ' é😀 ', repeat('x', 40000), X'00FF',
    date'0001-01-01', timestamp'1969-12-31 23:59:59.999', 'a'),
  (2, 0, 0, 0, 0.1, -0.0000000001, '', '', X'', date'1582-10-04', timestamp'1500-01-01 01:02:03', ''),
  (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (4, 32767, 9223372036854775807, 1, 1.7976931348623157E308, 0, '\\N', 'NULL', X'41', date'9999-12-31', timestamp'9999-12-31 23:59:59.999', 'abc');

CREATE TABLE nested (id INT, a ARRAY<INT>, s STRUCT<x: STRING, t: TIMESTAMP, d: DATE, m: DECIMAL(10,2), b: BOOLEAN, f: FLOAT, l: BIGINT, h: SMALLINT>,
  m MAP<STRING, INT>, deep ARRAY<STRUCT<k: STRING, v: ARRAY<DOUBLE>>>, lists MAP<STRING, ARRAY<STRING>>, days ARRAY<DATE>, texts ARRAY<STRING>) STORED AS carbondata;
INSERT INTO nested SELECT /*+ REPARTITION(1) */ * FROM (
  SELECT 1, array(1, NULL, -3), struct('é"', timestamp'2025-01-02 03:04:05.678', date'1969-01-01', 1.25, true, float(0.29), 5000000000, 3S),
    map('a', 1, '', NULL), array(struct('k', array(0.5D, NULL))), map('1', array('x', '')), array(date'1500-01-01', NULL), array('', NULL, 'a')
  UNION ALL SELECT 2, array(), NULL, map(), array(), map(), array(), array()
  UNION ALL SELECT 3, NULL, NULL, NULL, NULL, NULL, NULL, NULL);

CREATE TABLE grown (id INT, s STRUCT<a: INT, b: STRING>, r STRUCT<c: DECIMAL(5,2)>, l ARRAY<INT>) STORED AS carbondata;
INSERT INTO grown SELECT 1, named_struct('a', 1, 'b', 'x'), named_struct('c', 1.5), array(1, 2);
ALTER TABLE grown CHANGE s s STRUCT<a: BIGINT, z: STRING>;
ALTER TABLE grown CHANGE r q STRUCT<c: DECIMAL(8,3)>;
ALTER TABLE grown CHANGE l l ARRAY<BIGINT>;
ALTER TABLE grown ADD COLUMNS (tags ARRAY<STRING>);
INSERT INTO grown SELECT 2, named_struct('a', 5000000000, 'z', 'y'), named_struct('c', 1.125), array(5000000000), array('t');

-- Several blocklets and pages, a local dictionary and a column that outgrows one. It has too many rows to load without Spark.
CREATE TABLE large (id BIGINT, few STRING, many STRING, ok BOOLEAN) STORED AS carbondata
  TBLPROPERTIES ('TABLE_BLOCKLET_SIZE'='1', 'carbon.column.compressor'='zstd');
INSERT INTO large SELECT id, IF(id % 7 = 0, NULL, concat('v', id % 5)), md5(string(id)), IF(id % 3 = 0, NULL, true) FROM range(0, 140000, 1, 1);
DELETE FROM large WHERE id % 1000 = 999 OR id BETWEEN 31000 AND 65000;
DELETE FROM large WHERE id IN (0, 96000, 139998);
ALTER TABLE large ADD COLUMNS (n SMALLINT, day DATE) TBLPROPERTIES ('DEFAULT.VALUE.n'='3', 'DEFAULT.VALUE.day'='2020-02-29');

CREATE TABLE bucketed (id INT, v STRING) STORED AS carbondata TBLPROPERTIES ('BUCKET_NUMBER'='4', 'BUCKET_COLUMNS'='id');
INSERT INTO bucketed SELECT id, string(id) FROM range(20);

CREATE TABLE flat (id INT) STORED AS carbondata TBLPROPERTIES ('FLAT_FOLDER'='true');
INSERT INTO flat SELECT id FROM range(0, 4, 1, 1);
DELETE FROM flat WHERE id = 1;

CREATE TABLE geo (longitude BIGINT, latitude BIGINT) STORED AS carbondata TBLPROPERTIES ('SPATIAL_INDEX'='cell',
  'SPATIAL_INDEX.cell.type'='geohash', 'SPATIAL_INDEX.cell.sourcecolumns'='longitude, latitude',
  'SPATIAL_INDEX.cell.originLatitude'='39.832277', 'SPATIAL_INDEX.cell.gridSize'='50', 'SPATIAL_INDEX.cell.conversionRatio'='1000000');
INSERT INTO geo VALUES (NULL, 116285807, 40084087);

CREATE TABLE parted (id INT, v STRING) PARTITIONED BY (region STRING, day DATE) STORED AS carbondata;
INSERT INTO parted VALUES (1, 'a', 'north', date'2025-01-01'), (2, 'b', 'a/b=c %2F é:#', date'2025-01-02'), (3, 'c', NULL, NULL),
  (4, 'd', 'dropped', date'2025-01-01'), (5, 'e', 'replaced', date'2025-01-01'), (6, 'f', 'north', date'2025-01-01');
INSERT INTO parted VALUES (7, 'g', 'north', date'2025-01-01'), (8, 'h', 'south', date'1500-01-01');
ALTER TABLE parted COMPACT 'major';
ALTER TABLE parted DROP PARTITION (region='dropped', day='2025-01-01');
INSERT OVERWRITE TABLE parted PARTITION (region='replaced', day='2025-01-01') SELECT 9, 'i';
INSERT INTO parted VALUES (10, 'j', 'east', date'2025-01-01'), (11, 'k', 'east', date'2025-01-01'), (12, 'l', 'north', date'2025-01-01');
DELETE FROM parted WHERE id IN (1, 10);
UPDATE parted SET (v) = ('new') WHERE id IN (7, 11);

CREATE TABLE typed (id INT) PARTITIONED BY (t TIMESTAMP, m DECIMAL(5,2), b BOOLEAN, d DOUBLE, n INT) STORED AS carbondata;
INSERT OVERWRITE TABLE typed VALUES (1, timestamp'2025-01-02 03:04:05', 1.5, true, 0.1, -1), (2, NULL, NULL, NULL, NULL, NULL);
ALTER TABLE typed ADD COLUMNS (later STRING);

CREATE TABLE away (id INT) PARTITIONED BY (p STRING) STORED AS carbondata;
ALTER TABLE away ADD PARTITION (p='far') LOCATION '${home}/far';
INSERT INTO away PARTITION (p='far') VALUES (1), (2);
INSERT INTO away VALUES (3, 'near'), (4, '');

-- The test adds an INSERT that fails.
CREATE TABLE stale (id INT) STORED AS carbondata;
INSERT INTO stale VALUES (1);
INSERT OVERWRITE TABLE stale VALUES (2);
INSERT INTO stale VALUES (3);
DELETE FROM TABLE stale WHERE SEGMENT.ID IN (2);
INSERT INTO stale VALUES (4);
INSERT INTO stale VALUES (5);
DELETE FROM stale WHERE id = 5;
INSERT INTO stale SELECT id FROM range(0);
CLEAN FILES FOR TABLE stale;

CREATE TABLE empty (id INT) STORED AS carbondata;

-- The rest cannot be loaded as they are.
CREATE TABLE keyed (y ARRAY<BINARY>, m MAP<INT, STRING>) STORED AS carbondata;
INSERT INTO keyed SELECT array(X'00FF', X'41'), map(1, 'a');

CREATE TABLE mixed (id INT) STORED AS carbondata;
CREATE TABLE plain USING parquet AS SELECT 1 AS id;
ALTER TABLE mixed ADD SEGMENT OPTIONS ('path'='${home}/warehouse/plain', 'format'='parquet');

CREATE TABLE borrower (id INT) STORED AS carbondata;
ALTER TABLE borrower ADD SEGMENT OPTIONS ('path'='${home}/warehouse/stale/Fact/Part0/Segment_4', 'format'='carbon');

-- Stock's compaction destroys the dates of a table that has been given a DATE column.
CREATE TABLE ruined (id INT, day DATE) STORED AS carbondata;
INSERT INTO ruined VALUES (1, date'2025-01-01');
INSERT INTO ruined VALUES (2, date'2025-01-02');
ALTER TABLE ruined ADD COLUMNS (since DATE) TBLPROPERTIES ('DEFAULT.VALUE.since'='2020-02-29');
ALTER TABLE ruined COMPACT 'major';
