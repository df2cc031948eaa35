-- One query a line, on the table of setup.sql. Rows are compared in order, and so are the columns' names.

-- Names
SELECT id FROM calls WHERE "status" = 'ok' ORDER BY id
SELECT "id" AS "a ""b"" `c`", id + 1, c."status", id x FROM "calls" "c" WHERE "status" IN ('it''s', 'a\b') ORDER BY 1
SELECT *, 1 FROM calls ORDER BY id
SELECT c.*, -id FROM (SELECT id, seconds FROM calls) c (id, s) /* comment */ ORDER BY id DESC -- comment
SELECT "missing" FROM calls
SELECT id FROM calls WHERE call_day = '2025-01-31'
SELECT id FROM calls WHERE "status" = 1

-- Order, limits and offsets
SELECT seconds FROM calls ORDER BY seconds
SELECT seconds FROM calls ORDER BY seconds DESC
SELECT charge FROM calls ORDER BY charge DESC NULLS FIRST LIMIT 3
SELECT id FROM calls ORDER BY seconds / 2 DESC, id LIMIT ALL
SELECT id FROM calls ORDER BY id LIMIT 0
SELECT id FROM calls ORDER BY seconds OFFSET 1 LIMIT 2
SELECT id, id FROM calls ORDER BY 1 DESC OFFSET 3 ROWS
SELECT id FROM calls ORDER BY id OFFSET 9
trino: SELECT sum(id) FROM (SELECT id FROM calls ORDER BY id DESC OFFSET 2) t WHERE id <> 3
SELECT x FROM (SELECT 3 x UNION ALL SELECT 1 UNION ALL SELECT 2) t ORDER BY x OFFSET 1 LIMIT 50
SELECT id FROM calls ORDER BY id FETCH FIRST 2 ROWS ONLY

-- Expressions on columns, which run as generated code
SELECT seconds / 2, seconds % 2, -seconds, charge / 3, charge * charge, charge + id, signal / 0, CAST(charge AS INTEGER), try(id / seconds), try_cast("status" AS INTEGER), CASE WHEN seconds <> 0 THEN id / seconds END FROM calls ORDER BY id
SELECT id / seconds FROM calls
SELECT seconds * 9223372036854775807 FROM calls
SELECT signal = signal, signal > 1, signal <= 1, signal <> 0, signal >= 0, signal IN (0, nan()) FROM calls ORDER BY id
SELECT id FROM calls WHERE signal > 1 OR "status" LIKE '%\%' ORDER BY id
SELECT date_trunc('month', call_day), date_trunc('hour', started), date_add('day', id, started), date_diff('day', call_day, started), date_format(started, '%Y-%m'), year(started), CAST(started AS VARCHAR), started AT TIME ZONE 'Asia/Tokyo', started - INTERVAL '1' DAY, split("status", 'k'), upper("status"), substr("status", 2, 2) FROM calls ORDER BY id
SELECT id FROM calls WHERE started < now() - INTERVAL '1' DAY AND started >= from_iso8601_timestamp('2025-01-01T00:00:00Z') ORDER BY id

