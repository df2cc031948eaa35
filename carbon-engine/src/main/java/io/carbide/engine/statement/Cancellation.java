package io.carbide.engine.statement;

import io.carbide.engine.runaway.Computation;
import io.carbide.state.error.CarbideException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets any thread stop a statement. The statement's thread is interrupted only inside {@link #await}: anywhere else an
 * interrupt could close the state database's file under it, or break off a commit.
 */
public final class Cancellation {
    /** Blocks, and does nothing else. */
    @FunctionalInterface
    public interface Wait {
        void run() throws InterruptedException;
    }

    private final CompletableFuture<CarbideException> reason = new CompletableFuture<>();
    private @Nullable Thread waiter;
    private volatile boolean isComputing;

    /** Fails if the statement has been stopped. */
    public void check() {
        if (reason.isDone()) {
            throw reason.join();
        }
    }

    /**
     * Does work that changes nothing outside its statement. It is broken off if it goes on after the statement has been
     * stopped, or if it fills the heap.
     */
    public <T> T compute(Supplier<T> work) {
        Computation computation = Computation.begin(this, reason::isDone);
        boolean wasComputing = isComputing;
        isComputing = true;
        try (computation) {
            return work.get();
        } catch (ThreadDeath brokenOff) {
            check();
            throw brokenOff;
        } finally {
            isComputing = wasComputing;
        }
    }

    /** Whether the statement's own thread is within {@link #compute}. */
    public boolean isComputing() {
        return isComputing;
    }

    /** Waits, but fails as soon as the statement is stopped. A wait that has succeeded never fails. */
    public void await(Wait wait) throws InterruptedException {
        beginWait();
        try {
            wait.run();
        } catch (InterruptedException e) {
            endWait();
            check();
            throw e;
        } finally {
            endWait();
        }
    }

    private synchronized void beginWait() {
        check();
        waiter = Thread.currentThread();
    }

    private synchronized void endWait() {
        waiter = null;
        if (reason.isDone()) {
            Thread.interrupted();
        }
    }

    /** The first reason given is the one that the statement fails with. */
    public synchronized void cancel(CarbideException why) {
        if (reason.complete(why) && waiter != null) {
            waiter.interrupt();
        }
    }

    /** The action must not block. It runs at once if the statement has been stopped already. */
    public void onCancel(Runnable action) {
        reason.thenRun(action);
    }

    public Optional<CarbideException> reason() {
        return Optional.ofNullable(reason.getNow(null));
    }
}
