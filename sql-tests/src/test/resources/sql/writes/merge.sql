CREATE TABLE t (id INT, v STRING, n INT DEFAULT 7) PARTITIONED BY (c INT)
TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='10, 20', 'SORT_COLUMNS'='id');
INSERT INTO t VALUES (1, 'a', 1, 1), (2, 'b', 2, 2), (3, 'c', 3, 15), (4, 'd', 4, 25), (NULL, 'none', 0, 1);

-- Every kind of clause, in one version. The first that holds applies, a row may change its partition, and NULL has no partner.
MERGE INTO t USING (SELECT * FROM VALUES (1, 'x', 15), (2, 'drop', 0), (5, 'new', 5), (6, 'skip', 6), (NULL, 'null', 1) AS given(id, v, c)) s
ON t.id = s.id
WHEN MATCHED AND s.v = 'drop' THEN DELETE
WHEN MATCHED THEN UPDATE SET v = concat(t.v, s.v), t.c = s.c
WHEN NOT MATCHED AND v <> 'skip' THEN INSERT (id, v, c) VALUES (id, v, c)
WHEN NOT MATCHED BY SOURCE AND id = 3 THEN UPDATE SET n = DEFAULT
WHEN NOT MATCHED BY SOURCE AND id = 4 THEN DELETE;
6
SELECT * FROM t;
1|ax|1|15
3|c|7|15
5|new|7|5
NULL|none|0|1
NULL|null|7|1
SELECT id FROM t WHERE c = 15;
1
3
!partitions 1/3
SELECT count(*) FROM t VERSION AS OF 2 WHERE v IN ('a', 'b', 'c', 'd');
4
SHOW VERSIONS FOR TABLE t;
!has MERGE

-- A star goes by name, and leaves the source's other columns alone.
WITH s AS (SELECT 'op' AS op, 3 AS c, 9 AS n, 'star' AS v, id FROM VALUES (1), (8) AS ids(id))
MERGE INTO t AS old USING s ON old.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
2
SELECT * FROM t WHERE v = 'star';
1|star|9|3
8|star|9|3
MERGE INTO t USING (SELECT 1 AS id, 1 AS c) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *;
!error COLUMN_NOT_FOUND needs one column v

-- Two source rows for one target row are an error only if both would change it.
CREATE TABLE twice AS SELECT * FROM VALUES (5, 'p'), (5, 'q') AS given(id, v);
MERGE INTO t USING twice s ON t.id = s.id WHEN MATCHED THEN UPDATE SET v = s.v;
!error INVALID_VALUE where id = 5
MERGE INTO t USING twice s ON t.id = s.id WHEN MATCHED AND s.v = 'q' THEN UPDATE SET v = s.v;
1
MERGE INTO t USING twice s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id);
0
SELECT v FROM t WHERE id = 5;
q

-- A clause's values are computed only for its own rows, and a bad one changes nothing.
MERGE INTO t USING twice s ON t.id = s.id AND s.v = 'p'
WHEN MATCHED THEN UPDATE SET n = (SELECT count(*) FROM twice) WHEN NOT MATCHED AND s.v = 'p' THEN INSERT (n) VALUES (s.v);
1
MERGE INTO t USING twice s ON t.id = s.id AND s.v = 'p' WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (n) VALUES (s.v);
!error INVALID_VALUE q
SELECT n FROM t WHERE id = 5;
2
MERGE INTO t USING twice s ON false WHEN MATCHED THEN UPDATE SET n = array(1);
!error INVALID_VALUE Cannot write
MERGE INTO t USING twice s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = row_number() OVER (ORDER BY s.v);
!error NOT_SUPPORTED about one row
MERGE INTO t USING twice s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = max(s.id);
!error NOT_SUPPORTED about one row
MERGE INTO t USING twice s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id) VALUES (t.id);
!error COLUMN_NOT_FOUND `t`.`id`

MERGE INTO t USING twice s ON t.id = s.id WHEN MATCHED THEN UPDATE SET s.id = 3;
!error COLUMN_NOT_FOUND s.id is none
MERGE INTO t USING twice s ON EXISTS (SELECT 1 FROM twice z WHERE z.id = t.id) WHEN MATCHED THEN DELETE;
!error NOT_SUPPORTED cannot use the columns around it

-- A common table hides a stored one of its name in every subquery.
WITH twice AS (SELECT 5 AS id, 70 AS n) MERGE INTO t USING twice s ON t.id = s.id
WHEN MATCHED AND EXISTS (SELECT 1 FROM twice z WHERE z.n = 70 AND z.id = t.id) THEN UPDATE SET n = (SELECT max(n) FROM twice);
1
WITH twice AS (SELECT 70 AS id) UPDATE t SET n = n + (SELECT count(*) FROM twice) WHERE n IN (SELECT id FROM twice);
1
WITH twice AS (SELECT 0 AS id) DELETE FROM t WHERE id IN (SELECT id FROM twice);
0
SELECT n FROM t WHERE id = 5;
71

