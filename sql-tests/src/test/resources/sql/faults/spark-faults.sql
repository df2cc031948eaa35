-- Wrong answers of Spark, each with its right value. The tables are stored, since Spark folds VALUES before a faulty rule runs.
CREATE TABLE a AS SELECT * FROM VALUES (1), (2), (3) AS t (k);
CREATE TABLE b AS SELECT * FROM VALUES (1), (1) AS t (k);
CREATE TABLE n AS SELECT * FROM VALUES (1), (NULL) AS t (k);
CREATE TABLE v AS SELECT 16777217 i, 2147483647 big, CAST(9173594185998001607642838421.5479932913 AS DECIMAL(38,10)) m, '' e, 'é' s, 'ı' dotless, array(1) ones;
CREATE TABLE w AS SELECT CAST(d AS DECIMAL(20,2)) d FROM VALUES (999999999999999999.99), (1.00), (999999999999999999.50) AS t (d);
CREATE TABLE z AS SELECT * FROM VALUES (0D), (-0D), (-0D), (double('NaN')), (double('NaN')), (1D) AS t (d);
CREATE TABLE parts PARTITIONED BY (p) AS SELECT k, k p FROM a;
CREATE TABLE files USING parquet PARTITIONED BY (p) AS SELECT k, k p FROM a;
SET spark.sql.shuffle.partitions = 2;

-- IN has three values.
SELECT k, k IN (SELECT k FROM b), k IN (SELECT k FROM n), k NOT IN (SELECT k FROM b WHERE k > 5), (k, 1) IN (SELECT 2, k FROM n) FROM (SELECT k FROM n UNION ALL SELECT 3);
1|true|true|true|false
3|false|NULL|true|false
NULL|NULL|NULL|true|NULL
SELECT CAST(NULL AS INT) IN (SELECT k FROM a WHERE k % 5 = 4), CAST(NULL AS INT) NOT IN (SELECT k FROM a);
false|NULL
SELECT k, k IN (SELECT k FROM b), EXISTS (SELECT 1 FROM b WHERE b.k = n.k), max(k) IN (SELECT k FROM a) FROM n GROUP BY k;
1|true|true|true
NULL|NULL|false|NULL
ANALYZE TABLE b COMPUTE STATISTICS;
SELECT k, CAST(NULL AS INT) IN (SELECT k FROM b WHERE b.k < a.k) FROM a;
1|false
2|NULL
3|NULL
-- One join is enough where NULL counts as false, as for the rows that a DELETE keeps.
SELECT k FROM a WHERE NOT coalesce(k IN (SELECT k FROM n), false) OR if(k IN (SELECT k FROM b), 1, 0) = 2;
2
3
!noplan NestedLoop
CREATE TABLE calls AS SELECT * FROM VALUES (1, 1), (2, 2), (3, NULL) AS t (id, cell);
DELETE FROM calls WHERE (cell IN (SELECT k FROM b)) = false;
1
INSERT INTO calls VALUES (2, 2);
UPDATE calls SET id = id + 10 WHERE (cell IN (SELECT k FROM b)) IS FALSE;
1
DELETE FROM calls WHERE (cell IN (SELECT k FROM b)) IS NULL;
1
SELECT * FROM calls;
1|1
12|2

