package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.carbide.system.CrashModel.Kind;
import io.carbide.system.CrashModel.Write;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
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
        try (Server server = new Server(Distribution.folder("crash"), "").start()) {
            server.sql(CrashModel.DDL);
            for (int round = 0; round < Integer.getInteger("kills", Kind.values().length); round++) {
                Kind kind = Kind.values()[round % Kind.values().length];
                // A write of the same kind warms the server, and tells how long one takes.
                prepareFor(kind, server);
                long usualNanos = complete(kind, server);
                prepareFor(kind, server);
                crash(model.next(kind, ++serial, random), usualNanos, server);
            }
        }
        System.out.println("Kills, by what became of the write: " + outcomes);
    }

    private void prepareFor(Kind kind, Server server) {
        complete(kind == Kind.DROP ? Kind.CREATE : Kind.LOAD, server);
    }

    private long complete(Kind kind, Server server) {
        return complete(model.next(kind, ++serial, random), server);
    }

    private long complete(Write write, Server server) {
        long start = System.nanoTime();
        Server.json(server.post(write.path(), write.body()).join());
        model = write.after();
        return System.nanoTime() - start;
    }

    private void crash(Write write, long usualNanos, Server server) throws IOException {
        Set<Path> before = segmentFiles(server);
        CompletableFuture<HttpResponse<String>> reply = server.post(write.path(), write.body());
        double share = random.nextDouble();
        if (random.nextBoolean() || write.kind() == Kind.DROP) {
            LockSupport.parkNanos((long) (share * usualNanos));
        } else {
            // The commit is a small part of a write's time, so half of the kills aim at it.
            while (!reply.isDone() && before.containsAll(segmentFiles(server))) {
                LockSupport.parkNanos(200_000);
            }
            LockSupport.parkNanos((long) (share * 30_000_000));
        }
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
        model = found;
        await().atMost(Duration.ofSeconds(30))
                .ignoreException(UncheckedIOException.class)
                .untilAsserted(() -> assertNoOrphans(server));
        if (write.kind() == Kind.LOAD) {
            // A scheduler's retry, which the label makes safe.
            complete(write, server);
            assertThat(CrashModel.read(server)).isEqualTo(model);
        }
    }

    private static Set<Path> segmentFiles(Server server) throws IOException {
        Set<Path> files = new HashSet<>();
        for (Path table : entries(tables(server))) {
            files.addAll(entries(table.resolve("Metadata/segments")));
        }
        return files;
    }

    private static Path tables(Server server) {
        return server.data().resolve("warehouse/default.tables");
    }

    private static List<Path> entries(Path folder) {
        return Stream.ofNullable(folder.toFile().list())
                .flatMap(Stream::of)
                .map(folder::resolve)
                .toList();
    }

    /** Every file is named by a table's status, or lies beside a data file that is. */
    private void assertNoOrphans(Server server) throws IOException {
        assertThat(entries(tables(server))).hasSize(1 + model.copies().size());
        for (Path table : entries(tables(server))) {
            StringBuilder named = new StringBuilder("schema. tablestatus.")
                    .append(Files.readString(table.resolve("Metadata/tablestatus")));
            for (Path segment : entries(table.resolve("Metadata/segments"))) {
                named.append(named.indexOf(segment.getFileName().toString()) >= 0 ? Files.readString(segment) : "");
            }
            try (Stream<Path> files = Files.walk(table)) {
                assertThat(files.filter(Files::isRegularFile)
                                .map(file -> file.getFileName().toString()))
                        .allMatch(name -> !name.endsWith(".next")
                                && named.indexOf(StringUtils.substringBefore(
                                                        StringUtils.removeStart(name, "part-0-"), ".")
                                                + ".")
                                        >= 0);
            }
        }
    }
}
