CREATE TABLE calls (cell INT, ended TIMESTAMP) PARTITIONED BY (region STRING) TBLPROPERTIES ('PARTITION_TYPE'='LIST', 'LIST_INFO'='north, south, west');
INSERT INTO calls VALUES (1, '2025-01-01 10:00:00', 'north'), (9, '2025-01-03 10:00:00', 'north'), (2, '2025-01-02 10:00:00', 'south'), (8, NULL, 'south'), (5, NULL, 'west');
SELECT region FROM calls WHERE cell = 5;
west
!partitions 4/4
CREATE MAPPING ON calls (cell);
CREATE MAPPING ON calls (ended);
SELECT region FROM calls WHERE cell = 5;
west
!partitions 1/4
!derived region = 'west'
SELECT count(*) FROM calls WHERE cell BETWEEN 2 AND 7;
2
!partitions 2/4
SELECT count(*) FROM calls WHERE cell IN (3, 4);
0
!partitions 0/4
SELECT cell FROM calls WHERE to_date(ended) = '2025-01-02';
2
!partitions 1/4
SELECT count(*) FROM calls WHERE ended IS NULL;
2
!partitions 2/4
SHOW MAPPINGS ON calls;
!has cell|learned|NULL|NULL|equality, ranges|1.0|4

-- Every kind of write keeps it: a relation may hold only mostly.
INSERT INTO calls VALUES (5, NULL, 'east');
SELECT region FROM calls WHERE cell = 5;
east
west
!partitions 2/4
UPDATE calls SET cell = 5 WHERE cell = 9;
DELETE FROM calls WHERE region = 'west';
ALTER TABLE calls ADD PARTITION ('east');
SELECT region FROM calls WHERE cell = 5;
east
north
!partitions 2/5

-- A filter on a dimension prunes through the join, with adaptive execution on.
CREATE TABLE cells AS SELECT * FROM VALUES (1, 'hill', 'north'), (2, 'port', 'south'), (8, 'port', 'south'), (NULL, 'port', NULL) AS v(cell, site, region);
SELECT count(*) FROM calls JOIN cells ON calls.cell = cells.cell WHERE site = 'port';
2
!partitions 1/5
!derived cell IN (2, 8)
SELECT count(*) FROM cells d JOIN calls f ON f.region = d.region WHERE d.site = 'hill';
2
!partitions 1/5
SELECT count(*) FROM calls WHERE cell IN (SELECT cell FROM cells WHERE site = 'hill');
1
!partitions 1/5
SELECT count(*) FROM cells d LEFT JOIN calls f ON f.cell = d.cell WHERE d.site = 'port';
3
!partitions 1/5
SELECT count(*) FROM calls JOIN cells ON calls.cell = cells.cell WHERE site = 'none';
0
!partitions 0/5

-- These joins keep rows that have no partner, or may find other partners the second time.
SELECT count(*) FROM calls f LEFT JOIN cells d ON f.cell = d.cell AND d.site = 'port';
5
!partitions 5/5
SELECT count(*) FROM calls f LEFT ANTI JOIN cells d ON f.cell = d.cell AND d.site = 'port';
3
!partitions 5/5
SELECT count(*) FROM calls f JOIN (SELECT cell FROM cells WHERE site = 'port' AND rand() + 1 > 0) d ON f.cell = d.cell;
2
!partitions 5/5
SELECT count(*) FROM (SELECT cell, count(*) OVER () AS n FROM calls) f JOIN cells d ON f.cell = d.cell WHERE site = 'hill' AND n = 5;
1
!partitions 5/5

-- What a row is given here depends on the rows before it.
SELECT count(n) FROM (SELECT cell, monotonically_increasing_id() AS n FROM calls) f JOIN cells d ON f.cell = d.cell WHERE site = 'hill' AND n >= 0;
1
!partitions 5/5
SELECT count(*) FROM (SELECT cell FROM calls WHERE rand(7) + 1 > 0) f JOIN cells d ON f.cell = d.cell WHERE site = 'hill';
1
!partitions 5/5

ALTER TABLE calls SET TBLPROPERTIES ('MAX_PARTITIONS_PER_QUERY'='2');
SELECT count(*) FROM calls;
!error TOO_MANY_PARTITIONS Add a filter on cell or ended or region
SELECT count(*) FROM calls WHERE cell = 5;
2
ALTER TABLE calls UNSET TBLPROPERTIES ('MAX_PARTITIONS_PER_QUERY');
DROP MAPPING ON calls (cell);
SELECT count(*) FROM calls WHERE cell = 5;
2
!partitions 5/5
