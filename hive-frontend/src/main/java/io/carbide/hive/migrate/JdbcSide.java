package io.carbide.hive.migrate;

import com.google.common.base.Throwables;
import io.carbide.router.fallback.JdbcDrivers;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The engine that the jobs run on today. */
public final class JdbcSide implements Side {
    private final Connection connection;

    private JdbcSide(Connection connection) {
        this.connection = connection;
    }

    /** Finds the driver at once, and connects anew for each session. */
    public static Supplier<Side> at(String url, Map<String, String> properties, Optional<Path> jars) {
        Driver driver;
        try {
            driver = JdbcDrivers.find(url, jars)
                    .orElseThrow(
                            () -> ErrorCode.INVALID_REQUEST.error(
                                    "No JDBC driver takes the URL of --compare. Hive's begin with jdbc:hive2://; for another, give --driver"));
        } catch (IOException | SQLException e) {
            throw ErrorCode.INVALID_REQUEST.error("Cannot load the JDBC driver: %s", e);
        }
        return () -> {
            Properties given = new Properties();
            given.putAll(properties);
            try {
                return new JdbcSide(driver.connect(url, given));
            } catch (SQLException | IllegalArgumentException e) {
                // The driver's own message quotes the URL, which may hold a password.
                throw ErrorCode.UNAVAILABLE.error(
                        "Cannot connect to the engine of --compare: %s",
                        String.valueOf(Throwables.getRootCause(e).getMessage()).replace(url, "its URL"));
            }
        };
    }

    @Override
    public void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw failureOf(e);
        }
    }

    @Override
    public void query(String sql, Consumer<List<@Nullable Object>> rows) {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            ResultSetMetaData columns = result.getMetaData();
            while (result.next()) {
                List<@Nullable Object> row = new ArrayList<>();
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    row.add(Cells.ofJdbc(result.getObject(i), columns.getColumnType(i)));
                }
                rows.accept(row);
            }
        } catch (SQLException e) {
            throw failureOf(e);
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException alreadyBroken) {
            // Each statement has its outcome by now, and the engine ends a session that has lost its client.
        }
    }

    private static CarbideException failureOf(SQLException cause) {
        return ErrorCode.INVALID_STATEMENT.error(
                "%s", String.valueOf(cause.getMessage()).lines().findFirst().orElse(""));
    }
}
