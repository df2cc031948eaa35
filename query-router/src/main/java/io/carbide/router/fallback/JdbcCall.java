package io.carbide.router.fallback;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One query on a JDBC engine, read to its end. */
final class JdbcCall {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcCall.class);

    private final String sql;
    private final JdbcValues values;
    private final Path temporary;
    private volatile @Nullable Statement running;
    private volatile boolean isAbandoned;

    JdbcCall(String sql, JdbcValues values, Path temporary) {
        this.sql = sql;
        this.values = values;
        this.temporary = temporary;
    }

    /** @param settings statements that bring the engine's session into the client's state */
    RowFile run(Connection connection, String database, List<String> settings) throws SQLException, IOException {
        connection.setSchema(database);
        try (Statement statement = connection.createStatement()) {
            for (String setting : settings) {
                statement.execute(setting);
            }
            running = statement;
            checkWanted();
            try (ResultSet rows = statement.executeQuery(sql)) {
                values.checkColumns(rows.getMetaData());
                return RowFile.write(temporary, () -> {
                    checkWanted();
                    return rows.next() ? values.read(rows) : null;
                });
            }
        }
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
