-- With neither setting nor clause, columns keep their declared order and an overwrite replaces the table.
CREATE TABLE a (id INT) PARTITIONED BY (dt STRING);
INSERT INTO a VALUES (1, 'd1'), (2, 'd2');
ALTER TABLE a ADD COLUMNS (note STRING);
INSERT OVERWRITE TABLE a SELECT 1, 'd1', 'first';
!quiet
SELECT * FROM a;
1|d1|first

-- A clause puts its columns last, but the table's own columns are known by their names.
INSERT OVERWRITE TABLE a PARTITION (dt) SELECT 1, 'hello', 'd3';
!warning The values went to id, note, dt in this order
INSERT OVERWRITE TABLE a PARTITION (dt) SELECT * FROM a;
!quiet
SELECT id, note, dt FROM a;
1|first|d1
1|hello|d3

-- So does the setting, which also decides what is replaced.
SET spark.sql.sources.partitionOverwriteMode=dynamic;
INSERT OVERWRITE TABLE a SELECT 3 AS id, 'again' AS note, 'd3' AS dt;
!quiet
INSERT INTO a SELECT * FROM a WHERE dt = 'd1';
INSERT OVERWRITE TABLE a PARTITION (dt = 'd1') IF NOT EXISTS SELECT 4, 'no';
0
INSERT OVERWRITE TABLE a PARTITION (dt = 'd4') IF NOT EXISTS SELECT 4, 'yes';
1
SELECT * FROM a;
1|d1|first
1|d1|first
3|d3|again
4|d4|yes

CREATE TABLE two (day STRING, id INT, hour INT) PARTITIONED BY (day, hour);
INSERT OVERWRITE two PARTITION (day = 'd1') SELECT 1, 2;
!error INVALID_PARTITION must name each partition column of script_overwrite.two: day, hour

-- Other schemes have no counterpart in Hive.
CREATE TABLE ranged (k INT, s STRING) PARTITIONED BY (k) TBLPROPERTIES ('PARTITION_INTERVAL'='10');
INSERT INTO ranged VALUES (1, 'old');
INSERT OVERWRITE ranged VALUES (20, 'new');
SELECT * FROM ranged;
20|new

SET spark.sql.sources.partitionOverwriteMode=static;
INSERT OVERWRITE TABLE a PARTITION (dt) SELECT 5, 'only', 'd5';
SELECT * FROM a;
5|d5|only
