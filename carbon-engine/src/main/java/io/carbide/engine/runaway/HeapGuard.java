package io.carbide.engine.runaway;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Gives {@link OutOfMemoryError} to the computation that fills the heap, before the JVM gives it to whichever thread
 * allocates next.
 *
 * <p>Spark counts and spills only some of a statement's memory: not the lists of {@code collect_list}, a broadcast or a
 * large value. So the heap is watched as a whole, and the culprit is sought among the {@link Suspects}.
 */
final class HeapGuard {
    private static final Runtime JVM = Runtime.getRuntime();

    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final int PATIENT_ROUNDS = 5;

    private Optional<Reserve> reserve = Optional.empty();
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
        if (reserve.filter(Reserve::isLost).isPresent() || freeBytes() < Reserve.BYTES / 4 || roundsFull > 0) {
            reserve = Optional.empty();
            relieve();
        } else if (reserve.isEmpty() && usedBytes() > JVM.maxMemory() / 3 && freeBytes() > Reserve.BYTES * 3 / 2) {
            // No sooner, so that a server with little to do stays small.
            reserve = Reserve.tryTake(Reserve.BYTES);
            // A rehearsal, since there will be no time to load classes.
            try (Suspects suspects = new Suspects()) {
                suspects.hold();
            }
        }
    }

    private void relieve() {
        boolean isHopeless = false;
        try (Suspects suspects = new Suspects()) {
            suspects.hold();
            if (!hasRoom()) {
                List<Computation> culprits = suspects.culprits();
                culprits.forEach(Computation::blameForFullHeap);
                culprits.forEach(Computation::tryBreakOff);
                isHopeless = culprits.isEmpty() && freeBytes() < Reserve.BYTES / 2;
            }
        }
        if (isHopeless) {
            noteFull();
        } else {
            roundsFull = 0;
        }
    }

    /** The reserve is also lost to a single request that could never be met, which has failed by itself. */
    private static boolean hasRoom() {
        System.gc();
        long wanted = Reserve.BYTES * 3 / 2;
        return freeBytes() > JVM.maxMemory() / 2
                // Free bytes may lie in gaps that are too small to use.
                || (freeBytes() > wanted && Reserve.tryTake(wanted).isPresent());
    }

    static long usedBytes() {
        return JVM.totalMemory() - JVM.freeMemory();
    }

    private static long freeBytes() {
        return JVM.maxMemory() - usedBytes();
    }
}
