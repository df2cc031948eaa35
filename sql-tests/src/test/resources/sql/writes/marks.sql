-- One file of three pages.
CREATE TABLE t (id INT, other INT, kind STRING) TBLPROPERTIES ('SORT_COLUMNS'='id', 'INDEX.by_other'='other');
INSERT INTO t SELECT id, 5000 - id, IF(id % 2 = 0, 'even', 'odd') FROM range(0, 3000, 1, 1);
CREATE MATERIALIZED VIEW kinds AS SELECT kind, count(*) AS n, sum(id) AS total FROM t GROUP BY kind;

-- The ends of the file and of its pages. A small change needs no Spark job.
DELETE FROM t WHERE id IN (0, 1023, 1024, 2999);
4
!route direct
UPDATE t SET kind = 'changed' WHERE other = 4990;
1
!route direct
DESCRIBE EXTENDED t;
!has 5 rows in 1 files
DELETE FROM t WHERE id = 1023;
0
EXPLAIN DELETE FROM t WHERE id = 1;
!has CarbonScan
!has Route: direct

-- No reader gives a marked row.
SELECT id FROM t WHERE id BETWEEN 1022 AND 1025;
1022
1025
!route lookup
SELECT kind FROM t WHERE other = 4990;
changed
!route lookup
SELECT count(*) FROM t;
2996
SELECT min(id), max(id), count(id) FROM t;
1|2998|2996
SELECT id FROM t ORDER BY id DESC LIMIT 1;
2998
SELECT kind, count(*), sum(id) FROM t GROUP BY kind;
changed|1|10
even|1497|2247466
odd|1498|2245978
SELECT n FROM kinds WHERE kind = 'odd';
1498
SELECT count(DISTINCT id), size(collect_list(id)) FROM t;
2996|2996
!route spark

-- Marks belong to versions. What is built while a row is marked still knows it when it comes back.
SELECT count(*), max(id) FROM t VERSION AS OF 3;
3000|2999
SELECT kind FROM t VERSION AS OF 4 WHERE id IN (0, 10);
even
CREATE INDEX by_kind ON TABLE t (kind) AS 'bloomfilter';
CREATE MATERIALIZED VIEW everything AS SELECT kind, max(id) AS last FROM t GROUP BY kind;
RESTORE TABLE t TO VERSION AS OF 4;
SELECT count(*), count_if(kind = 'changed') FROM t;
2996|0
RESTORE TABLE t TO VERSION AS OF 3;
SELECT kind, max(id) FROM t GROUP BY kind;
even|2998
odd|2999
!summaries everything
RESTORE TABLE t TO VERSION AS OF 5;
SELECT kind FROM t WHERE id IN (0, 10);
changed

-- A compaction applies them, and so does PURGE.
ALTER TABLE t COMPACT;
DESCRIBE EXTENDED t;
!lacks Marked
SELECT kind, count(*) FROM t GROUP BY kind;
changed|1
even|1497
odd|1498
!summaries everything
DELETE FROM t WHERE id = 5;
PURGE TABLE t;
DESCRIBE EXTENDED t;
!lacks Marked

-- Past a quarter of a file, the statement writes it again.
DELETE FROM t WHERE id > 2250;
748
DESCRIBE EXTENDED t;
!has 748 rows in 1 files
DELETE FROM t WHERE id = 2250;
DESCRIBE EXTENDED t;
!lacks Marked
SELECT count(*), max(id) FROM t;
2246|2249
