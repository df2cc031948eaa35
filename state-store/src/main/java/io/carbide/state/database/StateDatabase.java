package io.carbide.state.database;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import io.carbide.state.DataFormat;
import io.carbide.state.Health;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.LoggerFactory;

/**
 * Carbide's own records, in an embedded database or in PostgreSQL, so all SQL must suit both. The migrations
 * of all tables are among this module's resources.
 */
public final class StateDatabase implements AutoCloseable {
    /** In PostgreSQL, where the metastore's tables may share the database. */
    static final String SCHEMA = "carbide";

    /** For how long a write keeps asking what became of its COMMIT. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final Duration PAUSE = Duration.ofMillis(200);

    /** A transaction that may have committed. */
    private record Doubt(String id, Runnable onCommit) {}

    private final Receipts receipts = new Receipts();
    private final Queue<Doubt> doubts = new ConcurrentLinkedQueue<>();
    private final HikariDataSource pool;
    private final Jdbi jdbi;
    private final Optional<Lease> lease;
    private final Optional<Follower> follower;
    private final ReadOnlyServers readOnlyServers;
    private final Map<String, Object> journals = new ConcurrentHashMap<>();

    /** An embedded database of the current format. */
    public StateDatabase(Path folder) {
        this(folder, Optional.empty(), new Health());
        migrateTo(DataFormat.CURRENT);
    }

    private StateDatabase(Path folder, Optional<PostgresConfig> postgres, Health health) {
        HikariConfig config = postgres.map(StateDatabase::shared).orElseGet(() -> embedded(folder));
        config.setMinimumIdle(1);
        config.setConnectionTimeout(5000);
        try {
            pool = new HikariDataSource(config);
        } catch (HikariPool.PoolInitializationException e) {
            throw new CarbideException(
                    ErrorCode.UNAVAILABLE,
                    "Cannot open the state database: "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
                    null,
                    e);
        }
        jdbi = Jdbi.create(pool);
        lease = postgres.filter(server -> !server.isReadOnly()).map(server -> new Lease(jdbi, server.lease(), health));
        follower = postgres.filter(PostgresConfig::isReadOnly).map(server -> follow(server, health));
        readOnlyServers = new ReadOnlyServers(this, lease);
    }

    private Follower follow(PostgresConfig server, Health health) {
        int format = format();
        if (format != DataFormat.CURRENT) {
            pool.close();
            throw ErrorCode.INVALID_SETTING.error(
                    "The state database %s, and a read-only server reads only format %d. Start the writer first, from the same release",
                    format == 0 ? "holds no warehouse" : "has format " + format, DataFormat.CURRENT);
        }
        return new Follower(jdbi, server.lease(), health);
    }

    /** Opens the database as it is, once this server has the right to it. */
    public static StateDatabase open(Path folder, Optional<PostgresConfig> postgres, Health health) {
        StateDatabase state = new StateDatabase(folder, postgres, health);
        health.watch("The state database", state::probe);
        return state;
    }

    private void probe() {
        if (isEmbedded()) {
            read(handle -> handle.execute("CHECKPOINT"));
        }
        lease.ifPresent(Lease::renew);
        follower.ifPresent(Follower::renewLease);
        settle();
        readOnlyServers.sendUnsent();
    }

    private static HikariConfig embedded(Path folder) {
        HikariConfig config = new HikariConfig();
        // The engine closes the database itself, after the last statement; H2's shutdown hook would come too early.
        // At a close H2 would move chunks to shrink the file, which now and then leaves it unreadable.
        config.setJdbcUrl("jdbc:h2:file:" + folder.resolve("carbide") + ";DB_CLOSE_ON_EXIT=FALSE;MAX_COMPACT_TIME=0");
        config.setUsername("carbide");
        config.setPassword("");
        return config;
    }

