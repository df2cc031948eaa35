package io.carbide.router;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.internal.SQLConf;

/** Functions that make a Spark task misbehave, which SQL calls through {@code reflect}. They do so only in a test's own JVM. */
public final class Faults {
    public static final AtomicInteger HANGING = new AtomicInteger();
    static final AtomicInteger FAILURES = new AtomicInteger();

    public static final Semaphore REFUSING = new Semaphore(0);

    private static final boolean IS_OTHER_ENGINE = Boolean.getBoolean("carbide.test.other-engine");

    private Faults() {}

    /** The SQL that calls one of these functions. */
    public static String call(String function, String argument) {
        return "reflect('" + Faults.class.getName() + "', '" + function + "', CAST(" + argument + " AS STRING))";
    }

    /** Returns only by being interrupted. */
    public static String hang(String value) throws InterruptedException {
        HANGING.incrementAndGet();
        try {
            new CountDownLatch(1).await();
            return value;
        } finally {
            HANGING.decrementAndGet();
        }
    }

    /** Waits where neither an interrupt nor the watchdog ends it. */
    public static String refuseToEnd(String value) {
        REFUSING.acquireUninterruptibly();
        return value;
    }

    public static String hangWhenBroadcasting(String value) throws InterruptedException {
        return SQLConf.get().autoBroadcastJoinThreshold() < 0 ? value : hang(value);
    }

    public static String dawdle(String value) {
        LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        return value;
    }

    public static String pool(String unused) {
        return TaskContext.get().getLocalProperty("spark.scheduler.pool");
    }

    public static String fail(String value) {
        if (IS_OTHER_ENGINE) {
            return value;
        }
        FAILURES.incrementAndGet();
        throw new IllegalStateException("Cannot read " + value);
    }

    public static String failUnlessCautious(String value) {
        return SQLConf.get().autoBroadcastJoinThreshold() < 0 ? value : fail(value);
    }

    public static String failEverywhere(String value) {
        throw new IllegalStateException(IS_OTHER_ENGINE ? "Broken there" : "Broken here");
    }

    /** The other engine shows that it is at work by a file. */
    public static String failHereAndHangThere(String file) throws IOException {
        fail(file);
        Files.createFile(Path.of(file));
        // The Thrift server only marks a cancelled task, and does not interrupt it.
        while (!TaskContext.get().isInterrupted()) {
            dawdle(file);
        }
        Files.delete(Path.of(file));
        return file;
    }
}
