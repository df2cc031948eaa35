package io.carbide.engine.runaway;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ThreadUtils;
import org.apache.spark.SparkEnv;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives {@link OutOfMemoryError} to the computation that fills the heap, before the JVM gives it to whichever thread
 * allocates next.
 *
 * <p>Spark counts and spills only some of a statement's memory: not the lists of {@code collect_list}, a broadcast or a
 * large value. Nor does the JVM tell who holds what. So when the heap is full the suspects are held still, each runs
 * alone for a moment, and the one under which the heap grows most is blamed.
 */
final class HeapGuard {
    private static final Logger LOG = LoggerFactory.getLogger(HeapGuard.class);
    private static final Runtime JVM = Runtime.getRuntime();

    private static final Duration TRIAL = Duration.ofMillis(200);
    private static final Duration STEP = Duration.ofMillis(1);
    private static final int TRIES_TO_HOLD = 100;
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
        }
    }

    private void relieve() {
        List<Computation> suspects = suspects();
        List<Computation> blamed;
        try {
            hold(suspects);
            if (hasRoom()) {
                roundsFull = 0;
                return;
            }
            blamed = culpritsAmong(suspects);
            for (Computation culprit : blamed) {
                culprit.blameForFullHeap();
                culprit.tryBreakOff();
            }
        } finally {
            // Not through a lambda, for which there may be no memory.
            for (int i = 0; i < suspects.size(); i++) {
                suspects.get(i).release();
            }
        }
        if (blamed.isEmpty() && freeBytes() < Reserve.BYTES / 2) {
            noteFull();
        } else {
            roundsFull = 0;
        }
        LOG.warn("The heap of {} MB is full. Computations stopped for that: {}", JVM.maxMemory() >> 20, blamed.size());
    }

    /** The reserve is also lost to a single request that could never be met, which has failed by itself. */
    private static boolean hasRoom() {
        System.gc();
        long wanted = Reserve.BYTES * 3 / 2;
        return freeBytes() > JVM.maxMemory() / 2
                // Free bytes may lie in gaps that are too small to use.
                || (freeBytes() > wanted && Reserve.tryTake(wanted).isPresent());
    }

    private static List<Computation> suspects() {
        Stream<Computation> broadcasts = ThreadUtils.getAllThreads().stream()
                .filter(thread -> thread.getName().startsWith("broadcast-exchange"))
                .map(Computation::of);
        return Stream.concat(Computation.underWay().stream(), broadcasts)
                .filter(suspect -> suspect.isRunning() || suspect.isUnwanted())
                .filter(suspect -> suspect.allocatedBytes() > Reserve.BYTES / 16)
                .toList();
    }

    private static void hold(List<Computation> suspects) {
        for (int i = 0; i < TRIES_TO_HOLD; i++) {
            if (suspects.stream()
                    .filter(one -> !one.tryHold() && one.isRunning())
                    .toList()
                    .isEmpty()) {
                return;
            }
            LockSupport.parkNanos(STEP.toNanos());
        }
    }

    private static List<Computation> culpritsAmong(List<Computation> suspects) {
        // These are on their way out, with whatever they hold.
        List<Computation> unwanted =
                suspects.stream().filter(Computation::isUnwanted).toList();
        if (!unwanted.isEmpty()) {
            return unwanted;
        }
        Collection<List<Computation>> groups = suspects.stream()
                .collect(Collectors.groupingBy(Computation::owner))
                .values();
        if (groups.size() <= 1) {
            return suspects;
        }
        List<Computation> culprits = List.of();
        long mostGrowth = Long.MIN_VALUE;
        long before = uncountedBytes();
        for (List<Computation> group : groups) {
            runAlone(group.get(0), Reserve.BYTES / 2 / groups.size());
            long after = uncountedBytes();
            if (after - before > mostGrowth) {
                mostGrowth = after - before;
                culprits = group;
            }
            before = after;
        }
        return culprits;
    }

    private static void runAlone(Computation suspect, long bytes) {
        long enough = suspect.allocatedBytes() + bytes;
        long end = System.nanoTime() + TRIAL.toNanos();
        suspect.release();
        do {
            LockSupport.parkNanos(STEP.toNanos());
        } while (suspect.allocatedBytes() < enough && System.nanoTime() - end < 0);
        hold(List.of(suspect));
    }

    /** What is in use, less the memory of sorts and hash tables, which Spark keeps within its bounds. */
    private static long uncountedBytes() {
        System.gc();
        SparkEnv spark = SparkEnv.get();
        return usedBytes() - (spark == null ? 0 : spark.memoryManager().onHeapExecutionMemoryUsed());
    }

    private static long usedBytes() {
        return JVM.totalMemory() - JVM.freeMemory();
    }

    private static long freeBytes() {
        return JVM.maxMemory() - usedBytes();
    }
}
