package io.carbide.stream;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.Upkeep;
import io.carbide.engine.spi.UpkeepPlanner;
import io.carbide.engine.statement.StatementControl;
import io.carbide.state.database.StateDatabase;
import io.carbide.store.TableStore;
import io.carbide.stream.kafka.Clusters;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The streams of one warehouse, each with a thread while its brokers are among those that the configuration lists. */
public final class Streams implements UpkeepPlanner, AutoCloseable {
    private static final Duration TIME_TO_STOP = Duration.ofMinutes(1);

    /** What a stream is doing. */
    public enum State {
        RUNNING,
        /** It has failed, and goes on by itself when it can. */
        RETRYING,
        PAUSED
    }

    final TableStore store;
    final StateDatabase state;
    final Clusters clusters;
    final Definitions definitions;
    final BadRecords badRecords;

    private final Map<String, Feed> feeds = new ConcurrentHashMap<>();
    private final AtomicLong loaded = new AtomicLong();
    private final AtomicLong refused = new AtomicLong();
    private volatile @Nullable StreamHost host;
    private boolean isClosed;

    public Streams(TableStore store, StateDatabase state, Clusters clusters) {
        this.store = store;
        this.state = state;
        this.clusters = clusters;
        this.definitions = new Definitions(state);
        this.badRecords = new BadRecords(state);
        store.retainedResults().onPurge(this::eraseValuesOf);
    }

    /** Comes before any statement. A read-only server only lists the streams. */
    public void start(StreamHost running) {
        host = running;
        if (!state.isReadOnly()) {
            definitions.all().forEach(this::startFeed);
        }
    }

    StreamHost host() {
        return requireNonNull(host, "The streams have not been started");
    }

    synchronized void startFeed(StreamDefinition stream) {
        if (!isClosed) {
            clusters.find(stream.options().servers()).ifPresent(cluster -> {
                Feed feed = new Feed(stream, cluster, this);
                feeds.put(stream.id(), feed);
                feed.start();
            });
        }
    }

    Optional<Feed> feedOf(StreamDefinition stream) {
        return Optional.ofNullable(feeds.get(stream.id()));
    }

    void forget(String id) {
        feeds.remove(id);
    }

    /** When this returns, the stream commits nothing more. */
    void drop(StreamDefinition stream, StatementControl control) {
        Optional<Feed> feed = feedOf(stream);
        definitions.remove(stream.id());
        control.beginChange();
        feed.ifPresent(running -> {
            running.stop();
            running.follow(control);
        });
        // Its last batch may have found some.
        badRecords.erase(stream.id());
    }

    private void eraseValuesOf(String tableId) {
        for (StreamDefinition stream : definitions.all()) {
            if (stream.tableId().equals(tableId)) {
                badRecords.erase(stream.id());
                definitions.change(stream.id(), now -> Optional.ofNullable(now.pause())
                        .map(pause -> now.pausedBy(pause.withoutDetail()))
                        .orElse(now));
            }
        }
    }

    /** A stream goes when its table can no longer be brought back. */
    @Override
    public List<Upkeep> backgroundWork() {
        return definitions.all().stream()
                .filter(stream -> !store.history().isKept(stream.tableId()))
                .map(stream -> new Upkeep(
                        "end of the stream " + stream.id(),
                        () -> Optional.of(context -> {
                            drop(stream, context.control());
                            return Result.none();
                        })))
                .toList();
    }

    State stateOf(StreamDefinition stream) {
        if (stream.isPaused()) {
            return State.PAUSED;
        }
        return troubleOf(stream).isPresent() ? State.RETRYING : State.RUNNING;
    }

    Optional<String> troubleOf(StreamDefinition stream) {
        String servers = stream.options().servers();
        return !state.isReadOnly() && clusters.find(servers).isEmpty()
                ? Optional.ofNullable(Clusters.notListed(servers).getMessage())
                : feedOf(stream).flatMap(Feed::trouble);
    }

    public long countIn(State wanted) {
        return definitions.all().stream()
                .filter(stream -> stateOf(stream) == wanted)
                .count();
    }

    /** The offsets that all streams together have yet to commit, as far as the brokers have told. */
    public long lag() {
        return feeds.values().stream().mapToLong(Feed::lag).sum();
    }

    void count(Progress before, Progress after) {
        loaded.addAndGet(after.records() - before.records());
        refused.addAndGet(after.badRecords() - before.badRecords());
    }

    /** Since the server started, as are {@link #badRecordCount}. */
    public long recordCount() {
        return loaded.get();
    }

    public long badRecordCount() {
        return refused.get();
    }

    /** A batch that has not reached its commit is given up, and read again after the next start. */
    @Override
    public void close() {
        List<Feed> running;
        synchronized (this) {
            isClosed = true;
            running = List.copyOf(feeds.values());
        }
        running.forEach(Feed::stop);
        running.forEach(feed -> feed.awaitEnd(TIME_TO_STOP));
    }
}
