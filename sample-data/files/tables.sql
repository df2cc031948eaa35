CREATE TABLE cdr (
  call_id BIGINT, msisdn STRING, peer STRING, cell_id INT, region STRING, call_type STRING,
  start_time TIMESTAMP, duration INT, charge DECIMAL(10,2), call_day DATE)
PARTITIONED BY (call_day) STORED AS carbondata
TBLPROPERTIES ('SORT_COLUMNS'='msisdn', 'PARTITION_TYPE'='RANGE',
  'RANGE_INFO'='2025-02-01, 2025-03-01, 2025-04-01, 2025-05-01, 2025-06-01, 2025-07-01, 2025-08-01, 2025-09-01, 2025-10-01, 2025-11-01, 2025-12-01, 2026-01-01');

CREATE MAPPING ON cdr (start_time) AS to_date(start_time);

CREATE TABLE subscribers (msisdn STRING, plan STRING, joined DATE)
STORED AS carbondata TBLPROPERTIES ('SORT_COLUMNS'='msisdn');

CREATE TABLE cells (cell_id INT, site STRING, region STRING) STORED AS carbondata;
