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
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

/** Kills the server in each kind of write in turn. {@code -Dkills=N} and {@code -Dseed=N} make other runs. */
class CrashTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final Integer KILLS = Integer.getInteger("kills");

    private final Random random = new Random(SEED);
    private final Map<String, Integer> outcomes = new TreeMap<>();
    private CrashModel model = CrashModel.EMPTY;
    private int serial;

    private Storage storage;

    /** Present in the runs that have a read-only server. */
    private Optional<Server> reader = Optional.empty();

    private Optional<Onlooker<CrashModel>> onlooker = Optional.empty();

    @Test
    void eachWriteIsWholeOrAbsentAndLeavesNothingBehind() throws IOException {
        Path folder = Distribution.folder("crash-" + SEED);
        storage = Storage.local(folder.resolve("data/warehouse"));
        try (Server server = new Server(folder, "").quick().start()) {
            CrashModel.create(server);
            killInWrites(server, 1);
        }
    }

    @Test
    void onS3TooWhileAReadOnlyServerAnswersThroughout() throws IOException {
        Path folder = Distribution.folder("crash-read-only-" + SEED);
        try (Bucket bucket = new Bucket(folder.resolve("minio"))) {
            killBesideReadOnlyServer(folder, bucket.warehouse());
            assertThat(bucket.store().unfinishedUploads()).isEmpty();
        }
    }

    private void killBesideReadOnlyServer(Path folder, Storage shared) throws IOException {
        storage = shared;
        try (Postgres postgres = new Postgres(folder);
                Server server = new Server(folder.resolve("writer"), postgres.settings() + shared.settings())
                        .quick()
                        .start();
                Server readOnly = Server.readOnly(folder.resolve("reader"), postgres.settings() + shared.settings())
                        .quick()
                        .launch()) {
            CrashModel.create(server);
            try (Onlooker<CrashModel> asking =
                    new Onlooker<>(readOnly.awaitHealth(200), model, CrashModel.questions())) {
                reader = Optional.of(readOnly);
                onlooker = Optional.of(asking);
                // A start waits for the lease here, so the usual run lets most writes end.
                killInWrites(server, KILLS == null ? 4 : 1);
                asking.assertAnswers();
                System.out.println("Answers of the read-only server: " + asking.answers());
            }
        }
    }

    /** @param every so many writes, one is cut short */
    private void killInWrites(Server server, int every) throws IOException {
        complete(model.next(Kind.LOAD, ++serial, random, server), server);
        for (int round = 0; round < Objects.requireNonNullElse(KILLS, Kind.values().length); round++) {
            Kind kind = Kind.values()[round % Kind.values().length];
            kind.needs().forEach(earlier -> complete(model.next(earlier, ++serial, random, server), server));
            Write write = model.next(kind, ++serial, random, server);
            if (round % every == every - 1) {
                crash(write, server);
            } else {
                complete(write, server);
            }
            reader.ifPresent(readOnly -> assertThat(CrashModel.read(readOnly)).isEqualTo(model));
        }
        System.out.println("Kills, by what became of the write: " + outcomes);
    }

    private void complete(Write write, Server server) {
        Server.json(send(write, server).join());
        settleOn(write.after());
    }

    private CompletableFuture<HttpResponse<String>> send(Write write, Server server) {
        onlooker.ifPresent(asking -> asking.mayBecome(write.after()));
        return server.post(write.path(), write.body());
    }

    private void settleOn(CrashModel present) {
        model = present;
        onlooker.ifPresent(asking -> asking.is(present));
    }

    /** Waits for a moment around the commit, which is a small part of a write's time. */
    private void aim(Write write, CompletableFuture<?> reply, Set<Path> before) {
        boolean writesFiles = !Set.of(Kind.RESTORE, Kind.DROP, Kind.UNDROP).contains(write.kind());
        // The first file of a write marks its start, and an index the end of a data file.
        String awaited = random.nextInt(3) == 0 ? "/writes/" : ".carbonindex";
        while (writesFiles
                && !reply.isDone()
                && storage.files().get().stream()
                        .noneMatch(file -> file.toString().contains(awaited) && !before.contains(file))) {
            LockSupport.parkNanos(1_000_000);
        }
        LockSupport.parkNanos(
                Duration.ofMillis(random.nextInt(writesFiles ? 150 : 250)).toNanos());
    }

    private void crash(Write write, Server server) throws IOException {
        String version = StringUtils.substringBefore(
                server.rows("SHOW VERSIONS FOR TABLE t").get(0), "|");
        Set<Path> before = Set.copyOf(storage.files().get());
        CompletableFuture<HttpResponse<String>> reply = send(write, server);
        aim(write, reply, before);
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
        String earlier =
                "SELECT id, v FROM t VERSION AS OF " + version + " WHERE id BETWEEN 0 AND 999999999 ORDER BY id";
        assertThat(server.rows(earlier)).isEqualTo(model.rowsWhere(id -> true));
        reader.ifPresent(readOnly -> assertThat(readOnly.rows(earlier)).isEqualTo(model.rowsWhere(id -> true)));
        settleOn(found);
        await().atMost(Duration.ofSeconds(30))
                .pollDelay(Duration.ZERO)
                .untilAsserted(
                        () -> Leftovers.assertNone(server, storage.files().get()));
        assertThat(server.rows("CHECK TABLE t")).isEmpty();
        if (write.kind() == Kind.LOAD) {
            // A scheduler's retry, which the label makes safe.
            complete(write, server);
            assertThat(CrashModel.read(server)).isEqualTo(model);
        }
    }
}