-- Aggregates
SELECT count(*), count(seconds), count(DISTINCT "status"), sum(id), sum(seconds), sum(charge), sum(signal), sum(CAST(id AS REAL)), avg(seconds), avg(charge), avg(DISTINCT charge), avg(CAST(id AS REAL)), min("status"), max(started), count_if(roaming), bool_and(roaming), bool_or(roaming), every(id > 0), approx_distinct("status"), approx_distinct(id, 0.01), approx_percentile(id, 0.5), min_by(id, seconds), max_by("status", id) FROM calls
SELECT count(*), sum(seconds), sum(charge), avg(seconds), avg(charge), min(id), count_if(roaming), bool_or(roaming), approx_distinct(id), array_agg(id), arbitrary(id), stddev(id), max_by(id, id), approx_percentile(id, 0.5) FROM calls WHERE id < 0
SELECT avg(charge), arbitrary(id / 10), count(*) FILTER (WHERE roaming), avg(seconds) FILTER (WHERE id > 1), count_if(roaming) FILTER (WHERE id > 1) FROM calls WHERE id < 4
trino: SELECT any_value(seconds) FROM calls WHERE id IN (4, 5)
SELECT sum(x) FROM (VALUES 9223372036854775807, 1) t (x)
SELECT sum(x) FROM (VALUES DECIMAL '99999999999999999999999999999999999999', 1) t (x)
SELECT sum("status") FROM calls
SELECT avg(x), avg(y) FROM (VALUES (9223372036854775807, 0.01), (9223372036854775807, 0.00)) t (x, y)
SELECT round(stddev(id), 6), round(stddev_samp(id), 6), round(stddev_pop(id), 6), round(variance(id), 6), round(var_samp(id), 6), round(var_pop(id), 6), round(corr(id * 1e0, seconds), 6), round(covar_pop(id * 1e0, seconds), 6), round(covar_samp(id * 1e0, seconds), 6) FROM calls
SELECT stddev(id), var_pop(id), corr(signal, id), covar_samp(signal, id) FROM calls WHERE id = 1
SELECT array_sort(array_agg(seconds)), array_agg(seconds ORDER BY id DESC), array_agg(id ORDER BY "status" DESC, id), array_sort(array_agg(DISTINCT "status")), array_agg(DISTINCT "status" ORDER BY "status") FROM calls
SELECT id / 2, count(*) FROM calls GROUP BY id / 2 HAVING sum(id) / 2 > 1 ORDER BY max(id) * -1
SELECT date_trunc('year', started) AS y, sum(charge) / count(*) FROM calls GROUP BY date_trunc('year', started) ORDER BY date_trunc('year', started)
SELECT upper("status"), avg(charge) FROM calls GROUP BY 1 ORDER BY avg(charge) DESC, 1
SELECT "status" AS "Status", sum(seconds) AS "total" FROM "calls" WHERE started >= TIMESTAMP '1960-01-01 00:00:00' GROUP BY "status" HAVING sum(seconds) > -10 ORDER BY sum(seconds) DESC, "Status" LIMIT 2
SELECT sum(seconds) AS seconds, max(id) AS id FROM calls GROUP BY roaming HAVING sum(seconds) > 10 AND max(id) <> 0 ORDER BY seconds
SELECT min(id) AS id FROM calls GROUP BY id / 2 HAVING max(id) = 3
SELECT 'x' AS kind, 7, count(*) FROM calls GROUP BY 1, 2
SELECT DISTINCT id / 2 FROM calls ORDER BY id / 2
SELECT "status", roaming, grouping("status", roaming), count(*) FROM calls GROUP BY ROLLUP ("status", roaming) ORDER BY 3, 1, 2
SELECT roaming, sum(id) FROM calls GROUP BY CUBE (roaming) ORDER BY 2, 1
SELECT "status", roaming, count(*) FROM calls GROUP BY GROUPING SETS (("status"), (roaming), ()) ORDER BY 1, 2, 3
SELECT count(*) FROM calls GROUP BY ()
SELECT max(signal), min(signal) FROM calls
SELECT roaming, count(*), sum(id), avg(charge) FROM calls WHERE id < 0 GROUP BY ROLLUP (roaming)
SELECT "status", roaming, count(*) FROM calls GROUP BY "status", CUBE (roaming) HAVING count(*) > 1 ORDER BY 2, 1
SELECT roaming, sum(id) FROM calls GROUP BY ROLLUP (roaming) HAVING max(id) > 3 ORDER BY count(*) DESC, 2
SELECT CASE WHEN seconds > 0 THEN seconds / 7 ELSE 0 END, count(*) FROM calls GROUP BY CASE WHEN seconds > 0 THEN seconds / 7 ELSE 0 END ORDER BY 1
SELECT CAST(started AT TIME ZONE 'Asia/Tokyo' AS DATE) AS "day", date_trunc('month', started AT TIME ZONE 'Asia/Tokyo'), count(*) FROM calls GROUP BY 1, 2 ORDER BY 2, 1
SELECT id BETWEEN seconds AND 3, (id, seconds) IN ((1, 7), (3, 1)) FROM calls ORDER BY id

