-- Spark's newer keywords are still names.
CREATE TABLE identifier (identifier INT, offset INT, default INT, user STRING);
INSERT INTO identifier (identifier, offset, default, user) VALUES (1, 2, 3, 'u');
SELECT identifier, offset, default, user FROM identifier identifier;
1|2|3|u
WITH identifier (a) AS (SELECT 4) SELECT lateral.a FROM identifier lateral JOIN range(1) AS unpivot;
4
SELECT datediff(year, month) FROM VALUES (DATE '2025-03-02', DATE '2025-03-01') AS t (year, month);
1
SET spark.sql.ansi.enabled=true;
SELECT offset FROM identifier within;
2
SELECT minus.identifier FROM identifier minus;
1
RESET spark.sql.ansi.enabled;

-- A common table that nothing reads is not looked at. One that only a subquery or another table reads is kept.
WITH gone AS (SELECT * FROM missing), too AS (SELECT * FROM gone) SELECT 1;
1
WITH one AS (SELECT 1 AS n), gone AS (SELECT nothing), two AS (SELECT n + 1 AS n FROM one) SELECT (SELECT max(n) FROM two);
2
SELECT n FROM range(1), LATERAL (WITH gone AS (SELECT * FROM missing), one AS (SELECT 1 AS n) SELECT n FROM one);
1
WITH gone AS (SELECT * FROM missing) SELECT 1 WHERE EXISTS (SELECT * FROM gone);
!error TABLE_NOT_FOUND missing

-- Listings keep their columns and rows.
USE NAMESPACE script_spark_statements;
DESCRIBE DATABASE script_spark_statements;
!first Database Name
!first Comment
!first Location
!first Owner
DESCRIBE QUERY SELECT NULL AS void, array(NULL) AS voids;
void|null|NULL
voids|array<null>|NULL
DESCRIBE FUNCTION nothing;
Function: nothing not found.
CREATE TABLE files (a INT, day STRING) USING parquet OPTIONS (compression 'snappy') PARTITIONED BY (day) TBLPROPERTIES ('external'='true');
SHOW TBLPROPERTIES files;
external|true
CREATE TABLE alike LIKE identifier TBLPROPERTIES ('owner'='ann');

-- A date in a PARTITION clause is its text.
INSERT INTO files PARTITION (day = DATE '2025-03-01') VALUES (1);
SELECT day FROM files;
2025-03-01
INSERT INTO files PARTITION (day = DATE 'never') VALUES (1);
!error SYNTAX_ERROR never
INSERT INTO files PARTITION (day = X'41') VALUES (1);
!error NOT_SUPPORTED cannot be written with X

-- A message goes on after a colon at the end of its first line, but not with a plan.
CREATE TABLE two_levels (id INT) PARTITIONED BY (d STRING, r STRING) STORED AS PARQUET;
INSERT OVERWRITE TABLE two_levels PARTITION (d = 'a') SELECT 9, 'x';
!error INVALID_STATEMENT Requested partitions: d. Table partitions: d,r
CREATE VIEW too_few (a, b) AS SELECT 1 AS one;
!error INVALID_STATEMENT Data columns: `one`
SELECT to_timestamp('2025-03-01 10:00:00 x', 'yyyy-MM-dd');
!error INVALID_VALUE Fail to parse '2025-03-01 10:00:00 x'
