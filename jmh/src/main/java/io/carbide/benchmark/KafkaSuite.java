package io.carbide.benchmark;

import com.google.common.base.Splitter;
import com.google.common.util.concurrent.Uninterruptibles;
import io.carbide.broker.Broker;
import io.carbide.service.client.RemoteResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.openjdk.jmh.util.ListStatistics;
import org.openjdk.jmh.util.MultisetStatistics;
import org.openjdk.jmh.util.Statistics;

/** A stream at a steady rate: how soon its rows can be read, and what it does to lookups in the same table. */
final class KafkaSuite {
    private static final int RECORDS_PER_SECOND = 20_000;
    private static final Duration LENGTH = Duration.ofMinutes(10);
    private static final int PARTITIONS = 4;
    private static final int VISIBLE_WITHIN_MILLIS = 3000;
    private static final double AT_MOST_TWICE_AS_SLOW = 0.5;
    private static final int CALLS_PER_SUBSCRIBER = 100;
    private static final long FIRST_NUMBER = 8_613_000_000_000L;
    private static final Duration BETWEEN_LOOKUPS = Duration.ofMillis(20);
    private static final Duration BETWEEN_PROBES = Duration.ofMillis(100);
    private static final Duration IDLE_LENGTH = Duration.ofSeconds(10);
    private static final Duration TIME_TO_CATCH_UP = Duration.ofMinutes(1);
    private static final String NAME = "live_calls";

    private final Broker broker;
    private final ServerPeer server;
    private final long storedRows;
    private final long subscribers;
    private final long records;

    private KafkaSuite(Broker broker, ServerPeer server, Bench bench) {
        this.broker = broker;
        this.server = server;
        this.storedRows = bench.data().calls();
        this.subscribers = storedRows / CALLS_PER_SUBSCRIBER;
        this.records = Math.round(LENGTH.toSeconds() * bench.stopwatch().factor()) * RECORDS_PER_SECOND;
    }

    static void steadyFeed(Bench bench) {
        Path folder = bench.peers().folder().resolve("kafka");
        bench.peers().stopAll();
        FileUtils.deleteQuietly(folder.toFile());
        try (Broker broker = Broker.onAnyPorts(folder);
                ServerPeer server = bench.peers()
                        .carbideConfigured("kafka.clusters = main\nkafka.main.servers = " + broker.address() + "\n")) {
            KafkaSuite suite = new KafkaSuite(broker, server, bench);
            suite.dropTable();
            suite.measure(bench);
            suite.dropTable();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }

    private void dropTable() {
        server.query("DROP STREAM IF EXISTS " + NAME);
        server.query("DROP TABLE IF EXISTS " + NAME + " PURGE");
    }

    private void measure(Bench bench) {
        fillTable();
        bench.stopwatch().time(Stopwatch.Pace.COLD_LOOKUP, this::lookUp);
        Instant idleEnd = Instant.now().plus(IDLE_LENGTH);
        Figure idle = lookupsWhile(() -> Instant.now().isBefore(idleEnd));

        broker.createTopic(NAME, PARTITIONS);
        server.query(
                "CREATE STREAM %s INTO %1$s FROM KAFKA OPTIONS ('bootstrap.servers'='%s', 'topic'='%1$s', 'format'='jsonl', 'max-bad-records'='0')"
                        .formatted(NAME, broker.address()));
        ExecutorService threads = Executors.newCachedThreadPool();
        try (Producer<String, String> producer = broker.producer(Map.of("linger.ms", "20", "batch.size", "262144"))) {
            producer.partitionsFor(NAME);
            long start = System.nanoTime();
            CompletableFuture<Void> sending = CompletableFuture.runAsync(() -> send(producer, start), threads);
            CompletableFuture<Figure> busy =
                    CompletableFuture.supplyAsync(() -> lookupsWhile(() -> !sending.isDone()), threads);
            Statistics delays = delaysUntilVisible(start);
            sending.join();
            requireEachOnce();
            report(bench.report(), delays, idle, busy.join());
        } finally {
            threads.shutdownNow();
        }
    }

    private void report(Report report, Statistics delays, Figure idle, Figure busy) {
        String feed = "%d records a second for %d s".formatted(RECORDS_PER_SECOND, records / RECORDS_PER_SECOND);
        report.single("Visible, median, at " + feed, Figure.medianOf(delays));
        report.compare(
                "Visible, p99, at " + feed,
                Figure.ofMillis(delays.getPercentile(99), delays.getN()),
                "the limit",
                new Figure(
                        VISIBLE_WITHIN_MILLIS,
                        VISIBLE_WITHIN_MILLIS,
                        VISIBLE_WITHIN_MILLIS,
                        VISIBLE_WITHIN_MILLIS + " ms"),
                1.0);
        report.compare("Lookup in the stream's table", busy, "idle", idle, AT_MOST_TWICE_AS_SLOW);
    }

    /** Ten days of calls, to which the stream adds one. */
    private void fillTable() {
        server.query(
                """
                CREATE TABLE %s (call_id BIGINT, msisdn STRING, cell_id INT, start_time TIMESTAMP, duration INT, charge DECIMAL(10,2))
                PARTITIONED BY (call_day DATE) TBLPROPERTIES ('PARTITION_INTERVAL'='1 day', 'SORT_COLUMNS'='msisdn')"""
                        .formatted(NAME));
        server.query(
                """
                INSERT INTO %s SELECT -1 - id, string(%d + pmod(hash(id), %d)), int(id %% 5000), timestamp(day), int(id %% 600), id %% 900, day
                FROM (SELECT id, date_add(DATE '2025-03-01', int(id %% 10)) AS day FROM range(%d))"""
                        .formatted(NAME, FIRST_NUMBER, subscribers, storedRows));
        BackgroundCompaction.awaitSettled(server, NAME);
    }

    private String anySubscriber() {
        return String.valueOf(FIRST_NUMBER + ThreadLocalRandom.current().nextLong(subscribers));
    }

    private List<List<String>> lookUp() {
        return server.query(
                "SELECT call_id, start_time, charge FROM " + NAME + " WHERE msisdn = ?", List.of(anySubscriber()));
    }

    private Figure lookupsWhile(BooleanSupplier goesOn) {
        ListStatistics millis = new ListStatistics();
        while (goesOn.getAsBoolean()) {
            millis.addValue(Stopwatch.once(this::lookUp).millis());
            Uninterruptibles.sleepUninterruptibly(BETWEEN_LOOKUPS);
        }
        return Figure.medianOf(millis);
    }

    /** Nanoseconds after the start. Delays count from here, so a producer that falls behind hides none. */
    private static long dueAt(long record) {
        return record * (TimeUnit.SECONDS.toNanos(1) / RECORDS_PER_SECOND);
    }

    private void send(Producer<String, String> producer, long start) {
        for (long id = 0; id < records; id++) {
            while (System.nanoTime() - start < dueAt(id)) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
            }
            String call = "{\"call_id\":" + id + ",\"msisdn\":\"" + anySubscriber() + "\",\"cell_id\":" + id % 5000
                    + ",\"start_time\":\"2025-03-11 12:" + (10 + id / 50_000 % 50) + ":" + (10 + id / 1000 % 50)
                    + "\",\"duration\":" + id % 600 + ",\"charge\":" + id % 900 + ".25,\"call_day\":\"2025-03-11\"}";
            producer.send(new ProducerRecord<>(NAME, (int) (id % PARTITIONS), null, call));
        }
    }

