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

-- Spark's own tables.
CREATE TABLE plain (x INT, y STRING) USING parquet;
INSERT INTO plain SELECT k, kind FROM cdr;
SELECT * FROM flows WHERE t = 'plain';
plain|x|cdr|k|COPY
plain|y|cdr|kind|COPY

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
