package io.carbide.governance.signin;

import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a service that hangs from taking the threads and connections that local users need. After a failure one call at a
 * time tries it again, and the others fail at once.
 */
final class Breaker {
    private static final Logger LOG = LoggerFactory.getLogger(Breaker.class);
    private static final int MAX_CALLS = 16;
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final String service;
    private final Duration timeout;
    private final InstantSource clock;
    private final Semaphore calls = new Semaphore(MAX_CALLS, true);

    /** Null while the service answers. */
    private final AtomicReference<@Nullable Instant> nextTry = new AtomicReference<>();

    private volatile String lastCause = "";

    Breaker(String service, Duration timeout, InstantSource clock) {
        this.service = service;
        this.timeout = timeout;
        this.clock = clock;
    }

    /** @param work throws {@link CarbideException} if the service has answered, but not as it should for this one call */
    <T> T call(Callable<T> work) {
        Instant due = nextTry.get();
        Instant now = clock.instant();
        if (due != null
                && (now.isBefore(due)
                        || !nextTry.compareAndSet(due, now.plus(timeout).plus(PAUSE)))) {
            throw unavailable();
        }
        awaitTurn();
        try {
            T answer = work.call();
            noteAnswer();
            return answer;
        } catch (CarbideException ofThisCall) {
            noteAnswer();
            throw ofThisCall;
        } catch (Exception e) {
            noteFailure(e);
            throw unavailable();
        } finally {
            calls.release();
        }
    }

    private void awaitTurn() {
        try {
            if (!calls.tryAcquire(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                throw unavailable();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unavailable();
        }
    }

    private void noteAnswer() {
        if (nextTry.getAndSet(null) != null) {
            LOG.warn("{} answers again", service);
        }
    }

    private void noteFailure(Exception failure) {
        String cause = String.valueOf(failure.getMessage());
        if (nextTry.getAndSet(clock.instant().plus(PAUSE)) == null || !cause.equals(lastCause)) {
            LOG.warn("{} cannot be used, so its users are refused: {}", service, cause);
        }
        lastCause = cause;
    }

    /** The cause may name hosts and entries, and the client has not signed in. */
    private CarbideException unavailable() {
        return ErrorCode.UNAVAILABLE.error(
                "%s cannot be used, so only local users can sign in; the server's log says why", service);
    }
}
