package io.carbide.router;

import static io.carbide.testing.TestWarehouse.rows;
import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PooledSessionsTest {
    @Test
    void aQueryNeverReadsTheDatabaseThatAnotherClientUsed() {
        for (String database : List.of("pooled_a", "pooled_b")) {
            sql("CREATE DATABASE " + database);
            sql("CREATE VIEW " + database + ".here AS SELECT '" + database + "' AS name");
        }
        // No idle Spark session has these settings, so each statement gets the one that ran the last.
        Request use = Request.of("USE pooled_a").withSettings(Map.of("spark.sql.shuffle.partitions", "23"));
        Request query = Request.of("SELECT name, current_database() FROM here")
                .withSettings(Map.of("spark.sql.shuffle.partitions", "29"))
                .withDatabase("pooled_b");

        rows(use);

        assertThat(rows(query)).containsExactly(List.of("pooled_b", "pooled_b"));
    }
}
