package io.carbide.engine;

import static io.carbide.testing.TestWarehouse.sql;
import static io.carbide.testing.TestWarehouse.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.engine.spi.Command;
import io.carbide.partition.mapping.DeclaredMapping;
import io.carbide.router.Request;
import io.carbide.router.result.Reply;
import io.carbide.table.write.Alteration;
import io.carbide.testing.TestWarehouse;
import java.util.List;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.junit.jupiter.api.Test;

/** Release 0.1.0 stored texts as they were typed, and read a doubled quote in them as nothing. */
class ReleasedQuotesTest {
    @Test
    void aStoredMappingKeepsTheMeaningByWhichItPlacedRows() {
        sql("CREATE TABLE released_clans (name STRING) PARTITIONED BY (clan STRING)");
        sql("INSERT INTO released_clans VALUES ('Neil', 'ONeil'), ('Hara', 'OHara')");
        Command declare = Alteration.of(
                        TestWarehouse.shared().store(), List.of("released_clans"), (change, context) -> {
                            int name = change.definition().column("name").id();
                            change.define(DeclaredMapping.attach(
                                    List.of(new DeclaredMapping(name, "name", "concat('O''', name)", "UTC", 0)),
                                    change.definition()));
                        })
                .orElseThrow();
        TestWarehouse.shared().execute(Request.of("declare"), declare).close();

        assertThat(sql("SELECT clan FROM released_clans WHERE name = 'Neil'")).containsExactly(List.of("ONeil"));
        sql(value("SHOW CREATE TABLE released_clans").toString().replace("released_clans", "copied_clans"));
        sql("INSERT INTO copied_clans (name) VALUES ('Neil')");
        assertThat(value("SELECT clan FROM copied_clans")).isEqualTo("ONeil");
    }

    @Test
    void aStoredViewGetsItsQuoteAndKeepsItsColumns() {
        storeAsReleased("CREATE VIEW released_names AS SELECT *, 'O''Neil' FROM range(1)");
        assertThat(sql("SELECT id, ONeil FROM released_names")).containsExactly(List.of(0L, "O'Neil"));
    }

    @Test
    void aNewColumnNamesTheStoredViewsWhoseStarsTakeItIn() {
        sql("CREATE TABLE released_rows (k INT)");
        storeAsReleased("CREATE VIEW released_star AS SELECT DISTINCT * FROM released_rows");
        storeAsReleased("CREATE VIEW released_list AS SELECT k FROM released_rows");

        try (Reply reply =
                TestWarehouse.shared().execute(Request.of("ALTER TABLE released_rows ADD COLUMNS (n INT)"))) {
            assertThat(reply.warnings()).singleElement().asString().endsWith(": default.released_star");
        }
    }

    @Test
    void aNewFieldWaitsUntilTheStoredViewsHaveRecordedTheOthers() {
        sql("CREATE TABLE released_pairs AS SELECT named_struct('a', 1) AS s");
        String view = " VIEW released_text AS SELECT CAST(s AS STRING) FROM released_pairs";
        storeAsReleased("CREATE" + view);
        sql("ALTER TABLE released_pairs ALTER COLUMN s.a COMMENT 'no new field'");

        assertThatThrownBy(() -> sql("ALTER TABLE released_pairs ADD COLUMN s.b INT"))
                .hasMessageEndingWith("ALTER VIEW ... AS: default.released_text");
        sql("ALTER" + view);
        sql("ALTER TABLE released_pairs ADD COLUMN s.b INT");
        assertThat(value("SELECT * FROM released_text")).isEqualTo("{1}");
    }

    /** Spark's own parser and commands store the text as the release did. */
    private static void storeAsReleased(String view) {
        TestWarehouse.shared().dryRun(Request.of("SELECT 1"), steps -> steps.context()
                .session()
                .sessionState()
                .executePlan(new SparkSqlParser().parsePlan(view), CommandExecutionMode.ALL())
                .commandExecuted());
    }
}
