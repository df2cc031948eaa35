package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.carbide.broker.Broker;
import io.carbide.system.CuttingProxy.Cut;
import io.carbide.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/**
 * A stream loses and repeats nothing while records keep coming. {@code -DserverKills=N}, {@code -DbrokerKills=N} and
 * {@code -Dseed=N} make other runs.
 */
class StreamCrashTest {
    private static final int BAD_EVERY = 1000;
    private static final String TOTALS = "SELECT count(*), count(DISTINCT id), min(id), max(id) FROM t";

    private final Random random = new Random(Long.getLong("seed", 1));

    /** Writes the ids from 0 on, each once, with a bad record now and then. */
    private static final class Source implements AutoCloseable {
        private final Producer<String, String> producer;
        private final AtomicReference<Exception> failure = new AtomicReference<>();
        private final CompletableFuture<Integer> sent;
        private volatile boolean isStopped;

        Source(Broker broker) {
            broker.createTopic("t", 2);
            producer = broker.producer(
                    Map.of("linger.ms", "20", "metadata.max.age.ms", "1000", "delivery.timeout.ms", "600000"));
            sent = CompletableFuture.supplyAsync(this::sendUntilStopped, work -> new Thread(work).start());
        }

        private int sendUntilStopped() {
            int id = 0;
            for (; !isStopped; id++) {
                send(id, "{\"id\": " + id + "}");
                if (id % BAD_EVERY == 0) {
                    send(id, "{\"id\": \"bad\"}");
                }
                LockSupport.parkNanos(1_000_000);
            }
            return id;
        }

        private void send(int key, String value) {
            producer.send(
                    new ProducerRecord<>("t", String.valueOf(key), value),
                    (written, e) -> failure.compareAndSet(null, e));
        }

        /** Gives the number of ids, all of which the broker has acknowledged. */
        int finish() {
            isStopped = true;
            int count = sent.join();
            producer.flush();
            assertThat(failure.get()).isNull();
            return count;
        }

        @Override
        public void close() {
            isStopped = true;
            producer.close(Duration.ZERO);
        }
    }

    @Test
    void throughKillsOfTheServerAndTheBroker() throws IOException, InterruptedException, ExecutionException {
        Path folder = Distribution.folder("stream-crash");
        List<Boolean> hitsServer = new ArrayList<>(Collections.nCopies(Integer.getInteger("serverKills", 3), true));
        hitsServer.addAll(Collections.nCopies(Integer.getInteger("brokerKills", 1), false));
        Collections.shuffle(hitsServer, random);
        try (Broker broker = newBroker(folder);
                Server server = new Server(folder, settingsFor(broker)).quick().start();
                Source source = new Source(broker)) {
            createStream(server, broker);
            for (int round = 0; round < hitsServer.size(); round++) {
                awaitProgress(server);
                if (round == 1) {
                    addPartition(broker);
                }
                aimAtCommit(server, server.data().resolve("warehouse"));
                if (hitsServer.get(round)) {
                    server.close();
                    server.start();
                } else {
                    broker.kill();
                    broker.start();
                }
            }
            awaitProgress(server);
            assertEachOnce(source.finish(), server);
            assertThat(server.rows("SHOW STREAMS").get(0)).containsPattern(",2:[1-9]");
            assertThat(server.get("/metrics").body())
                    .contains("carbide_stream_lag_records 0.0", "carbide_streams{state=\"running\"} 1.0");
        }
    }

