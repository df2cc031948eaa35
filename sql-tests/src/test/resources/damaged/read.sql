-- Valid statements that reach beyond one database. DamagedCommandsTest damages and reads them, but runs none.
CREATE STREAM IF NOT EXISTS feed INTO r FROM KAFKA OPTIONS ('bootstrap.servers'='127.0.0.1:9092', 'topic'='calls', 'format'='csv', 'delimiter'=';', 'max-bad-records'='5')
CREATE STREAM changes INTO r FROM KAFKA OPTIONS ('bootstrap.servers'='127.0.0.1:9092', 'topic'='r', 'format'='jsonl', 'merge-on'='n', 'latest-by'='k', 'delete-when'='k < 0', 'add-columns'='true')
PAUSE STREAM feed
RESUME STREAM feed FROM '0:1, 1:20'
RESUME STREAM feed FROM 'latest'
DROP STREAM IF EXISTS feed
SHOW STREAMS
COPY (SELECT n, k FROM r WHERE n > 1) TO '/copies/r' FORMAT csv VERBATIM PARTITIONED BY (k)
BACKUP TO '/backups/first'
CANCEL QUERY '20250301_120000_00001_abcde'
CLEAR BLACKLIST 'shape'
CREATE ROLE loaders
GRANT loaders TO ann, bob
GRANT EXPORT ON FOLDER '/copies' TO ROLE loaders
GRANT IMPERSONATE ON ALL USERS TO superset
