CREATE TABLE t (k INT, n BIGINT DEFAULT 40 + 2, s STRING NOT NULL DEFAULT 'it\'s' COMMENT 'text', d DATE DEFAULT '2025-03-01', x DOUBLE)
TBLPROPERTIES ('SORT_COLUMNS'='k');

-- Left out, in VALUES and in a SELECT list. NULL stays NULL, and a column with no default has NULL for one.
INSERT INTO t (k) VALUES (1);
INSERT INTO t VALUES (2, DEFAULT, default, DEFAULT, DEFAULT);
INSERT INTO t VALUES (3, 9007199254740993, 7, DEFAULT, 1), (4, DEFAULT, DEFAULT, '2024-02-29', DEFAULT), (5, NULL, 8, NULL, NULL);
WITH w AS (SELECT 6 AS k, 1 AS n) INSERT INTO t SELECT DISTINCT *, DEFAULT, DEFAULT, 2.5 FROM w ORDER BY ALL LIMIT 1;
INSERT INTO t (s, k, n) SELECT DEFAULT, max(k) + 1, DEFAULT FROM t HAVING count(*) > 0;
SELECT * FROM t;
1|42|it's|2025-03-01|NULL
2|42|it's|2025-03-01|NULL
3|9007199254740993|7|2025-03-01|1.0
4|42|it's|2024-02-29|NULL
5|NULL|8|NULL|NULL
6|1|it's|2025-03-01|2.5
7|42|it's|2025-03-01|NULL
INSERT INTO t (k, s) VALUES (8, DEFAULT), (9, NULL);
!error INVALID_VALUE Column s is NOT NULL
INSERT INTO t (k, n) VALUES (8, DEFAULT + 1);
!error COLUMN_NOT_FOUND DEFAULT
INSERT INTO t (n, k) SELECT DEFAULT AS n, n + 1;
!error INVALID_STATEMENT no expression can use it
INSERT INTO t (k, n) SELECT missing, DEFAULT FROM t;
!error COLUMN_NOT_FOUND missing
INSERT INTO t VALUES (8, DEFAULT);
!error INVALID_STATEMENT The rows have 2 columns

EXPLAIN INSERT INTO t (k, n) SELECT k, DEFAULT FROM t;
!has Table: script_defaults.t

UPDATE t SET n = DEFAULT, x = DEFAULT WHERE k = 3;
UPDATE t SET (s, d) = (DEFAULT, DEFAULT) WHERE spark_catalog.script_defaults.t.k = 5;
SELECT * FROM t WHERE k IN (3, 5);
3|42|7|2025-03-01|NULL
5|NULL|it's|2025-03-01|NULL

-- A default follows its column, and changes no existing row.
ALTER TABLE t ALTER COLUMN n SET DEFAULT -1;
ALTER TABLE t CHANGE n amount BIGINT;
ALTER TABLE t ALTER COLUMN d DROP DEFAULT;
ALTER TABLE t CHANGE COLUMN x SET DEFAULT 0.5;
INSERT INTO t (k) VALUES (8);
SELECT * FROM t WHERE k IN (1, 8);
1|42|it's|2025-03-01|NULL
8|-1|it's|NULL|0.5
SHOW CREATE TABLE t;
!has `amount` BIGINT DEFAULT -1,
!has `s` STRING NOT NULL DEFAULT 'it\'s' COMMENT 'text',
!has `d` DATE,
DESCRIBE EXTENDED t;
!has # Column Default Values
!has amount|bigint|-1
DESCRIBE t x;
col_name|x
data_type|double
comment|NULL
default|0.5

-- LIKE copies defaults. AS SELECT does not, from a table of Spark's either.
CREATE TABLE alike LIKE t;
INSERT INTO alike (k) VALUES (1);
SELECT * FROM alike;
1|-1|it's|NULL|0.5
CREATE TABLE plain (k INT, n INT DEFAULT 5) USING parquet;
CREATE TABLE selected AS SELECT t.amount, plain.n FROM t, plain;
SHOW CREATE TABLE selected;
!lacks DEFAULT

