package io.carbide.benchmark;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A Trino server of one node on the loopback address, whose Hive connector reads Parquet files from the local disk. */
final class TrinoPeer extends JdbcPeer {
    private static final String LOOPBACK = "127.0.0.1";

    private final ServerJvm jvm;
    private final Instant knownBy = Instant.now().plus(Duration.ofMinutes(1));

    private TrinoPeer(ServerJvm jvm) {
        super(jvm.folder(), "jdbc:trino://" + jvm.url().getAuthority() + "/hive/default?user=benchmark");
        this.jvm = jvm;
        query("CREATE SCHEMA IF NOT EXISTS default");
    }

    /** @param home holds Trino's {@code lib} and {@code plugin} */
    static TrinoPeer start(Path home, Path folder, String heap) {
        try {
            URI url = URI.create("http://" + LOOPBACK + ":" + freePort());
            configure(home, folder, url);
            Program program = new Program(
                    PeerSettings.TRINO_JVM,
                    home.resolve("lib") + "/*",
                    List.of("-Dconfig=etc/config.properties", "io.trino.server.TrinoServer"));
            return new TrinoPeer(new ServerJvm(program, folder, heap, console -> Optional.of(url)
                    .filter(any -> console.contains("SERVER STARTED"))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The node must know its own address before it listens. */
    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getByName(LOOPBACK))) {
            return socket.getLocalPort();
        }
    }

    private static void configure(Path home, Path folder, URI url) throws IOException {
        // Loading the other connectors would only slow the start.
        Path plugin = Files.createDirectories(folder.resolve("plugin")).resolve("hive");
        Files.deleteIfExists(plugin);
        Files.createSymbolicLink(plugin, home.resolve("plugin/hive"));
        Files.writeString(
                Files.createDirectories(folder.resolve("etc/catalog")).resolve("hive.properties"),
                """
                connector.name=hive
                hive.metastore=file
                hive.metastore.catalog.dir=%s
                hive.security=allow-all
                hive.parquet.time-zone=UTC
                """
                                .formatted(Files.createDirectories(folder.resolve("metastore"))
                                        .toUri())
                        + PeerSettings.TRINO_HIVE);
        Files.writeString(
                folder.resolve("etc/config.properties"),
                """
                node.environment=benchmark
                node.bind-ip=%1$s
                node.internal-address=%1$s
                http-server.http.port=%2$d
                http-server.log.enabled=false
                discovery.uri=%3$s
                """
                                .formatted(LOOPBACK, url.getPort(), url)
                        + PeerSettings.TRINO);
    }

    /** For some seconds after its start, the server does not yet know that it has a node with the connector. */
    @Override
    public List<List<String>> query(String sql) {
        while (true) {
            try {
                return super.query(sql);
            } catch (IllegalStateException e) {
                if (!String.valueOf(e.getMessage()).contains("No nodes available")
                        || Instant.now().isAfter(knownBy)) {
                    throw e;
                }
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(500));
            }
        }
    }

    /**
     * Makes a table of the files in a folder, and analyzes it.
     *
     * @param columns in Spark's SQL
     */
    void attach(String table, String columns, Path location) {
        create(table, columns, location, "");
        query("ANALYZE " + table);
    }

    /** The same for a folder with a subfolder for each value of an integer column. */
    void attachPartitioned(String table, String columns, String partition, Path location) {
        create(table, columns + ", " + partition + " INT", location, ", partitioned_by = ARRAY['" + partition + "']");
        query("CALL system.sync_partition_metadata('default', '" + table + "', 'ADD')");
        query("ANALYZE " + table);
    }

    private void create(String table, String columns, Path location, String properties) {
        query("CREATE TABLE %s (%s) WITH (format = 'PARQUET', external_location = 'file://' || %s%s)"
                .formatted(table, columns.replace("STRING", "VARCHAR"), quoted(location), properties));
    }

    boolean runsWith(String heap) {
        return jvm.runsWith(heap);
    }

    @Override
    public Optional<Long> peakMegabytes() {
        return jvm.peakMegabytes();
    }

    @Override
    public void close() {
        try (jvm) {
            super.close();
        }
    }
}
