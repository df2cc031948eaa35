package io.carbide.store;

import io.carbide.engine.statement.StatementControl;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Orders a table's writers so that none has to be repeated. Appends only add files, and a compaction only replaces files
 * that nobody else may touch meanwhile, so they run side by side and commit in any order. Any other write runs alone.
 * The result is always that of the commits in the order of their versions.
 */
final class Writers {
    /** With whom a writer can run. */
    enum Mode {
        APPEND,
        COMPACT,
        ALONE,
        /** It commits for some appends, which hold their places meanwhile. */
        SHARED
    }

    private static final int ALL = Integer.MAX_VALUE;

    private final Semaphore table = new Semaphore(ALL, true);
    private final Semaphore compaction = new Semaphore(1, true);
    private final Map<Object, CountDownLatch> claims = new ConcurrentHashMap<>();

    /** The definition with all that the running appends mean to add to it. */
    private @Nullable TableDefinition draft;

    private int sharing;

    void enter(Mode mode, TableName name, StatementControl control) {
        if (mode == Mode.COMPACT) {
            take(compaction, 1, name, control);
        }
        try {
            take(table, permitsOf(mode), name, control);
        } catch (RuntimeException e) {
            compaction.release(mode == Mode.COMPACT ? 1 : 0);
            throw e;
        }
        count(mode == Mode.ALONE ? 0 : 1);
    }

    /** Enters alone, if nobody writes or waits. */
    boolean tryEnterAlone() {
        return !table.hasQueuedThreads() && table.tryAcquire(ALL);
    }

    void leave(Mode mode) {
        if (mode == Mode.SHARED) {
            return;
        }
        count(mode == Mode.ALONE ? 0 : -1);
        table.release(permitsOf(mode));
        compaction.release(mode == Mode.COMPACT ? 1 : 0);
    }

    private static int permitsOf(Mode mode) {
        return mode == Mode.ALONE ? ALL : 1;
    }

    private static void take(Semaphore lock, int permits, TableName name, StatementControl control) {
        if (lock.hasQueuedThreads() || !lock.tryAcquire(permits)) {
            control.awaitWithoutSlot(name, () -> lock.acquire(permits));
        }
    }

    private synchronized void count(int change) {
        sharing += change;
        if (sharing == 0) {
            draft = null;
        }
    }

    /** Adds to the draft, which begins as the table's current definition. */
    synchronized TableDefinition extendDraft(TableDefinition current, UnaryOperator<TableDefinition> extend) {
        TableDefinition next = extend.apply(Objects.requireNonNullElse(draft, current));
        draft = next;
        return next;
    }

    /** Waits until no other writer holds this key, and gives what releases it. */
    Runnable claim(Object key, TableName name, StatementControl control) {
        CountDownLatch released = new CountDownLatch(1);
        for (CountDownLatch other = claims.putIfAbsent(key, released);
                other != null;
                other = claims.putIfAbsent(key, released)) {
            control.awaitWithoutSlot(name, other::await);
        }
        return () -> {
            claims.remove(key);
            released.countDown();
        };
    }
}
