package io.carbide.presto;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.scripts.SqlScript;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The corrections of Spark's wrong answers hold in the Presto dialect. */
class SparkFaultsTest {
    private static Connection connection;

    @BeforeAll
    static void createTables() throws SQLException {
        connection = TestServer.connect("trino");
        TestServer.update(connection, "CREATE TABLE fault_users AS SELECT * FROM (VALUES 1, 2, NULL) t (k)");
        TestServer.update(connection, "CREATE TABLE fault_calls AS SELECT 1 AS k");
    }

    @AfterAll
    static void dropTables() throws SQLException {
        TestServer.update(connection, "DROP TABLE fault_users");
        TestServer.update(connection, "DROP TABLE fault_calls");
        connection.close();
    }

    private static List<String> rows(String sql) throws SQLException {
        return TestServer.rows(connection, sql).stream().map(SqlScript::format).toList();
    }

    @Test
    void inHasThreeValues() throws SQLException {
        assertThat(rows("SELECT k, k IN (SELECT k FROM fault_calls) FROM fault_users"))
                .containsExactlyInAnyOrder("1|true", "2|false", "NULL|NULL");
    }

    @Test
    void aggregatesHaveARowForNoInput() throws SQLException {
        assertThat(rows("SELECT k FROM fault_users u WHERE 0 IN (SELECT count(*) FROM fault_calls c WHERE c.k = u.k)"))
                .containsExactlyInAnyOrder("2", "NULL");
        assertThat(rows("SELECT (SELECT count(*) FROM fault_calls c WHERE c.k = u.k GROUP BY c.k) FROM fault_users u"))
                .containsExactlyInAnyOrder("1", "NULL", "NULL");
        assertThat(rows("SELECT k, count(DISTINCT 1) FROM fault_users WHERE k > 100 GROUP BY ROLLUP (k)"))
                .containsExactly("NULL|0");
    }

    @Test
    void exceptComparesRows() throws SQLException {
        assertThat(rows("SELECT -k AS k FROM fault_users EXCEPT SELECT -k AS k FROM fault_users WHERE k = 2"))
                .containsExactlyInAnyOrder("-1", "NULL");
    }

    @Test
    void deleteRemovesOnlyTheRowsThatMatch() throws SQLException {
        TestServer.update(connection, "CREATE TABLE fault_copy AS SELECT * FROM fault_users");
        TestServer.update(connection, "DELETE FROM fault_copy WHERE (k IN (SELECT k FROM fault_calls)) = false");
        TestServer.update(
                connection,
                "DELETE FROM fault_copy WHERE NOT EXISTS"
                        + " (SELECT 1 FROM fault_calls c WHERE c.k = fault_copy.k HAVING count(*) < 5)");
        assertThat(rows("SELECT k FROM fault_copy")).containsExactlyInAnyOrder("1", "NULL");
        TestServer.update(connection, "DROP TABLE fault_copy");
    }
}
