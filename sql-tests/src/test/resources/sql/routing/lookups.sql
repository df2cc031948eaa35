CREATE TABLE t (k STRING, msg STRING, ns BIGINT, ts TIMESTAMP) TBLPROPERTIES ('SORT_COLUMNS'='k');
INSERT INTO t VALUES ('a', 'hi 😀 there', 1700000000000000000, TIMESTAMP '2006-10-29 02:45:00'), ('a', 'plain', 5, NULL);

SELECT ns FROM t WHERE k = 'a' AND msg LIKE '%😀%';
1700000000000000000
!route lookup

-- As a decimal of this scale, the larger number would not fit.
SELECT ns FROM t WHERE k = 'a' AND ns > 0.0000123456789012345678;
5
1700000000000000000
!route lookup
SELECT ns FROM t WHERE k = 'a' AND ns > -0.0000123456789012345678 AND ns < 5.0000123456789012345678;
5
!route lookup

-- A bad constant is an error whether or not a row reaches it.
SELECT ns FROM t WHERE k = 'a' AND msg LIKE 'plain\\';
!error INVALID_STATEMENT escape character
SELECT ns FROM t WHERE k = 'none' AND msg LIKE 'plain\\';
!error INVALID_STATEMENT escape character
SELECT msg LIKE '\\p' FROM t WHERE k = 'none';
!error INVALID_STATEMENT escape character
SET spark.sql.ansi.enabled = true;
SELECT ns FROM t WHERE k = 'none' AND ns + 1 = CAST('1' AS INT);
!route lookup
SELECT ns FROM t WHERE k = 'none' AND ns + 1 = CAST('x' AS INT);
!error INVALID_VALUE 'x'
SELECT ns FROM t WHERE k = 'none' AND CAST(k AS INT) + ns = 1;
!error INVALID_VALUE 'none'

-- Spark sees that no INT is so large, and never makes the cast.
SELECT ns FROM t WHERE k = 'a' AND NOT (CAST(msg AS INT) <=> 5000000000);
5
1700000000000000000

-- A key is computed though there is nothing to sort it against.
SELECT ns FROM t WHERE k = 'a' AND ns = 5 ORDER BY CAST(msg AS INT);
!error INVALID_VALUE 'plain'
SET spark.sql.ansi.enabled = false;

-- These would stay at the time of their planning.
SELECT cast(concat('no', 'w') AS timestamp) FROM t WHERE k = 'a';
!route spark
SELECT to_date(concat(part, 'day')) FROM (SELECT k, 'to' AS part FROM t) WHERE k = 'a';
!route spark
SELECT cast('12:30' AS timestamp) FROM t WHERE k = 'a';
!route spark
SELECT TIMESTAMP '12:30' FROM t WHERE k = 'a';
!route spark
SELECT from_csv('2025,12:30', 'y INT, at TIMESTAMP') FROM t WHERE k = 'a';
!route spark
SELECT date_sub(current_date, date_format(now(), 'd')) FROM t WHERE k = 'a';
!route spark
CREATE VIEW dated AS SELECT k, DATE 'today' AS day FROM t;
SELECT day FROM dated WHERE k = 'a';
!route spark
SELECT aes_encrypt('x', '0123456789abcdef') FROM t WHERE k = 'a';
!route spark
SELECT ns FROM t WHERE k = 'a' AND ts < '2025-01-01';
!route lookup
SELECT ns FROM t WHERE k = 'a' AND ts < 'now';
1700000000000000000
!route spark

-- These would not.
CREATE VIEW aged AS SELECT k, datediff(current_date, ts) > 0 AND ts < now() AS is_old FROM t;
SELECT 'today', is_old FROM aged WHERE k = 'a' AND is_old AND unix_timestamp() > 0;
today|true
!route lookup
SELECT to_date(msg), from_json(msg, 'at TIMESTAMP').at FROM t WHERE k = 'a' AND ns = 5;
NULL|NULL
!route lookup

-- Spark alone would be wrong in the rest, so both routes are tried. On this day the clocks went back from 00:01 to 23:01.
SET spark.sql.session.timeZone = America/St_Johns;
SELECT ns FROM t WHERE k = 'a' AND to_date(ts) = DATE '2006-10-28' AND to_date(ts) < DATE '+999999-01-01';
1700000000000000000
!route lookup
SELECT ns FROM t WHERE to_date(ts) = DATE '2006-10-28' AND to_date(ts) < DATE '+999999-01-01';
1700000000000000000
!route spark
SELECT ns FROM t WHERE DATE '2006-10-29' <= to_date(ts);
!empty
SELECT ns FROM t WHERE to_date(ts) > DATE '2006-10-26';
1700000000000000000
!noplan as date

-- NULL is not less than a number beyond BIGINT.
SELECT ns FROM t WHERE k = 'a' AND nullif(ns, 5) <= 9223372036854775807.5;
1700000000000000000
!route lookup
SELECT ns, nullif(ns, 5) <= 9223372036854775807.5, -9223372036854775809 > nullif(ns, 5) + 1 FROM t;
5|NULL|NULL
1700000000000000000|true|false
!route spark
