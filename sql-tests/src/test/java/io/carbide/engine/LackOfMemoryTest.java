package io.carbide.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.state.error.ErrorCode;
import io.carbide.testing.Running;
import io.carbide.testing.TestWarehouse;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each statement asks at once for more than any heap holds. */
@Tag("slow")
class LackOfMemoryTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT hash(array_repeat('x', 2000000000))",
                "SELECT hash(array_repeat('x', 2000000000 + CAST(id AS INT))) FROM range(1)",
                "SELECT /*+ BROADCAST(b) */ * FROM range(2) JOIN"
                        + " (SELECT hash(array_repeat('x', 2000000000 + CAST(id AS INT))) AS id FROM range(1)) b USING (id)",
                "CREATE TABLE too_large AS SELECT hash(array_repeat('x', 2000000000 + CAST(id AS INT))) AS h FROM range(1)"
            })
    void failsAloneAndIsNotTriedAgain(String statement) {
        Running running = Running.start(statement);

        assertThat(running.failure()).isEqualTo(ErrorCode.OUT_OF_MEMORY);
        assertThat(TestWarehouse.sql("SELECT engines_tried FROM system.query_history WHERE id = '"
                        + running.query().id() + "'"))
                .containsExactly(List.of("spark"));
        assertThat(TestWarehouse.sql("SHOW TABLES LIKE 'too_large'")).isEmpty();
        assertThat(TestWarehouse.value("SELECT sum(id) FROM range(4)")).isEqualTo(6L);
    }
}
