package io.carbide.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.carbide.testing.TestWarehouse;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class TpchTest {
    /** The test's own warehouse, which needs no server. */
    private record Embedded(Path folder) implements Peer {
        @Override
        public List<List<String>> query(String sql) {
            return TestWarehouse.sql(sql).stream()
                    .map(row -> row.stream().map(Answers::text).toList())
                    .toList();
        }

        @Override
        public void close() {
            // The warehouse is shared.
        }
    }

    @Test
    void everyAnswerEqualsDuckDbs() {
        Path folder = TestWarehouse.newFolder();
        try (Peer duckDb = new DuckDbPeer(folder.resolve("duckdb"), "1g")) {
            TpchFiles files = new TpchFiles(0.02, folder.resolve("files"), duckDb);
            TpchTables reference = TpchTables.onDuckDb(files);
            TpchTables carbide = TpchTables.onCarbonData(Copy.CARBIDE, new Embedded(folder), files);
            for (Query query : Iterables.concat(Query.tpch(), Query.snowflake())) {
                List<List<String>> expected = reference.run(query);
                assertThat(expected).as(query.text()).isNotEmpty();
                carbide.requireAnswer(query, expected);
            }
            assertThatThrownBy(() -> carbide.requireAnswer(Query.tpch().get(5), List.of(List.of("1.5"))))
                    .hasMessageContaining("not 1.5");
        }
    }
}
