package io.carbide.router.direct;

import io.carbide.router.result.Answer;
import io.carbide.router.session.OpenStatement;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Runs small reports on their callers' threads, with no Spark job. It leaves a core to lookups, which never pass through it.
 */
public final class DirectLane {
    /** A longer wait would cost more than Spark's job. */
    private static final Duration LONGEST_WAIT = Duration.ofMillis(500);

    private final Semaphore turns =
            new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() - 1), true);

    /** Empty if the report is past the bounds of its {@link Budget}, or the lane stays full. */
    public Optional<Answer> run(DirectPlan plan, Object[] slots, OpenStatement statement) {
        AtomicBoolean hasTurn = new AtomicBoolean();
        statement
                .context()
                .control()
                .await(
                        "the direct lane",
                        () -> hasTurn.set(turns.tryAcquire(LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS)));
        if (!hasTurn.get()) {
            return Optional.empty();
        }
        try {
            return Optional.of(plan.run(slots, statement));
        } catch (Budget.Exceeded forSpark) {
            return Optional.empty();
        } finally {
            turns.release();
        }
    }
}
