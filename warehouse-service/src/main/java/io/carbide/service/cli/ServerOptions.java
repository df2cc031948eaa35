package io.carbide.service.cli;

import io.carbide.service.ServerConfig;
import java.nio.file.Path;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options of every command that starts a server. They override the configuration file. */
final class ServerOptions {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(names = "--data", paramLabel = "DIR", description = "The folder for everything that the server stores.")
    private @Nullable Path data;

    @Option(names = "--port", paramLabel = "N", description = "The port (default: 8080; 0 picks a free one).")
    private @Nullable Integer port;

    @Option(
            names = "--hive-port",
            paramLabel = "N",
            description = "Also serve beeline and Hive's JDBC driver, on this port.")
    private @Nullable Integer hivePort;

    @Option(names = "--config", paramLabel = "FILE", description = "A file of 'key = value' lines; see docs/cli.md.")
    private @Nullable Path file;

    boolean namesDataFolder() {
        return data != null;
    }

    boolean namesPort() {
        return port != null;
    }

    ServerConfig config() {
        checkPort("--port", port);
        checkPort("--hive-port", hivePort);
        // CarbonData's jar points the log at the terminal, and checking a Spark setting can already log. The engine
        // opens the log file once it has the data folder.
        LogManager.getRootLogger().setLevel(Level.OFF);
        ServerConfig config = file == null ? ServerConfig.defaults() : ServerConfig.read(file);
        config = data == null ? config : config.withDataFolder(data);
        config = hivePort == null ? config : config.withHivePort(hivePort);
        return port == null ? config : config.withPort(port);
    }

    private void checkPort(String option, @Nullable Integer number) {
        if (number != null && (number < 0 || number > ServerConfig.HIGHEST_PORT)) {
            throw new ParameterException(
                    command.commandLine(),
                    option + " must be from 0 to " + ServerConfig.HIGHEST_PORT + ", but is " + number);
        }
    }
}
