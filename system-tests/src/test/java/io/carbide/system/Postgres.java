package io.carbide.system;

import io.carbide.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/** A PostgreSQL server on loopback, from the programs on the PATH. */
final class Postgres implements AutoCloseable {
    private final Path logs;
    private final Path folder = Files.createTempDirectory("carbide-postgres");
    private final int port = Ports.reserve();
    private Daemon server;

    Postgres(Path logs) throws IOException {
        this.logs = logs;
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        Files.writeString(folder.resolve("password"), "secret");
        run(
                        "initdb",
                        "--username=carbide",
                        "--auth=scram-sha-256",
                        "--pwfile=" + folder.resolve("password"),
                        "--encoding=UTF8",
                        "--no-sync")
                .succeed();
        start();
    }

    void start() throws IOException {
        server = run("postgres", "-h", Daemon.LOOPBACK, "-p", String.valueOf(port), "-k", "")
                .awaitOutput("ready to accept connections");
    }

    void stop() throws IOException {
        server.signal("INT");
        server.exitStatus();
    }

    private Daemon run(String... command) throws IOException {
        // PostgreSQL refuses to run as root.
        List<String> line = new ArrayList<>(
                System.getProperty("user.name").equals("root")
                        ? List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
                        : List.of());
        line.addAll(List.of(command));
        return new Daemon(
                logs.resolve(command[0] + ".out"),
                line,
                Map.of("PGDATA", folder.resolve("data").toString(), "LC_ALL", "C"));
    }

    String url() {
        return "jdbc:postgresql://" + Daemon.LOOPBACK + ":" + port + "/postgres";
    }

    int port() {
        return port;
    }

    String settings() {
        return settings(url());
    }

    String settings(String url) {
        return "state.url = " + url + "\nstate.user = carbide\nstate.password = secret\nstate.lease-seconds = 8\n";
    }

    /** What a Hive client needs to use the metastore here. */
    String[] metastoreSettings() {
        return new String[] {
            "javax.jdo.option.ConnectionURL=" + url(),
            "javax.jdo.option.ConnectionDriverName=org.postgresql.Driver",
            "javax.jdo.option.ConnectionUserName=carbide",
            "javax.jdo.option.ConnectionPassword=secret",
            "hive.metastore.schema.verification=false",
            "hive.exec.scratchdir=" + logs.resolve("hive")
        };
    }

    @Override
    public void close() throws IOException {
        stop();
        FileUtils.deleteDirectory(folder.toFile());
    }

    /** Goes behind the servers' backs. */
    void execute(String statement) throws IOException {
        new Daemon(
                        logs.resolve("psql.out"),
                        List.of(
                                "psql",
                                "-h",
                                Daemon.LOOPBACK,
                                "-p",
                                String.valueOf(port),
                                "-U",
                                "carbide",
                                "-d",
                                "postgres",
                                "-c",
                                statement),
                        Map.of("PGPASSWORD", "secret"))
                .succeed();
    }
}
