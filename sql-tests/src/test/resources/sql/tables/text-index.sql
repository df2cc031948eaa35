-- A text index skips pages. There are ten of 1,024 rows, and each rare word is in one or two.
CREATE TABLE logs (id INT, message STRING, body STRING, raw BINARY) TBLPROPERTIES ('SORT_COLUMNS'='id', 'LONG_STRING_COLUMNS'='body');
INSERT INTO logs SELECT id, m, concat(repeat('x', IF(id = 5000, 40000, 1)), m), NULL FROM (
  SELECT id, CASE id WHEN 100 THEN 'a Deadlock in 100% of Straße' WHEN 5000 THEN 'the deadlock is gone' WHEN 7000 THEN '数据库连接超时'
    WHEN 9000 THEN NULL ELSE concat('request ', id, ' was served without any trouble') END AS m FROM range(0, 10240, 1, 1));
SELECT id FROM logs WHERE message LIKE '%deadlock%';
5000
!route spark
!scanned 10240

CREATE INDEX words ON logs (message) AS 'text';
!quiet
CREATE INDEX bodies ON TABLE logs (body) AS 'Lucene' PROPERTIES ('flush_cache'='-1', 'split_blocklet'='true');
!warning 'flush_cache' makes no difference
SHOW INDEXES ON logs;
words|message
bodies|body
CREATE INDEX exact ON logs (message);
SHOW INDEXES ON TABLE logs EXTENDED;
words|message|text
bodies|body|text
exact|message|lookup
DROP INDEX exact ON logs;
CREATE INDEX both ON logs (message, body) AS 'lucene';
!error NOT_SUPPORTED An index covers one column. Create one index for each of message, body
SHOW CREATE TABLE logs;
!has 'TEXT_INDEX.words'='message'
EXPLAIN SELECT id FROM logs WHERE message LIKE '%deadlock%';
!has Text index: words

-- The index ignores case, and the filter does not.
SELECT id FROM logs WHERE message LIKE '%deadlock%';
5000
!route lookup
!scanned 2048
SELECT id FROM logs WHERE message ILIKE '%DEADLOCK%';
100
5000
!scanned 2048
SELECT id FROM logs WHERE upper(message) LIKE '%100!% OF STRASSE' ESCAPE '!';
100
!scanned 1024
SELECT id FROM logs WHERE instr(message, '超时') > 0 OR locate('is gone', message) <> 0;
5000
7000
!scanned 2048
SELECT id FROM logs WHERE contains(message, '库');
7000
!scanned 1024
SELECT id FROM logs WHERE message RLIKE '(?i)DEADLOCK (is|was) \\w+' OR id = 3;
3
5000
!scanned 2048
SELECT id FROM logs WHERE message LIKE ANY ('%Stra_e', '%连接%');
100
7000
!scanned 2048
SELECT id, length(body) FROM logs WHERE body LIKE '%xxthe deadlock%';
5000|40020
!route lookup
!scanned 1024
SELECT id FROM logs WHERE message = 'request 77 was served without any trouble';
77
!route lookup
SELECT count(*), max(id) FROM logs WHERE message ILIKE '%deadlock%';
2|5000
!route direct
!scanned 2048
SELECT id FROM logs WHERE message LIKE '%nowhere%';
!empty
!scanned 0

-- These tell nothing about the pages.
SELECT count(*) FROM logs WHERE message NOT LIKE '%deadlock%';
10238
SELECT count(*) FROM logs WHERE instr(message, 'deadlock') = 0;
10238
SELECT id FROM logs WHERE message LIKE '%ck%';
100
5000
!scanned 10240

SET carbide.route = spark;
SELECT id FROM logs WHERE message LIKE '%deadlock%';
5000
!route spark
!scanned 2048
SET carbide.route = auto;

-- Every write keeps it.
UPDATE logs SET message = 'a panic at last' WHERE message LIKE '%is gone%';
DELETE FROM logs WHERE contains(message, '超时');
INSERT INTO logs (id, message) VALUES (10240, 'another panic');
ALTER TABLE logs COMPACT 'major';
ALTER TABLE logs RENAME COLUMN message TO line;
SELECT id FROM logs WHERE line RLIKE 'panic|is gone|超时';
5000
10240
!scanned 2048

ALTER TABLE logs DROP COLUMNS (line);
!error INVALID_TABLE_DEFINITION an indexed column
CREATE INDEX again ON logs (line) AS 'text';
!error ALREADY_EXISTS line
CREATE INDEX numbers ON logs (id) AS 'text';
!error INVALID_TABLE_DEFINITION Column id is INT, and a text index needs a STRING
CREATE INDEX bytes ON logs (raw) AS 'text';
!error INVALID_TABLE_DEFINITION Column raw is BINARY
CREATE INDEX numbers ON logs (id) AS 'lucene';
!warning 'lucene' makes no difference
CREATE INDEX lines ON logs (line) AS 'bloomfilter';
!warning 'bloomfilter' makes no difference

-- It outlives a rewrite, and an earlier version is searched with its own files.
ALTER TABLE logs REPARTITION BY (id) TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='1024');
SELECT id FROM logs WHERE line LIKE '%Deadlock%';
100
!scanned 1024
SELECT id FROM logs VERSION AS OF 4 WHERE message LIKE '%超时%';
7000
!scanned 1024

DROP INDEX words ON logs;
SELECT id FROM logs WHERE line LIKE '%another%';
10240
!scanned 10240
