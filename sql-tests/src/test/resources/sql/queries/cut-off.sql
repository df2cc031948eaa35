-- A statement that ends after a keyword changes nothing.
CREATE TABLE t (n INT, ok BOOLEAN, s STRING);
INSERT INTO t VALUES (1, true, 'a'), (2, false, 'b'), (-3, false, 'c');
DELETE FROM t WHERE;
!error SYNTAX_ERROR The statement is incomplete after WHERE (if the word is meant as an alias, write `WHERE`) at line 1, column 15
DELETE FROM t WHER;
!error SYNTAX_ERROR This DELETE has no WHERE, and would delete every row, but ends with WHER
INSERT OVERWRITE t SELECT 0, ok, s FROM t WHERE;
!error SYNTAX_ERROR incomplete after WHERE
CREATE TABLE made AS SELECT * FROM t LIMIT;
!error SYNTAX_ERROR incomplete after LIMIT
CREATE VIEW made AS SELECT * FROM t WHERE;
!error SYNTAX_ERROR incomplete after WHERE
CREATE MATERIALIZED VIEW made AS SELECT s, count(*) AS c FROM t WHERE GROUP BY s;
!error SYNTAX_ERROR incomplete after WHERE
COPY (SELECT * FROM t WHERE) TO 'nowhere';
!error SYNTAX_ERROR incomplete after WHERE
SELECT * FROM t WHERE LIMIT 1;
!error SYNTAX_ERROR incomplete after WHERE (if the word is meant as an alias, write `WHERE`) at line 1, column 17
SELECT * FROM t OUTER JOIN range(1) ON n = id;
!error SYNTAX_ERROR OUTER JOIN needs LEFT, RIGHT or FULL
SELECT count(*), sum(n) FROM t;
3|0
SET spark.sql.ansi.enabled=true;
DELETE FROM t WHERE;
!error SYNTAX_ERROR incomplete after WHERE
RESET spark.sql.ansi.enabled;
CREATE TABLE mapped (n INT) PARTITIONED BY (p INT);
CREATE MAPPING ON mapped (n) AS n DIV;
!error SYNTAX_ERROR incomplete after DIV

-- An alias that the statement uses is a name.
SELECT where.s FROM t where WHERE where.n = 1;
a

-- So is a likely name, and a word that the statement goes on after.
SELECT * FROM (SELECT 1 filter) pivot;
1
SELECT n FROM t sort GROUP BY n ORDER BY n LIMIT 1;
-3
SELECT 1 limit UNION ALL SELECT 1;
1
1
CREATE TABLE emptied AS SELECT n FROM t;
DELETE FROM emptied e;
SELECT count(*) FROM emptied;
0

-- One word in brackets is a condition, and not a list of column names.
CREATE TABLE flags AS SELECT ok FROM t;
SELECT * FROM flags WHERE (ok);
true
SELECT count(*) FROM flags WHERE (false);
0
SELECT count(*) FROM flags HAVING (false);
!empty
CREATE VIEW passed AS SELECT * FROM flags WHERE (ok);
SELECT * FROM passed;
true
DELETE FROM flags WHERE (ok);
SELECT count(*) FROM flags;
2
SELECT where.x FROM (SELECT 1) where (x);
1

-- SELECT begins a subquery, and not a list of values.
SELECT n FROM t WHERE s IN (SELECT 'b');
2
SELECT s FROM t WHERE n IN (SELECT -3) OR n IN (SELECT (1)) ORDER BY s;
a
c
SELECT s FROM t WHERE n NOT IN (SELECT +n FROM t WHERE n > 0);
c
