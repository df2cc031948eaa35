-- A value that is stored as another gives a warning that names its column.
CREATE TABLE n (i INT, d DECIMAL(10,2), day DATE, ts TIMESTAMP, x DOUBLE);
INSERT INTO n (i, d, day) VALUES (1.9, '1.239', '2026-01-01');
!warning Values of column i were rounded, cut or adjusted to fit INT, such as '1.9'
!warning Values of column d were rounded, cut or adjusted to fit DECIMAL(10,2), such as '1.239'
INSERT INTO n (i, d, day) VALUES (1.9, '1.239', '2026-01-01 garbage');
!error INVALID_VALUE Column day is DATE and cannot store '2026-01-01 garbage'
INSERT INTO n (ts) VALUES (TIMESTAMP '2026-01-01 00:00:00.123456');
!warning Timestamps cut to milliseconds in column ts, such as '2026-01-01 00:00:00.123456'
SELECT i, d, day, ts FROM n;
1|1.24|2026-01-01|NULL
NULL|NULL|NULL|2026-01-01T00:00:00.123
INSERT INTO n VALUES (2.0, 1.230, TIMESTAMP '2026-01-01 00:00:00', current_timestamp(), 0.1), (NULL, 0.1D, NULL, NULL, 5L);
!quiet
-- Spark makes one type of a column of VALUES before the table sees it.
INSERT INTO n (x) VALUES (9007199254740993), (1e0);
!warning column 1 of VALUES were rounded, cut or adjusted to fit DOUBLE, such as '9007199254740993'
INSERT INTO n (i, x) SELECT * FROM VALUES (1, 9007199254740993), (2, 1D);
!warning column 2 of VALUES were rounded
INSERT INTO n (x) SELECT 9007199254740992 + id AS big FROM range(2) UNION ALL SELECT 1D;
!warning column big of a UNION were rounded, cut or adjusted to fit DOUBLE, such as '9007199254740993'
INSERT INTO n (x) SELECT id FROM range(2) UNION ALL SELECT CAST(9007199254740993 AS DOUBLE);
!quiet
-- Its parser reads a literal as far as that fits.
INSERT INTO n (day, ts) VALUES (DATE '2026-01-01 garbage', TIMESTAMP '2027-01-01 00:00:00.000000999');
!warning Literals were cut or adjusted to fit DATE, such as '2026-01-01 garbage'
!warning Literals were cut or adjusted to fit TIMESTAMP, such as '2027-01-01 00:00:00.000000999'

CREATE TABLE texts (s STRING);
INSERT INTO texts VALUES (X'FF');
!warning column s were

-- Tasks report it too, and only for rows that are written.
INSERT INTO n (i, ts) SELECT id / 2, now() FROM range(4) WHERE id % 2 = 0;
!quiet
INSERT INTO n (i, x) SELECT /*+ REPARTITION(2) */ id / 2, 9007199254740992 + id FROM range(2);
!warning column i were rounded, cut or adjusted to fit INT, such as '0.5'
!warning column x were rounded, cut or adjusted to fit DOUBLE, such as '9007199254740993'
UPDATE n SET d = d / 2 WHERE d = 1.24;
!quiet
UPDATE n SET d = d / 4, day = ts WHERE d = 0.62 OR ts < '2026-01-02';
!warning column d were
!warning column day were
CREATE TABLE copied AS SELECT timestamp_micros(id) AS ts FROM range(2);
!warning Timestamps cut to milliseconds in column ts
ALTER TABLE n ALTER COLUMN i SET DEFAULT 2.5;
!warning column i were
INSERT INTO n (i) VALUES (DEFAULT), (3);
!warning column i were

-- So do partition values.
CREATE TABLE parted (k INT) PARTITIONED BY (d DECIMAL(4,1), at TIMESTAMP);
INSERT INTO parted VALUES (1, 1.25, '2026-01-01');
!warning column d were
INSERT INTO parted PARTITION (d = 1.25, at = '2026-01-01') VALUES (1);
!error INVALID_PARTITION is not a value of column d
INSERT INTO parted PARTITION (d = 1.2, at = '2026-01-01 00:00:00.000001') VALUES (1);
!error INVALID_PARTITION is not a value of column at
INSERT INTO parted PARTITION (d = 1.2, at = '2026-01-01 00:00:00.0000001') VALUES (1);
!warning column at were

-- Fields that have the column's names go by name, in every write and at any depth.
CREATE TABLE places (k INT, pos STRUCT<lat: DOUBLE, lon: DOUBLE> DEFAULT named_struct('lon', 2, 'lat', 1),
  deep MAP<STRING, ARRAY<STRUCT<n: INT, s: STRING>>>);