    private static HikariConfig shared(PostgresConfig server) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(server.url());
        config.setUsername(server.user());
        config.setPassword(server.password());
        config.addDataSourceProperty("currentSchema", SCHEMA);
        config.addDataSourceProperty("socketTimeout", "60");
        // A server that froze in a transaction would otherwise hold the lease for ever.
        config.setConnectionInitSql(
                "SET idle_in_transaction_session_timeout = " + server.lease().toMillis());
        return config;
    }

    /** 0 for a database that has never been migrated. It reads Flyway's history itself, since Flyway is slow to start. */
    public int format() {
        return read(handle -> {
            String history = "SELECT count(*) FROM information_schema.tables"
                    + " WHERE table_schema = current_schema AND table_name = 'flyway_schema_history'";
            String latest =
                    """
                    SELECT coalesce(max(CAST("version" AS INT)), 0) FROM "flyway_schema_history" WHERE "success"
                    """;
            return handle.select(history).mapTo(int.class).one() == 0
                    ? 0
                    : handle.select(latest).mapTo(int.class).one();
        });
    }

    public void migrateTo(int format) {
        requireWriter();
        int present = format();
        DataFormat.requireReadable(present, "The state database");
        if (present < format) {
            Flyway migrations = flyway(format);
            if (present > 0) {
                // Forgets a migration that failed, as on a full disk, so that it is repeated.
                migrations.repair();
            }
            migrations.migrate();
        }
        writeLazily(Receipts::reset);
    }

    private Flyway flyway(int target) {
        // The lease's table comes before the first migration.
        return Flyway.configure()
                .dataSource(pool)
                .locations("io/carbide/state/db/migration")
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .target(target + "?")
                .load();
    }

    /** Whether no other server can be using it. */
    public boolean isEmbedded() {
        return lease.isEmpty() && follower.isEmpty();
    }

    /** Present on a read-only server. */
    public Optional<Follower> follower() {
        return follower;
    }

    public boolean isReadOnly() {
        return follower.isPresent();
    }

    /** Has a read-only server apply the changes to a subject. */
    public void follow(Subject subject, Consumer<Handle> readAgain) {
        follower.ifPresent(changes -> changes.follow(subject, (moment, change) -> readAgain.accept(moment)));
    }

    public ReadOnlyServers readOnlyServers() {
        return readOnlyServers;
    }

    /** Refuses a change on a read-only server, with the writer's address. */
    public void requireWriter() {
        follower.ifPresent(readOnly -> {
            throw readOnly.refusal();
        });
    }

    /** Refuses to go on where another server may have changed what this one holds in memory. */
    public void requireLease() {
        lease.ifPresent(Lease::requireValid);
        follower.ifPresent(Follower::requireLease);
    }

    public <T> T read(Function<Handle, T> query) {
        try {
            return jdbi.withHandle(query::apply);
        } catch (JdbiException e) {
            if (Throwables.getCausalChain(e).stream().anyMatch(org.h2.mvstore.MVStoreException.class::isInstance)) {
                reopen();
            }
            throw e;
        }
    }

    /** After one failed write, as to a full disk, H2 fails every statement until it is opened again. */
    private void reopen() {
        try {
            jdbi.useHandle(handle -> handle.execute("SHUTDOWN IMMEDIATELY"));
        } catch (JdbiException e) {
            LoggerFactory.getLogger(StateDatabase.class).debug("The state database is closed", e);
        }
        pool.getHikariPoolMXBean().softEvictConnections();
    }

    /** Runs one transaction, which is on disk when this returns. */
    public void write(Consumer<Handle> transaction) {
        write(transaction, () -> {});
    }

    /**
     * Runs one transaction, which is on disk when this returns. If this fails, the transaction has not committed and never
     * will, unless the code is {@code OUTCOME_UNKNOWN}.
     *
     * @param onCommit runs once, exactly if the transaction commits: on this thread, or in a later {@link #settle}
     */
    public void write(Consumer<Handle> transaction, Runnable onCommit) {
        requireWriter();
        settle();
        String id = UUID.randomUUID().toString();
        AtomicBoolean hasReachedCommit = new AtomicBoolean();
        try {
            read(connection -> {
                inTransaction(connection, handle -> {
                    transaction.accept(handle);
                    receipts.write(handle, id);
                    hasReachedCommit.set(true);
                });
                return sync(connection);
            });
        } catch (JdbiException e) {
            if (!hasReachedCommit.get() || !awaitOutcome(new Doubt(id, onCommit), e)) {
                throw isOutage(e) ? unavailable("The state database is unavailable, and nothing was changed", e) : e;
            }
        }
        receipts.discard(id);
        onCommit.run();
    }

    /** Runs one transaction that a crash in the next second may lose. */
    public void writeLazily(Consumer<Handle> transaction) {
        requireWriter();
        read(connection -> inTransaction(connection, transaction));
    }

    /**
     * Like {@link #writeLazily}, for a record of what was done, to which read-only servers add too. Transactions on one
     * journal run one at a time, across all servers.
     */
    public void record(String journal, Consumer<Handle> transaction) {
        if (isEmbedded()) {
            synchronized (journals.computeIfAbsent(journal, same -> new Object())) {
                writeLazily(transaction);
            }
        } else {
            read(connection -> inTransaction(connection, handle -> {
                handle.execute("SELECT pg_advisory_xact_lock(hashtext(?))", "carbide " + journal);
                transaction.accept(handle);
            }));
        }
    }

    private Handle inTransaction(Handle connection, Consumer<Handle> transaction) {
        return connection.inTransaction(handle -> {
            lease.ifPresent(held -> held.holdDuring(handle));
            transaction.accept(handle);
            return handle;
        });
    }

    /** On the connection that committed, which fails if H2 was opened anew meanwhile and has lost the commit. */
    private Handle sync(Handle connection) {
        if (isEmbedded()) {
            connection.execute("CHECKPOINT SYNC");
        }
        return connection;
    }

    private boolean awaitOutcome(Doubt doubt, JdbiException lostReply) {
        long start = System.nanoTime();
        do {
            try {
                return hasCommitted(doubt.id());
            } catch (JdbiException | CarbideException e) {
                Uninterruptibles.sleepUninterruptibly(PAUSE.toMillis(), TimeUnit.MILLISECONDS);
            }
        } while (System.nanoTime() - start < PATIENCE.toNanos());
        doubts.add(doubt);
        throw new CarbideException(
                ErrorCode.OUTCOME_UNKNOWN,
                "The state database did not answer the commit, so the change may or may not have been made."
                        + " Once the database is back, look before you repeat it",
                null,
                lostReply);
    }

    private boolean hasCommitted(String id) {
        return read(connection -> {
            connection.begin();
            boolean exists;
            try {
                lease.ifPresent(held -> held.holdDuring(connection));
                exists = Receipts.exists(connection, id);
            } finally {
                connection.rollback();
            }
            if (exists) {
                sync(connection);
            }
            return exists;
        });
    }

    /** Learns the outcome of each write that ended with {@code OUTCOME_UNKNOWN}, or fails. It is free if there is none. */
    public void settle() {
        if (doubts.isEmpty()) {
            return;
        }
        synchronized (doubts) {
            // Each leaves the queue last, so that nobody passes the test above before its outcome is in effect.
            for (Doubt doubt = doubts.peek(); doubt != null; doubts.remove(), doubt = doubts.peek()) {
                try {
                    if (hasCommitted(doubt.id())) {
                        doubt.onCommit().run();
                    }
                } catch (JdbiException e) {
                    throw unavailable("The state database is unavailable, and has yet to tell of an earlier write", e);
                }
                receipts.discard(doubt.id());
            }
        }
    }

    /** The SQL standard's class for a lost connection, and PostgreSQL's for a shutdown. */
    private static boolean isOutage(JdbiException failure) {
        return Throwables.getCausalChain(failure).stream()
                .anyMatch(cause -> cause instanceof SQLTransientConnectionException
                        || (cause instanceof SQLException sql
                                && StringUtils.startsWithAny(sql.getSQLState(), "08", "57P")));
    }

    static CarbideException unavailable(String message, JdbiException cause) {
        return new CarbideException(ErrorCode.UNAVAILABLE, message, null, cause);
    }

    @Override
    public void close() {
        lease.ifPresent(Lease::release);
        follower.ifPresent(Follower::close);
        pool.close();
    }
}
