-- The system tables are listed, although Spark's catalog does not have them.
SHOW TABLES IN system LIKE 'query_*|running*';
system|query_history|false
system|query_profiles|false
system|running_queries|false
SHOW TABLES FROM `SYSTEM` 'loads';
system|loads|false
SHOW TABLES IN system LIKE 'nothing';
!empty
