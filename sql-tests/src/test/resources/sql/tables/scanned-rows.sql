-- stats.rowsScanned counts the rows of the pages that were opened, on every route. A page has 1,024 rows.
SET carbide.result_cache = false;
CREATE TABLE t TBLPROPERTIES ('SORT_COLUMNS'='k', 'AUTO_ANALYZE'='false') AS SELECT id AS k, id % 7 * 2 AS n FROM range(0, 5000, 1, 1);
!scanned 0

SELECT n FROM t WHERE k = 2000;
10
!route lookup
!scanned 1024
SELECT sum(n) FROM t WHERE k BETWEEN 1023 AND 1024;
6
!route direct
!scanned 2048
SELECT k, n FROM t ORDER BY k DESC LIMIT 1;
4999|2
!route direct
!scanned 904
DELETE FROM t WHERE k = 7;
!scanned 1024

SET carbide.route = spark;
SELECT sum(n) FROM t WHERE k BETWEEN 1023 AND 1024;
6
!scanned 2048
SELECT n, (SELECT max(n) FROM t WHERE k = 1) FROM t WHERE k = 2000;
10|2
!scanned 2048
-- Pages count though none of their rows is left.
SELECT k % 2, collect_list(n) FROM t WHERE n = 3 GROUP BY 1;
!empty
!scanned 5000
