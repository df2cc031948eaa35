package io.carbide.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** One Kafka broker that is its own controller, in a process on loopback. It ends with this JVM at the latest. */
public final class Broker implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofMinutes(2);
    private static final String SETTINGS =
            """
            process.roles = broker,controller
            node.id = 1
            listeners = PLAINTEXT://%1$s,CONTROLLER://127.0.0.1:%2$d
            advertised.listeners = PLAINTEXT://%1$s
            controller.listener.names = CONTROLLER
            controller.quorum.voters = 1@127.0.0.1:%2$d
            log.dirs = data
            auto.create.topics.enable = false
            offsets.topic.replication.factor = 1
            transaction.state.log.replication.factor = 1
            transaction.state.log.min.isr = 1
            transaction.state.log.num.partitions = 1
            log.cleaner.enable = false
            # A broker that was killed can register again only when its session has ended.
            broker.heartbeat.interval.ms = 500
            broker.session.timeout.ms = 4000
            """;

    private final Path folder;
    private final String address;
    private volatile @Nullable Process process;

    /** Starts a broker with no topics in an empty folder, on ports that are free. */
    public Broker(Path folder, int port, int controllerPort) throws IOException {
        this.folder = Files.createDirectories(folder).toAbsolutePath();
        this.address = "127.0.0.1:" + port;
        Files.writeString(folder.resolve("server.properties"), SETTINGS.formatted(address, controllerPort));
        Files.writeString(folder.resolve("log4j.properties"), resource("log4j.properties"));
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        String cluster = "--cluster-id=" + Uuid.randomUuid();
        Process format = launch("kafka.tools.StorageTool", "format", cluster, "--config=server.properties");
        if (format.onExit().join().exitValue() != 0) {
            throw new IllegalStateException("Cannot format the broker's folder; see " + output());
        }
        start();
    }

    /** Like the constructor, on ports that the system chooses. */
    public static Broker onAnyPorts(Path folder) throws IOException {
        int port;
        int controllerPort;
        try (ServerSocket first = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ServerSocket second = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = first.getLocalPort();
            controllerPort = second.getLocalPort();
        }
        return new Broker(folder, port, controllerPort);
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(Broker.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8).strip();
        }
    }

    /** The class path of the broker and of Kafka's command-line tools. */
    public static String classPath() throws IOException {
        return resource("classpath.txt");
    }

    private Process launch(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dlog4j.configuration=file:log4j.properties",
                "-cp",
                classPath()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output().toFile())
                .start();
    }

    private Path output() {
        return folder.resolve("broker.out");
    }

    /** Starts it again after {@link #kill}, with what it had. */
    public void start() {
        try {
            Process started = launch("kafka.Kafka", "server.properties");
            process = started;
            Instant deadline = Instant.now().plus(START_LIMIT);
            while (!Files.readString(output()).contains("Kafka Server started")) {
                if (!started.isAlive() || Instant.now().isAfter(deadline)) {
                    kill();
                    throw new IllegalStateException("The broker did not start; see " + output());
                }
                LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As {@code bootstrap.servers} names it. */
    public String address() {
        return address;
    }

    /** The folder of a partition's log. */
    public Path folderOf(String topic, int partition) {
        return folder.resolve("data").resolve(topic + "-" + partition);
    }

    /** The caller closes it. */
    public Admin admin() {
        return Admin.create(Map.<String, Object>of("bootstrap.servers", address));
    }

    /** Returns when clients can find the topic. */
    public void createTopic(String name, int partitions) {
        try (Admin admin = admin();
                Producer<String, String> producer = producer(Map.of())) {
            admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
            producer.partitionsFor(name);
        }
    }

    /** One that writes each record once, however often it has to try. The caller closes it. */
    public Producer<String, String> producer(Map<String, String> settings) {
        Map<String, Object> all = new HashMap<>(settings);
        all.put("bootstrap.servers", address);
        return new KafkaProducer<>(all, new StringSerializer(), new StringSerializer());
    }

    /** SIGKILL. */
    public void kill() {
        Process running = process;
        if (running != null) {
            running.destroyForcibly().onExit().join();
        }
    }

    @Override
    public void close() {
        kill();
    }
}
