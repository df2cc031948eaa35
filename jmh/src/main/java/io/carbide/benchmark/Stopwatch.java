package io.carbide.benchmark;

import com.google.common.base.Throwables;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/**
 * Times calls with JMH.
 *
 * @param factor multiplies the length of every iteration
 */
record Stopwatch(double factor) {
    /** How long to warm up and to measure. However slow a call is, each iteration makes at least one. */
    record Pace(int warmUps, int warmUpMillis, int iterations, int iterationMillis) {
        /** For the first calls of their kind that a JVM sees. */
        static final Pace COLD_LOOKUP = new Pace(2, 5000, 5, 1000);

        static final Pace LOOKUP = new Pace(1, 4000, 3, 2000);
        static final Pace REPORT = new Pace(2, 2500, 5, 600);
    }

    Timing time(Pace pace, Supplier<?> call) {
        Statistics millis = run(Mode.SampleTime, 1, pace, call).getStatistics();
        return new Timing(Figure.medianOf(millis), Figure.ofMillis(millis.getPercentile(99), millis.getN()));
    }

    Figure throughput(int clients, Pace pace, Supplier<?> call) {
        return Figure.ofRate(1000 * run(Mode.Throughput, clients, pace, call).getScore());
    }

    /** For work that is too long to repeat. */
    static Figure once(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return Figure.ofMillis((System.nanoTime() - start) / 1e6, 1);
    }

    private Result<?> run(Mode mode, int threads, Pace pace, Supplier<?> call) {
        TimedCall.CURRENT.set(call);
        try {
            return new Runner(new OptionsBuilder()
                            .include(TimedCall.class.getName())
                            .forks(0)
                            .mode(mode)
                            .threads(threads)
                            .timeUnit(TimeUnit.MILLISECONDS)
                            .warmupIterations(pace.warmUps())
                            .warmupTime(scaled(pace.warmUpMillis()))
                            .measurementIterations(pace.iterations())
                            .measurementTime(scaled(pace.iterationMillis()))
                            .shouldFailOnError(true)
                            .verbosity(VerboseMode.SILENT)
                            .build())
                    .runSingle()
                    .getPrimaryResult();
        } catch (RunnerException e) {
            // JMH files the call's own failure as a suppressed exception.
            Throwable[] failures = Throwables.getRootCause(e).getSuppressed();
            throw new IllegalStateException(failures.length > 0 ? failures[0] : e);
        }
    }

    private TimeValue scaled(int millis) {
        return TimeValue.milliseconds(Math.round(millis * factor));
    }
}
