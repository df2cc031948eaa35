-- As SHOW CREATE TABLE prints them, in the order of their names.
CREATE VIEW `telco.busy_cells` AS SELECT `cell_id`, count(*) AS calls FROM `telco`.`calls` GROUP BY `cell_id`;

CREATE EXTERNAL TABLE `telco.calls`(
  `msisdn` string COMMENT 'who; it\'s personal',
  `cell_id` int,
  `charge` decimal(10,2))
PARTITIONED BY (`day` string)
ROW FORMAT SERDE 'org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe'
STORED AS INPUTFORMAT 'org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat'
OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat'
LOCATION '${hivevar:root}/calls'
TBLPROPERTIES ('transient_lastDdlTime'='1740787200');

USE telco;
CREATE TABLE bills (msisdn STRING, total DECIMAL(20,2)) PARTITIONED BY (day STRING) STORED AS TEXTFILE;
CREATE TABLE totals (total DECIMAL(30,2)) PARTITIONED BY (day STRING) STORED AS carbondata;
CREATE TABLE events (body STRING) ROW FORMAT SERDE 'org.openx.data.jsonserde.JsonSerDe';
CREATE TABLE accounts (id INT, credit INT) CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC TBLPROPERTIES ('transactional'='true');
CREATE TABLE profiles (id STRING) STORED BY 'org.apache.hadoop.hive.hbase.HBaseStorageHandler';