-- The existing rows get a new column's default, and filters, indexes and lookups find it.
ALTER TABLE t ADD COLUMNS (tier SMALLINT NOT NULL DEFAULT 3, note STRING, tags ARRAY<STRING> DEFAULT array('new'));
ALTER TABLE t ALTER COLUMN tier SET DEFAULT 4;
ALTER TABLE t ALTER COLUMN tier TYPE INT;
INSERT INTO t (k) VALUES (9);
SELECT tier, note, tags[0], count(*) FROM t WHERE tier IN (3, 4) GROUP BY ALL;
3|NULL|new|8
4|NULL|new|1
CREATE INDEX tiers ON t (tier);
SELECT k FROM t WHERE tier = 3 AND k > 6;
7
8
!route lookup
ALTER TABLE t DROP COLUMNS IF EXISTS (absent, tags);
ALTER TABLE t ADD COLUMNS (tags INT);
INSERT INTO t (k) VALUES (10);
SELECT count(tags) FROM t;
0
ALTER TABLE t DROP COLUMN absent;
!error COLUMN_NOT_FOUND absent

CREATE TABLE kinds (k INT, b BINARY DEFAULT unbase64('QQ=='), a ARRAY<INT> DEFAULT transform(array(1, 2), x -> x + 1), m DECIMAL(5,1) DEFAULT 1.25);
INSERT INTO kinds (k, m) SELECT /*+ REPARTITION(2) */ id, DEFAULT FROM range(1) DISTRIBUTE BY id;

FROM range(1) INSERT INTO kinds (k, m) SELECT 1, DEFAULT;
INSERT INTO kinds (k, m) SELECT row_number() OVER (ORDER BY id) + 1, DEFAULT FROM range(1);
INSERT INTO kinds (k, m) SELECT explode(array(3)), DEFAULT;
INSERT INTO kinds (k, m) SELECT id DIV 2 + 4, DEFAULT FROM range(2) GROUP BY ALL;
INSERT INTO kinds (k) VALUES (DEFAULT);
SELECT b, a, m, count(*), sum(k) FROM kinds GROUP BY ALL;
X'41'|[2, 3]|1.3|6|10
INSERT INTO kinds (k, k) VALUES (1, DEFAULT);
!error INVALID_STATEMENT given twice

-- The clock is read once for a statement, in the writer's zone.
CREATE TABLE stamped (given TIMESTAMP, at TIMESTAMP DEFAULT current_timestamp(), day DATE DEFAULT current_date);
SET spark.sql.session.timeZone=Pacific/Kiritimati;
INSERT INTO stamped (given) SELECT now() FROM range(2);
INSERT INTO stamped VALUES (now(), DEFAULT, DEFAULT);
SELECT count(*) FROM stamped WHERE given = at AND day = to_date(at) AND at BETWEEN now() - INTERVAL 10 MINUTES AND now();
3
SET spark.sql.session.timeZone=UTC;

-- To write a default takes no more than INSERT, and to change one takes ALTER.
CREATE TABLE signed (k INT, author STRING DEFAULT 'nobody');
GRANT INSERT ON signed TO USER dora;
INSERT INTO signed (k) VALUES (1);
!as dora
SELECT author FROM signed;
nobody
ALTER TABLE signed ALTER COLUMN author DROP DEFAULT;
!as dora
!error PERMISSION_DENIED ALTER
GRANT SELECT (k) ON t TO USER dora;
INSERT INTO signed SELECT k + 1, DEFAULT FROM t WHERE k = 1;
!as dora
INSERT INTO signed SELECT amount, DEFAULT FROM t;
!as dora
!error PERMISSION_DENIED only these columns

-- Spark's own tables have defaults too.
INSERT INTO plain (k) VALUES (1);
INSERT INTO plain VALUES (2, DEFAULT);
INSERT INTO plain BY NAME SELECT 0 AS n, 3 AS k;
ALTER TABLE plain ADD COLUMNS (s STRING DEFAULT 'old');
SELECT * FROM plain WHERE s = 'old';
1|5|old
2|5|old
3|0|old

