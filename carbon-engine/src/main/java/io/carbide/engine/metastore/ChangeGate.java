package io.carbide.engine.metastore;

import io.carbide.engine.statement.StatementControl;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Whatever changes a database, a view or a table of another format passes here. Those have no snapshots, so a backup
 * copies them while nothing does. Commits to Carbide's own tables do not come here.
 */
public final class ChangeGate {
    /** Work that may fail as its caller expects. */
    @FunctionalInterface
    public interface Work<E extends Exception> {
        void run() throws E;
    }

    /** How long a backup hopes for a pause in the changes, before it holds back new ones to get one. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private static final int POLL_MILLIS = 10;

    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock(true);

    /** Makes a change, beside any others. */
    public <E extends Exception> void pass(StatementControl control, Work<E> change) throws E {
        if (lock.hasQueuedThreads() || !lock.readLock().tryLock()) {
            control.awaitWithoutSlot("a backup", lock.readLock()::lockInterruptibly);
        }
        holding(lock.readLock(), change);
    }

    /** Waits for the changes under way, and holds back others until the work is done. */
    public <E extends Exception> void whileShut(StatementControl control, Work<E> work) throws E {
        control.awaitWithoutSlot("the changes under way", this::shut);
        holding(lock.writeLock(), work);
    }

    private void shut() throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!lock.writeLock().tryLock()) {
            if (System.nanoTime() - deadline > 0) {
                lock.writeLock().lockInterruptibly();
                return;
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    private static <E extends Exception> void holding(Lock held, Work<E> work) throws E {
        try {
            work.run();
        } finally {
            held.unlock();
        }
    }
}
