package io.carbide.router.fallback;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HiveStatementTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            textBlock =
                    """
                    SELECT t.*, (1) FROM `A`.`B` t WHERE k IN (SELECT k FROM c)             | QUERY  | [[a, b], [c]] | []
                    SELECT x FROM `a.b` LATERAL VIEW explode(v) e AS x                      | QUERY  | [[a, b]]      | []
                    WITH w AS (SELECT 1 FROM a) SELECT * FROM w                             | QUERY  | [[a], [w]]    | []
                    FROM s INSERT INTO a SELECT 1 INSERT OVERWRITE TABLE d.b SELECT 2    | OVERWRITE | [[s]]         | [[a], [d, b]]
                    INSERT INTO TABLE a PARTITION (p = 1) VALUES (1)                        | INSERT | []            | [[a]]
                    CREATE TABLE a STORED AS ORC TBLPROPERTIES ('orc.compress'='ZLIB') AS SELECT * FROM s | CREATE | [[s]] | [[a]]
                    CREATE TABLE a LIKE s                                                   | CREATE | [[s]]         | [[a]]
                    UPDATE a SET v = 1 WHERE k IN (SELECT k FROM s)                         | CHANGE | [[s]]         | [[a]]
                    DELETE FROM a                                                           | DELETE | []            | [[a]]
                    MERGE INTO a USING s ON a.k = s.k WHEN MATCHED THEN DELETE              | CHANGE | [[a], [s]]    | [[a]]
                    ALTER TABLE a PARTITION (p = 1) CONCATENATE                             | UPKEEP | []            | [[a]]
                    ANALYZE TABLE a COMPUTE STATISTICS FOR COLUMNS                          | UPKEEP | []            | [[a]]
                    """)
    void findsWhatIsReadAndWritten(String sql, HiveStatement.Kind kind, String reads, String writes) {
        HiveStatement statement = HiveStatement.parse(sql).orElseThrow();
        assertThat(statement.kind()).isEqualTo(kind);
        assertThat(statement.reads().stream().map(List::toString).sorted().toList())
                .hasToString(reads);
        assertThat(statement.writes()).hasToString(writes);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT TRANSFORM(a) USING 'cat' FROM t",
                "FROM (FROM t MAP a USING 'cat' AS b) m SELECT b",
                "SELECT 1 FROM t WHERE a IN (SELECT `REFLECT`('java.lang.Math', 'abs', -1) FROM t)",
                "SELECT in_file(a, 'list') FROM t",
                "SELECT a FROM t('avro.schema.url'='schema')",
                "INSERT OVERWRITE DIRECTORY 'out' SELECT a FROM t",
                "INSERT OVERWRITE LOCAL DIRECTORY 'out' SELECT a FROM t",
                "LOAD DATA INPATH 'in' INTO TABLE t",
                "CREATE TABLE a (k INT) LOCATION 'in'",
                "CREATE EXTERNAL TABLE a (k INT)",
                "CREATE TEMPORARY TABLE a (k INT)",
                "CREATE TABLE a (k INT) ROW FORMAT SERDE 'some.Class'",
                "CREATE TABLE a (k INT) STORED BY 'some.Class'",
                "CREATE TABLE a (k INT) TBLPROPERTIES ('storage_handler'='some.Class')",
                "CREATE TABLE a (k INT) TBLPROPERTIES ('parquet.read.support.class'='some.Class')",
                "CREATE FUNCTION f AS 'some.Class'",
                "ALTER TABLE t SET LOCATION 'hdfs://name/in'",
                "GRANT SELECT ON t TO USER ana",
                "DROP TABLE t"
            })
    void hiveQlThatReachesBeyondTablesIsNeverSent(String sql) {
        assertThat(HiveStatement.isHiveQl(sql)).isTrue();
        assertThat(HiveStatement.parse(sql)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "SELECT 1; DROP TABLE t",
                "SELECT 'a",
                "SELECT 1 FROM t WHERE",
                "ADD JAR x",
                "SELECT '${env:HOME}'"
            })
    void neitherIsAnythingElse(String sql) {
        assertThat(HiveStatement.parse(sql)).isEmpty();
    }
}
