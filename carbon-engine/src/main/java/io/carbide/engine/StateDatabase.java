package io.carbide.engine;

import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Function;
import org.flywaydb.core.Flyway;
import org.h2.jdbcx.JdbcConnectionPool;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * Carbide's own records, in an embedded SQL database. Each module keeps the migrations of its tables in its resources,
 * under {@code db/migration}.
 */
public final class StateDatabase implements AutoCloseable {
    private final JdbcConnectionPool pool;
    private final Jdbi jdbi;

    public StateDatabase(Path folder) {
        // The engine closes the database itself, after the last statement; H2's shutdown hook would come too early.
        pool = JdbcConnectionPool.create(
                "jdbc:h2:file:" + folder.resolve("carbide") + ";DB_CLOSE_ON_EXIT=FALSE", "carbide", "");
        // With no pattern to ignore, a database that a newer release has migrated is refused.
        Flyway.configure()
                .dataSource(pool)
                .ignoreMigrationPatterns(new String[0])
                .load()
                .migrate();
        jdbi = Jdbi.create(pool);
    }

    public <T> T read(Function<Handle, T> query) {
        return jdbi.withHandle(query::apply);
    }

    /** Runs one transaction, which is on disk when this returns. */
    public void write(Consumer<Handle> transaction) {
        jdbi.useHandle(handle -> {
            handle.useTransaction(transaction::accept);
            handle.execute("CHECKPOINT SYNC");
        });
    }

    /** Runs one transaction that a crash in the next second may lose. */
    public void writeLazily(Consumer<Handle> transaction) {
        jdbi.useTransaction(transaction::accept);
    }

    @Override
    public void close() {
        pool.dispose();
    }
}
