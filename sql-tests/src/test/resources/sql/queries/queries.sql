-- What Spark 3.2 to 3.5 added to queries, on a partitioned table.
CREATE TABLE cdr (k INT, kind STRING, calls INT, texts INT, at TIMESTAMP) PARTITIONED BY (day DATE)
TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='2025-02-01, 2025-03-01, 2025-04-01', 'SORT_COLUMNS'='k', 'MAPPING.at'='to_date(at)');
INSERT INTO cdr VALUES (1, 'Voice', 10, 0, '2025-01-15 08:00:00'), (2, 'voice', 20, 4, '2025-02-01 09:00:00'),
(3, 'data', 30, NULL, '2025-02-10 10:30:00'), (4, 'VOICE', 70, 0, '2025-02-28 23:00:00'), (5, NULL, 2147483647, 1, '2025-03-01 00:00:00');
CREATE VIEW february AS SELECT * FROM cdr WHERE at >= '2025-02-01' AND at < '2025-03-01';

SELECT lower(kind), sum(calls) FROM february GROUP BY ALL ORDER BY ALL DESC;
voice|90
data|30
!partitions 1/4
SELECT k, calls * 2 AS doubled, doubled + 1 FROM cdr WHERE k = 2;
2|40|41
!route lookup
SELECT sum(calls) AS total, total / count(*) FROM february;
120|40.0
!partitions 1/4
SELECT c.k, later.n FROM february c, LATERAL (SELECT count(*) AS n FROM february o WHERE o.k > c.k) later;
2|2
3|1
4|0
-- The subquery scans the table again, and is pruned too.
SELECT k, twice FROM february LEFT JOIN LATERAL (SELECT texts * 2 AS twice) ON twice > 0;
2|8
3|NULL
4|NULL
!partitions 2/8

SELECT k FROM february ORDER BY k LIMIT 1 OFFSET 1;
3
!partitions 1/4
SELECT k FROM cdr WHERE k BETWEEN 1 AND 5 ORDER BY k DESC LIMIT 2 OFFSET 1;
4
3
SELECT k FROM cdr WHERE k IN (1, 2, 3) ORDER BY k OFFSET 2;
3
SELECT k FROM cdr WHERE kind ILIKE 'vOi%';
1
2
4
SELECT k FROM february WHERE kind NOT ILIKE ANY ('v%', 'VO%');
3
!partitions 1/4

SELECT k, what, n FROM february UNPIVOT (n FOR what IN (calls, texts)) WHERE k < 4;
2|calls|20
2|texts|4
3|calls|30
!partitions 1/4
SELECT what, n FROM cdr UNPIVOT INCLUDE NULLS (n FOR what IN (calls AS c, texts AS t)) WHERE day = '2025-02-10';
c|30
t|NULL
!partitions 1/4
SELECT k, part FROM february, LATERAL explode(array(calls, texts)) AS parts (part) WHERE k = 2;
2|20
2|4
!partitions 1/4
SELECT k FROM cdr JOIN explode(array(1, 5, 9)) AS wanted (k) USING (k);
1
5

SELECT k, try_add(calls, texts), try_divide(calls, texts), try_cast(kind AS INT), try_element_at(array(k), 2) FROM cdr WHERE k IN (4, 5);
4|70|NULL|NULL|NULL
5|NULL|2.147483647E9|NULL|NULL
SELECT try_sum(calls * 4294967296), try_to_number('1,200', '9,999'), try_to_timestamp('never') FROM cdr;
NULL|1200|NULL
SELECT median(calls), percentile_cont(0.25) WITHIN GROUP (ORDER BY calls), percentile_disc(0.25) WITHIN GROUP (ORDER BY calls DESC),
mode(lower(kind)), any_value(month(day)), regr_count(calls, texts), sort_array(array_agg(k)) FROM february;
30.0|25.0|70.0|voice|2|2|[2, 3, 4]
!partitions 1/4
SELECT k, lag(texts) IGNORE NULLS OVER (ORDER BY k) FROM february;
2|NULL
3|4
4|4
SELECT k, timestampdiff(HOUR, TIMESTAMP '2025-02-01 00:00:00', at) FROM cdr
WHERE at >= timestampadd(DAY, 9, TIMESTAMP '2025-02-01 00:00:00') AND at < '2025-03-01';
3|226
4|671
!partitions 1/4
SELECT k FROM cdr WHERE timestampdiff(DAY, at, TIMESTAMP '2025-03-01 00:00:00') = 0;
4
5
SELECT split_part(kind, 'a', 2), startswith(kind, 'da'), contains(kind, 'x'), regexp_count(kind, 'a'), array_compact(array(calls, texts)),
to_char(calls, '000'), equal_null(texts, NULL), mask(kind, lowerChar => '*') FROM cdr WHERE k = 3;
t|true|false|2|[30]|030|true|****

-- In writes too.
CREATE TABLE totals AS SELECT lower(kind) AS kind, median(calls) AS middle FROM february GROUP BY ALL;
INSERT INTO totals SELECT kind, calls FROM cdr ORDER BY k LIMIT 1 OFFSET 3;
UPDATE totals SET middle = try_divide(middle, 0) WHERE kind ILIKE 'DATA';
SELECT * FROM totals;
voice|45.0
data|NULL
VOICE|70.0
-- Bad input to these is not put down to the engine.
SELECT * FROM range((SELECT 3));
!error INVALID_STATEMENT must be constants
SELECT hll_sketch_estimate(x'00');
!error INVALID_VALUE sketch
