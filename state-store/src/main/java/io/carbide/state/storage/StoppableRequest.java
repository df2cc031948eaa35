package io.carbide.state.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Makes a request on another thread, since nothing ends a wait on a socket. A caller that has been stopped gives it up, but only
 * after a second, so that it can still clear up in a store that answers.
 */
final class StoppableRequest {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("carbide-request-%d")
            .build());

    private StoppableRequest() {}

    static <T> T make(Callable<T> request) throws IOException {
        Future<T> answer = THREADS.submit(request);
        try {
            while (true) {
                try {
                    return answer.get(1, TimeUnit.SECONDS);
                } catch (TimeoutException slow) {
                    checkStopped();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Stopped while waiting for the store");
        } catch (ExecutionException e) {
            Throwable failure = requireNonNull(e.getCause());
            Throwables.throwIfUnchecked(failure);
            throw (IOException) failure;
        } finally {
            answer.cancel(true);
        }
    }

    private static void checkStopped() throws IOException {
        try {
            Caller.PROVIDED.checkStopped();
        } catch (RuntimeException stopped) {
            throw new IOException(stopped);
        }
    }
}
