-- A view sees a struct with the fields that it had when the view was stored.
CREATE TABLE g (id INT, t STRUCT<a: INT, b: INT>, list ARRAY<STRUCT<a: INT>>, m MAP<STRING, STRUCT<a: STRING>>)
TBLPROPERTIES ('SORT_COLUMNS'='id');
CREATE TABLE other LIKE g;
INSERT INTO g VALUES (1, struct(1, 20), array(struct(3), NULL), map('k', struct('x'), 'n', NULL)), (2, struct(2, 10), NULL, NULL),
  (0, NULL, array(), map());
CREATE VIEW last AS SELECT t.*, id FROM g ORDER BY 3 DESC LIMIT 1;
CREATE VIEW joined AS SELECT count(*) AS n FROM (SELECT t.* FROM g) x NATURAL JOIN (SELECT t.* FROM g) y;
CREATE VIEW united AS SELECT * FROM g UNION ALL SELECT * FROM other;
CREATE VIEW equal AS SELECT g.id FROM g WHERE script_views_and_fields.g.t = named_struct('a', 1, 'b', 20);
CREATE VIEW inlined AS SELECT x FROM g LATERAL VIEW inline(list) AS x;
CREATE VIEW nested AS WITH w AS (SELECT * FROM g) SELECT id FROM g o
  WHERE EXISTS (SELECT 1 FROM w JOIN w v USING (t) WHERE t = o.t AND t IN (SELECT named_struct('a', 2, 'b', 10)));
CREATE VIEW plain AS SELECT id, t FROM g;
CREATE VIEW above AS SELECT id, CAST(t AS STRING) AS text FROM plain;
CREATE VIEW ids AS SELECT id FROM g;
CREATE TEMPORARY VIEW brief AS SELECT t.* FROM g UNION ALL SELECT 8, 9;
GRANT SELECT (id) ON g TO ivy;
GRANT SELECT ON ids TO ivy;
ALTER TABLE g ADD COLUMNS (t.y INT, t.z INT FIRST, list.element.z INT FIRST, m.value.z INT FIRST, later INT);
!quiet
SELECT * FROM last;
2|10|2
SELECT * FROM joined;
2
SELECT * FROM united ORDER BY id;
0|NULL|[]|{}
1|[1, 20]|[[3], null]|{k=[x], n=null}
2|[2, 10]|NULL|NULL
SELECT * FROM equal;
1
SELECT * FROM inlined;
3
NULL
SELECT * FROM nested;
2
SELECT sum(a), sum(b) FROM brief;
11|39
SELECT t FROM plain WHERE id = 1;
[1, 20]
!route lookup
-- To hide a field is not to use its column.
SELECT max(id) FROM ids;
!as ivy
2
-- A view that is stored again has the new fields, and one over it still has not.
ALTER VIEW plain AS SELECT id, t FROM g;
SELECT t, text FROM plain JOIN above USING (id) WHERE id = 1;
[null, 1, 20, null]|{1, 20}
-- The fields of a view's struct can share a name.
CREATE VIEW twins AS SELECT named_struct('a', 1, 'a', 2) AS s;
CREATE VIEW twins_above AS SELECT CAST(s AS STRING) AS text FROM twins;
SELECT * FROM twins_above;
{1, 2}

-- A summary follows only if its answers stay the same.
CREATE MATERIALIZED VIEW whole AS SELECT t, count(*) FROM other GROUP BY t;
ALTER TABLE other ADD COLUMN t.y INT;
!error INVALID_TABLE_DEFINITION could change the answers of the materialized view script_views_and_fields.whole
ALTER TABLE other ALTER COLUMN t.a COMMENT 'no new field';
DROP MATERIALIZED VIEW whole;
CREATE MATERIALIZED VIEW texts AS SELECT CAST(list[0] AS STRING) AS text, count(*) FROM other GROUP BY 1;
ALTER TABLE other ADD COLUMN list.element.y INT;
!error INVALID_TABLE_DEFINITION could change the answers of the materialized view script_views_and_fields.texts
DROP MATERIALIZED VIEW texts;
CREATE MATERIALIZED VIEW parts AS SELECT t.a, m['k'].a AS k, sum(list[0].a), max(size(list)), count(t) FROM other WHERE t IS NOT NULL GROUP BY 1, 2;
INSERT INTO other SELECT * FROM united WHERE id = 1;
ALTER TABLE other ADD COLUMNS (t.z INT FIRST, list.element.z INT FIRST, m.value.z INT FIRST);
SELECT * FROM parts;
1|x|3|2|1
