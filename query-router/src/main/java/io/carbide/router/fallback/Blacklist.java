package io.carbide.router.fallback;

import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.spi.SystemTable;
import io.carbide.engine.sql.Tokens;
import io.carbide.state.database.StateDatabase;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Remembers on which engines a shape of query keeps failing while another engine answers it.
 *
 * <pre>
 * SHOW BLACKLIST
 * CLEAR BLACKLIST ['fingerprint']
 * </pre>
 */
public final class Blacklist implements StatementParser {
    private static final Logger LOG = LoggerFactory.getLogger(Blacklist.class);
    private static final String JOURNAL = "blacklist";

    /** What failures are counted for. */
    record Shape(String fingerprint, String application, String statement) {}

    private record Key(String fingerprint, String engine) {}

    private record Entry(Shape shape, String engine, int failures, String answeredBy, Instant lastFailure) {}

    private final StateDatabase state;
    private final FallbackConfig config;
    private final InstantSource clock;

    /** Mirrors the state database, so that a query which does not fail never waits for that. */
    private final Map<Key, Entry> entries = new ConcurrentHashMap<>();

    public Blacklist(StateDatabase state, FallbackConfig config, InstantSource clock) {
        this.state = state;
        this.config = config;
        this.clock = clock;
        state.read(handle -> handle.select("SELECT * FROM engine_failure")
                        .map((row, context) -> new Entry(
                                new Shape(
                                        row.getString("fingerprint"),
                                        row.getString("application"),
                                        row.getString("statement")),
                                row.getString("engine"),
                                row.getInt("failures"),
                                row.getString("answered_by"),
                                Instant.ofEpochMilli(row.getLong("last_failure"))))
                        .list())
                .forEach(entry -> entries.put(new Key(entry.shape().fingerprint(), entry.engine()), entry));
    }

    boolean bars(Shape shape, String engine) {
        Entry entry = entries.get(new Key(shape.fingerprint(), engine));
        return entry != null && isInForce(entry);
    }

    /** The engine that answered when the shape last failed on this one. */
    Optional<String> answeredBy(Shape shape, String engine) {
        return Optional.ofNullable(entries.get(new Key(shape.fingerprint(), engine)))
                .map(Entry::answeredBy);
    }

    private boolean isInForce(Entry entry) {
        return entry.failures() >= config.blacklistFailures() && !hasExpired(entry);
    }

    private boolean hasExpired(Entry entry) {
        return !expiryOf(entry).isAfter(clock.instant());
    }

    private Instant expiryOf(Entry entry) {
        return entry.lastFailure().plus(config.blacklistExpiry());
    }

    /** Counts a failure on each of the engines that were tried in vain, and wipes the slate of the one that answered. */
    void note(Shape shape, Collection<String> failed, String answeredBy) {
        if (failed.isEmpty() && !entries.containsKey(new Key(shape.fingerprint(), answeredBy))) {
            return;
        }
        try {
            synchronized (this) {
                state.record(JOURNAL, handle -> {
                    remove(
                            handle,
                            entry -> hasExpired(entry)
                                    || (entry.shape().fingerprint().equals(shape.fingerprint())
                                            && entry.engine().equals(answeredBy)));
                    failed.forEach(engine -> count(handle, shape, engine, answeredBy));
                });
            }
        } catch (RuntimeException e) {
            LOG.error("Cannot store the blacklist; the query has its answer all the same", e);
        }
    }

    private void count(Handle handle, Shape shape, String engine, String answeredBy) {
        Entry entry = entries.compute(
                new Key(shape.fingerprint(), engine),
                (key, old) ->
                        new Entry(shape, engine, old == null ? 1 : old.failures() + 1, answeredBy, clock.instant()));
        handle.execute("DELETE FROM engine_failure WHERE fingerprint = ? AND engine = ?", shape.fingerprint(), engine);
        handle.execute(
                "INSERT INTO engine_failure VALUES (?, ?, ?, ?, ?, ?, ?)",
                shape.fingerprint(),
                engine,
                shape.application(),
                shape.statement(),
                entry.failures(),
                answeredBy,
                entry.lastFailure().toEpochMilli());
    }

    private List<Entry> remove(Handle handle, Predicate<Entry> which) {
        List<Entry> removed = entries.values().stream().filter(which).toList();
        for (Entry entry : removed) {
            String fingerprint = entry.shape().fingerprint();
            handle.execute(
                    "DELETE FROM engine_failure WHERE fingerprint = ? AND engine = ?", fingerprint, entry.engine());
            entries.remove(new Key(fingerprint, entry.engine()));
        }
        return removed;
    }

    @Override
    public Optional<Command> parse(Tokens tokens) {
        if (tokens.accept("SHOW", "BLACKLIST")) {
            tokens.expectEnd();
            return Optional.of(context -> list());
        }
        if (!tokens.accept("CLEAR", "BLACKLIST")) {
            return Optional.empty();
        }
        Optional<String> fingerprint = tokens.isAtEnd() ? Optional.empty() : Optional.of(tokens.string());
        tokens.expectEnd();
        return Optional.of(context -> clear(fingerprint));
    }

    private synchronized Result clear(Optional<String> fingerprint) {
        List<Entry> removed = new ArrayList<>();
        state.record(
                JOURNAL,
                handle -> removed.addAll(remove(handle, entry -> fingerprint
                        .map(entry.shape().fingerprint()::equals)
                        .orElse(true))));
        return Result.table("cleared BIGINT")
                .row(removed.stream().filter(this::isInForce).count())
                .build();
    }

    public List<SystemTable> systemTables() {
        return List.of(new SystemTable("blacklist", this::list));
    }

    private Result list() {
        Result.Builder table = Result.table("fingerprint STRING, application STRING, statement STRING, engine STRING,"
                + " failures INT, answered_by STRING, expires_at TIMESTAMP");
        entries.values().stream()
                .filter(this::isInForce)
                .sorted(Comparator.comparing((Entry entry) -> entry.shape().fingerprint())
                        .thenComparing(Entry::engine))
                .forEach(entry -> table.row(
                        entry.shape().fingerprint(),
                        entry.shape().application(),
                        entry.shape().statement(),
                        entry.engine(),
                        entry.failures(),
                        entry.answeredBy(),
                        expiryOf(entry).truncatedTo(ChronoUnit.MILLIS)));
        return table.build();
    }
}
