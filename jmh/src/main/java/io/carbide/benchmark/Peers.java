package io.carbide.benchmark;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * The engines of a run, with one build of Carbide among them. Each starts when a suite first needs it, and serves all
 * later ones.
 */
final class Peers implements AutoCloseable {
    private static final String HEAP = "4g";
    private static final String SPARK = "spark";
    private static final String TRINO = "trino";
    private static final Map<String, String> UNCACHED = Map.of("carbide.result_cache", "false");

    private final Path folder;
    private final Build build;
    private final Map<String, Peer> running;
    private final Map<String, Long> peaks;

    Peers(Path folder) {
        this(folder, Build.current(), new HashMap<>(), new TreeMap<>());
    }

    private Peers(Path folder, Build build, Map<String, Peer> running, Map<String, Long> peaks) {
        this.folder = folder;
        this.build = build;
        this.running = running;
        this.peaks = peaks;
        // A run that was killed may have left some.
        SecureSuite.removeUsers(folder.resolve(build.folder()));
    }

    /** The same engines, with another build as {@link #carbide()}. Closing either stops all. */
    Peers with(Build other) {
        return new Peers(folder, other, running, peaks);
    }

    /** How the report calls {@link #carbide()}. */
    String name() {
        return build.name();
    }

    /** Holds each engine's own folder. */
    Path folder() {
        return folder;
    }

    ServerPeer carbide() {
        return carbide(HEAP);
    }

    /** Restarts the server if it runs with another heap, or has died. */
    ServerPeer carbide(String heap) {
        return server(build.folder(), heap, () -> build.serve(folder, heap, ""), UNCACHED);
    }

    /** A table of {@link #carbide()}. */
    Copy copy(String table) {
        return new Copy(name(), carbide(), table);
    }

    /** Stops the usual server and starts another on its tables. The caller closes that one. */
    ServerPeer carbideConfigured(String configuration) {
        notePeaks();
        Optional.ofNullable(running.remove(build.folder())).ifPresent(Peer::close);
        return new ServerPeer(build.serve(folder, HEAP, configuration), UNCACHED);
    }

    ServerPeer stock() {
        return sparkServer("stock", () -> Program.stock(PeerSettings.STOCK.toArray(String[]::new)));
    }

    /** Starts the stock peer, unless it is running, with an option for an archive of its classes. */
    ServerPeer stockFromJars(String option) {
        return sparkServer("stock", () -> Program.stockFromJars(option, PeerSettings.STOCK.toArray(String[]::new)));
    }

    ServerPeer spark() {
        return sparkServer(SPARK, () -> Program.spark(PeerSettings.SPARK.toArray(String[]::new)));
    }

    /** That of {@link #spark()}, which need not be running. */
    Path sparkFolder() {
        return folder.resolve(SPARK);
    }

    private ServerPeer sparkServer(String name, Supplier<Program> program) {
        return server(name, HEAP, () -> new ServerJvm(program.get(), folder.resolve(name), HEAP), Map.of());
    }

    TrinoPeer trino() {
        if (running.get(TRINO) instanceof TrinoPeer trino && trino.runsWith(HEAP)) {
            return trino;
        }
        TrinoPeer trino = TrinoPeer.start(
                TrinoPackage.in(folder.resolve("..").normalize()).home(), folder.resolve(TRINO), HEAP);
        running.put(TRINO, trino);
        return trino;
    }

    Peer duckDb() {
        return running.computeIfAbsent("duckdb", name -> new DuckDbPeer(folder.resolve(name), HEAP));
    }

    private ServerPeer server(String name, String heap, Supplier<ServerJvm> start, Map<String, String> settings) {
        if (running.get(name) instanceof ServerPeer server) {
            if (server.runsWith(heap)) {
                return server;
            }
            notePeaks();
            server.close();
        }
        ServerPeer server = new ServerPeer(start.get(), settings);
        running.put(name, server);
        return server;
    }

    /** The most that any process of each peer has held so far, where the system tells. */
    Map<String, Long> peakMegabytes() {
        notePeaks();
        return peaks;
    }

    private void notePeaks() {
        running.forEach((name, peer) -> peer.peakMegabytes().ifPresent(peak -> peaks.merge(name, peak, Math::max)));
    }

    /** A peer that is asked for afterwards starts again. */
    void stopAll() {
        notePeaks();
        running.values().forEach(Peer::close);
        running.clear();
    }

    @Override
    public void close() {
        stopAll();
    }
}
