-- A doubled quote is a quote, and strings that stand apart are joined.
SELECT 'O''Brien', "a""b", '''', '''a''', 'a\'''b', 'a\\''b', 'a' 'b', 'a'"b", "it''s", '😀''😀', '' || '';
O'Brien|a"b|'|'a'|a''b|a\'b|ab|ab|it''s|😀'😀|
SELECT 1 AS `a''b` /* it''s */, 'x''y' -- it''s
;
1|x'y
SELECT r'a''b';
!error SYNTAX_ERROR A raw string cannot hold its own quote
SELECT 'O''Brien', nobody;
!error COLUMN_NOT_FOUND line 1, column 20
CREATE TABLE c (name STRING COMMENT 'who''s who', note STRING DEFAULT 'it''s new') COMMENT 'Ann''s' TBLPROPERTIES ('SORT_COLUMNS'='name');
INSERT INTO c (name) VALUES ('O''Brien'), ('OBrien');
SELECT name, note FROM c WHERE name = 'O''Brien';
O'Brien|it's new
!route lookup
SELECT name, note FROM c WHERE name = 'OBrien';
OBrien|it's new
!route lookup
CREATE VIEW irish AS SELECT name FROM c WHERE name LIKE 'O''%';
SELECT * FROM irish;
O'Brien
ALTER TABLE c CHANGE note remark STRING COMMENT 'the clerk''s';
SHOW CREATE TABLE c;
!has COMMENT 'who\'s who'
!has DEFAULT 'it\'s new' COMMENT 'the clerk\'s'
!has COMMENT 'Ann\'s'
DELETE FROM c WHERE name = 'O''Brien';
SELECT name FROM c;
OBrien
-- Partition values and mappings.
CREATE TABLE listed (name STRING) PARTITIONED BY (clan STRING)
TBLPROPERTIES ('PARTITION_TYPE'='LIST', 'LIST_INFO'='O''Neil, ONeil', 'MAPPING.name'="concat('O''', name)");
INSERT INTO listed (name) VALUES ('Neil');
SELECT clan FROM listed WHERE name = 'Neil';
O'Neil
!partitions 1/3
DROP MAPPING ON listed (name);
CREATE MAPPING ON listed (name) AS concat('O''', name);
SHOW MAPPINGS ON listed;
!has concat('O\'', name)
-- Spark reads the default of a table of its own from the text that it has stored.
CREATE TABLE files (k INT, note STRING DEFAULT 'it''s', clan STRING) USING parquet PARTITIONED BY (clan);
INSERT INTO files PARTITION (clan = 'O''Neil') (k) VALUES (1);
SELECT * FROM files;
1|it's|O'Neil
-- Carbide's own settings take a value in quotes.
SET carbide.route='spark';
carbide.route|spark
