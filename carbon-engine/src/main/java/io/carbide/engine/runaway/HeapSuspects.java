package io.carbide.engine.runaway;

import com.google.common.primitives.Longs;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ThreadUtils;
import org.apache.spark.SparkEnv;

/**
 * The computations that may be filling the heap. The JVM does not tell who holds what, so they are held still, each
 * runs alone for a moment, and the one under which the heap grows most is the culprit.
 */
final class HeapSuspects implements AutoCloseable {
    private static final Duration TRIAL = Duration.ofMillis(200);
    private static final Duration STEP = Duration.ofMillis(1);
    private static final Duration MOMENT = Duration.ofNanos(100_000);
    private static final Duration TIME_TO_END = Duration.ofSeconds(2);
    private static final int TRIES_TO_HOLD = 100;
    private static final int MAX_ROUNDS = 4;
    /** Less growth than this may be an error of measurement, or a buffer that is soon given back. */
    private static final long CLEAR_GROWTH = HeapReserve.BYTES / 32;

    private final List<Computation> all;
    private final Set<Computation> ended = new HashSet<>();

    HeapSuspects() {
        Stream<Computation> broadcasts = ThreadUtils.getAllThreads().stream()
                .filter(thread -> thread.getName().startsWith("broadcast-exchange"))
                .map(Computation::of)
                .filter(Computation::isRunning);
        all = Stream.concat(Computation.underWay().stream(), broadcasts)
                .filter(suspect -> suspect.allocatedBytes() > HeapReserve.BYTES / 16)
                .toList();
    }

    /** Holds those that are running, until this is closed. */
    void hold() {
        for (int i = 0; i < TRIES_TO_HOLD; i++) {
            if (all.stream()
                    .filter(one -> !ended.contains(one) && !one.tryHold() && one.isRunning())
                    .toList()
                    .isEmpty()) {
                return;
            }
            LockSupport.parkNanos(STEP.toNanos());
        }
    }

    /** Breaks off what is likeliest to fill the heap, while the others stay held. False if there is no such work. */
    boolean endCulprits() {
        // These are on their way out, with whatever they hold.
        List<Computation> culprits = all.stream()
                .filter(one -> one.isUnwanted() && !ended.contains(one))
                .toList();
        if (culprits.isEmpty()) {
            culprits = findCulprits();
        }
        culprits.forEach(Computation::blameForFullHeap);
        ended.addAll(culprits);
        // A culprit may need a lock of one that is held, so this wait has a limit.
        long end = System.nanoTime() + TIME_TO_END.toNanos();
        while (!culprits.stream().allMatch(Computation::hasEnded) && System.nanoTime() - end < 0) {
            culprits.stream().filter(Computation::isOverdue).forEach(Computation::tryBreakOff);
            LockSupport.parkNanos(MOMENT.toNanos());
        }
        return !culprits.isEmpty();
    }

    /** Empty if the heap grows under none of them. */
    private List<Computation> findCulprits() {
        List<List<Computation>> groups = List.copyOf(all.stream()
                .filter(one -> !ended.contains(one))
                .collect(Collectors.groupingBy(Computation::owner))
                .values());
        if (groups.isEmpty()) {
            return List.of();
        }
        long[] growth = new long[groups.size()];
        long allowance = HeapReserve.BYTES / 8 / groups.size();
        long before = uncountedBytes();
        for (int round = 0; round < MAX_ROUNDS && Longs.max(growth) < CLEAR_GROWTH; round++, allowance *= 2) {
            for (int i = 0; i < groups.size(); i++) {
                long byOthers = allocatedBy(groups.get(i)) - allocatedBy(all);
                if (allocatesAlone(groups.get(i), allowance)) {
                    long after = uncountedBytes();
                    // One that could not be held may be what has grown.
                    byOthers += allocatedBy(all) - allocatedBy(groups.get(i));
                    growth[i] += after - before - Math.max(0, byOthers);
                    before = after;
                }
            }
        }
        long most = Longs.max(growth);
        return most > 0 ? groups.get(Longs.indexOf(growth, most)) : List.of();
    }

    /** Lets a group run until it has allocated so much, or for a moment. Tells whether it allocated at all. */
    private boolean allocatesAlone(List<Computation> group, long bytes) {
        long before = allocatedBy(group);
        long end = System.nanoTime() + TRIAL.toNanos();
        group.forEach(Computation::release);
        do {
            LockSupport.parkNanos(STEP.toNanos());
        } while (allocatedBy(group) - before < bytes && System.nanoTime() - end < 0);
        hold();
        return allocatedBy(group) > before;
    }

    private static long allocatedBy(List<Computation> group) {
        return group.stream().mapToLong(Computation::allocatedBytes).sum();
    }

    /** What is in use, less the memory of sorts and hash tables, which Spark keeps within its bounds. */
    private static long uncountedBytes() {
        System.gc();
        SparkEnv spark = SparkEnv.get();
        return HeapGuard.usedBytes()
                - (spark == null ? 0 : spark.memoryManager().onHeapExecutionMemoryUsed());
    }

    @Override
    public void close() {
        // Not through a lambda or an iterator, for which there may be no memory.
        for (int i = 0; i < all.size(); i++) {
            all.get(i).release();
        }
    }
}
