package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A backup of format 61, made by running {@code released/tables.sql}, which every later release must open. It is never
 * made again: a new format adds a backup of its own.
 */
final class ReleasedData {
    private ReleasedData() {}

    static Path unpack(Path folder) throws IOException {
        Path archive = Path.of("src/test/resources/released/format-61.tar.gz").toAbsolutePath();
        new Daemon(folder.resolve("tar.out"), List.of("tar", "xzf", archive.toString()), Map.of()).succeed();
        return folder.resolve("format-61");
    }

    static void assertWhole(Server server) {
        assertThat(server.rows("SELECT count(*), sum(id), sum(money), max(seen), count(later) FROM old.records"))
                .containsExactly("299|44843|448.43|2025-01-13 11:00:00|0");
        assertThat(server.rows("SELECT * FROM old.records WHERE name = 'n1'"))
                .containsExactly("1|n1|2025-01-01 01:00:00|0.01|0.5|false|AQ==||1|2025-01-01|null");
        assertThat(server.rows("SELECT tags[0] FROM old.records WHERE id = 299"))
                .containsExactly("299");
        for (String filter : List.of("to_date(seen) = '2025-01-02'", "cell = 4")) {
            assertThat(server.sql("SELECT count(*) FROM old.records WHERE " + filter)
                            .at("/stats/partitionsRead")
                            .asInt())
                    .as(filter)
                    .isEqualTo(1);
        }
        assertThat(server.rows("SELECT count(*) FROM old.joined")).containsExactly("2");
    }
}
