package io.carbide.system;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.function.FailableConsumer;

/**
 * A backup of format 61, made by running {@code released/tables.sql}, which every later release must open. It is never
 * made again: a new format adds a backup of its own, as {@link Format72Test} has.
 */
final class ReleasedData {
    /** Where the release had its data folders. A metastore holds absolute paths, so such a folder opens only there. */
    private static final Path ORIGIN = Path.of("/tmp/carbide-released");

    private ReleasedData() {}

    /** Gives a test a server, not yet started, on the data folder in an archive. */
    static void inFolder(Path archive, String name, String settings, FailableConsumer<Server, IOException> test)
            throws IOException {
        try (FileChannel turn = FileChannel.open(Path.of(ORIGIN + ".lock"), CREATE, WRITE)) {
            // Another build on this machine needs the same place.
            turn.lock();
            FileUtils.deleteDirectory(ORIGIN.toFile());
            new Daemon(ORIGIN.resolve("tar.out"), List.of("tar", "xzf", archive.toString(), "data"), Map.of())
                    .succeed();
            Path folder = Distribution.folder(name);
            Files.createSymbolicLink(folder.resolve("data"), ORIGIN.resolve("data"));
            try (Server server = new Server(folder, settings)) {
                test.accept(server);
            } finally {
                FileUtils.deleteDirectory(ORIGIN.toFile());
            }
        }
    }

    static Path unpack(int format, Path folder) throws IOException {
        String name = "format-" + format;
        Path archive = Path.of("src/test/resources/released", name + ".tar.gz").toAbsolutePath();
        new Daemon(folder.resolve("tar.out"), List.of("tar", "xzf", archive.toString()), Map.of()).succeed();
        return folder.resolve(name);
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
        assertThat(server.rows("CHECK TABLE old.records")).isEmpty();
    }
}
