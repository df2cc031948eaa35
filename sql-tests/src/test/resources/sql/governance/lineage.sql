CREATE TABLE cdr (k INT, cell INT, charge INT, kind STRING) TBLPROPERTIES ('SORT_COLUMNS'='k');
INSERT INTO cdr VALUES (1, 10, 5, 'voice');
CREATE TABLE cells USING parquet AS SELECT 10 AS cell, 'north' AS region;
CREATE TEMPORARY VIEW flows AS SELECT target_table t, target_column, source_table, source_column, relation
FROM system.column_lineage WHERE target_database = 'script_lineage';

-- A join counts as one in WHERE too, and HAVING on a sum filters no column.
CREATE TABLE totals AS SELECT upper(region) AS area, sum(charge) AS total FROM cdr, cells
WHERE cdr.cell = cells.cell AND kind = 'voice' GROUP BY region HAVING sum(charge) > 0;
SELECT * FROM flows WHERE t = 'totals';
totals|area|cells|region|COMPUTE
totals|total|cdr|charge|AGGREGATE
totals|NULL|cdr|cell|JOIN
totals|NULL|cells|cell|JOIN
totals|NULL|cdr|kind|FILTER
totals|NULL|cells|region|GROUP

-- Columns go by position, through unions, common tables and views.
CREATE VIEW priced (id, price) AS SELECT k, charge * 2 FROM cdr;
CREATE TABLE copied (a INT, b INT);
WITH w AS (SELECT cell, cell FROM cells) INSERT INTO copied (b, a) SELECT id, price FROM priced UNION ALL SELECT * FROM w;
SELECT * FROM flows WHERE t IN ('priced', 'copied');
priced|id|cdr|k|COPY
priced|price|cdr|charge|COMPUTE
copied|b|priced|id|COPY
copied|b|cdr|k|COPY
copied|b|cells|cell|COPY
copied|a|priced|price|COPY
copied|a|cdr|charge|COMPUTE
copied|a|cells|cell|COPY

-- A MERGE has what each of its clauses sets, and not the columns that it leaves alone.
CREATE TABLE merged (id INT, amount INT, note STRING);
MERGE INTO merged USING cdr ON id = k WHEN MATCHED AND kind = 'voice' THEN UPDATE SET amount = amount + charge
WHEN NOT MATCHED THEN INSERT (id) VALUES (cell);
SELECT * FROM flows WHERE t = 'merged';
merged|amount|merged|amount|COMPUTE
merged|amount|cdr|charge|COMPUTE
merged|id|cdr|cell|COPY
merged|NULL|merged|id|JOIN
merged|NULL|cdr|k|JOIN
merged|NULL|cdr|kind|FILTER

-- Spark's own tables.
CREATE TABLE plain (x INT, y STRING) USING parquet;
INSERT INTO plain SELECT k, kind FROM cdr;
SELECT * FROM flows WHERE t = 'plain';
plain|x|cdr|k|COPY
plain|y|cdr|kind|COPY
CREATE TABLE parted USING parquet PARTITIONED BY (p) AS SELECT k AS p, kind AS q FROM cdr;
CREATE TABLE hives STORED AS ORC AS SELECT charge AS c FROM cdr;
CREATE TABLE named (x INT, y STRING) USING parquet;
INSERT INTO named BY NAME SELECT kind AS y, cell AS x FROM cdr;
SELECT * FROM flows WHERE t IN ('parted', 'hives', 'named');
parted|p|cdr|k|COPY
parted|q|cdr|kind|COPY
hives|c|cdr|charge|COPY
named|x|cdr|cell|COPY
named|y|cdr|kind|COPY

-- A common table that is named twice gives each reader its own columns, and one that is not named gives none.
CREATE VIEW twice AS WITH c (a, b) AS (SELECT k, charge FROM cdr), unused AS (SELECT upper(region) FROM cells)
SELECT one.a, other.b FROM c one JOIN c other ON one.a = other.a LIMIT 5 OFFSET 1;
SELECT * FROM flows WHERE t = 'twice';
twice|a|cdr|k|COPY
twice|b|cdr|charge|COPY
twice|NULL|cdr|k|JOIN

