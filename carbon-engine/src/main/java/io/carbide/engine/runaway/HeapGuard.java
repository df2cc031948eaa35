package io.carbide.engine.runaway;

import java.time.Duration;
import java.util.Optional;

/**
 * Gives {@link OutOfMemoryError} to the computation that fills the heap, before the JVM gives it to whichever thread
 * allocates next.
 *
 * <p>Spark counts and spills only some of a statement's memory: not the lists of {@code collect_list}, a broadcast or a
 * large value. So the heap is watched as a whole, and the culprit is sought among the {@link HeapSuspects}.
 */
final class HeapGuard {
    private static final Runtime JVM = Runtime.getRuntime();

    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final int PATIENT_ROUNDS = 5;

    private Optional<HeapReserve> reserve = Optional.empty();
    /** Plain numbers, since they are kept when there is no memory for anything else. */
    private int roundsFull;

    private long fullSince;

    /** Whether the heap has been all but full for long, and no statement could be stopped to mend that. */
    boolean hasGivenUp() {
        return roundsFull >= PATIENT_ROUNDS && System.nanoTime() - fullSince > PATIENCE.toNanos();
    }

    void noteFull() {
        if (roundsFull++ == 0) {
            fullSince = System.nanoTime();
        }
    }

    void check() {
        // With next to nothing free, the JVM may collect without end and never need the reserve.
        boolean isAlarm = reserve.map(HeapReserve::isLost).orElse(usedBytes() > JVM.maxMemory() / 3)
                || freeBytes() < HeapReserve.BYTES / 4
                || roundsFull > 0;
        if (isAlarm) {
            relieve();
        }
    }

    /** The suspects stay held until there is a reserve again, since one of them can fill any gap within moments. */
    private void relieve() {
        boolean isFirst = reserve.isEmpty();
        reserve = Optional.empty();
        try (HeapSuspects suspects = new HeapSuspects()) {
            suspects.hold();
            // The first is taken no sooner than this, so that a server with little to do stays small.
            if (isFirst && freeBytes() > HeapReserve.BYTES * 2) {
                reserve = HeapReserve.tryTake(HeapReserve.BYTES);
            }
            while (reserve.isEmpty() && !tryRestoreReserve() && suspects.endCulprits()) {
                suspects.hold();
            }
            if (reserve.isEmpty() && freeBytes() >= HeapReserve.BYTES / 2) {
                reserve = HeapReserve.tryTake(freeBytes() / 4);
            }
        }
        if (reserve.isEmpty()) {
            noteFull();
        } else {
            roundsFull = 0;
        }
    }

    /** The reserve is also lost to a single request that could never be met, which has failed by itself. */
    private boolean tryRestoreReserve() {
        System.gc();
        long wanted = HeapReserve.BYTES * 3 / 2;
        // Free bytes may lie in gaps that are too small to use.
        if (freeBytes() > JVM.maxMemory() / 2
                || (freeBytes() > wanted && HeapReserve.tryTake(wanted).isPresent())) {
            reserve = HeapReserve.tryTake(HeapReserve.BYTES);
        }
        return reserve.isPresent();
    }

    static long usedBytes() {
        return JVM.totalMemory() - JVM.freeMemory();
    }

    private static long freeBytes() {
        return JVM.maxMemory() - usedBytes();
    }
}
