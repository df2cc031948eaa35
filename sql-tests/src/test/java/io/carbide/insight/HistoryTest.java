package io.carbide.insight;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Streams;
import io.carbide.engine.spi.Result;
import io.carbide.engine.sql.SqlDialect;
import io.carbide.engine.sql.StatementText;
import io.carbide.engine.statement.Identity;
import io.carbide.insight.diagnosis.Trace;
import io.carbide.insight.history.History;
import io.carbide.router.Faults;
import io.carbide.router.Request;
import io.carbide.router.event.HistoryConfig;
import io.carbide.router.event.Outcome;
import io.carbide.scripts.SqlScript;
import io.carbide.state.database.StateDatabase;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
    @BeforeAll
    static void createTable() {
        sql("CREATE TABLE people (k INT, name STRING) TBLPROPERTIES ('SORT_COLUMNS'='k')");
        TestWarehouse.rows(Request.of("INSERT INTO people VALUES (1, 'Zebulon'), (2, 'Quilla')")
                .withApplication("filling"));
    }

    private static List<String> historyOf(String application, String columns) {
        return sql("SELECT " + columns + " FROM system.query_history WHERE application = '" + application
                        + "' ORDER BY started_at")
                .stream()
                .map(SqlScript::format)
                .toList();
    }

    @Test
    void recordsEachStatementWithoutItsValues() {
        Request lookup = Request.of("SELECT name FROM people WHERE k = ?").withParameters(List.of(2));
        TestWarehouse.rows(lookup.withApplication("care").withUser("operator"));
        TestWarehouse.rows(Request.of("SELECT k FROM people WHERE name <> 'x'")
                .withOriginal("SELECT \"k\" FROM people WHERE name != 'x'", SqlDialect.PRESTO)
                .withApplication("care"));

        assertThat(historyOf("care", "user, statement, parameters, route, row_count, elapsed_ms > 0, error_code"))
                .containsExactlyInAnyOrder(
                        "operator|SELECT name FROM people WHERE k = ?|NULL|lookup|1|true|NULL",
                        "|SELECT \"k\" FROM people WHERE name != ?|NULL|spark|2|true|NULL");
        assertThat(historyOf("filling", "statement, row_count"))
                .containsExactly("INSERT INTO people VALUES (?, ?), (?, ?)|2");
    }

    @Test
    void errorsTellTheClientAllButHistoryAndTheLogNoValue() throws IOException {
        for (String failing : List.of(
                "SELECT CAST(name AS INT) FROM people WHERE k < 2",
                "SELECT " + Faults.call("fail", "name") + " FROM people WHERE k < 2",
                "SELECT array('Zebulon') + 1",
                "SELECT 1 FROM people 'Zebulon'")) {
            Request request = Request.of(failing)
                    .withSettings(Map.of("spark.sql.ansi.enabled", "true", "carbide.route", "spark"));
            assertThatThrownBy(() -> TestWarehouse.rows(request.withApplication("failing")))
                    .hasMessageContaining("Zebulon");
        }

        assertThat(historyOf("failing", "error_code, engines_tried, error_message"))
                .hasSize(4)
                .anyMatch(
                        entry -> entry.startsWith(
                                "INVALID_VALUE|spark|The value '?' of the type \"STRING\" cannot be cast to \"INT\" because it is malformed."))
                .contains("INTERNAL_ERROR|spark, spark-cautious|java.lang.IllegalStateException: Cannot read ?");
        assertThat(historyOf("failing", "*").toString()).doesNotContain("Zebulon");
        assertThat(Files.readString(
                        TestWarehouse.shared().engine().folder().logs().resolve("carbide.log")))
                .contains(
                        "Lost task",
                        "java.lang.IllegalStateException: Cannot read ?",
                        "io.carbide.router.Faults.fail(Faults.java:")
                .doesNotContain("Zebulon");
    }

    /** These histories have a database of their own, since they would trim the warehouse's. */
    @Test
    void keepsWithinItsLimitsAndCanKeepValues(@TempDir Path folder) {
        try (StateDatabase state = new StateDatabase(folder)) {
            try (History history = new History(state, new HistoryConfig(Duration.ofDays(1), 2, false))) {
                history.record(outcome("expired", "spark", Duration.ofDays(2)), Trace.NONE);
                history.record(outcome("report", "spark", Duration.ofHours(1)), Trace.NONE);
                for (int i = 0; i < 1000; i++) {
                    history.record(outcome("lookup" + i, "lookup", Duration.ZERO), Trace.NONE);
                }
            }
            try (History reopened = new History(state, new HistoryConfig(Duration.ofDays(1), 2, false))) {
                Result kept = reopened.systemTables()
                        .get(0)
                        .contents()
                        .apply(TestWarehouse.shared().governance().viewer(Identity.OWNER), null);
                assertThat(Streams.stream(kept.rows())
                                .map(row -> row.getString(0) + " " + row.getString(4) + " " + row.getString(5)))
                        .containsExactlyInAnyOrder(
                                "lookup999 SELECT 'a', ? [b]",
                                "lookup998 SELECT 'a', ? [b]",
                                "report SELECT 'a', ? [b]");
            }
            List<String> stored = state.read(handle -> handle.select("SELECT entries FROM history_batch")
                    .mapTo(String.class)
                    .list());
            assertThat(stored.toString()).contains("lookup999").doesNotContain("lookup0");
        }
    }

    private static Outcome outcome(String id, String route, Duration age) {
        Outcome.Source source = new Outcome.Source(
                Identity.OWNER, "", new StatementText("SELECT 'a', ?", SqlDialect.SPARK), List.of("b"));
        return new Outcome(id, source, Instant.now().minus(age), 0, 1, List.of(route), 1, 0, 0, Optional.empty());
    }
}
