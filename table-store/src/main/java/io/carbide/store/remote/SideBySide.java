package io.carbide.store.remote;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.carbide.state.storage.Caller;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.commons.lang3.function.FailableConsumer;

/**
 * Makes requests to remote storage at the same time. The caller works too, and others help only if they are free, so no
 * statement waits for another's requests.
 */
public final class SideBySide<T> {
    private static final ExecutorService HELPERS = new ThreadPoolExecutor(
            0,
            256,
            10,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            new ThreadFactoryBuilder()
                    .setDaemon(true)
                    .setNameFormat("carbide-storage-%d")
                    .build(),
            new ThreadPoolExecutor.DiscardPolicy());

    private final Queue<T> left;
    private final FailableConsumer<T, IOException> request;
    private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();

    /** Each thread shares it while it works. */
    private final ReadWriteLock working = new ReentrantReadWriteLock();

    private SideBySide(Collection<T> items, FailableConsumer<T, IOException> request) {
        this.left = new ConcurrentLinkedQueue<>(items);
        this.request = request;
    }

    /** Stops at the first failure. Nothing is under way when it returns or fails, so the caller can clear up. */
    public static <T> void run(Collection<T> items, int width, FailableConsumer<T, IOException> request)
            throws IOException {
        new SideBySide<>(items, request).run(Math.min(width, items.size()));
    }

    private void run(int width) throws IOException {
        List<Future<?>> helpers = new ArrayList<>();
        for (int helper = 1; helper < width; helper++) {
            helpers.add(HELPERS.submit(this::work));
        }
        work();
        Lock idle = working.writeLock();
        try {
            while (!idle.tryLock(1, TimeUnit.SECONDS)) {
                Caller.PROVIDED.checkStopped();
            }
        } catch (InterruptedException | RuntimeException stopped) {
            failures.add(stopped instanceof InterruptedException ? new InterruptedIOException() : stopped);
            helpers.forEach(helper -> helper.cancel(true));
            idle.lock();
            if (stopped instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
        }
        left.clear();
        idle.unlock();
        Throwable first = failures.peek();
        if (first != null) {
            Throwables.throwIfUnchecked(first);
            throw (IOException) first;
        }
    }

    private void work() {
        working.readLock().lock();
        try {
            for (T item = left.poll(); item != null && failures.isEmpty(); item = left.poll()) {
                request.accept(item);
            }
        } catch (IOException | RuntimeException | Error e) {
            failures.add(e);
        } finally {
            working.readLock().unlock();
        }
    }
}
