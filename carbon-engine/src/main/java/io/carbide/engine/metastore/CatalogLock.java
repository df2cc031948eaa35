package io.carbide.engine.metastore;

import io.carbide.engine.statement.StatementControl;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.commons.lang3.function.FailableRunnable;

/**
 * Whatever changes a database, a view or a table of another format shares this lock. Those have no snapshots, so a backup
 * holds it alone while it copies them. Commits to Carbide's own tables do not need it.
 */
public final class CatalogLock {
    /** How long a backup hopes for a pause in the changes, before it holds back new ones to get one. */
    private static final Duration WAIT_FOR_PAUSE = Duration.ofMinutes(1);

    private static final int POLL_MILLIS = 10;

    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock(true);

    /** Makes a change, beside any others. */
    public <E extends Exception> void withSharedLock(StatementControl control, FailableRunnable<E> change) throws E {
        if (lock.hasQueuedThreads() || !lock.readLock().tryLock()) {
            control.awaitWithoutSlot("a backup", lock.readLock()::lockInterruptibly);
        }
        runAndUnlock(lock.readLock(), change);
    }

    /** Waits for the changes under way, and holds back others until the work is done. */
    public <E extends Exception> void withExclusiveLock(StatementControl control, FailableRunnable<E> work) throws E {
        control.awaitWithoutSlot("the changes under way", this::lockExclusively);
        runAndUnlock(lock.writeLock(), work);
    }

    private void lockExclusively() throws InterruptedException {
        long deadline = System.nanoTime() + WAIT_FOR_PAUSE.toNanos();
        while (!lock.writeLock().tryLock()) {
            if (System.nanoTime() - deadline > 0) {
                lock.writeLock().lockInterruptibly();
                return;
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    private static <E extends Exception> void runAndUnlock(Lock held, FailableRunnable<E> work) throws E {
        try {
            work.run();
        } finally {
            held.unlock();
        }
    }
}
