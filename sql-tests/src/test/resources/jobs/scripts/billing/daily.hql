# Run each night; the scheduler's day is in ${hivevar:day}.
!set outputformat tsv2
SET hive.exec.dynamic.partition.mode=nonstrict;
SET spark.sql.shuffle.partitions=100000;
SET hivevar:vat=1.2;
USE telco;

CREATE TEMPORARY VIEW charged AS
SELECT msisdn, sum(charge) * ${vat} AS total -- it's gross; not net
FROM calls WHERE day = '${hivevar:day}' GROUP BY msisdn;

INSERT OVERWRITE TABLE bills PARTITION (day = '${hivevar:day}') SELECT * FROM charged;
ALTER TABLE totals DROP IF EXISTS PARTITION (day = '${hivevar:day}');
INSERT OVERWRITE TABLE totals PARTITION (day) SELECT sum(total), day FROM bills GROUP BY day;