INSERT INTO places (k) VALUES (1);
INSERT INTO places VALUES (2, named_struct('LON', 20D, 'lat', 10D), map('m', array(named_struct('s', 'x', 'n', 1.5), NULL)));
!warning Values of column deep were rounded
INSERT INTO places (k, pos) VALUES (3, struct(3, 4)), (4, NULL);
UPDATE places SET pos = named_struct('lon', 20D, 'lat', 10D) WHERE k = 4;
!quiet
SELECT k, pos.lat, pos.lon, deep['m'][0].n, deep['m'][0].s FROM places;
1|1.0|2.0|NULL|NULL
2|10.0|20.0|1|x
3|3.0|4.0|NULL|NULL
4|10.0|20.0|NULL|NULL
UPDATE places SET pos = named_struct('lon', 20D, 'latitude', 10D);
!error INVALID_VALUE Column pos needs a struct with the fields lat, lon, but the rows have lon, latitude
UPDATE places SET pos = named_struct('lat', 20D);
!error INVALID_VALUE Cannot write STRUCT
INSERT INTO places (pos) SELECT named_struct('lat', 1, 'lon', 2) UNION ALL SELECT named_struct('lon', 2, 'lat', 1);
!error INVALID_VALUE The parts of a UNION must give the fields
INSERT INTO places (pos) SELECT named_struct('lon', 2, 'lat', 1) UNION ALL SELECT struct(2, 1);
2

-- Spark's own tables do the same.
CREATE TABLE plain (k INT, pos STRUCT<lat: FLOAT, lon: FLOAT>, deep MAP<STRUCT<a: INT, b: INT>, ARRAY<STRUCT<n: INT, s: VARCHAR(3)>>>)
USING parquet PARTITIONED BY (day DATE);
INSERT INTO plain PARTITION (day = '2026-01-01')
VALUES (1.5, named_struct('lon', 0.2D, 'lat', 0.1D), map(named_struct('b', 2, 'a', 1), array(named_struct('s', 'x', 'n', 7L))));
!warning Values of column k were rounded
INSERT INTO plain (pos, k) SELECT named_struct('lon', 1D / 4, 'lat', 1D / (id + 3)), 2 FROM range(1);
!warning Values of column pos were rounded
INSERT INTO plain BY NAME SELECT named_struct('lon', 0.2D, 'lat', 0.1D) AS pos, 3.0 AS k;
!quiet
SELECT k, pos.lat, pos.lon, map_keys(deep)[0].a, map_values(deep)[0][0].n FROM plain;
1|0.1|0.2|1|7
2|0.33333334|0.25|NULL|NULL
3|0.1|0.2|NULL|NULL
INSERT INTO plain PARTITION (day = '2026-01-01 garbage') (k) VALUES (1);
!error INVALID_VALUE Column day is DATE and cannot store
INSERT INTO plain (pos) SELECT named_struct('lat', 1, 'lon', 2) UNION ALL SELECT named_struct('lon', 2, 'lat', 1);
!error INVALID_VALUE The parts of a UNION must give the fields
CREATE TABLE defaulted (pos STRUCT<lat: INT, lon: INT> DEFAULT named_struct('lon', 2, 'lat', 1)) USING parquet;
!error INVALID_TABLE_DEFINITION must have its fields in the order
CREATE TABLE hives (k INT, pos STRUCT<lat: INT, lon: INT>) STORED AS textfile;
INSERT OVERWRITE hives SELECT id + 0.5, named_struct('lon', 2, 'lat', 1) FROM range(1);
!warning Values of column k were rounded
SELECT k, pos.lat FROM hives;
0|1
CREATE TABLE wide USING parquet AS SELECT 9007199254740993 AS b UNION ALL SELECT 1D;
!warning column b of a UNION were rounded
INSERT INTO wide VALUES (9007199254740993), (1D);
!warning column 1 of VALUES were rounded
CREATE TABLE mixed USING parquet AS SELECT named_struct('lat', 1, 'lon', 2) pos UNION ALL SELECT named_struct('lon', 2, 'lat', 1);
!error INVALID_VALUE The parts of a UNION must give the fields
UPDATE places SET pos = (SELECT max(p) FROM (SELECT named_struct('lat', 1, 'lon', 2) p UNION ALL SELECT named_struct('lon', 2, 'lat', 1)));
!error INVALID_VALUE The parts of a UNION must give the fields
CREATE TABLE filled (i INT DEFAULT 1.9, j INT) USING parquet;
!warning Values of column i were rounded
ALTER TABLE filled ADD COLUMNS (m DECIMAL(4,1) DEFAULT 1.25);
!warning Values of column m were rounded
ALTER TABLE filled ADD COLUMNS (d DATE DEFAULT '2026-01-01 garbage');
!error INVALID_VALUE Column d is DATE and cannot store
