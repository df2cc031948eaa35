-- Z-order. The points are a grid of 128 by 128, so each of the 16 pages is a square of 32 by 32.
SET carbide.result_cache = false;
CREATE TEMPORARY VIEW grid AS SELECT id, (id * 37 % 16384 DIV 128 - 64) / 1000 AS lat, CAST(id * 37 % 128 * 1000 - 5000 AS DECIMAL(9,2)) AS lon FROM range(0, 16384, 1, 1);
CREATE TABLE trips TBLPROPERTIES ('SORT_COLUMNS'='lat, lon', 'SORT_ORDER'='ZORDER', 'AUTO_ANALYZE'='false') AS SELECT * FROM grid;
!quiet
SELECT id FROM trips WHERE lat BETWEEN 0 AND 0.0001 AND lon BETWEEN -5000 AND -5000;
8192
!route lookup
!scanned 1024
SELECT count(*) FROM trips WHERE lat BETWEEN -0.001 AND 0.001;
384
!scanned 8192
SELECT count(*) FROM trips WHERE lon > 120000;
256
!scanned 4096
SELECT lat, lon FROM trips ORDER BY lat DESC, lon LIMIT 2;
0.063|-5000.00
0.063|-4000.00
SHOW CREATE TABLE trips;
!has 'SORT_COLUMNS'='lat, lon'
!has 'SORT_ORDER'='ZORDER'
CREATE TABLE twin LIKE trips;
DESCRIBE EXTENDED twin;
!has SORT_ORDER|ZORDER

-- The ways back, each of which writes the files again.
ALTER TABLE trips UNSET TBLPROPERTIES ('SORT_ORDER');
SELECT count(*) FROM trips WHERE lon > 120000;
256
!scanned 16384
SELECT count(*) FROM trips VERSION AS OF 1 WHERE lon > 120000;
256
!scanned 4096
RESTORE TABLE trips TO VERSION AS OF 1;
SHOW CREATE TABLE trips;
!has ZORDER
ALTER TABLE twin SET TBLPROPERTIES ('sort_order'='linear', 'SORT_COLUMNS'='lat');
SHOW CREATE TABLE twin;
!lacks SORT_ORDER
ALTER TABLE twin SET TBLPROPERTIES ('SORT_COLUMNS'='lon, id', 'sort_order'='zorder');
ALTER TABLE twin UNSET TBLPROPERTIES ('SORT_COLUMNS');
SHOW CREATE TABLE twin;
!lacks SORT_

-- Spark's tasks keep the order, and each partition has cells of its own.
SET carbide.route = spark;
CREATE TABLE parted PARTITIONED BY (copy) TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='2, 3', 'SORT_COLUMNS'='lat, lon', 'SORT_ORDER'='ZORDER', 'AUTO_ANALYZE'='false')
AS SELECT id, lat + copy AS lat, lon, copy FROM (SELECT *, explode(array(0, 1, 2)) AS copy FROM grid) WHERE copy > 0;
SELECT count(*) FROM parted WHERE lon > 120000;
512
!scanned 8192
SELECT count(*) FROM parted WHERE lat > 2.06 AND lon > 120000;
6
!scanned 1024

-- So do UPDATE and compaction.
UPDATE trips SET lon = 117000 - lon;
SELECT count(*) FROM trips WHERE lat > 0.06 AND lon > 120000;
6
!scanned 1024
INSERT INTO twin SELECT * FROM grid WHERE id % 2 = 0;
ALTER TABLE twin SET TBLPROPERTIES ('SORT_COLUMNS'='lat, lon', 'SORT_ORDER'='ZORDER');
INSERT INTO twin SELECT * FROM grid WHERE id % 2 = 1;
ALTER TABLE twin COMPACT 'major';
SELECT count(*) FROM twin WHERE lat > 0.06 AND lon > 120000;
6
!scanned 1024

ALTER TABLE trips DROP COLUMNS (lon);
!error INVALID_TABLE_DEFINITION which is a sort column
ALTER TABLE trips SET TBLPROPERTIES ('SORT_COLUMNS'='lat');
!error INVALID_TABLE_DEFINITION SORT_ORDER ZORDER needs 2 to 4 SORT_COLUMNS, not 1; for a plain sort, set 'SORT_ORDER'='LINEAR'
ALTER TABLE trips SET TBLPROPERTIES ('SORT_ORDER'='hilbert');
!error INVALID_TABLE_DEFINITION SORT_ORDER must be LINEAR or ZORDER, not 'hilbert'
CREATE TABLE bad (a INT, b INT) TBLPROPERTIES ('SORT_ORDER'='ZORDER');
!error INVALID_TABLE_DEFINITION not 0
CREATE TABLE bad (a INT, b INT, c INT, d INT, e INT) TBLPROPERTIES ('SORT_COLUMNS'='a, b, c, d, e', 'SORT_ORDER'='ZORDER');
!error INVALID_TABLE_DEFINITION not 5
CREATE TABLE bad (a INT, b ARRAY<INT>) TBLPROPERTIES ('SORT_COLUMNS'='a, b', 'SORT_ORDER'='ZORDER');
!error INVALID_TABLE_DEFINITION SORT_COLUMNS cannot include b
