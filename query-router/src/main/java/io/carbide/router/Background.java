package io.carbide.router;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.carbide.engine.CarbideException;
import io.carbide.engine.Engine;
import io.carbide.engine.sql.Command;
import io.carbide.engine.sql.Statements;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the modules' upkeep, one command at a time and at low priority, through the same pipeline as statements. */
final class Background implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Background.class);
    private static final int METASTORE_DELAY_SECONDS = 5;

    private final Function<Command, Query> queries;
    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1,
            new ThreadFactoryBuilder()
                    .setDaemon(true)
                    .setNameFormat("carbide-upkeep")
                    .build());

    private volatile @Nullable Query running;

    Background(Engine engine, Function<Command, Query> queries, List<Statements> modules) {
        this.queries = queries;
        thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        // After the first queries, which do not need it, and most likely before the first write, which does.
        thread.schedule(() -> openMetastore(engine), METASTORE_DELAY_SECONDS, TimeUnit.SECONDS);
        thread.scheduleWithFixedDelay(() -> modules.forEach(this::runDueWork), 1, 1, TimeUnit.SECONDS);
    }

    private static void openMetastore(Engine engine) {
        try {
            engine.metastore();
        } catch (Exception e) {
            // Spark throws checked exceptions that it does not declare.
            LOG.error("Cannot open the metastore", e);
            engine.health().fail("The metastore cannot be opened");
        }
    }

    private void runDueWork(Statements module) {
        try {
            module.backgroundWork().forEach(this::run);
        } catch (RuntimeException e) {
            LOG.error("Cannot plan background upkeep", e);
        }
    }

    private void run(Command command) {
        Query query = queries.apply(command);
        running = query;
        try {
            if (!thread.isShutdown()) {
                query.run().close();
            }
        } catch (CarbideException e) {
            LOG.warn("Background upkeep failed with {}, and will be tried again", e.code());
        }
    }

    /** Cancels without interrupting, which would close the state database's file under it. */
    @Override
    public void close() {
        thread.shutdown();
        Optional.ofNullable(running).ifPresent(Query::cancel);
        try {
            thread.awaitTermination(1, TimeUnit.MINUTES);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
