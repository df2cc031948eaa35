package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

/**
 * Sixteen clients look up, report and load at once, for {@code -Dseconds=N}. Each load replaces one slot of the table by
 * its next generation, so every answer can be checked: whole slots, and none older than was acknowledged before. Three
 * more send a join that never ends, a statement that fills the heap, and backups. Only the first two may fail.
 */
class SoakTest {
    private static final int SLOTS = 2;
    private static final int KEYS = 20_000;

    private static final String ENDLESS = "SELECT sum(hash(concat(a.text, b.text, c.text))) FROM t a, t b, t c";
    private static final String GREEDY = "SELECT size(collect_list(repeat(text, 100000))) FROM t";

    private record Usage(long heapMegabytes, long threads, long files) {}

    private final AtomicIntegerArray acknowledged = new AtomicIntegerArray(SLOTS);
    private final Map<String, LongAdder> done = new ConcurrentSkipListMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private Server server;

    @Test
    void answersStayRightAndNothingGrows() throws Exception {
        Duration length = Duration.ofSeconds(Long.getLong("seconds", 40));
        try (Server started = new Server(Distribution.folder("soak"), "")
                .with("CARBIDE_JAVA_OPTS", "-Xmx2g")
                .start()) {
            server = started;
            server.sql(
                    "CREATE TABLE t (k INT, generation INT, text STRING) PARTITIONED BY (slot INT) TBLPROPERTIES ('SORT_COLUMNS'='k')");
            IntStream.range(0, SLOTS).forEach(this::load);

            List<Usage> usage = new ArrayList<>();
            for (int quarter = 0; quarter < 4; quarter++) {
                runClients(length.dividedBy(4));
                usage.add(measure());
            }
            System.out.println("Soak: " + done + "; after each quarter " + usage);

            assertThat(server.get("/health").body()).isEqualTo("{\"status\":\"ok\"}");
            Usage warm = usage.get(1);
            Usage last = usage.get(3);
            assertThat(last.heapMegabytes()).isLessThan(warm.heapMegabytes() + 48);
            assertThat(last.threads()).isLessThan(warm.threads() + 24);
            assertThat(last.files()).isLessThan(warm.files() + 16);
        } finally {
            threads.shutdownNow();
        }
    }

    private void runClients(Duration time) throws Exception {
        Instant end = Instant.now().plus(time);
        List<Future<?>> clients = new ArrayList<>();
        IntStream.range(0, SLOTS).forEach(slot -> clients.add(client("loads", end, 3000, () -> load(slot))));
        IntStream.range(0, 4).forEach(any -> clients.add(client("reports", end, 1500, this::report)));
        IntStream.range(0, 10).forEach(any -> clients.add(client("lookups", end, 50, this::lookUp)));
        clients.add(client("endless joins", end, 1500, () -> assertFails(ENDLESS, 3, "TIMED_OUT")));
        clients.add(client("full heaps", end, 500, () -> assertFails(GREEDY, 0, "OUT_OF_MEMORY")));
        clients.add(client("backups", end, 3000, this::backUp));
        for (Future<?> client : clients) {
            client.get();
        }
    }

    private Future<?> client(String name, Instant end, long pauseMillis, Runnable request) {
        return threads.submit(() -> {
            while (Instant.now().isBefore(end)) {
                request.run();
                done.computeIfAbsent(name, any -> new LongAdder()).increment();
                Thread.sleep(ThreadLocalRandom.current().nextLong(2 * pauseMillis));
            }
            return name;
        });
    }

    private void load(int slot) {
        int generation = acknowledged.get(slot) + 1;
        String csv = IntStream.range(0, KEYS)
                .mapToObj(key -> key + "," + generation + ",t" + (key + generation) + "," + slot + "\n")
                .collect(Collectors.joining("", "k,generation,text,slot\n", ""));
        Server.json(server.post("/api/v1/load?table=t&overwrite-where=slot%3D" + slot, csv)
                .join());
        acknowledged.set(slot, generation);
    }

    private void assertFails(String sql, int limitSeconds, String code) {
        String request = Server.statement(sql, Map.of("carbide.timeout_seconds", String.valueOf(limitSeconds)));
        assertThat(server.post("/api/v1/sql", request).join().body()).contains("\"code\":\"" + code + "\"");
    }

    private void backUp() {
        Path backup = server.config().resolveSibling("backup");
        FileUtils.deleteQuietly(backup.toFile());
        server.sql("BACKUP TO '" + backup + "'");
    }

    private void lookUp() {
        int key = ThreadLocalRandom.current().nextInt(KEYS);
        check(
                "SELECT slot, generation, text FROM t WHERE k = " + key + " ORDER BY slot",
                generation -> "t" + (key + generation));
    }

    private void report() {
        long below = ThreadLocalRandom.current().nextInt(1, KEYS);
        check(
                "SELECT slot, generation, sum(k) FROM t WHERE k < " + below + " GROUP BY 1, 2 ORDER BY 1",
                generation -> String.valueOf(below * (below - 1) / 2));
    }

    private void check(String sql, IntFunction<String> expected) {
        int[] oldest = IntStream.range(0, SLOTS).map(acknowledged::get).toArray();
        List<String> rows = server.rows(sql);
        assertThat(rows).as(sql).hasSize(SLOTS);
        for (int slot = 0; slot < SLOTS; slot++) {
            int generation = Integer.parseInt(rows.get(slot).split("\\|")[1]);
            assertThat(generation).as(sql).isBetween(oldest[slot], acknowledged.get(slot) + 1);
            assertThat(rows.get(slot)).as(sql).isEqualTo(slot + "|" + generation + "|" + expected.apply(generation));
        }
    }

    /** The heap is what is left after a full collection. */
    private Usage measure() throws IOException {
        String pid = String.valueOf(server.process().pid());
        String objects = new Daemon(
                        server.config()
                                .resolveSibling("histogram-" + Instant.now().getEpochSecond() + ".out"),
                        List.of(Daemon.jdkTool("jcmd"), pid, "GC.class_histogram"),
                        Map.of())
                .succeed();
        return new Usage(
                Long.parseLong(StringUtils.substringAfterLast(objects.strip(), " ")) >> 20,
                threadsOf(pid),
                Path.of("/proc", pid, "fd").toFile().list().length);
    }

    /** Leaves out the pools of Spark's block manager, which add a thread for each of their first hundred messages. */
    private static long threadsOf(String pid) throws IOException {
        long count = 0;
        for (File task : Path.of("/proc", pid, "task").toFile().listFiles()) {
            try {
                count += Files.readString(task.toPath().resolve("comm")).startsWith("block-manager") ? 0 : 1;
            } catch (IOException e) {
                if (task.exists()) {
                    throw e;
                }
            }
        }
        return count;
    }
}
