package io.carbide.store.export;

import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A check that statements need not wait for once it has passed. They have it repeated in the background. It guards no
 * answer, since those follow from the manifest.
 */
final class RecentCheck {
    private static final Duration INTERVAL = Duration.ofSeconds(5);

    private final Runnable check;
    private final AtomicBoolean isRunning = new AtomicBoolean();
    private volatile boolean hasPassed;
    private volatile long lastStart;

    RecentCheck(Runnable check) {
        this.check = check;
    }

    void require() {
        if (!hasPassed) {
            lastStart = System.nanoTime();
            check.run();
            hasPassed = true;
        } else if (System.nanoTime() - lastStart > INTERVAL.toNanos() && isRunning.compareAndSet(false, true)) {
            lastStart = System.nanoTime();
            Thread background = new Thread(this::repeat, "carbide-export-check");
            background.setDaemon(true);
            background.start();
        }
    }

    private void repeat() {
        try {
            check.run();
        } catch (CarbideException e) {
            // What is cached can still be answered while the store is away.
            hasPassed = e.code() == ErrorCode.UNAVAILABLE;
        } finally {
            isRunning.set(false);
        }
    }
}
