package io.carbide.service.cli;

import io.carbide.service.CarbideServer;
import io.carbide.service.ServerConfig;
import java.net.URI;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.util.ShutdownHookManager;

/** A server that lasts as long as the process. Ctrl-C and SIGTERM stop it in good order. */
final class ServerProcess {
    /** Spark and Hadoop's file systems stop in hooks of the same manager, at priorities up to 40. */
    private static final int STOP_PRIORITY = 100;

    private static final int CLEAN_UP_PRIORITY = 0;

    private ServerProcess() {}

    static URI start(ServerConfig config, Terminal terminal) {
        terminal.err()
                .println("Starting Carbide on "
                        + config.engine().dataFolder().toAbsolutePath().normalize());
        CarbideServer server = new CarbideServer(config);
        ShutdownHookManager.get().addShutdownHook(server::close, STOP_PRIORITY);
        return server.url();
    }

    static void deleteAtExit(Path folder) {
        ShutdownHookManager.get().addShutdownHook(() -> FileUtils.deleteQuietly(folder.toFile()), CLEAN_UP_PRIORITY);
    }

    static void serveUntilStopped(URI url, Terminal terminal) throws InterruptedException {
        terminal.err().println("Carbide is serving at " + url + " (Ctrl-C stops it)");
        Thread.currentThread().join();
    }
}