-- An aggregate without GROUP BY has a row for no input.
SELECT k FROM a WHERE 0 IN (SELECT count(*) FROM b WHERE b.k = a.k);
2
3
SELECT k, EXISTS (SELECT max(k) FROM b WHERE b.k = a.k), k NOT IN (SELECT max(k) FROM b WHERE b.k = a.k) FROM a;
1|true|false
2|true|NULL
3|true|NULL
SELECT k, (SELECT count(*) FROM b WHERE b.k = a.k AND 1 = 0), (SELECT count(*) FROM b WHERE b.k = a.k HAVING max(k + NULL) > 0), (SELECT c FROM (SELECT count(*) c FROM b) WHERE c = a.k) FROM a;
1|0|NULL|NULL
2|0|NULL|2
3|0|NULL|NULL
SELECT k, (SELECT sum(c + 1) FROM (SELECT count(*) c FROM b WHERE b.k = a.k UNION ALL SELECT count(*) FROM n WHERE n.k < a.k)) FROM a;
1|4
2|3
3|3
SELECT k FROM a WHERE EXISTS (WITH c AS (SELECT count(*) c FROM b WHERE b.k = a.k) SELECT 1 FROM c JOIN n ON c + 1 = n.k);
2
3
SELECT * FROM a, LATERAL (SELECT count(*) FROM b WHERE b.k = a.k HAVING count(*) < 2);
2|0
3|0
SELECT a.k, n.k FROM a LEFT JOIN n ON a.k = n.k + 1 AND 0 IN (SELECT count(*) FROM b WHERE b.k = a.k);
1|NULL
2|1
3|NULL
SELECT 1 FROM a LEFT JOIN n ON EXISTS (SELECT count(*) FROM b WHERE b.k = a.k + n.k);
!error NOT_SUPPORTED Move the condition to WHERE
SELECT k, (SELECT size(collect_list(k)) FROM b WHERE b.k = a.k), (SELECT hll_sketch_estimate(hll_sketch_agg(k)) FROM b WHERE b.k = a.k) FROM a WHERE k < 3;
1|2|1
2|0|0
SELECT k, sum((SELECT count(*) FROM b WHERE b.k = a.k)) FROM a GROUP BY k HAVING EXISTS (SELECT 1 FROM b WHERE b.k = max(a.k) HAVING count(*) = 0);
2|0
3|0
-- SPARK-43098, SPARK-43156
SELECT k, (SELECT count(*) FROM b WHERE b.k = a.k GROUP BY b.k), (SELECT count(*) IS NULL FROM b WHERE b.k = a.k) FROM a;
1|2|false
2|NULL|false
3|NULL|false
CREATE VIEW idle AS SELECT k FROM a WHERE 0 IN (SELECT count(*) FROM b WHERE b.k = a.k);
CREATE TABLE users AS SELECT * FROM idle;
2
INSERT INTO users SELECT k FROM a WHERE k NOT IN (SELECT * FROM idle);
1
DELETE FROM users WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.k = users.k HAVING count(*) < 5);
0
UPDATE users SET k = k * 10 + (SELECT count(*) FROM b WHERE b.k = users.k AND 1 = 0) WHERE EXISTS (SELECT count(*) FROM b WHERE b.k = users.k);
3
SELECT * FROM users;
10
20
30
CREATE TABLE idle_files USING parquet AS SELECT * FROM idle;
SELECT * FROM idle_files;
2
3
-- The common kinds keep Spark's plan, and a count reads the outer table once.
SELECT k FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k) AND k >= (SELECT 0.2 * avg(k) FROM n WHERE n.k = a.k);
1
!plan LeftSemi
!noplan coalesce(
SELECT k, (SELECT count(*) FROM b WHERE b.k = a.k) FROM a WHERE k < 3;
1|2
2|0
!noplan isnull(

-- A subquery that is a value has one row at most.
SELECT k, (SELECT count(*) FROM a x WHERE x.k > a.k GROUP BY x.k) FROM a WHERE k > 1;
2|1
3|NULL
SELECT k, (SELECT count(*) FROM a x WHERE x.k > a.k GROUP BY x.k) FROM a;
!error INVALID_VALUE more than one row
SELECT i, (SELECT max(j) FROM (SELECT k + 16777215 j FROM a) WHERE CAST(j AS FLOAT) = v.f) FROM (SELECT i, CAST(i AS FLOAT) f FROM v) v;
16777217|16777217
SELECT k FROM a WHERE EXISTS (SELECT 1 FROM (SELECT DISTINCT x.k % 1 r FROM a x WHERE x.k > a.k) GROUP BY r HAVING count(*) = 1);
1
2
-- Outer rows that might differ in a second evaluation are computed once.
SELECT count(*), min(c) FROM (SELECT (SELECT count(*) FROM a WHERE a.k > r.x) c FROM (SELECT rand() x FROM range(50) WHERE rand() < 2) r);
50|3
!plan ReusedExchange
SELECT k + (SELECT count(*) FROM a WHERE a.k > r.k) FROM (SELECT k FROM a LIMIT 2) r;
3
3
!plan ReusedExchange
SELECT * FROM a LEFT JOIN LATERAL explode(filter(array(k), x -> x > 2));
1|NULL
2|NULL
3|3
-- SPARK-45580
SELECT * FROM a WHERE EXISTS (SELECT 1 FROM b WHERE a.k = b.k OR a.k IN (SELECT k + 1 FROM n));
1
2
-- SPARK-39259
SELECT now() = (SELECT max(now()) FROM a);
true

-- Grouping
SELECT k, count(*), count(DISTINCT k), max(k), grouping(k) FROM a WHERE k % 5 = 4 GROUP BY ROLLUP (k);
NULL|0|0|NULL|1
SELECT k, count(*), count(DISTINCT 1), sum(1) FILTER (WHERE k IS NULL) FROM n GROUP BY GROUPING SETS ((k), (), ());
1|1|1|NULL
NULL|1|1|1
NULL|2|1|1
NULL|2|1|1
SELECT k, count(*) FROM a WHERE k % 5 = 4 GROUP BY GROUPING SETS ((k));
!empty
SELECT count(DISTINCT 1), sum(DISTINCT 2), count(DISTINCT 1, 2) FROM a WHERE k % 5 = 4;
0|NULL|0
-- SPARK-41035
SELECT k, count(DISTINCT 7), count(DISTINCT k + 1, 7) FROM b GROUP BY k;
1|1|1
SELECT size(collect_set(d)), mode(d), size(array_distinct(collect_list(d))), mode(CAST(CAST(d = 0 AS STRING) || CAST(d = 1 AS STRING) AS BINARY)) = CAST('truefalse' AS BINARY) FROM z;
3|0.0|3|true
SELECT DISTINCT size(collect_set(d) OVER ()) FROM z;
3
SELECT DISTINCT arrays_overlap(array(0D), array(d)), size(array_intersect(array(0D), array(d))), size(array_except(array(0D), array(d))), size(array_union(array(0F), array(float(d)))) FROM z WHERE d = 0;
true|1|0|1

-- Joins and set operations
SELECT k + 1 AS k FROM a EXCEPT SELECT k + 1 AS k FROM a WHERE k = 2;
2
4
SELECT * FROM (SELECT k AS K FROM a) x NATURAL JOIN (SELECT k FROM n) y;
1
SELECT count(*) FROM (SELECT k AS j FROM a) x NATURAL JOIN n;
6
SELECT name, x[0], x[0] IS NULL FROM (SELECT array(1) p, array(CAST(NULL AS INT)) q FROM v) UNPIVOT (x FOR name IN (p, q));
p|1|false
q|NULL|true
-- SPARK-37865
SELECT k, k FROM b UNION SELECT k, k + 10 FROM a WHERE k = 2;
1|1
2|12
-- SPARK-39887
SELECT k, j FROM (SELECT k, k AS j FROM b UNION ALL SELECT k, k + 10 FROM a WHERE k = 2);
1|1
1|1
2|12
SELECT j FROM (SELECT k, k AS j FROM (SELECT k, k AS j FROM b) UNION ALL SELECT k, k + 10 FROM a WHERE k = 2) GROUP BY k, j;
1
12
-- SPARK-44251
SELECT explode(array(k)) FROM n FULL JOIN (SELECT coalesce(k, 0) k FROM a) x USING (k);
1
2
3
NULL
-- SPARK-41162
WITH d AS (SELECT DISTINCT k FROM a) SELECT * FROM (SELECT k + 1 AS k FROM d) x LEFT ANTI JOIN d USING (k);
4
-- SPARK-38570
SELECT u.k FROM (SELECT k, p FROM parts UNION ALL SELECT k, 2 p FROM b) u JOIN a ON u.p = a.k WHERE a.k % 2 = 0;
1
1
2
SELECT u.k FROM (SELECT k, p FROM files UNION ALL SELECT k, 2 p FROM files WHERE k = 1) u JOIN (SELECT k, k * 2 j FROM a) d ON u.p = d.k WHERE j = 4;
1
2

-- Expressions, with SPARK-39476, SPARK-45786, SPARK-39107 and SPARK-40213
SELECT CAST(CAST(i AS FLOAT) AS DOUBLE) - 16777000, lower(upper(dotless)), concat(CAST(concat(ones, ones) AS STRING), '.') FROM v;
216.0|i|[1, 1].
SELECT try_add(big, 1) + -5, try_add(try_add(big, 1), -1), try_multiply(big, 2) * 0, try_add(big, i) + i, (big + i) + i FROM v;
NULL|NULL|NULL|NULL|-2113929215
SELECT count(*) FROM v WHERE CAST(i AS FLOAT) = CAST(16777216 AS FLOAT);
1
SELECT m * CAST(-12 AS DECIMAL(38,10)), regexp_replace(e, '^$', 'x'), ascii(s) FROM v;
-110083130231976019291714061058.575919|x|233
SELECT count(*) BETWEEN 700 AND 1300 FROM range(10000) WHERE rand() BETWEEN 0.4 AND 0.5;
true
SELECT count(side), count_if(first <> second) FROM (SELECT CASE floor(rand() * 2) WHEN 0 THEN 'heads' WHEN 1 THEN 'tails' END side, rand() first, rand() second FROM range(100));
100|100
SELECT size(filter(sequence(1, 10000), x -> rand() BETWEEN 0.4 AND 0.5)) BETWEEN 700 AND 1300;
true
SELECT count(*) FROM range(500) WHERE IF(rand() < 0.5, 'ax', 'xb') LIKE 'a%b' OR transform(array(id), x -> IF(rand() < 0.5, 1, 9))[0] BETWEEN 4 AND 6;
0
SELECT count_if(IF(rand() < 0.5, 1, 9) BETWEEN 4 AND 6), count(DISTINCT uuid()), count_if(hit) FROM range(500) LATERAL VIEW explode(array(IF(rand() < 0.5, 1, 9) BETWEEN 4 AND 6)) AS hit;
0|500|0
SELECT count(*) FROM range(500) WHERE IF(rand() < 0.5, 1, 9) NOT IN (SELECT 1 UNION SELECT 9);
0
SELECT count_if(NOT hit), count(hit) BETWEEN 150 AND 350 FROM (SELECT IF(rand() < 0.5, 1, NULL) IN (SELECT id FROM range(9)) hit FROM range(500));
0|true
SELECT count_if(hit) FROM (SELECT (SELECT max(IF(rand() < 0.5, 1, 9)) FROM range(500) r WHERE r.id = o.id) BETWEEN 4 AND 6 hit FROM range(500) o);
0

-- What Spark 3.5 adds: merged subqueries, named queries that are computed once, limits of window groups, empty stages,
-- unwrapped casts, bloom filters and new SQL.
SELECT (SELECT count(DISTINCT k) FROM files), (SELECT count(DISTINCT k % 2) FROM files), (SELECT sum(k) FROM files), (SELECT sum(k) FROM files WHERE k > 1);
3|2|6|5
!plan mergedValue
SELECT * FROM (WITH r AS (SELECT k, rand() x FROM a) SELECT (SELECT count(x) FROM r), (SELECT sum(k) FROM r), count(*) FROM r JOIN r s USING (x)) LIMIT 5;
3|6|3
SELECT d, r FROM (SELECT abs(d) d, rank() OVER (PARTITION BY d ORDER BY CAST(d AS STRING)) r FROM z) WHERE r = 1;
0.0|1
0.0|1
1.0|1
NaN|1
NaN|1
!plan WindowGroupLimit
SELECT count(*), count(e.k), max(a.k) FROM a FULL JOIN (SELECT k FROM a WHERE k % 5 = 4 GROUP BY k) e USING (k) WHERE a.k NOT IN (SELECT k FROM a WHERE k % 5 = 4);
3|0|3
SELECT k, CAST(k AS DECIMAL(12,2)) > 1.005, CAST(k AS BIGINT) NOT IN (4294967297, 5000000000), CAST(k AS DOUBLE) <=> 1.5, CAST(k AS DOUBLE) < double('NaN') FROM n;
1|false|true|false|true
NULL|NULL|NULL|false|NULL
SELECT j, twice, count(*) FROM (SELECT DISTINCT k + 1 j, j * 2 twice FROM a ORDER BY j LIMIT 5 OFFSET 1) GROUP BY ALL;
3|6|1
4|8|1
SELECT median(k), median(DISTINCT k), percentile_cont(0.25) WITHIN GROUP (ORDER BY k DESC), percentile_disc(0.25) WITHIN GROUP (ORDER BY k DESC), mode(k), try_sum(k * 2305843009213693952) FROM (SELECT k FROM a UNION ALL SELECT k FROM b);
1.0|2.0|2.0|2.0|1|NULL
SET spark.sql.autoBroadcastJoinThreshold = -1;
SET spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold = 0;
SELECT count(*) FROM z JOIN (SELECT CAST(k - 1 AS DOUBLE) d FROM a WHERE k < 2) y USING (d);
3
SELECT count(*), count(y.k) FROM a LEFT JOIN (SELECT k FROM files WHERE k < 2) y USING (k);
3|1
SELECT count(*) FROM a JOIN (SELECT k FROM n WHERE k < 2) y USING (k);
1
!plan might_contain
RESET spark.sql.autoBroadcastJoinThreshold;

-- Windows and order
SELECT big, count(*) OVER (ORDER BY big RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING) FROM v;
2147483647|1
SELECT t, count(*) OVER (ORDER BY t DESC RANGE 200 PRECEDING), rank() OVER (ORDER BY t DESC) FROM (SELECT CAST(k * 120 - 240 AS TINYINT) t FROM a) ORDER BY t;
-120|2|3
0|2|2
120|1|1
SELECT count(*) OVER (ORDER BY 9223372036854775804 + k RANGE 1 PRECEDING) c FROM a ORDER BY c;
1
2
2
SELECT count(*) OVER (ORDER BY 9223372036854775804 + k RANGE BETWEEN CURRENT ROW AND 1 FOLLOWING) FROM a;
!error NOT_SUPPORTED Order the window by CAST(... AS DECIMAL(20))
SELECT count(*) OVER (ORDER BY CAST(9223372036854775804 + k AS DECIMAL(20)) RANGE BETWEEN CURRENT ROW AND 1 FOLLOWING) c FROM a ORDER BY c;
1
2
2
SELECT explode(array(k, -k)), max(k) top, count(*) OVER () FROM a GROUP BY k HAVING top > 2;
3|3|1
-3|3|1
SELECT explode(array(k, -k)) x, count(*) OVER () FROM a GROUP BY k HAVING x > 2;
!error COLUMN_NOT_FOUND `x`
-- SPARK-39867
SELECT k FROM (SELECT k FROM a SORT BY k DESC LIMIT 1) ORDER BY k;
3
-- SPARK-40588
CREATE TABLE ordered (x BIGINT, p BIGINT) USING parquet PARTITIONED BY (p);
INSERT INTO ordered SELECT * FROM (SELECT id * 7919 % 1000 x, id % 2 p FROM range(1000) DISTRIBUTE BY p) SORT BY p, x;
SELECT x FROM ordered WHERE p = 0 LIMIT 3;
0
2
4
-- SPARK-39835
EXPLAIN SELECT k FROM (SELECT k FROM a ORDER BY k DESC) SORT BY k;
!has rangepartitioning
-- SPARK-40089
SET spark.sql.shuffle.partitions = 1;
SELECT d FROM w ORDER BY d;
1.00
999999999999999999.50
999999999999999999.99
-- Spark fills a CHAR or VARCHAR column that an INSERT leaves out with a NULL of a type that no plan may hold.
CREATE TABLE texts (k INT, c CHAR(2), v VARCHAR(5), a ARRAY<VARCHAR(5)>) USING parquet;
INSERT INTO texts (k) VALUES (1);
INSERT INTO texts BY NAME SELECT 2 AS k, 'x' AS v;
INSERT INTO texts (k, v) VALUES (3, 'too long');
!error INVALID_VALUE length
SELECT k, c IS NULL, coalesce(v, 'none'), a IS NULL FROM texts ORDER BY k;
1|true|none|true
2|true|x|true

-- Spark refuses to write a day that older readers would take for another.
CREATE TABLE ancient USING parquet AS SELECT DATE '1500-03-01' AS d;
!error INVALID_VALUE 1582

-- Each use of a view has its own computed columns, in a subquery too.
CREATE VIEW counted AS SELECT CAST(id AS INT) AS k FROM range(3);
SELECT k FROM counted a WHERE EXISTS (
  SELECT 1 FROM (SELECT DISTINCT k + 1 AS next FROM counted b WHERE b.k = a.k) JOIN counted c ON next = c.k);
0
1
