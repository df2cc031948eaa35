CREATE TABLE t (id BIGINT, name STRING, price DECIMAL(9,2), at TIMESTAMP, d DOUBLE, gap INT) PARTITIONED BY (region STRING);
SELECT count(*), max(1), sum(1) FROM t;
0|NULL|NULL
INSERT INTO t VALUES
  (5, 'b', 1.50, TIMESTAMP '2025-01-01 00:00:00.001', 0.5, 7, 'north'),
  (7, 'c', -2.25, TIMESTAMP '2025-01-02 00:00:00', 1.5, NULL, 'north'),
  (9, 'a', 3.00, TIMESTAMP '2024-12-31 00:00:00', 2.5, 8, 'south');

SELECT count(*) FROM t;
3
!route direct
!plan From the index: 1, From rows: 0
SELECT region, count(*), count(id), min(id), max(name), min(price), max(at) FROM t GROUP BY region;
north|2|2|5|c|-2.25|2025-01-02T00:00
south|1|1|9|a|3.00|2024-12-31T00:00
!plan From the index: 2, From rows: 0
SELECT count(*), min(at) FROM t WHERE region = 'north' AND id < 100;
2|2025-01-01T00:00:00.001
!plan From the index: 1, From rows: 0

-- A NULL makes the bounds loose, a filter may cut a file, and the index does not tell doubles apart.
SELECT min(gap), count(gap) FROM t;
7|2
!plan From the index: 1, From rows: 1
SELECT count(*), min(id) FROM t WHERE id > 5;
2|7
!plan From the index: 1, From rows: 1
SELECT max(d) FROM t;
2.5
!plan From the index: 0, From rows: 2
ALTER TABLE t ADD COLUMNS (late INT);
SELECT count(late), max(late) FROM t;
0|NULL
DELETE FROM t WHERE id = 5;
SELECT count(*), min(id) FROM t;
2|7
!plan From rows: 0