    @Test
    void throughLostRepliesToItsCommitsAndAFailover() throws IOException {
        Path folder = Distribution.folder("stream-failover");
        try (Broker broker = newBroker(folder);
                Postgres postgres = new Postgres(folder);
                CuttingProxy proxy = new CuttingProxy(postgres.port());
                Source source = new Source(broker)) {
            String shared = settingsFor(broker) + "storage.warehouse = " + folder.resolve("warehouse") + "\n";
            try (Server first = new Server(folder.resolve("first"), shared + postgres.settings(proxy.url()))
                            .quick()
                            .start();
                    Server standby = new Server(folder.resolve("standby"), shared + postgres.settings()).quick()) {
                createStream(first, broker);
                for (Cut cut : Cut.values()) {
                    cutCommit(cut, false, proxy, first);
                }
                cutCommit(Cut.AFTER, true, proxy, first);
                first.process().awaitUntil(() -> logOf(first).contains("did not answer the commit"));
                proxy.comeBack();
                awaitProgress(first.awaitHealth(200));

                standby.launch().process().awaitUntil(() -> logOf(standby).contains("Standing by"));
                aimAtCommit(first, folder.resolve("warehouse"));
                first.process().signal("STOP");
                awaitProgress(standby.awaitHealth(200));
                first.process().signal("CONT");
                assertThat(first.process().exitStatus()).isEqualTo(1);

                assertEachOnce(source.finish(), standby);
                standby.process().signal("TERM");
                standby.process().exitStatus();
                assertThat(logOf(standby)).doesNotContain("The stream feed has");
            }
        }
    }

    private static Broker newBroker(Path folder) throws IOException {
        return new Broker(folder.resolve("kafka"), Ports.reserve(), Ports.reserve());
    }

    private static String settingsFor(Broker broker) {
        return "kafka.clusters = main\nkafka.main.servers = " + broker.address() + "\n";
    }

    private static String logOf(Server server) throws IOException {
        return Files.readString(server.data().resolve("logs/carbide.log"));
    }

    private static void createStream(Server server, Broker broker) {
        server.sql("CREATE TABLE t (id INT)");
        server.sql(
                "CREATE STREAM feed INTO t FROM KAFKA OPTIONS ('bootstrap.servers'='%s', 'topic'='t', 'format'='jsonl', 'max-bad-records'='100000')"
                        .formatted(broker.address()));
    }

    private static void addPartition(Broker broker) throws InterruptedException, ExecutionException {
        try (Admin admin = broker.admin()) {
            admin.createPartitions(Map.of("t", NewPartitions.increaseTo(3)))
                    .all()
                    .get();
        }
    }

    private static void cutCommit(Cut cut, boolean staysDown, CuttingProxy proxy, Server server) {
        awaitProgress(server);
        proxy.cut("INSERT INTO manifest_note", cut, staysDown);
        server.process().awaitUntil(proxy::hasCut);
    }

    private static void awaitProgress(Server server) {
        List<String> before = server.rows("SELECT count(*) FROM t");
        server.process().awaitUntil(() -> !server.rows("SELECT count(*) FROM t").equals(before));
    }

    /** The commit follows the index of a batch's file within milliseconds. */
    private void aimAtCommit(Server server, Path warehouse) {
        long now = System.currentTimeMillis();
        server.process().awaitClosely(() -> {
            try (Stream<Path> files = Files.walk(warehouse)) {
                return files.anyMatch(file -> file.toString().endsWith(".carbonindex")
                        && file.toFile().lastModified() > now);
            }
        });
        LockSupport.parkNanos(Duration.ofMillis(random.nextInt(30)).toNanos());
    }

    private static void assertEachOnce(int ids, Server server) {
        int bad = (ids + BAD_EVERY - 1) / BAD_EVERY;
        await().atMost(Duration.ofSeconds(60)).untilAsserted(() -> {
            assertThat(server.rows(TOTALS)).containsExactly("%d|%1$d|0|%d".formatted(ids, ids - 1));
            assertThat(server.rows("SHOW STREAMS").get(0)).contains("|RUNNING|null|0|%d|%d|".formatted(ids, bad));
        });
        assertThat(server.rows("SELECT count(*) FROM system.stream_bad_records"))
                .containsExactly(String.valueOf(Math.min(bad, 1000)));
        assertThat(server.rows("CHECK TABLE t")).isEmpty();
    }
}
