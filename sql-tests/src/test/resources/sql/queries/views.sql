-- A view reads whichever table has the name.
CREATE TABLE t (`partition` INT, bucket INT) PARTITIONED BY (prefix INT) TBLPROPERTIES ('SORT_COLUMNS'='bucket');
INSERT INTO t VALUES (1, 2, 3);
CREATE TABLE fresh AS SELECT 4 AS `partition`, 5 AS bucket, 6 AS prefix;
CREATE VIEW plain AS SELECT * FROM t;
CREATE VIEW nested AS WITH c AS (SELECT (SELECT max(bucket) FROM script_views.T) AS m) SELECT m FROM c;
CREATE VIEW above AS SELECT bucket FROM plain;
CREATE VIEW shadowed AS WITH t AS (SELECT 't' AS t) SELECT * FROM t;
SELECT * FROM plain;
1|2|3

ALTER TABLE t RENAME TO old;
!warning still name script_views.t, and fail until a table has that name again or ALTER VIEW ... AS changes them: script_views.nested, script_views.plain
SELECT * FROM above WHERE bucket = 2;
!error TABLE_NOT_FOUND not found: t. A view that this statement reads has that name
SELECT 1 WHERE EXISTS (SELECT * FROM nested);
!error TABLE_NOT_FOUND script_views.T. A view that
SELECT * FROM shadowed;
t

ALTER TABLE fresh RENAME TO t;
SELECT * FROM plain;
4|5|6

ALTER TABLE t RENAME COLUMN bucket TO pail;
SELECT * FROM nested;
!error COLUMN_NOT_FOUND A view that
ALTER VIEW nested AS SELECT max(bucket) AS m FROM old;
SELECT * FROM nested;
2

-- A view outlives the names generated for its columns, which here follow the type of a column.
CREATE TABLE counts (n SMALLINT, m INT);
INSERT INTO counts VALUES (7, 1);
CREATE VIEW halves (half, more) AS SELECT n / 2, n + 1L FROM counts;
ALTER TABLE counts ALTER COLUMN n TYPE BIGINT;
SELECT * FROM halves;
3.5|8
-- With a star it goes by names, so an added column does not take the place of another.
CREATE VIEW starred AS SELECT *, m + 1 FROM counts;
ALTER TABLE counts ADD COLUMNS (later INT);
SELECT * FROM starred;
7|1|2
-- A view follows a widened column, through other views and in the lookup lane.
CREATE TABLE money (k INT, n INT, price DECIMAL(5,2)) TBLPROPERTIES ('SORT_COLUMNS'='k');
INSERT INTO money VALUES (1, 7, 1.25);
CREATE VIEW sums AS SELECT k, n, price, array(n) AS list, named_struct('n', n) AS box FROM money;
CREATE VIEW keys AS SELECT k, n FROM sums;
CREATE VIEW named AS SELECT *, n + 1L, n * 2L FROM money;
CREATE TEMPORARY VIEW passing AS SELECT n FROM keys;
SELECT n FROM keys WHERE k = 1;
7
!route lookup
ALTER TABLE money ALTER COLUMN n TYPE BIGINT;
ALTER TABLE money ALTER COLUMN price TYPE DECIMAL(9,2);
INSERT INTO money VALUES (2, 5000000000, 1234567.89);
SELECT n FROM keys WHERE k = 2;
5000000000
!route lookup
SELECT price, list[0], box.n, typeof(box) FROM sums WHERE n > 7;
1234567.89|5000000000|5000000000|struct<n:bigint>
SELECT max(n) FROM passing;
5000000000
SELECT * FROM named WHERE n = 7;
1|7|1.25|8|14
DESCRIBE sums;
k|int|NULL
n|bigint|NULL
price|decimal(9,2)|NULL
list|array<bigint>|NULL
box|struct<n:bigint>|NULL
DESCRIBE passing;
n|bigint|NULL
-- Fields go by their names when a table is made again, at any depth.
CREATE TABLE places AS SELECT named_struct('lat', 1, 'lon', 2) AS pos, array(map('a', named_struct('x', 1, 'y', 2))) AS deep,
  named_struct('from', 1, 'to', 2) AS leg, 1D AS amount, 1L AS seen, 1L AS small;
CREATE VIEW spots AS SELECT * FROM places;
DROP TABLE places;
DESCRIBE spots;
!has struct<lat:int,lon:int>
CREATE TABLE places AS SELECT named_struct('LON', 20L, 'lat', 10) AS pos, array(map('a', named_struct('y', 4, 'x', 3)), NULL) AS deep,
  named_struct('to', 5, 'via', 6) AS leg, 9007199254740993L AS amount, TIMESTAMP '2026-01-01 00:00:00' AS seen, 1 AS small;
INSERT INTO places (small) VALUES (2);
SELECT to_json(pos), to_json(deep), leg.to, amount, year(seen), typeof(small) FROM spots;
{"lat":10,"lon":20}|[{"a":{"x":3,"y":4}},null]|5|9007199254740993|2026|bigint
NULL|NULL|NULL|NULL|NULL|bigint
-- What cannot be followed is put down to the view.
ALTER TABLE places RENAME COLUMN amount TO total;
SELECT small FROM spots;
!error COLUMN_NOT_FOUND The view script_views.spots needs a column amount, which its query no longer gives
-- A later column changes nothing, wherever a star or a name would find it.
CREATE VIEW joined AS SELECT * FROM money CROSS JOIN old;
CREATE VIEW picked AS SELECT DISTINCT prefix FROM money CROSS JOIN old;
ALTER TABLE money ADD COLUMNS (prefix INT);
SELECT k, prefix FROM joined;
1|3
2|3
SELECT * FROM picked;
3
SET spark.sql.sources.partitionOverwriteMode = dynamic;
CREATE TABLE cur (a STRING, dt STRING) USING parquet;
CREATE TABLE arc (a STRING) PARTITIONED BY (dt STRING) TBLPROPERTIES ('SORT_COLUMNS'='a');
INSERT INTO cur VALUES ('c', 'd9');
INSERT INTO arc VALUES ('x', 'd1'), ('y', 'd2');
CREATE VIEW united AS SELECT * FROM cur UNION ALL SELECT * FROM arc;
CREATE TEMPORARY VIEW latest AS WITH w AS (SELECT t.* FROM arc t) SELECT * FROM w ORDER BY 2 DESC LIMIT 1;
CREATE VIEW kinds AS SELECT (SELECT count(*) FROM (SELECT DISTINCT * FROM cur)) AS n;
CREATE VIEW archived AS SELECT * FROM arc WHERE script_views.arc.a > '';
ALTER TABLE cur ADD COLUMNS (note STRING);
ALTER TABLE arc ADD COLUMNS (note STRING);
!quiet
UPDATE arc SET note = 'n' WHERE a = 'x';
INSERT INTO cur VALUES ('c', 'd9', 'again');
SELECT * FROM united;
c|d9
c|d9
x|d1
y|d2
SELECT * FROM latest;
y|d2
SELECT * FROM kinds;
1
SELECT * FROM archived WHERE a = 'x';
x|d1
!route lookup
SHOW CREATE TABLE archived;
!lacks carbide
ALTER VIEW kinds AS SELECT count(*) AS n FROM (SELECT DISTINCT * FROM cur);
SELECT * FROM kinds;
2
