package io.carbide.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.catalyst.Plans;
import io.carbide.router.Request;
import io.carbide.testing.ExecutedPlans;
import io.carbide.testing.TestWarehouse;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.execution.SparkPlan;

/** Tables that are just large enough for the rewrites of joins, in the shared warehouse and in DuckDB. */
final class JoinTables {
    /** Keys that are close together, far apart, texts with and without a dictionary, and days; each with NULLs. */
    private static final String COLUMNS =
            """
            id, CAST(k AS INT) k, k * 1000000007 - 9000000000 far, 'n' || CAST(k AS STRING) AS label, 'w' || CAST(k % 50 AS STRING) word,
            DATE '2020-01-01' + CAST(k AS INT) AS dated, CAST(k AS DOUBLE) ratio, CAST(id % 7 AS INT) v,
            CAST(id % 1000 AS DECIMAL(12,2)) price""";

    private static final Map<String, String> ROWS = Map.of(
            "jn_facts", "SELECT id, nullif(id * 7 % 12000, 7) k FROM {range 120000}",
            "jn_more", "SELECT id, nullif(id % 30000, 3) k FROM {range 60000}",
            "jn_names", "SELECT id, nullif(id * 2, 4) k FROM {range 8000}");

    private static Connection duck;

    private JoinTables() {}

    static synchronized void create() throws SQLException {
        if (duck != null) {
            return;
        }
        duck = DriverManager.getConnection("jdbc:duckdb:");
        for (Map.Entry<String, String> table : ROWS.entrySet()) {
            add(table.getKey(), "", "SELECT " + COLUMNS + " FROM (" + table.getValue() + ") t");
        }
    }

    static void add(String table, String layout, String rows) throws SQLException {
        TestWarehouse.sql(
                "CREATE TABLE " + table + " " + layout + " AS " + rows.replaceAll("\\{range (\\d+)}", "range($1)"));
        TestWarehouse.sql("ANALYZE TABLE " + table + " COMPUTE STATISTICS");
        onDuckDb("CREATE TABLE " + table + " AS " + rows.replaceAll("\\{range (\\d+)}", "range($1) r(id)"));
    }

    static void onBoth(String write) throws SQLException {
        TestWarehouse.sql(write);
        onDuckDb(write);
    }

    /** Requires DuckDB's rows in any order, and gives the operators that ran. */
    static List<SparkPlan> check(String sql, Map<String, String> settings) throws SQLException {
        ExecutedPlans.Run run = ExecutedPlans.run(Request.of(sql).withSettings(settings));
        assertThat(run.rows().stream().map(String::valueOf).sorted().toList())
                .as(() -> sql + " with " + settings + "\n" + run.plan())
                .isEqualTo(onDuckDb(sql).stream().sorted().toList());
        return Plans.findExecuted(run.plan(), SparkPlan.class);
    }

    private static List<String> onDuckDb(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = duck.createStatement()) {
            ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
            while (result != null && result.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getObject(column));
                }
                rows.add(row.toString());
            }
        }
        return rows;
    }
}
