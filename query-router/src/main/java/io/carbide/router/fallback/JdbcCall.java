package io.carbide.router.fallback;

import io.carbide.engine.spi.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One statement on a JDBC engine, read to its end. */
final class JdbcCall {
    /** Gives the columns that a result is to have. */
    @FunctionalInterface
    interface Columns {
        StructType of(ResultSetMetaData given) throws SQLException;
    }

    static final Columns ITS_OWN_COLUMNS = JdbcValues::columnsOf;

    /** For a write. Spark's Thrift server gives even that a column. */
    static final Columns NO_ROWS = given -> new StructType();

    private static final Logger LOG = LoggerFactory.getLogger(JdbcCall.class);

    /**
     * The client's session, which the engine's is brought to match.
     *
     * @param settings statements to run first
     */
    record Session(String database, List<String> settings, ZoneId zone) {}

    private final String sql;
    private final Columns columns;
    private final Session session;
    private volatile @Nullable Statement running;
    private volatile boolean isAbandoned;

    JdbcCall(String sql, Columns columns, Session session) {
        this.sql = sql;
        this.columns = columns;
        this.session = session;
    }

    Result run(Connection connection, Path temporary) throws SQLException, IOException {
        connection.setSchema(session.database());
        try (Statement statement = connection.createStatement()) {
            for (String setting : session.settings()) {
                statement.execute(setting);
            }
            running = statement;
            checkWanted();
            if (!statement.execute(sql) || columns == NO_ROWS) {
                return Result.none();
            }
            try (ResultSet rows = statement.getResultSet()) {
                StructType schema = columns.of(rows.getMetaData());
                JdbcValues values = new JdbcValues(schema, session.zone());
                values.checkColumns(rows.getMetaData());
                return Result.of(schema, RowFile.write(temporary, () -> {
                    checkWanted();
                    return rows.next() ? values.read(rows) : null;
                }));
            }
        }
    }

    /** False as long as the engine cannot have begun the statement. */
    boolean wasSent() {
        return running != null;
    }

    private void checkWanted() {
        if (isAbandoned) {
            throw new CancellationException();
        }
    }

    /** Asks again and again, since a driver ignores a cancel that comes just before the query is sent. */
    void cancelUntil(CountDownLatch ended) {
        isAbandoned = true;
        try {
            Statement statement = running;
            while (statement != null && !ended.await(1, TimeUnit.SECONDS)) {
                statement.cancel();
            }
        } catch (SQLException e) {
            LOG.warn("Cannot cancel a query on a fallback engine", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
