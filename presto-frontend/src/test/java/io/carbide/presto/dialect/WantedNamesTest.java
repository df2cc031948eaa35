package io.carbide.presto.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WantedNamesTest {
    private static final List<Argument> ARGUMENTS = List.of(new Argument.Value("a"), new Argument.Value("b"));

    @Test
    void equalitiesNameTheSchemaAndTheTable() {
        String sql = "SELECT upper(x) FROM carbide.information_schema.columns"
                + " WHERE table_catalog = ? AND \"TABLE_SCHEMA\" = 's' AND table_name = ? ORDER BY 1";

        assertThat(WantedNames.by(sql, ARGUMENTS)).isEqualTo(new WantedNames(Optional.of("s"), Optional.of("b")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM tables",
                "SELECT * FROM tables WHERE table_name = 't' OR true",
                "SELECT * FROM tables WHERE table_name = 't' || 'u'",
                "SELECT * FROM tables WHERE NOT table_name = 't'",
                "SELECT * FROM tables WHERE table_name = table_schema",
                "SELECT * FROM tables t (table_name, b, c, d) WHERE table_name = 't'",
                "SELECT * FROM tables, schemata WHERE schema_name = 's'",
                "SELECT ? FROM tables WHERE table_name = ?",
                "SELECT (SELECT count(*) FROM tables) FROM tables WHERE table_name = 't'",
                "SELECT * FROM tables WHERE table_name = 't' UNION SELECT * FROM tables",
                "SELECT * FROM tables WHERE table_name = 't' ORDER BY (SELECT count(*) FROM tables)",
                "WITH t AS (SELECT * FROM tables) SELECT * FROM t WHERE table_name = 't'"
            })
    void anyOtherShapeWantsAll(String sql) {
        assertThat(WantedNames.by(sql, ARGUMENTS)).isEqualTo(WantedNames.ALL);
    }
}
