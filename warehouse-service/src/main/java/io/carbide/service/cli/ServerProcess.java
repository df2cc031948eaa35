package io.carbide.service.cli;

import io.carbide.service.CarbideServer;
import io.carbide.service.ServerConfig;
import io.carbide.state.error.ErrorCode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.util.ShutdownHookManager;

/** A server that lasts as long as the process. Ctrl-C and SIGTERM stop it in good order. */
final class ServerProcess {
    /** Spark and Hadoop's file systems stop in hooks of the same manager, at priorities up to 40. */
    private static final int STOP_PRIORITY = 100;

    private static final int CLEAN_UP_PRIORITY = 0;

    private static final Duration CLOSING_TIME = Duration.ofMinutes(1);

    private ServerProcess() {}

    static CarbideServer start(ServerConfig config, Terminal terminal) {
        terminal.err()
                .println("Starting Carbide on "
                        + config.engine().dataFolder().toAbsolutePath().normalize());
        config.engine().postgres().ifPresent(database -> terminal.err()
                .println(
                        database.isReadOnly()
                                ? "It is read-only, and follows the writer through " + database
                                : "It stands by for as long as another server holds the lease in " + database));
        CarbideServer server = new CarbideServer(config);
        Thread.setDefaultUncaughtExceptionHandler(new FatalErrorHandler());
        if (config.governance().signIn().exposesSecrets()) {
            terminal.warn(
                    "Passwords, tokens and rows cross the network as plain text. Set tls.keystore, or put a proxy with TLS in front");
        }
        ShutdownHookManager.get()
                .addShutdownHook(
                        server::close,
                        STOP_PRIORITY,
                        config.drain().plus(CLOSING_TIME).toSeconds(),
                        TimeUnit.SECONDS);
        ClassArchive.keep()
                .ifPresent(archive -> ShutdownHookManager.get().addShutdownHook(archive::close, CLEAN_UP_PRIORITY));
        return server;
    }

    static void deleteAtExit(Path folder) {
        ShutdownHookManager.get().addShutdownHook(() -> FileUtils.deleteQuietly(folder.toFile()), CLEAN_UP_PRIORITY);
    }

    /** Ends only with the process, or by throwing what the server cannot go on after. */
    static void serveUntilStopped(CarbideServer server, Terminal terminal) {

        terminal.err()
                .println("Carbide is serving at " + server.url()
                        + server.hiveUrl().map(" and "::concat).orElse("") + " (Ctrl-C stops it)");
        throw ErrorCode.UNAVAILABLE.error("%s", server.awaitFailure());
    }
}
