USE telco;
SELECT msisdn,
       minutes
FROM calls;
SELECT mask(msisdn) FROM calls;
ADD JAR udfs.jar;
SELECT TRANSFORM(msisdn) USING 'cat' FROM calls;
INSERT INTO totals PARTITION (day = 'x') SELECT 1, 2;
SELECT * FROM events;
SELECT * FROM accounts;
SET spark.sql.runSQLOnFiles=true;
SELECT * FROM calls_${hivevar:region};
SELECT * FROM charged;
DROP TABLE bills;
ALTER TABLE totals ADD COLUMNS (note STRING);
CREATE TABLE cells (leftover INT);
SELECT 'never closed FROM calls;