-- Windows
SELECT row_number() OVER (ORDER BY seconds), rank() OVER (ORDER BY charge), dense_rank() OVER (ORDER BY charge DESC), percent_rank() OVER (ORDER BY id), cume_dist() OVER (ORDER BY id), ntile(2) OVER (ORDER BY id), lag(seconds) OVER (ORDER BY id), lead(seconds, 2, 0) OVER (ORDER BY id), first_value(seconds) OVER (ORDER BY id DESC), last_value(seconds) OVER (ORDER BY id), last_value(seconds) IGNORE NULLS OVER (ORDER BY id), nth_value(id, 2) OVER (ORDER BY id) FROM calls ORDER BY id
SELECT sum(seconds) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND CURRENT ROW), avg(charge) OVER (PARTITION BY roaming), id * 100 / sum(id) OVER (), count(*) OVER (ORDER BY id ROWS UNBOUNDED PRECEDING) FROM calls ORDER BY id
SELECT roaming, sum(sum(id)) OVER (ORDER BY roaming) FROM calls GROUP BY roaming ORDER BY 1
SELECT max(n) FROM (SELECT row_number() OVER () n FROM calls) t
trino: SELECT sum(id) OVER w, rank() OVER w FROM calls WINDOW w AS (ORDER BY id) ORDER BY id

-- Joins, subqueries and sets
SELECT a.id, b.id FROM calls a LEFT JOIN calls b ON a.id = b.id * 2 ORDER BY 1
SELECT count(*) FROM calls a JOIN calls b ON a.signal = b.signal
SELECT * FROM (SELECT id, seconds FROM calls) a FULL OUTER JOIN (VALUES (1, 'x'), (9, 'y')) b (id, v) USING (id) ORDER BY id
SELECT count(*) FROM (VALUES 1, 2) a (x), (VALUES 1) b (y) RIGHT JOIN (VALUES 5, 6) c (z) ON y = z
SELECT id, (SELECT max(id) FROM calls) / id FROM calls c WHERE EXISTS (SELECT 1 FROM calls d WHERE d.id = c.id + 1) AND id NOT IN (SELECT id FROM calls WHERE roaming) ORDER BY id
SELECT id, (SELECT count(*) FROM calls d WHERE d."status" = c."status") FROM calls c ORDER BY id
WITH a (n) AS (SELECT id FROM calls), "b c" AS (SELECT n / 2 AS h FROM a) SELECT h FROM "b c" EXCEPT SELECT 0 ORDER BY 1
SELECT 1 UNION SELECT 2.5 INTERSECT SELECT 2.5 UNION ALL (SELECT id FROM calls ORDER BY id DESC LIMIT 1) ORDER BY 1
trino: SELECT id FROM calls WHERE id = ANY (SELECT id + 3 FROM calls) AND id <> ALL (VALUES 5) ORDER BY 1
SELECT x FROM (VALUES CASE WHEN true THEN 1 END, nullif(2, 2)) t (x) ORDER BY x
VALUES (1, 'a'), (7 / 2, NULL)
SELECT a.id, b.id FROM calls a JOIN calls b ON a.seconds / 7 = b.id AND b."status" LIKE 'o%' AND a.id IN (1, 2) ORDER BY 1
SELECT id FROM calls c WHERE EXISTS (SELECT 1 FROM calls d WHERE d."status" = c."status" AND d.id > 1 AND c.id < 3) ORDER BY 1
SELECT count(*) FROM (TABLE calls) t

