package io.carbide.benchmark;

import io.carbide.service.cli.Carbide;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The engines of a run. Each starts when a suite first needs it, and serves all later ones. */
final class Peers implements AutoCloseable {
    private static final String HEAP = "4g";
    private static final String CARBIDE = "carbide";
    private static final Map<String, String> UNCACHED = Map.of("carbide.result_cache", "false");

    private final Path folder;
    private final Map<String, Peer> running = new HashMap<>();

    Peers(Path folder) {
        this.folder = folder;
        // A run that was killed may have left some.
        SecureSuite.removeUsers(folder.resolve(CARBIDE));
    }

    ServerPeer carbide() {
        return carbide(HEAP);
    }

    /** Restarts the server if it runs with another heap, or has died. */
    ServerPeer carbide(String heap) {
        return server(CARBIDE, heap, Carbide.class, UNCACHED);
    }

    /** Stops the usual server and starts another on its tables. The caller closes that one. */
    ServerPeer carbideConfigured(String configuration) {
        Optional.ofNullable(running.remove(CARBIDE)).ifPresent(Peer::close);
        return new ServerPeer(new ServerJvm(Carbide.class, folder.resolve(CARBIDE), HEAP, configuration), UNCACHED);
    }

    ServerPeer stock() {
        return server("stock", HEAP, StockServer.class, Map.of());
    }

    Peer duckDb() {
        return running.computeIfAbsent("duckdb", name -> new DuckDbPeer(folder.resolve(name), HEAP));
    }

    private ServerPeer server(String name, String heap, Class<?> main, Map<String, String> settings) {
        if (running.get(name) instanceof ServerPeer server) {
            if (server.runsWith(heap)) {
                return server;
            }
            server.close();
        }
        ServerPeer server = new ServerPeer(new ServerJvm(main, folder.resolve(name), heap), settings);
        running.put(name, server);
        return server;
    }

    /** For each running server, where the system tells. */
    Map<String, Long> peakMegabytes() {
        Map<String, Long> peaks = new HashMap<>();
        running.forEach((name, peer) -> {
            if (peer instanceof ServerPeer server) {
                server.jvm().peakMegabytes().ifPresent(peak -> peaks.put(name, peak));
            }
        });
        return peaks;
    }

    /** A peer that is asked for afterwards starts again. */
    void stopAll() {
        running.values().forEach(Peer::close);
        running.clear();
    }

    @Override
    public void close() {
        stopAll();
    }
}
