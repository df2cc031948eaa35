package io.carbide.benchmark;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * The one method that JMH measures. The work happens in servers that outlive it, so a fork for each benchmark would
 * isolate nothing and cost a cold engine start.
 */
public class TimedCall {
    static final AtomicReference<Supplier<?>> CURRENT = new AtomicReference<>();

    @Benchmark
    public Object call() {
        return requireNonNull(CURRENT.get()).get();
    }
}
