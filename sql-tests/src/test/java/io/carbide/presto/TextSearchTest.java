package io.carbide.presto;

import static io.carbide.presto.TestServer.connect;
import static io.carbide.presto.TestServer.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.testing.TestWarehouse;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class TextSearchTest {
    @Test
    void prestosFunctionsUseATextIndex() throws SQLException {
        TestWarehouse.sql("CREATE TABLE presto_logs TBLPROPERTIES ('TEXT_INDEX.words'='line') AS"
                + " SELECT id, IF(id = 7, 'Deadlock in İzmir', concat('fine ', id)) AS line FROM range(100)");
        try (Connection trino = connect("trino")) {
            for (String condition : List.of(
                    "line LIKE '%lock!_in%' ESCAPE '!' OR line LIKE '%lock_in%'",
                    "strpos(lower(line), 'izmir') > 0",
                    "position('Dead' IN line) = 1",
                    "starts_with(upper(line), 'DEAD')",
                    "regexp_like(line, '(?i)dead\\w+ in')")) {
                String query = "SELECT id FROM presto_logs WHERE " + condition;
                assertThat(rows(trino, query)).as(condition).containsExactly(List.of(7L));
                assertThat(rows(trino, "EXPLAIN " + query).toString())
                        .as(condition)
                        .contains("Text index: words");
            }
        }
    }
}
