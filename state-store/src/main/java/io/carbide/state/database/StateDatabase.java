package io.carbide.state.database;

import com.google.common.base.Throwables;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import io.carbide.state.DataFormat;
import io.carbide.state.Health;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationInfo;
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

    private final HikariDataSource pool;
    private final Jdbi jdbi;
    private final Optional<Lease> lease;

    /** An embedded database of the current format. */
    public StateDatabase(Path folder) {
        this(embedded(folder), jdbi -> Optional.empty());
        migrateTo(DataFormat.CURRENT);
    }

    private StateDatabase(HikariConfig config, Function<Jdbi, Optional<Lease>> takeLease) {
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
        lease = takeLease.apply(jdbi);
    }

    /** Opens the database as it is, once this server has the right to it. */
    public static StateDatabase open(Path folder, Optional<PostgresConfig> postgres, Health health) {
        StateDatabase state = new StateDatabase(
                postgres.map(StateDatabase::shared).orElseGet(() -> embedded(folder)),
                jdbi -> postgres.map(server -> new Lease(jdbi, server.lease(), health)));
        health.watch(
                "The state database",
                () -> state.lease.ifPresentOrElse(
                        Lease::renew, () -> state.read(handle -> handle.execute("CHECKPOINT"))));
        return state;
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

    /** 0 for a database that has never been migrated. */
    public int format() {
        return Arrays.stream(flyway(DataFormat.CURRENT).info().applied())
                .map(MigrationInfo::getVersion)
                .filter(Objects::nonNull)
                .mapToInt(version -> version.getMajor().intValue())
                .max()
                .orElse(0);
    }

    public void migrateTo(int format) {
        int present = format();
        DataFormat.requireReadable(present, "The state database");
        if (present < format) {
            flyway(format).migrate();
        }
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

    boolean isEmbedded() {
        return lease.isEmpty();
    }

    /** Refuses to go on where another server may have changed what this one holds in memory. */
    public void requireLease() {
        lease.ifPresent(Lease::requireValid);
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
        writeLazily(transaction);
        if (isEmbedded()) {
            read(handle -> handle.execute("CHECKPOINT SYNC"));
        }
    }

    /** Runs one transaction that a crash in the next second may lose. */
    public void writeLazily(Consumer<Handle> transaction) {
        read(outer -> outer.inTransaction(handle -> {
            lease.ifPresent(held -> held.holdDuring(handle));
            transaction.accept(handle);
            return handle;
        }));
    }

    @Override
    public void close() {
        lease.ifPresent(Lease::release);
        pool.close();
    }
}
