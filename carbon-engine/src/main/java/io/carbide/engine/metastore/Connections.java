package io.carbide.engine.metastore;

import com.google.common.base.Suppliers;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.carbide.engine.statement.CurrentStatement;
import io.carbide.engine.statement.StatementControl;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.function.FailableBooleanSupplier;
import org.apache.spark.sql.hive.HiveExternalCatalog;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Makes calls to the metastore side by side, where Spark has one client under one monitor. A call waits only for earlier
 * ones on the same object, if either changes it. It runs on a connection's own thread, so a statement can be stopped
 * while it waits; but a change that has begun is finished.
 */
public final class Connections implements AutoCloseable {
    /** Fewer than the 10 that Hive keeps to its database. */
    private static final int MOST_CALLS = 8;
    /** Leaves connections for queries. */
    private static final int MOST_CHANGES = 4;

    private static final String METASTORE = "the metastore";
    private static final ThreadFactory THREADS = new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("carbide-metastore-%d")
            .build();

    private record Call(Scope scope, boolean changes, CountDownLatch end) {}

    /** Hive keeps a client's state in its thread. */
    private record Connection(ExecutorService thread, Supplier<HiveExternalCatalog> catalog) {}

    private final Supplier<HiveExternalCatalog> first;
    private final Supplier<HiveExternalCatalog> another;
    private final List<Call> calls = new ArrayList<>();
    private final Semaphore callPermits = new Semaphore(MOST_CALLS, true);
    private final Semaphore changePermits = new Semaphore(MOST_CHANGES, true);
    private final List<Connection> all = new CopyOnWriteArrayList<>();
    private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();

    private volatile Runnable beforeChange = () -> {};
    private volatile Runnable whileWaiting = () -> {};

    /** @param first creates the metastore if need be, and gives the same client each time */
    Connections(Supplier<HiveExternalCatalog> first, Supplier<HiveExternalCatalog> another) {
        this.first = first;
        this.another = another;
        idle.add(connect(first));
    }

    private Connection connect(Supplier<HiveExternalCatalog> catalog) {
        Connection connection = new Connection(Executors.newSingleThreadExecutor(THREADS), catalog);
        all.add(connection);
        return connection;
    }

    public <T> T read(Scope scope, Function<HiveExternalCatalog, T> work) {
        return call(new Call(scope, false, new CountDownLatch(1)), work);
    }

    /** The check refuses a change by throwing. */
    public void beforeChange(Runnable check) {
        beforeChange = check;
    }

    /** The check ends a long wait by throwing. Hive would try for minutes to reach a database that has gone. */
    public void whileWaiting(Runnable check) {
        whileWaiting = check;
    }

    public void change(Scope scope, Consumer<HiveExternalCatalog> work) {
        beforeChange.run();
        call(new Call(scope, true, new CountDownLatch(1)), catalog -> {
            work.accept(catalog);
            return work;
        });
    }

    private <T> T call(Call call, Function<HiveExternalCatalog, T> work) {
        // Calls come through Spark's catalog interface, which has no room for a statement.
        StatementControl control = CurrentStatement.control().forNextStep();
        Deque<Runnable> releases = new ConcurrentLinkedDeque<>();
        CompletableFuture<T> result;
        try {
            Connection connection = admit(call, releases, control);
            SQLConf settings = SQLConf.get();
            result = CompletableFuture.supplyAsync(
                            () -> SQLConf.withExistingConf(
                                    settings,
                                    () -> work.apply(connection.catalog().get())),
                            connection.thread())
                    .whenComplete((value, failure) -> releases.forEach(Runnable::run));
        } catch (RuntimeException | Error e) {
            releases.forEach(Runnable::run);
            throw e;
        }
        if (call.changes()) {
            control.beginChange();
        } else {
            awaitChecking(control, () -> call.end().await(1, TimeUnit.SECONDS));
        }
        try {
            return result.join();
        } catch (CompletionException e) {
            // Spark catches its checked exceptions by their class.
            return ExceptionUtils.rethrow(e.getCause());
        }
    }

    /** @param releases gets what undoes each step, the last step's first */
    private Connection admit(Call call, Deque<Runnable> releases, StatementControl control) {
        releases.push(() -> end(call));
        for (Call earlier : begin(call)) {
            control.awaitWithoutSlot(METASTORE, earlier.end()::await);
        }
        if (call.changes()) {
            if (!changePermits.tryAcquire()) {
                control.awaitWithoutSlot(METASTORE, changePermits::acquire);
            }
            releases.push(changePermits::release);
        }
        awaitChecking(control, () -> callPermits.tryAcquire(1, TimeUnit.SECONDS));
        releases.push(callPermits::release);
        Connection known = idle.poll();
        Connection connection = known != null
                ? known
                : connect(Suppliers.memoize(() -> {
                    first.get();
                    return another.get();
                }));
        releases.push(() -> idle.push(connection));
        return connection;
    }

    private void awaitChecking(StatementControl control, FailableBooleanSupplier<InterruptedException> hasEnded) {
        control.await(METASTORE, () -> {
            while (!hasEnded.getAsBoolean()) {
                whileWaiting.run();
            }
        });
    }

    /** Gives the calls that this one must follow. */
    private synchronized List<Call> begin(Call call) {
        List<Call> earlier = calls.stream()
                .filter(other ->
                        (call.changes() || other.changes()) && call.scope().overlaps(other.scope()))
                .toList();
        calls.add(call);
        return earlier;
    }

    private synchronized void end(Call call) {
        calls.remove(call);
        call.end().countDown();
    }

    @Override
    public void close() {
        all.forEach(connection -> connection.thread().shutdown());
    }
}
