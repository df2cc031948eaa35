package io.carbide.testing;

import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Spark's own HiveServer2, in a process of its own on the loopback address. */
public final class ThriftServer implements AutoCloseable {
    /** The build puts them there. */
    private static final Path OWN_JARS = Path.of("../target/thrift-server/*").toAbsolutePath();

    private final Path log;
    private final int port;
    private final Process process;

    public ThriftServer(Path folder) throws IOException {
        log = folder.resolve("thrift.log");
        port = Ports.reserve();
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.startsWith("--add-opens") || option.startsWith("-XX:"))
                .forEach(command::add);
        command.addAll(List.of(
                "-Xmx1g",
                "-Duser.timezone=UTC",
                "-Dfile.encoding=UTF-8",
                "-Djava.io.tmpdir=" + folder,
                "-Dderby.system.durability=test",
                "-Dcarbide.test.other-engine=true",
                "-Dspark.master=local[1]",
                "-Dspark.ui.enabled=false",
                "-Dspark.driver.host=127.0.0.1",
                "-Dspark.sql.shuffle.partitions=1",
                "-Dspark.hadoop.hive.exec.scratchdir=" + folder.resolve("scratch"),
                "-Dhive.exec.scratchdir=" + folder.resolve("scratch"),
                "-Dhive.server2.enable.doAs=false",
                "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2"));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment()
                .putAll(Map.of(
                        "CLASSPATH",
                        OWN_JARS + File.pathSeparator + System.getProperty("java.class.path"),
                        "SPARK_LOCAL_IP",
                        "127.0.0.1",
                        "HIVE_SERVER2_THRIFT_BIND_HOST",
                        "127.0.0.1",
                        "HIVE_SERVER2_THRIFT_PORT",
                        String.valueOf(port)));
        process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    }

    public String url() {
        return "jdbc:hive2://127.0.0.1:" + port + "/default";
    }

    /** Waits for a session, since Spark opens the port before it can serve one. */
    public void awaitStart() {
        await().atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofMillis(500))
                .failFast("The Thrift server has ended; see " + log, () -> !process.isAlive())
                .ignoreExceptions()
                .untilAsserted(() -> execute(List.of()));
    }

    public void execute(List<String> statements) throws SQLException {
        // The engine's pool has set this for the whole JVM, and Hive's driver takes it as a limit on every call.
        DriverManager.setLoginTimeout(0);
        try (Connection connection = DriverManager.getConnection(url(), "carbide", "");
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
