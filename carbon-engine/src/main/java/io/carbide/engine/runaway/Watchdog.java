package io.carbide.engine.runaway;

import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread of a JVM that breaks off {@linkplain Computation computations}. */
public final class Watchdog {
    private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
    private static final Duration ROUND = Duration.ofMillis(20);

    private static boolean hasStarted;

    private Watchdog() {}

    /** Repeating it does nothing. */
    public static synchronized void start() {
        if (!hasStarted) {
            // Fails here if this JVM has no brake.
            new ThreadStopper(Thread.currentThread()).release();
            Thread thread = new Thread(Watchdog::watch, "carbide-watchdog");
            thread.setDaemon(true);
            thread.start();
            hasStarted = true;
        }
    }

    private static void watch() {
        HeapGuard heap = new HeapGuard();
        OutOfMemoryError lastWord = new OutOfMemoryError("The heap stays full, and no statement holds it");
        while (!heap.hasGivenUp()) {
            HeapReserve.awaitLoss(ROUND);
            try {
                heap.check();
                breakOffOverdue(Computation.underWay());
            } catch (OutOfMemoryError tryAgain) {
                heap.noteFull();
            } catch (RuntimeException e) {
                LOG.error("Cannot watch the running statements", e);
            }
        }
        // For the handler of uncaught errors, which ends a server or an executor.
        throw lastWord;
    }

    private static void breakOffOverdue(List<Computation> computations) {
        computations.stream().filter(Computation::isOverdue).forEach(Computation::tryBreakOff);
    }
}
