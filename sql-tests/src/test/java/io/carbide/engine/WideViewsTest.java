package io.carbide.engine;

import static io.carbide.testing.TestWarehouse.sql;
import static io.carbide.testing.TestWarehouse.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The metastore holds about 32,000 characters in each property of a view. */
class WideViewsTest {
    @Test
    void aViewRecordsMoreFieldsThanOnePropertyHolds() {
        String padding = "x".repeat(1000);
        String fields =
                IntStream.range(0, 40).mapToObj(at -> padding + at + ": INT").collect(Collectors.joining(", "));
        sql("CREATE TABLE wide_fields (wide STRUCT<" + fields + ">, z STRUCT<a: INT>)");
        sql("INSERT INTO wide_fields (z) SELECT struct(1)");
        sql("CREATE VIEW wide_text AS SELECT to_json(z) FROM wide_fields");

        sql("ALTER TABLE wide_fields ADD COLUMN z.b INT");
        sql("UPDATE wide_fields SET z = struct(2, 3)");
        assertThat(value("SELECT * FROM wide_text")).isEqualTo("{\"a\":2}");
    }

    @Test
    void aCommentThatTheMetastoreCannotHoldIsRefusedWithTheLimit() {
        sql("CREATE VIEW wide_comment AS SELECT 1");
        String comment = "COMMENT ON VIEW wide_comment IS '" + "x".repeat(32_000);

        sql(comment + "'");
        assertThatThrownBy(() -> sql(comment + "x'")).hasMessageContaining("at most 32,000 characters");
    }
}
