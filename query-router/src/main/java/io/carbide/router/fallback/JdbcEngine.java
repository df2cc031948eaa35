package io.carbide.router.fallback;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Result;
import io.carbide.engine.sql.DoubledQuotes;
import io.carbide.engine.sql.SqlDialect;
import io.carbide.engine.sql.StatementText;
import io.carbide.engine.statement.Cancellation;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.scan.SessionTables;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.execution.command.DDLUtils;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.internal.SessionState;

/** Another engine on Carbide's metastore, such as HiveServer2 or Presto. */
final class JdbcEngine implements AutoCloseable {
    private final JdbcEngineConfig config;
    private final Path temporary;
    private final Driver driver;
    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("carbide-fallback-%d")
            .build());

    /** Fails if there is no driver, but does not connect: the engine may be down until it is needed. */
    JdbcEngine(JdbcEngineConfig config, Path temporary) {
        this.config = config;
        this.temporary = temporary;
        try {
            this.driver = JdbcDrivers.find(config.url(), config.driver())
                    .orElseThrow(() -> ErrorCode.INVALID_SETTING.error(
                            "No JDBC driver takes the URL of the fallback engine %s. Set fallback.%<s.driver to the driver's jar",
                            config.name()));
        } catch (IOException | SQLException | ServiceConfigurationError | LinkageError e) {
            throw ErrorCode.INVALID_SETTING.error(
                    "Cannot load the JDBC driver of the fallback engine %s: %s", name(), e);
        }
    }

    String name() {
        return config.name();
    }

    boolean canAnswer(StatementText text, LogicalPlan analyzed, StatementContext context) {
        return takes(text)
                // Only Spark can be told the session's zone. The others get the JVM's from their drivers, which is UTC.
                && (isSpark() || isUtc(context))
                && Arrays.stream(analyzed.schema().fields()).allMatch(field -> JdbcValues.canRead(field.dataType()))
                && !SessionTables.readsSystemTable(analyzed)
                && Plans.findWithSubqueries(analyzed, LogicalPlan.class).stream()
                        .allMatch(this::meansTheSameThere);
    }

    /** A Hive client writes what Spark can run too. Its way to an engine of its own dialect is {@link HiveFallback}. */
    private boolean takes(StatementText text) {
        return text.dialect() == SqlDialect.HIVE ? isSpark() : text.dialect() == config.dialect();
    }

    static boolean isUtc(StatementContext context) {
        return context.zone().normalized().equals(ZoneOffset.UTC);
    }

    boolean isHive() {
        return config.dialect() == SqlDialect.HIVE;
    }

    private boolean meansTheSameThere(LogicalPlan node) {
        if (node instanceof View view) {
            // A view's text is in Spark's dialect.
            return isSpark() && !view.isTempView();
        }
        if (node instanceof LogicalRelation files) {
            return Scala.optional(files.catalogTable())
                    .filter(table -> isSpark() || DDLUtils.isHiveTable(table))
                    .isPresent();
        }
        return !(node instanceof LeafNode)
                || node instanceof HiveTableRelation
                || node instanceof OneRowRelation
                || node instanceof LocalRelation
                || node instanceof Range;
    }

    private boolean isSpark() {
        return config.dialect() == SqlDialect.SPARK;
    }

    JdbcCall newCall(StatementText text, JdbcCall.Columns columns, StatementContext context) {
        SessionState session = context.session().sessionState();
        List<String> settings = new ArrayList<>();
        if (isSpark()) {
            settings.add("SET spark.sql.variable.substitute=false");
            settings.add("SET spark.sql.session.timeZone=" + context.zone().getId());
            settings.add("SET spark.sql.ansi.enabled=" + session.conf().ansiEnabled());
        }
        new TreeMap<>(text.settings()).forEach((key, value) -> settings.add("SET " + key + "=" + value));
        return new JdbcCall(
                text.dialect() == SqlDialect.SPARK || text.dialect() == SqlDialect.HIVE
                        ? DoubledQuotes.escaped(text.sql())
                        : text.sql(),
                columns,
                new JdbcCall.Session(session.catalog().getCurrentDatabase(), settings, context.zone()));
    }

    /** The driver is called on another thread, since none can be relied on to notice that the statement was stopped. */
    Result run(JdbcCall call, Cancellation cancellation) {
        CompletableFuture<Result> result = new CompletableFuture<>();
        CountDownLatch ended = new CountDownLatch(1);
        threads.execute(() -> {
            Thread.currentThread().setContextClassLoader(driver.getClass().getClassLoader());
            try (Connection connection = connect()) {
                result.complete(call.run(connection, temporary));
            } catch (IOException | SQLException | RuntimeException | LinkageError | OutOfMemoryError e) {
                result.completeExceptionally(e);
            } finally {
                ended.countDown();
            }
        });
        try {
            cancellation.await(ended::await);
            return result.join();
        } catch (CompletionException e) {
            throw failureOf(requireNonNull(e.getCause()));
        } catch (CarbideException | InterruptedException stopped) {
            result.thenAccept(unwanted -> {
                if (unwanted.rows() instanceof RowFile rows) {
                    rows.close();
                }
            });
            threads.execute(() -> call.cancelUntil(ended));
            throw stopped instanceof CarbideException reason
                    ? reason
                    : ErrorCode.CANCELLED.error("The statement was interrupted");
        }
    }

    private Connection connect() throws SQLException {
        Properties properties = new Properties();
        properties.putAll(config.properties());
        // Hive's driver takes this setting of the whole JVM for the longest that any call may last, and pools set it.
        DriverManager.setLoginTimeout(0);
        return driver.connect(config.url(), properties);
    }

    /** SQLSTATE class 22 is a bad value and 42 a wrong or forbidden statement: no other engine should be asked. */
    private CarbideException failureOf(Throwable cause) {
        String sqlState = cause instanceof SQLException sql ? StringUtils.stripToEmpty(sql.getSQLState()) : "";
        ErrorCode code =
                switch (StringUtils.left(sqlState, 2)) {
                    case "22" -> ErrorCode.INVALID_VALUE;
                    case "42" -> ErrorCode.INVALID_STATEMENT;
                    default -> ErrorCode.INTERNAL_ERROR;
                };
        // Drivers quote the address, which may hold a password, when they cannot connect.
        String reason = sqlState.startsWith("08")
                ? "the connection failed"
                : cause.toString().lines().findFirst().orElse("").replace(config.url(), name());
        return new CarbideException(code, "The engine " + name() + " did not answer: " + reason, null, cause);
    }

    @Override
    public void close() {
        threads.shutdown();
    }
}