    /** The stream's offsets say which records it has committed, and they count as visible once a query has counted them. */
    private Statistics delaysUntilVisible(long start) {
        MultisetStatistics millis = new MultisetStatistics();
        long[] seen = new long[PARTITIONS];
        while (LongStream.of(seen).sum() < records) {
            Uninterruptibles.sleepUninterruptibly(BETWEEN_PROBES);
            long[] offsets = committedOffsets();
            boolean isVisible = !Arrays.equals(offsets, seen)
                    && streamedRows() >= LongStream.of(offsets).sum();
            long now = System.nanoTime() - start;
            if (now > dueAt(records) + TIME_TO_CATCH_UP.toNanos()) {
                throw new IllegalStateException("The stream does not keep up: " + server.query("SHOW STREAMS"));
            }
            for (int partition = 0; isVisible && partition < PARTITIONS; partition++) {
                for (; seen[partition] < offsets[partition]; seen[partition]++) {
                    millis.addValue(
                            TimeUnit.NANOSECONDS.toMillis(now - dueAt(seen[partition] * PARTITIONS + partition)), 1);
                }
            }
        }
        return millis;
    }

    private long[] committedOffsets() {
        try (RemoteResult shown = server.stream("SHOW STREAMS", List.of())) {
            int column = shown.columnNames().indexOf("offsets");
            return Splitter.on(',')
                    .splitToStream(shown.toList().get(0).required(column).asText())
                    .mapToLong(offset -> Long.parseLong(StringUtils.substringAfter(offset, ':')))
                    .toArray();
        }
    }

    private long streamedRows() {
        return Long.parseLong(
                        server.query("SELECT count(*) FROM " + NAME).get(0).get(0))
                - storedRows;
    }

    private void requireEachOnce() {
        List<String> found = server.query(
                        "SELECT count(*), count(DISTINCT call_id) FROM " + NAME + " WHERE call_id >= 0")
                .get(0);
        if (!found.equals(Collections.nCopies(2, String.valueOf(records)))) {
            throw new IllegalStateException(
                    "Of " + records + " records, the table has these rows and distinct ones: " + found);
        }
    }
}
