package io.carbide.engine.internals;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.interop.Scala;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.Tokens;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.AddColumns;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Fails when Spark changes the order of a node's fields. */
class SparkNodesTest {
    private static LogicalPlan parse(String sql) {
        return SparkGrammar.parse(new Tokens(sql), List.of());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO db.t SELECT * FROM other",
                "INSERT OVERWRITE db.t VALUES (1)",
                "UPDATE db.t SET a = 1",
                "DELETE FROM db.t WHERE a IN (SELECT a FROM other)",
                "MERGE INTO db.t USING other ON true WHEN MATCHED THEN DELETE",
                "LOAD DATA INPATH 'p' INTO TABLE db.t",
                "TRUNCATE TABLE db.t",
                "TRUNCATE TABLE db.t PARTITION (a = 1)",
                "CREATE TABLE db.t (a INT)",
                "CREATE TABLE db.t AS SELECT * FROM other",
                "CREATE VIEW db.t AS SELECT * FROM other",
                "ALTER VIEW db.t AS SELECT * FROM other",
                "ALTER TABLE db.t RENAME TO other",
                "ALTER TABLE db.t ADD COLUMNS (a INT)",
                "ALTER TABLE db.t DROP COLUMN a",
                "ALTER TABLE db.t RENAME COLUMN a TO b",
                "ALTER TABLE db.t ALTER COLUMN a TYPE BIGINT",
                "ALTER TABLE db.t SET TBLPROPERTIES ('a' = 'b')",
                "ALTER TABLE db.t ADD PARTITION (a = 1)",
                "ALTER TABLE db.t DROP PARTITION (a = 1)",
                "ANALYZE TABLE db.t COMPUTE STATISTICS",
                "ANALYZE TABLE db.t COMPUTE STATISTICS FOR COLUMNS a",
                "DESCRIBE db.t",
                "DESCRIBE db.t a",
                "SHOW COLUMNS IN db.t",
                "SHOW CREATE TABLE db.t",
                "SHOW PARTITIONS db.t",
                "SHOW TBLPROPERTIES db.t",
                "REFRESH TABLE db.t",
                "DROP TABLE db.t",
                "DROP VIEW db.t",
                "CREATE DATABASE db.t",
                "DROP DATABASE db.t",
                "SHOW TABLES IN db.t"
            })
    void aStatementsSubjectIsTheNameThatItActsOn(String sql) {
        assertThat(SparkNodes.subjectOf(parse(sql)).orElseThrow().toString())
                .contains("[db, t]")
                .doesNotContain("other");
    }

    @Test
    void aStatementAboutNoNameHasNoSubject() {
        assertThat(SparkNodes.subjectOf(parse("SET a = b"))).isEmpty();
        assertThat(SparkNodes.subjectOf(parse("CLEAR CACHE"))).isEmpty();
    }

    @Test
    void aNewColumnsDefaultIsNotItsComment() {
        AddColumns add =
                (AddColumns) parse("ALTER TABLE t ADD COLUMNS (a INT DEFAULT 1 + 2 COMMENT 'c', b INT COMMENT 'd')");
        assertThat(Scala.list(add.columnsToAdd()))
                .map(SparkNodes::defaultOf)
                .containsExactly(Optional.of("1 + 2"), Optional.empty());
    }
}