-- A star has only the table's columns.
CREATE TABLE whole (id INT, a ARRAY<INT>, s STRING);
INSERT INTO whole VALUES (1, array(1), NULL), (2, NULL, NULL);
UPDATE whole SET s = to_json(struct(*)), id = id * 10 + row_number() OVER (ORDER BY id) WHERE id = 1;
MERGE INTO whole w USING (SELECT 2 AS id) s ON w.id = s.id WHEN MATCHED THEN UPDATE SET s = to_json(struct(w.*));
SELECT id, s FROM whole;
11|{"id":1,"a":[1]}
2|{"id":2}
GRANT SELECT (id), UPDATE ON whole TO merger;
MERGE INTO whole USING (SELECT 2 AS id) s ON whole.id = s.id WHEN MATCHED THEN UPDATE SET id = 3;
!as merger
1
UPDATE whole SET id = 4 WHERE id = 3;
!as merger
1
UPDATE whole SET id = size(a);
!as merger
!error PERMISSION_DENIED may read only

-- The table may be its own source.
MERGE INTO t USING t AS s ON t.id <=> s.id AND t.v = s.v WHEN MATCHED AND t.id IS NULL THEN UPDATE SET n = s.n + 100;
2
SELECT n FROM t WHERE id IS NULL;
100
107

-- The source's keys prune the target, unless a clause is for the rows that they lack.
MERGE INTO t USING (SELECT 15 AS c) s ON t.c = s.c WHEN MATCHED THEN UPDATE SET n = 0;
1
!partitions 1/3
EXPLAIN MERGE INTO t USING (SELECT 15 AS c) s ON t.c = s.c WHEN MATCHED THEN DELETE;
!has Partitions: 1
MERGE INTO t USING (SELECT 15 AS c) s ON t.c = s.c WHEN NOT MATCHED BY SOURCE AND n > 999 THEN DELETE;
0
!partitions 3/3
-- So does the range of more keys than a list holds.
MERGE INTO t USING (SELECT int(id) AS c FROM range(10, 110010)) s ON t.c = s.c WHEN MATCHED THEN UPDATE SET n = s.c;
1
!partitions 2/3
CREATE TABLE zeros AS SELECT * FROM VALUES (double('-0.0')), (double('NaN')) AS given(x);
MERGE INTO zeros USING (SELECT * FROM VALUES (0.0D), (double('NaN')) AS given(x)) s ON zeros.x = s.x WHEN MATCHED THEN DELETE;
2

-- A mapping computes the partition column, and holds where it is given.
CREATE TABLE m (id INT, ts TIMESTAMP) PARTITIONED BY (day DATE) TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'PARTITION_INTERVAL'='1 day');
CREATE MAPPING ON m (ts) AS to_date(ts);
INSERT INTO m VALUES (1, TIMESTAMP '2025-01-01 10:00:00');
MERGE INTO m USING (SELECT int(id) AS id, TIMESTAMP '2025-01-05 10:00:00' AS ts FROM range(1, 3)) s ON m.id = s.id
WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
2
SELECT id, day FROM m;
1|2025-01-05
2|2025-01-05
MERGE INTO m USING (SELECT 1 AS id) s ON m.id = s.id WHEN MATCHED THEN UPDATE SET day = DATE '2025-02-02';
!error MAPPING_VIOLATED breaks the mapping

-- Each clause takes its own privilege, and each column that is used takes SELECT.
GRANT SELECT (id), UPDATE ON t TO merger;
GRANT SELECT (id) ON twice TO merger;
MERGE INTO t USING twice s ON t.id = s.id + 100 WHEN MATCHED THEN UPDATE SET n = s.id;
!as merger
0
MERGE INTO t USING twice s ON t.id = s.id WHEN MATCHED THEN DELETE;
!as merger
!error PERMISSION_DENIED DELETE
MERGE INTO t USING twice s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id);
!as merger
!error PERMISSION_DENIED INSERT
MERGE INTO t USING twice s ON t.id = s.id WHEN MATCHED THEN UPDATE SET v = s.v;
!as merger
!error PERMISSION_DENIED may read only
MERGE INTO t USING twice s ON t.id = s.id WHEN MATCHED THEN UPDATE SET id = t.n;
!as merger
!error PERMISSION_DENIED may read only
MERGE INTO t USING twice s ON t.id = s.id WHEN MATCHED AND t.v = 'q' THEN UPDATE SET n = 1;
!as merger
!error PERMISSION_DENIED may read only
MERGE INTO t USING twice s ON t.n = s.id WHEN MATCHED THEN UPDATE SET n = 1;
!as merger
!error PERMISSION_DENIED may read only
EXPLAIN MERGE INTO t USING twice s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = 1;
!as merger
!error PERMISSION_DENIED SELECT

CREATE TABLE plain USING parquet AS SELECT 1 AS id;
MERGE INTO plain USING twice s ON plain.id = s.id WHEN MATCHED THEN DELETE;
!error NOT_SUPPORTED MERGE
UPDATE plain SET id = 2;
!error NOT_SUPPORTED CarbonData table
MERGE INTO missing USING twice s ON true WHEN MATCHED THEN DELETE;
!error TABLE_NOT_FOUND missing
