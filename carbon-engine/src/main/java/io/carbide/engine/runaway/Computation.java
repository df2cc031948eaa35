package io.carbide.engine.runaway;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What one thread does for a statement, from now until it is closed. It may be broken off at any safe point: with
 * {@link ThreadDeath} once nobody wants its result, or with {@link OutOfMemoryError} if it is what fills the heap.
 * Neither is caught by SQL's {@code try} functions, which would take another failure for a NULL.
 */
public final class Computation implements AutoCloseable {
    /** Most work notices its cancellation by itself within this time. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final Map<Thread, Computation> UNDER_WAY = new ConcurrentHashMap<>();

    private final Thread thread;
    private final Object owner;
    private final BooleanSupplier isUnwanted;
    private final long allocatedBefore;
    private final ThreadStopper stopper;
    private volatile boolean isOver;
    /** This and the next are the watchdog's alone. */
    private @Nullable Long graceEnds;

    private boolean fillsHeap;

    private Computation(Thread thread, Object owner, BooleanSupplier isUnwanted, long allocatedBefore) {
        this.thread = thread;
        this.owner = owner;
        this.isUnwanted = isUnwanted;
        this.allocatedBefore = allocatedBefore;
        this.stopper = new ThreadStopper(thread);
    }

    /**
     * Begins one on this thread. Within another it changes nothing.
     *
     * @param owner equal for computations that do the same work on other rows
     * @param isUnwanted must not block
     */
    public static Computation begin(Object owner, BooleanSupplier isUnwanted) {
        Computation begun =
                new Computation(Thread.currentThread(), owner, isUnwanted, THREADS.getCurrentThreadAllocatedBytes());
        UNDER_WAY.putIfAbsent(begun.thread, begun);
        return begun;
    }

    /** Whatever a thread of Spark's own is doing. */
    static Computation of(Thread thread) {
        return new Computation(thread, thread, () -> false, 0);
    }

    static List<Computation> underWay() {
        return List.copyOf(UNDER_WAY.values());
    }

    @Override
    public void close() {
        isOver = true;
        UNDER_WAY.remove(thread, this);
    }

    Object owner() {
        return owner;
    }

    /** A thread of Spark's own never closes one, but then waits for its next work. */
    boolean hasEnded() {
        return isOver || (owner == thread && !isRunning());
    }

    boolean isRunning() {
        return !isOver && thread.getState() == Thread.State.RUNNABLE;
    }

    /** With all that has become garbage since. The JVM does not tell how much a thread still holds. */
    long allocatedBytes() {
        return THREADS.getThreadAllocatedBytes(thread.getId()) - allocatedBefore;
    }

    boolean isUnwanted() {
        return fillsHeap || isUnwanted.getAsBoolean();
    }

    /** Whether it has been unwanted for long enough to be broken off. */
    boolean isOverdue() {
        if (graceEnds == null && isUnwanted()) {
            graceEnds = System.nanoTime() + GRACE.toNanos();
        }
        return graceEnds != null && System.nanoTime() - graceEnds >= 0;
    }

    void blameForFullHeap() {
        fillsHeap = true;
        graceEnds = System.nanoTime();
    }

    /** Whether its thread now stands still, until {@link #release}, where that keeps no other thread from its work. */
    boolean tryHold() {
        return stopper.isHeld() || tryHold(SafePoints::allowsPause);
    }

    private boolean tryHold(Predicate<ThreadInfo> isSafe) {
        // The thread may have gone on to other work just before it was held.
        if (isOver || !stopper.tryHold(isSafe) || isOver) {
            release();
            return false;
        }
        return true;
    }

    void release() {
        stopper.release();
    }

    /** Does nothing unless its thread is at a safe point just now. */
    void tryBreakOff() {
        try {
            if (tryHold(fillsHeap ? SafePoints::allowsLackOfMemory : SafePoints::allowsStop)) {
                stopper.raise(fillsHeap ? new OutOfMemoryError("Java heap space") : new ThreadDeath());
                // It is left in peace to clean up.
                graceEnds = System.nanoTime() + GRACE.toNanos();
            }
        } finally {
            release();
        }
    }
}
