package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.carbide.system.CrashModel.Kind;
import io.carbide.system.CrashModel.Write;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

/** Kills the server in each kind of write in turn. {@code -Dkills=N} and {@code -Dseed=N} make other runs. */
class CrashTest {
    private final Random random = new Random(Long.getLong("seed", 1));
    private final Map<String, Integer> outcomes = new TreeMap<>();
    private CrashModel model = CrashModel.EMPTY;
    private int serial;

    @Test
    void eachWriteIsWholeOrAbsentAndLeavesNothingBehind() throws IOException {
        try (Server server = new Server(Distribution.folder("crash-" + Long.getLong("seed", 1)), "").start()) {
            CrashModel.create(server);
            complete(model.next(Kind.LOAD, ++serial, random, server), server);
            for (int round = 0; round < Integer.getInteger("kills", Kind.values().length); round++) {
                Kind kind = Kind.values()[round % Kind.values().length];
                kind.needs().forEach(earlier -> complete(model.next(earlier, ++serial, random, server), server));
                crash(model.next(kind, ++serial, random, server), server);
            }
        }
        System.out.println("Kills, by what became of the write: " + outcomes);
    }

    private void complete(Write write, Server server) {
        Server.json(server.post(write.path(), write.body()).join());
        model = write.after();
    }

    /** Waits for a moment around the commit, which is a small part of a write's time. */
    private void aim(Write write, CompletableFuture<?> reply, Set<Path> before, Server server) {
        boolean writesFiles = !Set.of(Kind.RESTORE, Kind.DROP, Kind.UNDROP).contains(write.kind());
        // The first file of a write marks its start, and an index the end of a data file.
        String awaited = random.nextInt(3) == 0 ? "/writes/" : ".carbonindex";
        while (writesFiles
                && !reply.isDone()
                && Leftovers.filesOf(server).stream()
                        .noneMatch(file -> file.toString().contains(awaited) && !before.contains(file))) {
            LockSupport.parkNanos(1_000_000);
        }
        LockSupport.parkNanos(
                Duration.ofMillis(random.nextInt(writesFiles ? 150 : 250)).toNanos());
    }

    private void crash(Write write, Server server) throws IOException {
        String version = StringUtils.substringBefore(
                server.rows("SHOW VERSIONS FOR TABLE t").get(0), "|");
        Set<Path> before = Set.copyOf(Leftovers.filesOf(server));
        CompletableFuture<HttpResponse<String>> reply = server.post(write.path(), write.body());
        aim(write, reply, before, server);
        server.close();
        boolean isAcknowledged = reply.handle((response, cutOff) -> response != null && Server.json(response) != null)
                .join();

        CrashModel found = CrashModel.read(server.start());
        assertThat(found)
                .as("after a kill in %s number %d", write.kind(), serial)
                .isIn(isAcknowledged ? List.of(write.after()) : List.of(model, write.after()));
        outcomes.merge(
                isAcknowledged
                        ? "acknowledged"
                        : model.equals(write.after()) ? "a compaction" : found.equals(model) ? "absent" : "whole",
                1,
                Integer::sum);
        assertThat(server.rows("SELECT id, v FROM t VERSION AS OF " + version
                        + " WHERE id BETWEEN 0 AND 999999999 ORDER BY id"))
                .isEqualTo(model.rows().entrySet().stream()
                        .map(row -> row.getKey() + "|" + row.getValue())
                        .toList());
        model = found;
        await().atMost(Duration.ofSeconds(30))
                .pollDelay(Duration.ZERO)
                .untilAsserted(() -> Leftovers.assertNone(server));
        assertThat(server.rows("CHECK TABLE t")).isEmpty();
        if (write.kind() == Kind.LOAD) {
            // A scheduler's retry, which the label makes safe.
            complete(write, server);
            assertThat(CrashModel.read(server)).isEqualTo(model);
        }
    }
}
