package io.carbide.engine;

import io.carbide.engine.sql.Cancellation;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Whatever changes a table or the metastore passes here, so that a backup can have a moment when nothing does. */
public final class ChangeGate {
    /** Work that may fail as its caller expects. */
    @FunctionalInterface
    public interface Work<E extends Exception> {
        void run() throws E;
    }

    private final ReadWriteLock lock = new ReentrantReadWriteLock(true);

    /** Makes a change, beside any others. */
    public <E extends Exception> void pass(Work<E> change) throws E {
        holding(lock.readLock(), change);
    }

    /** Waits for the changes under way, and holds back others until the work is done. */
    public <E extends Exception> void whileShut(Work<E> work) throws E {
        holding(lock.writeLock(), work);
    }

    private static <E extends Exception> void holding(Lock lock, Work<E> work) throws E {
        try {
            Cancellation.await(lock::lockInterruptibly);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ErrorCode.CANCELLED.error("Stopped while waiting for a backup");
        }
        try {
            work.run();
        } finally {
            lock.unlock();
        }
    }
}