-- A default places a row, and a mapping computes from one.
CREATE TABLE regions (k INT, region STRING DEFAULT 'north') PARTITIONED BY (region);
INSERT INTO regions (k) VALUES (1);
INSERT INTO regions PARTITION (region = 'south') VALUES (DEFAULT);
SELECT k FROM regions WHERE region = 'north';
1
!partitions 1/2
CREATE MAPPING ON regions (k) AS if(k = 1, 'north', 'south');
!error INVALID_MAPPING region has a default
CREATE TABLE cdr (k INT, at TIMESTAMP DEFAULT '2025-02-10 08:00:00') PARTITIONED BY (day DATE)
TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='2025-02-01, 2025-03-01', 'MAPPING.at'='to_date(at)');
INSERT INTO cdr (k) VALUES (1);
INSERT INTO cdr VALUES (2, DEFAULT, DEFAULT), (3, '2025-01-05 00:00:00', DEFAULT), (4, '2025-01-06 00:00:00', DEFAULT);
UPDATE cdr SET at = DEFAULT WHERE k = 4;
UPDATE cdr SET day = DEFAULT;
SELECT k, day FROM cdr WHERE at >= '2025-02-01' AND at < '2025-03-01';
1|2025-02-10
2|2025-02-10
4|2025-02-10
!partitions 1/3
INSERT INTO cdr PARTITION (day = '2025-01-01') (k) VALUES (5);
!error MAPPING_VIOLATED at is 2025-02-10
INSERT INTO cdr VALUES (5, DEFAULT, DEFAULT), (6, DEFAULT, '2025-02-10');
!error NOT_SUPPORTED in all rows or in none
ALTER TABLE cdr ALTER COLUMN day SET DEFAULT current_date;
!error INVALID_TABLE_DEFINITION a declared mapping computes it

-- A column with the name comes before the word.
CREATE TABLE named (k INT DEFAULT 1, default INT DEFAULT 2);
INSERT INTO named (default) VALUES (7);
INSERT INTO named SELECT default, default + 1 FROM named;
UPDATE named SET k = default WHERE default = 8;
INSERT INTO named VALUES (0, DEFAULT);
SELECT k, default FROM named;
1|7
8|8
0|2

-- What no write could use is refused when it is declared.
CREATE TABLE bad (n INT DEFAULT 'x');
!error INVALID_VALUE Invalid DEFAULT 'x' of column n
CREATE TABLE bad (n SMALLINT DEFAULT 40000);
!error INVALID_VALUE cannot store '40000'
CREATE TABLE bad (n INT NOT NULL DEFAULT NULL);
!error INVALID_VALUE NOT NULL
CREATE TABLE bad (s STRING DEFAULT repeat('x', 32001));
!error INVALID_VALUE the limit is 32000
CREATE TABLE long_text (s STRING DEFAULT repeat('x', 32001)) TBLPROPERTIES ('LONG_STRING_COLUMNS'='s');
CREATE TABLE bad (d DATE DEFAULT date_add(DATE '9999-12-31', 1));
!error INVALID_VALUE years run from 1 to 9999
CREATE TABLE bad (s STRING DEFAULT uuid());
!error INVALID_TABLE_DEFINITION one value for all rows
CREATE TABLE bad (s STRING DEFAULT current_user());
!error NOT_SUPPORTED cannot be current_user
CREATE TABLE bad (n INT DEFAULT (SELECT max(k) FROM t));
!error INVALID_TABLE_DEFINITION subquery
CREATE TABLE bad (n INT DEFAULT count(1));
!error INVALID_TABLE_DEFINITION aggregate
CREATE TABLE bad (k INT, n INT DEFAULT k);
!error COLUMN_NOT_FOUND Invalid DEFAULT k
CREATE TABLE bad (s STRING DEFAULT java_method('java.lang.Math', 'abs', -1));
!error NOT_ALLOWED java_method
ALTER TABLE t ALTER COLUMN k SET DEFAULT DATE '2025-01-01';
!error INVALID_VALUE Cannot write DATE to column k
ALTER TABLE t ADD COLUMNS (fine INT DEFAULT 1, wrong STRING DEFAULT '@NU#LL$!');
!error INVALID_VALUE read back as NULL
SHOW COLUMNS IN t;
!lacks fine
ALTER TABLE t ADD COLUMNS (early INT DEFAULT 1 FIRST);
!error NOT_SUPPORTED FIRST
CREATE TABLE bad (k INT, n INT GENERATED ALWAYS AS (k + 1));
!error NOT_SUPPORTED GENERATED ALWAYS AS

-- A field and a column with a default, in one statement.
CREATE TABLE grown AS SELECT named_struct('a', 1) AS s;
ALTER TABLE grown ADD COLUMNS (s.b INT, tier INT DEFAULT 3);
SELECT s.a, s.b, tier FROM grown;
1|NULL|3
