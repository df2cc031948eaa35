-- Spark accepts a correlated IN or EXISTS in a join's condition, and then fails to run it.
CREATE TABLE a AS SELECT * FROM VALUES (1), (2), (3) AS t (k);
CREATE TABLE b AS SELECT * FROM VALUES (1), (2), (4) AS t (k);
CREATE TABLE c AS SELECT * FROM VALUES (1, 1), (1, 1), (2, NULL), (3, 4) AS t (k, v);
SET spark.sql.shuffle.partitions = 2;

SELECT * FROM a LEFT JOIN b ON a.k = b.k AND EXISTS (SELECT 1 FROM c WHERE c.k = a.k AND v > 0);
1|1
2|NULL
3|NULL
SELECT * FROM a LEFT JOIN b ON NOT EXISTS (SELECT 1 FROM c WHERE c.v = b.k);
1|2
2|2
3|2
SELECT * FROM a FULL JOIN b ON a.k = b.k AND a.k NOT IN (SELECT v FROM c WHERE c.k = a.k);
1|NULL
2|NULL
3|NULL
NULL|1
NULL|2
NULL|4
SELECT * FROM a RIGHT JOIN b
ON a.k = b.k AND (EXISTS (SELECT 1 FROM c WHERE c.v = a.k) OR EXISTS (SELECT 1 FROM c WHERE c.v = b.k + 2));
1|1
2|2
NULL|4
SELECT * FROM a LEFT ANTI JOIN b ON a.k = b.k AND 2 IN (SELECT count(*) FROM c WHERE c.k = a.k);
2
3
SELECT * FROM a JOIN b ON EXISTS (SELECT 1 FROM c WHERE c.k = a.k AND c.v = b.k);
1|1
3|4
SELECT (SELECT count(b.k) FROM a LEFT JOIN b ON a.k = b.k AND EXISTS (SELECT 1 FROM c WHERE c.v = a.k));
1
SELECT * FROM a LEFT JOIN b ON EXISTS (SELECT 1 FROM c WHERE c.k = a.k AND c.v = b.k);
!error NOT_SUPPORTED Only in an inner join
