package io.carbide.service.cli;

import io.carbide.governance.signin.UsersFile;
import io.carbide.service.ServerConfig;
import java.nio.file.Path;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that say whose users a command changes. */
final class UsersLocation {
    @Option(
            names = "--data",
            paramLabel = "DIR",
            scope = ScopeType.INHERIT,
            description = "The server's data folder (default: ./carbide-data).")
    private @Nullable Path data;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            description = "The server's configuration, if that names the folder.")
    private @Nullable Path config;

    UsersFile file() {
        // Checking the configuration's Spark settings can log to the terminal.
        LogManager.getRootLogger().setLevel(Level.OFF);
        if (data != null) {
            return UsersFile.in(data).requireOwn();
        }
        ServerConfig server = config == null ? ServerConfig.defaults() : ServerConfig.read(config);
        return UsersFile.in(server.engine().dataFolder()).requireOwn();
    }
}
