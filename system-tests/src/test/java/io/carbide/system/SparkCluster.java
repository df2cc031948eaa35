package io.carbide.system;

import io.carbide.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A standalone master and two workers on loopback, with a secret. None has Carbide's jars or JVM options to hand to its executors. */
final class SparkCluster implements AutoCloseable {
    static final String SECRET = "what-the-cluster-shares";

    private final int port = Ports.reserve();
    private final List<Daemon> daemons = new ArrayList<>();

    SparkCluster(Path folder) throws IOException {
        Files.createDirectories(folder.resolve("jars"));
        Files.writeString(
                Files.createDirectories(folder.resolve("conf")).resolve("spark-defaults.conf"),
                "spark.authenticate true\nspark.authenticate.secret " + SECRET + "\n");
        Map<String, String> environment = Map.of("SPARK_HOME", folder.toString(), "SPARK_SCALA_VERSION", "2.12");
        daemons.add(Daemon.java(
                        folder.resolve("master.out"),
                        Distribution.libraries(),
                        environment,
                        "org.apache.spark.deploy.master.Master",
                        "--host",
                        Daemon.LOOPBACK,
                        "--port",
                        String.valueOf(port),
                        "--webui-port",
                        "0")
                .awaitPort(port));
        for (String name : List.of("worker1", "worker2")) {
            daemons.add(Daemon.java(
                    folder.resolve(name + ".out"),
                    Distribution.libraries(),
                    environment,
                    "org.apache.spark.deploy.worker.Worker",
                    "--host",
                    Daemon.LOOPBACK,
                    "--webui-port",
                    "0",
                    "--cores",
                    "1",
                    "--memory",
                    "1g",
                    "--work-dir",
                    folder.resolve(name).toString(),
                    url()));
        }
    }

    String url() {
        return "spark://" + Daemon.LOOPBACK + ":" + port;
    }

    /** With its executor, as when the machine goes. */
    void killWorker(int number) {
        daemons.get(number).close();
    }

    @Override
    public void close() {
        daemons.forEach(Daemon::close);
    }
}
