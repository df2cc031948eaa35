-- system.table_checks has the last CHECK TABLE of each table, and follows the table.
CREATE TABLE t (k INT, note STRING);
INSERT INTO t VALUES (1, 'one');
SELECT * FROM system.table_checks WHERE database_name = current_database();
!empty
GRANT SELECT ON t TO bob;
GRANT SELECT (k) ON t TO ann;
CHECK TABLE t;
!as bob
!empty
SELECT table_name, user, version, problems, repaired, problems_left, rows_lost, checked_at > now() - INTERVAL 1 HOUR
FROM system.table_checks WHERE database_name = current_database();
!as bob
t|bob|2|0|false|0|0|true

-- It takes SELECT on the whole table, as the check itself does. A check that is refused is not recorded.
SELECT * FROM system.table_checks WHERE database_name = current_database();
!as ann
!empty
CHECK TABLE t;
!as ann
!error PERMISSION_DENIED SELECT

-- Neither a write, a restore nor a new name changes it.
INSERT INTO t VALUES (2, 'two');
RESTORE TABLE t TO VERSION AS OF 1;
ALTER TABLE t RENAME TO u;
SELECT table_name, user, version FROM system.table_checks WHERE database_name = current_database();
u|bob|2

-- A new table of the same name has had no check.
DROP TABLE u;
CREATE TABLE u (k INT);
SELECT * FROM system.table_checks WHERE database_name = current_database();
!empty
DROP TABLE u PURGE;
CREATE TABLE v (k INT);
CHECK TABLE v;
!empty
DROP TABLE v;
UNDROP TABLE v;
SELECT table_name, version, repaired FROM system.table_checks WHERE database_name = current_database();
v|1|false
CHECK TABLE v REPAIR;
!empty
SELECT table_name, version, repaired FROM system.table_checks WHERE database_name = current_database();
v|1|true

-- system.table_sizes counts the partitions of the last level.
CREATE TABLE w (k INT) PARTITIONED BY (p INT);
INSERT INTO w VALUES (1, 1), (2, 2);
SELECT table_name, partitions FROM system.table_sizes WHERE database_name = current_database() AND dropped_at IS NULL ORDER BY 1;
v|NULL
w|2