-- Lateral subqueries, lateral aliases and table functions.
CREATE VIEW beside AS SELECT l.place, l.id, charge * 2 AS doubled, doubled + l.id AS more, letter
FROM cdr, LATERAL (SELECT region AS place, k AS id FROM cells WHERE cells.cell = cdr.cell) l, LATERAL explode(split(kind, '')) e(letter);
SELECT * FROM flows WHERE t = 'beside';
beside|place|cells|region|COPY
beside|id|cdr|k|COPY
beside|doubled|cdr|charge|COMPUTE
beside|more|cdr|charge|COMPUTE
beside|more|cdr|k|COMPUTE
beside|letter|cdr|kind|COMPUTE
beside|NULL|cdr|cell|JOIN
beside|NULL|cells|cell|JOIN

-- UNPIVOT and stack put several columns under one another.
CREATE VIEW stacked AS SELECT id, what, amount, n, word FROM (SELECT k AS id, cell, charge, kind FROM cdr)
UNPIVOT INCLUDE NULLS (amount FOR what IN (cell, charge)) LATERAL VIEW stack(2, id, kind, 0, 'none') s AS n, word;
SELECT * FROM flows WHERE t = 'stacked';
stacked|id|cdr|k|COPY
stacked|amount|cdr|cell|COPY
stacked|amount|cdr|charge|COPY
stacked|n|cdr|k|COMPUTE
stacked|word|cdr|kind|COMPUTE

-- ALL stands for the columns that it takes, and a function that Spark replaces has the ancestors of its arguments.
CREATE VIEW summed AS SELECT mask(kind, upperChar => 'U') AS masked, try_sum(charge) FILTER (WHERE k > 0) AS total,
percentile_cont(0.5) WITHIN GROUP (ORDER BY cell) AS middle FROM spark_catalog.script_lineage.cdr GROUP BY ALL ORDER BY ALL;
SELECT * FROM flows WHERE t = 'summed';
summed|masked|cdr|kind|COMPUTE
summed|total|cdr|charge|AGGREGATE
summed|total|cdr|k|AGGREGATE
summed|middle|cdr|cell|AGGREGATE
summed|NULL|cdr|kind|GROUP
summed|NULL|cdr|kind|SORT

-- UPDATE and DELETE give what the statement names, not the rewriting of files.
UPDATE cdr SET charge = charge + k WHERE kind = 'voice';
DELETE FROM cdr WHERE cell NOT IN (SELECT cell FROM cells);
SELECT * FROM flows WHERE t = 'cdr';
cdr|charge|cdr|charge|COMPUTE
cdr|charge|cdr|k|COMPUTE
cdr|NULL|cdr|kind|FILTER
cdr|NULL|cdr|cell|FILTER
cdr|NULL|cells|cell|FILTER

-- Neither a failure nor EXPLAIN leaves any.
INSERT INTO totals SELECT raise_error('no'), k FROM copied, cdr;
!error INVALID_VALUE no
EXPLAIN INSERT INTO totals SELECT 'x', a FROM copied;
ALTER TABLE totals RENAME TO sums;
ALTER TABLE IF EXISTS totals RENAME TO sums;
SELECT source_table, target_table, operation, statements FROM system.table_lineage
WHERE target_database = 'script_lineage' AND target_table IN ('totals', 'sums');
cdr|totals|CREATE_TABLE|1
cells|totals|CREATE_TABLE|1
totals|sums|RENAME|1

-- Queries, lookups among them, are kept singly and counted. A result's column is known by its position.
GRANT SELECT (k, charge) ON cdr TO lena;
GRANT SELECT ON sums TO lena;
SELECT charge + 1 FROM cdr WHERE k = 1;
!as lena
!route lookup
SELECT charge + 1 FROM cdr WHERE k = 2;
!as lena
!route lookup
SELECT k FROM cdr ORDER BY charge;
!as lena
SELECT operation, source_column, target_column, relation, count(DISTINCT query_id) FROM system.lineage GROUP BY 1, 2, 3, 4;
!as lena
SELECT|NULL|NULL|TABLE|3
SELECT|charge|1|COMPUTE|2
SELECT|k|NULL|FILTER|2
SELECT|k|1|COPY|1
SELECT|charge|NULL|SORT|1
SELECT column_name, purpose, statements FROM system.column_usage WHERE purpose <> 'SELECT';
!as lena
k|FILTER|2
k|JOIN|2
charge|SORT|1
SELECT * FROM flows;
!as lena
cdr|charge|cdr|charge|COMPUTE
cdr|charge|cdr|k|COMPUTE

-- A table that is created again has none of its namesake's sources.
CREATE TABLE again AS SELECT k FROM cdr;
SELECT source_table FROM system.table_lineage WHERE target_table = 'again';
cdr
DROP TABLE again;
CREATE TABLE again (k INT);
SELECT count(*) FROM system.table_lineage WHERE target_table = 'again';
0
