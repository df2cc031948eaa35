package io.carbide.engine;

import static io.carbide.testing.TestWarehouse.sql;
import static io.carbide.testing.TestWarehouse.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.router.Request;
import io.carbide.scripts.SqlScript;
import io.carbide.testing.TestWarehouse;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What the scripts queries.sql, defaults.sql and by-name.sql cannot show: parameters, and a statement made by another. */
class NewSyntaxTest {
    @BeforeAll
    static void createTable() {
        sql("CREATE TABLE marks (k INT, s STRING DEFAULT 'Plain', n INT DEFAULT 5)");
        run("INSERT INTO marks BY NAME SELECT ? AS n, ? AS k", 10, 1);
        run("INSERT INTO marks VALUES (?, ?, DEFAULT), (?, DEFAULT, ?)", 2, "DEFAULT", 3, 30);
    }

    private static List<String> run(String sql, Object... parameters) {
        return TestWarehouse.rows(Request.of(sql).withParameters(List.of(parameters))).stream()
                .map(SqlScript::format)
                .toList();
    }

    @Test
    void parametersStandInTheNewClauses() {
        assertThat(run("SELECT * FROM marks ORDER BY ALL LIMIT ? OFFSET ?", 2, 1))
                .containsExactly("2|DEFAULT|5", "3|Plain|30");
        assertThat(run("SELECT k DIV ?, sum(n) FROM marks WHERE s ILIKE ? GROUP BY ALL", 9, "pl%"))
                .containsExactly("0|40");
        assertThat(run("SELECT n + ? AS a, a * ?, b FROM marks, LATERAL (SELECT k + ? AS b) WHERE k = 1", 1, 2, 3))
                .containsExactly("11|22|4");
        assertThat(run("SELECT percentile_cont(?) WITHIN GROUP (ORDER BY n) FROM marks", 0.75))
                .containsExactly("20.0");
        assertThat(run(
                        "SELECT timestampdiff(DAY, ?, ?), try_divide(?, ?)",
                        LocalDate.of(2025, 2, 1),
                        LocalDate.of(2025, 3, 1),
                        1,
                        0))
                .containsExactly("28|NULL");
    }

    /** A number in GROUP BY or ORDER BY is a position, and ALL must not turn a parameter into one. */
    @Test
    void aParameterAmongAllIsAValue() {
        assertThat(run("SELECT ?, s, count(*) FROM marks GROUP BY ALL ORDER BY ALL", 7))
                .containsExactly("7|DEFAULT|1", "7|Plain|2");
    }

    @Test
    void aDefaultCannotBeAParameter() {
        assertThatThrownBy(() -> run("ALTER TABLE marks ALTER COLUMN n SET DEFAULT ?", 1))
                .hasMessageContaining("? mark");
    }

    @Test
    void showCreateTableMakesTheSameDefaults() {
        sql(
                """
                CREATE TABLE shown (k INT, `default` STRING DEFAULT 'a\\'b' "\\n" COMMENT 'c' NOT NULL, n INT DEFAULT 1 -- one
                  + 2, p STRUCT<a: INT> DEFAULT named_struct('a', 4), d DATE DEFAULT current_date COMMENT 'd')""");
        String shown = (String) value("SHOW CREATE TABLE shown");
        sql("DROP TABLE shown");
        sql(shown);
        sql("INSERT INTO shown (k) VALUES (1)");

        assertThat(value("SHOW CREATE TABLE shown")).isEqualTo(shown);
        assertThat(run("SELECT default, n, p.a, datediff(current_date, d) IN (0, 1) FROM shown"))
                .containsExactly("a'b\n|3|4|true");
    }
}
