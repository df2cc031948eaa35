package io.carbide.engine.runaway;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Suspends a thread, and resumes it unless told in time that it may stay so. Before its stack has been examined the
 * thread may hold what the examiner needs, such as a class loader's lock or the garbage collector's. So nothing here
 * allocates.
 */
@SuppressWarnings("removal")
final class DeadMansSwitch {
    private static final long LIMIT_MILLIS = Duration.ofSeconds(2).toMillis();

    private @Nullable Thread suspended;
    private long count;

    DeadMansSwitch() {
        Thread watcher = new Thread(this::watch, "carbide-watchdog-switch");
        watcher.setDaemon(true);
        watcher.start();
    }

    synchronized void suspend(Thread thread) {
        thread.suspend();
        suspended = thread;
        count++;
        notifyAll();
    }

    /** Ends the watch, and tells whether the thread has been suspended all along. */
    synchronized boolean disarm() {
        boolean hasHeld = suspended != null;
        suspended = null;
        return hasHeld;
    }

    private synchronized void watch() {
        try {
            while (true) {
                long seen = count;
                wait(suspended == null ? 0 : LIMIT_MILLIS);
                if (suspended != null && count == seen) {
                    suspended.resume();
                    suspended = null;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
