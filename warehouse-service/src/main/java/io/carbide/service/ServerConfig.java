package io.carbide.service;

import io.carbide.engine.EngineConfig;
import io.carbide.governance.GovernanceConfig;
import io.carbide.ingest.ServerPaths;
import io.carbide.router.RouterConfig;
import io.carbide.state.storage.AllowedFolders;
import io.carbide.stream.kafka.Clusters;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * How to run a server: the defaults, changed by a configuration file and then by the command line.
 *
 * @param port 0 for any free port
 * @param publicUrl where clients reach it, if that is not where it listens
 * @param hivePort that of the HiveServer2 endpoint, which is off without one
 * @param drain how long running statements may take once the server is told to stop
 * @param resultRetention how long the result of a submitted statement is kept
 * @param resultSpace how many bytes of disk those results may take together
 * @param loadPaths where on the server loads may read
 * @param kafka the brokers that streams may read
 */
public record ServerConfig(
        EngineConfig engine,
        RouterConfig routing,
        int port,
        Optional<String> publicUrl,
        OptionalInt hivePort,
        Duration drain,
        Duration resultRetention,
        long resultSpace,
        ServerPaths loadPaths,
        GovernanceConfig governance,
        Clusters kafka) {
    public static final int DEFAULT_PORT = 8080;
    public static final int HIGHEST_PORT = 0xFFFF;

    public static ServerConfig defaults() {
        return from(new ConfigFile(Path.of("carbide.properties"), Map.of()));
    }

    /** Reads a file of {@code key = value} lines, and refuses any key or value that it does not know. */
    public static ServerConfig read(Path file) {
        return from(ConfigFile.read(file));
    }

    private static ServerConfig from(ConfigFile file) {
        ServerConfig config = new ServerConfig(
                EngineSettings.read(file),
                RouterSettings.read(file),
                (int) file.number("server.port", 0, HIGHEST_PORT, DEFAULT_PORT),
                file.text("server.public-url", "https?://\\S+", "http://HOST:PORT or https://HOST:PORT"),
                IntStream.of((int) file.number("hive.port", 0, HIGHEST_PORT, -1))
                        .filter(given -> given >= 0)
                        .findAny(),
                Duration.ofSeconds(file.number("server.drain-seconds", 0, 86_400, 60)),
                Duration.ofMinutes(file.number("results.retention-minutes", 1, Integer.MAX_VALUE, 60)),
                file.number("results.max-megabytes", 1, Integer.MAX_VALUE, 10_240) << 20,
                new ServerPaths(AllowedFolders.of(ServerPaths.SETTING, file.list(ServerPaths.SETTING))),
                GovernanceSettings.read(file),
                StreamSettings.read(file));
        file.refuseUnreadKeys();
        return config;
    }

    public ServerConfig withDataFolder(Path folder) {
        return withEngine(engine.withDataFolder(folder));
    }

    public ServerConfig readOnly() {
        return withEngine(engine.readOnly());
    }

    private ServerConfig withEngine(EngineConfig changed) {
        return new ServerConfig(
                changed,
                routing,
                port,
                publicUrl,
                hivePort,
                drain,
                resultRetention,
                resultSpace,
                loadPaths,
                governance,
                kafka);
    }

    public ServerConfig withPort(int newPort) {
        return new ServerConfig(
                engine,
                routing,
                newPort,
                publicUrl,
                hivePort,
                drain,
                resultRetention,
                resultSpace,
                loadPaths,
                governance,
                kafka);
    }

    public ServerConfig withHivePort(int newPort) {
        return new ServerConfig(
                engine,
                routing,
                port,
                publicUrl,
                OptionalInt.of(newPort),
                drain,
                resultRetention,
                resultSpace,
                loadPaths,
                governance,
                kafka);
    }
}
