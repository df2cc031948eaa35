package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The whole data folder is on a small file system, mounted where only the server sees it. */
class FullDiskTest {
    private static final String MOUNT = "mkdir -p data && mount -t tmpfs -o size=64m tmpfs data && exec \"$@\"";

    @Test
    void aFullDiskFailsTheWriteAndHarmsNothingElse() throws IOException {
        Path folder = Distribution.folder("full-disk");
        Daemon trial = new Daemon(
                folder.resolve("mount.out"), List.of("unshare", "-rm", "sh", "-c", MOUNT, "sh", "true"), Map.of());
        assumeTrue(trial.exitStatus() == 0, "This machine does not let a user mount a file system");

        try (Server server = new Server(folder, "")
                .launch("unshare", "-rm", "sh", "-c", MOUNT, "sh")
                .awaitHealth(200)) {
            server.sql("CREATE TABLE t TBLPROPERTIES ('SORT_COLUMNS'='id') AS SELECT id, 'a' AS text FROM range(1000)");
            Path data = Path.of("/proc/" + server.process().pid() + "/root" + server.data());

            assertFull(
                    server.submit("INSERT INTO t SELECT id, concat(uuid(), uuid(), uuid(), uuid()) FROM range(600000)")
                            .join());
            assertReadable(server, 1000);
            server.sql("INSERT INTO t VALUES (1000, 'b')");

            // Something else takes the last byte, also from the state database, the metastore and the log.
            assertThatThrownBy(() -> Files.write(data.resolve("filler"), new byte[64 << 20]))
                    .hasMessageContaining("No space");
            for (String write : List.of(
                    "INSERT INTO t VALUES (-1, 'c')",
                    "ALTER TABLE t ADD COLUMNS (more INT)",
                    "CREATE TABLE u AS SELECT 1 AS n")) {
                assertFull(server.submit(write).join());
            }
            assertThat(server.rows("SELECT text FROM t WHERE id = 1000")).containsExactly("b");

            Files.delete(data.resolve("filler"));
            server.awaitHealth(200).sql("INSERT INTO t VALUES (1001, 'd')");
            server.sql("CREATE TABLE u AS SELECT 1 AS n");
            assertReadable(server, 1002);
        }
    }

    private static void assertFull(HttpResponse<String> reply) {
        assertThat(reply.body()).contains("STORAGE_FULL");
    }

    private static void assertReadable(Server server, int rows) {
        assertThat(server.rows("SELECT count(*), min(id), max(id) FROM t")).containsExactly(rows + "|0|" + (rows - 1));
    }
}