-- UNNEST
SELECT * FROM UNNEST(ARRAY[2, NULL, 1]) AS t (x) ORDER BY x
SELECT * FROM UNNEST(ARRAY[1, 2], ARRAY['a']) WITH ORDINALITY AS t (x, y, n) ORDER BY n
SELECT * FROM UNNEST(MAP(ARRAY['a', 'b'], ARRAY[1, 2])) t (k, v) ORDER BY k
SELECT * FROM UNNEST(ARRAY[ROW(1, 'a'), NULL]) t (x, y) ORDER BY x
SELECT c.id, u.part, n FROM calls c CROSS JOIN UNNEST(split(c."status", '''')) WITH ORDINALITY AS u (part, n) ORDER BY 1, 3
SELECT t.a, u.a, c.seconds FROM (VALUES ARRAY[1, 2], ARRAY[], NULL) t (a) CROSS JOIN UNNEST(t.a) u (a) JOIN (VALUES 1) one (n) ON true JOIN calls c ON c.id = n ORDER BY 2
SELECT c.id, d.seconds FROM calls c CROSS JOIN UNNEST(sequence(1, c.id)) u (n) JOIN calls d ON d.id = u.n + 3 WHERE c.id < 3 ORDER BY 1, 2
trino: SELECT id, part FROM calls LEFT JOIN UNNEST(split("status", 'k')) u (part) ON true ORDER BY 1, 2
SELECT id, x FROM calls, UNNEST(ARRAY[id, -id]) t (x) WHERE x < -3 ORDER BY x
SELECT * FROM UNNEST(ARRAY[1]) t (x, y)

-- Another session zone, across the night when its clocks go forward
paris: SELECT date_add('hour', 2, TIMESTAMP '2025-03-30 01:00:00'), date_diff('hour', TIMESTAMP '2025-03-30 00:00:00', TIMESTAMP '2025-03-30 12:00:00'), TIMESTAMP '2025-03-29 12:00:00' + INTERVAL '1' DAY, TIMESTAMP '2025-03-30 12:00:00' - TIMESTAMP '2025-03-30 00:00:00', to_unixtime(TIMESTAMP '2025-07-01 00:00:00'), from_unixtime(0), TIMESTAMP '2025-07-01 00:00:00.000' AT TIME ZONE 'UTC', date_trunc('day', TIMESTAMP '2025-03-30 12:00:00'), CAST(TIMESTAMP '2025-07-01 00:30:00' AS DATE), date_parse('2025-07-01', '%Y-%m-%d'), current_timezone()

-- Every aggregate on no rows, on NULL alone, on one row and on negative numbers
SELECT count(seconds), count_if(roaming), sum(seconds), avg(charge), min(seconds), max(charge), min_by(id, seconds), max_by(id, seconds), bool_and(roaming), every(roaming), bool_or(roaming), approx_distinct(seconds), arbitrary(seconds * 0), array_agg(seconds ORDER BY id), stddev(seconds), stddev_samp(seconds), stddev_pop(seconds), variance(seconds), var_samp(seconds), var_pop(seconds), corr(1e0 * id, seconds), covar_pop(1e0 * id, seconds), covar_samp(1e0 * id, seconds) FROM calls WHERE id < 0
SELECT count(seconds), count_if(roaming), sum(seconds), avg(charge), min(seconds), max(charge), min_by(id, seconds), max_by(id, seconds), bool_and(roaming), every(roaming), bool_or(roaming), approx_distinct(seconds), arbitrary(seconds * 0), array_agg(seconds ORDER BY id), stddev(seconds), stddev_samp(seconds), stddev_pop(seconds), variance(seconds), var_samp(seconds), var_pop(seconds), corr(1e0 * id, seconds), covar_pop(1e0 * id, seconds), covar_samp(1e0 * id, seconds) FROM calls WHERE id = 4
SELECT count(seconds), count_if(roaming), sum(seconds), avg(charge), min(seconds), max(charge), min_by(id, seconds), max_by(id, seconds), bool_and(roaming), every(roaming), bool_or(roaming), approx_distinct(seconds), arbitrary(seconds * 0), array_agg(seconds ORDER BY id), stddev(seconds), stddev_samp(seconds), stddev_pop(seconds), variance(seconds), var_samp(seconds), var_pop(seconds), corr(1e0 * id, seconds), covar_pop(1e0 * id, seconds), covar_samp(1e0 * id, seconds) FROM calls WHERE id = 1
SELECT count(seconds), count_if(roaming), sum(seconds), avg(charge), min(seconds), max(charge), min_by(id, seconds), max_by(id, seconds), bool_and(roaming), every(roaming), bool_or(roaming), approx_distinct(seconds), arbitrary(seconds * 0), array_agg(seconds ORDER BY id), stddev(seconds), stddev_samp(seconds), stddev_pop(seconds), variance(seconds), var_samp(seconds), var_pop(seconds), corr(1e0 * id, seconds), covar_pop(1e0 * id, seconds), covar_samp(1e0 * id, seconds) FROM calls WHERE id IN (2, 3, 4)

-- LATERAL
SELECT id, half FROM calls, LATERAL (SELECT seconds / 2 AS half) ORDER BY id
SELECT c.id, l.x, m.y FROM calls c CROSS JOIN LATERAL (SELECT c.id * 2) l (x) CROSS JOIN LATERAL (SELECT l.x + c.id) m (y) ORDER BY 1
SELECT c.id, l.n, l.total FROM calls c, LATERAL (SELECT count(*) AS n, sum(d.seconds) AS total FROM calls d WHERE d."status" = c."status" AND d.id <> c.id) l ORDER BY 1
trino: SELECT c.id, l.id FROM calls c LEFT JOIN LATERAL (SELECT d.id FROM calls d WHERE d.charge = c.charge AND d.id > c.id) l ON true ORDER BY 1
trino: SELECT c.id, l.id FROM calls c JOIN LATERAL (SELECT d.id FROM calls d WHERE d.roaming = c.roaming) l ON l.id > c.id ORDER BY 1
SELECT x FROM LATERAL (SELECT 1 AS x)
-- A name means a column of the input or of the outer query, never an alias of the same list
SELECT c.id, l.* FROM calls c, LATERAL (SELECT id * 10 AS seconds, seconds + 1 AS later) l ORDER BY 1
SELECT id + 1 AS next, next + 1 FROM calls

-- IGNORE NULLS
SELECT id, lag(seconds) IGNORE NULLS OVER (ORDER BY id), lead(seconds) IGNORE NULLS OVER (ORDER BY id), lag(seconds, 2, -1) IGNORE NULLS OVER (ORDER BY id), lead(seconds, 2, -1) IGNORE NULLS OVER (ORDER BY id), lag(seconds) RESPECT NULLS OVER (ORDER BY id) FROM calls ORDER BY id
SELECT id, lag(seconds, 0) IGNORE NULLS OVER (ORDER BY id), lead(seconds, 0, -1) IGNORE NULLS OVER (ORDER BY id), lead(seconds, 9) IGNORE NULLS OVER (ORDER BY id), lag(seconds, 1, id) IGNORE NULLS OVER (PARTITION BY id / 4 ORDER BY id), lead(seconds, 1, id) IGNORE NULLS OVER (PARTITION BY id / 5 ORDER BY id) FROM calls ORDER BY id
SELECT id, nth_value(seconds, 2) IGNORE NULLS OVER (ORDER BY id DESC), nth_value(seconds, 4) IGNORE NULLS OVER (ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING), nth_value(seconds, 2) IGNORE NULLS OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING), nth_value(seconds, 5) IGNORE NULLS OVER (ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) FROM calls ORDER BY id
SELECT sum(seconds) FILTER (WHERE roaming) OVER (ORDER BY id) FROM calls
SELECT count(DISTINCT charge) OVER () FROM calls

-- Subqueries among the selected columns, and correlations other than equality
SELECT id, seconds IN (SELECT seconds FROM calls WHERE id < 3), seconds NOT IN (SELECT seconds FROM calls WHERE id > 2), seconds IN (SELECT seconds FROM calls WHERE id < 0), EXISTS (SELECT 1 FROM calls d WHERE d.seconds > c.seconds) FROM calls c ORDER BY id
SELECT id, CASE WHEN id IN (SELECT seconds / 2 FROM calls) THEN 'yes' WHEN NOT EXISTS (SELECT 1 FROM calls d WHERE d.id > c.id) THEN 'last' END FROM calls c ORDER BY id
SELECT id, (SELECT count(*) FROM calls d WHERE d.seconds < c.seconds), (SELECT max(d.charge) FROM calls d WHERE d.id <> c.id AND d.call_day <= c.call_day) FROM calls c ORDER BY id
SELECT id FROM calls c WHERE charge >= (SELECT avg(d.charge) FROM calls d WHERE d.id < c.id) ORDER BY id
SELECT id, (SELECT sum(d.id) FROM calls d WHERE d.id / 2 = c.id / 2) FROM calls c ORDER BY id

-- OFFSET at its edges
SELECT id FROM calls ORDER BY id OFFSET 3 LIMIT 2147483647
SELECT id FROM calls ORDER BY id OFFSET 0 LIMIT 1
trino: SELECT id FROM (SELECT id FROM calls ORDER BY id OFFSET 1 LIMIT 3) t ORDER BY id DESC OFFSET 1 ROW FETCH NEXT 1 ROW ONLY

-- Prepared statements
DESCRIBE INPUT SELECT ?, id FROM calls WHERE id = ? AND ? < charge AND "status" LIKE ? AND call_day BETWEEN ? AND ? AND seconds IN (?, ?) AND substr("status", ?) = 'a'
DESCRIBE INPUT SELECT id FROM calls WHERE id IN (SELECT id FROM calls WHERE signal > ? AND roaming = ?)
trino: DESCRIBE INPUT SELECT id FROM calls WHERE started >= ? LIMIT ?
DESCRIBE OUTPUT SELECT id, "status" AS s, seconds + 1, seconds + 2 AS later, c.roaming, signal FROM calls c WHERE id = ?
DESCRIBE OUTPUT SELECT * FROM (SELECT id, count(*) AS n FROM calls GROUP BY id) ORDER BY 1

-- An operand is evaluated once
SELECT count(*) FROM UNNEST(sequence(1, 500)) t (x) WHERE IF(random() < 0.5, 1, 9) BETWEEN 4 AND 6
SELECT count(*) FROM UNNEST(sequence(1, 500)) t (x) WHERE IF(random() < 0.5, 1, 9) BETWEEN x - x + 4 AND 6
SELECT count(side), count(DISTINCT side), count(CASE WHEN other = 0 THEN 1 END) FROM (SELECT CASE random(2) WHEN 0 THEN 'heads' WHEN 1 THEN 'tails' END side, nullif(random(2), 0) other FROM UNNEST(sequence(1, 500)) t (x))
SELECT count(*) FROM UNNEST(sequence(1, 500)) t (x) WHERE IF(random() < 0.5, nan(), -1e0) > 0e0
SELECT count(*) FROM UNNEST(sequence(1, 500)) t (x) WHERE IF(random() < 0.5, 'ax', 'xb') LIKE 'a%b'
SELECT count_if(IF(random() < 0.5, 1, 9) BETWEEN 4 AND 6), count(DISTINCT uuid()), avg(nullif(random(2), 0)) FROM UNNEST(sequence(1, 500)) t (x)
SELECT cardinality(filter(sequence(1, 500), x -> IF(random() < 0.5, 1, 9) BETWEEN 4 AND 6))

-- JSON, UUIDs and times of day as keys
SELECT j, count(*) FROM (VALUES JSON '{"a":1,"b":2}', JSON '{"b":2,"a":1}') t (j) GROUP BY j
SELECT id, CAST("status" AS JSON), json_extract_scalar(CAST(MAP(ARRAY['k'], ARRAY[seconds]) AS JSON), '$.k'), url_encode("status"), CAST(started AS TIME) FROM calls WHERE id < 5 ORDER BY id
SELECT e FROM UNNEST(CAST(json_parse('[{"a":1},2]') AS ARRAY(JSON))) t (e)
SELECT min(CAST(started AS TIME)), max(CAST(started AS TIME)), count(DISTINCT CAST(started AS TIME)) FROM calls WHERE CAST(started AS TIME) > TIME '02:00' AND id < 5
presto: paris: SELECT CAST(started AS TIME) t FROM calls WHERE id = 1 UNION SELECT TIME '23:00:00.000' ORDER BY t
trino: SELECT DISTINCT u FROM (VALUES UUID 'ff000000-0000-0000-0000-000000000000', UUID '00000000-0000-0000-0000-000000000001', UUID 'FF000000-0000-0000-0000-000000000000', NULL) t (u) ORDER BY u

-- One instant in two zones is one value
SELECT to_unixtime(z), count(*) FROM (VALUES TIMESTAMP '2020-01-02 08:00:00 +08:00', TIMESTAMP '2020-01-02 00:00:00 UTC', TIMESTAMP '2020-01-02 01:00:00 UTC', NULL) t (z) GROUP BY z ORDER BY 1
SELECT count(DISTINCT z), count(z) FROM (VALUES TIMESTAMP '2020-01-02 08:00:00 +08:00', TIMESTAMP '2020-01-02 00:00:00 UTC') t (z)
SELECT count(*) FROM (SELECT TIMESTAMP '2020-01-02 08:00:00 +08:00' UNION SELECT TIMESTAMP '2020-01-02 00:00:00 UTC')
SELECT count(*) FROM (SELECT TIMESTAMP '2020-01-02 08:00:00 +08:00' INTERSECT SELECT TIMESTAMP '2020-01-02 00:00:00 UTC')
SELECT count(*) FROM (SELECT TIMESTAMP '2020-01-02 08:00:00 +08:00' EXCEPT SELECT TIMESTAMP '2020-01-02 00:00:00 UTC')
SELECT id FROM calls WHERE started AT TIME ZONE 'Asia/Tokyo' IN (SELECT started AT TIME ZONE 'UTC' FROM calls WHERE id < 3) ORDER BY id
SELECT count(*) FROM (SELECT started AT TIME ZONE 'Asia/Tokyo' z FROM calls) a JOIN (SELECT started AT TIME ZONE 'UTC' z FROM calls) b USING (z)
SELECT k, rank() OVER (ORDER BY z), count(*) OVER (PARTITION BY z) FROM (VALUES (2, TIMESTAMP '2020-01-02 08:00:00 +08:00'), (1, TIMESTAMP '2020-01-02 00:00:00 UTC')) t (k, z) ORDER BY z, k
SELECT started AT TIME ZONE 'Asia/Tokyo', count(*) FROM calls GROUP BY 1 ORDER BY 1
SELECT to_unixtime(z), count(*) FROM (VALUES TIMESTAMP '2020-01-02 08:00:00 +08:00', TIMESTAMP '2020-01-02 00:00:00 UTC') t (z) GROUP BY ROLLUP (z) ORDER BY 1
SELECT count(*) FROM (SELECT DISTINCT ROW(1, z), ARRAY[z] FROM (VALUES TIMESTAMP '2020-01-02 08:00:00 +08:00', TIMESTAMP '2020-01-02 00:00:00 UTC') t (z))
SELECT cardinality(array_agg(DISTINCT z)), cardinality(array_distinct(array_agg(z))) FROM (VALUES TIMESTAMP '2020-01-02 08:00:00 +08:00', TIMESTAMP '2020-01-02 00:00:00 UTC', NULL) t (z)
SELECT cardinality(array_union(a, b)), cardinality(array_except(a, b)), arrays_overlap(a, b) FROM (SELECT ARRAY[TIMESTAMP '2020-01-02 08:00:00 +08:00'] a, ARRAY[TIMESTAMP '2020-01-02 00:00:00 UTC'] b)
trino: SELECT count(*) FROM (VALUES TIMESTAMP '2020-01-02 08:00:00 +08:00', TIMESTAMP '2020-01-02 08:00:00 +08:00' EXCEPT ALL VALUES TIMESTAMP '2020-01-02 00:00:00 UTC')

-- Types that Spark lacks, beside others
SELECT id, started FROM calls WHERE id = 2 UNION ALL SELECT 2.5, TIMESTAMP '2020-01-02 08:00:00 +08:00' UNION ALL SELECT 3, NULL ORDER BY 1
SELECT id FROM calls WHERE started IN (SELECT started AT TIME ZONE 'Asia/Tokyo' FROM calls WHERE id = 2)
SELECT count(*) FROM calls JOIN (SELECT started AT TIME ZONE 'Asia/Tokyo' started FROM calls) b USING (started)
SELECT TIME '01:02' UNION ALL SELECT INTERVAL '1' DAY
SELECT uuid() IN (SELECT JSON '1')

-- listagg and samples
trino: SELECT listagg("status", ', ') WITHIN GROUP (ORDER BY id DESC), listagg("status") WITHIN GROUP (ORDER BY seconds NULLS FIRST, id), listagg(DISTINCT "status", '|' ON OVERFLOW ERROR) WITHIN GROUP (ORDER BY "status") FROM calls
trino: SELECT roaming, listagg("status", '-') WITHIN GROUP (ORDER BY id) FROM calls GROUP BY roaming ORDER BY 1
trino: SELECT listagg("status", '-') WITHIN GROUP (ORDER BY id) FROM calls WHERE id > 9
trino: SELECT listagg(id, '-') WITHIN GROUP (ORDER BY id) FROM calls
SELECT count(*), max(c.id) FROM calls c TABLESAMPLE BERNOULLI (100) JOIN (SELECT id FROM calls) d (k) TABLESAMPLE SYSTEM (100.0) ON c.id = d.k
SELECT count(*), count(calls.id) FROM calls TABLESAMPLE BERNOULLI (0)
SELECT count(*) BETWEEN 700 AND 1300 FROM UNNEST(sequence(1, 10000)) t (x) TABLESAMPLE BERNOULLI (10)
SELECT count(*) FROM calls TABLESAMPLE BERNOULLI (101)

-- Forms that Spark writes otherwise
SELECT 1 FROM calls GROUP BY ()
SELECT EXISTS (SELECT 1 FROM calls) IS NULL, EXISTS (SELECT 1 FROM calls) IN (SELECT true)
