package io.carbide.benchmark;

import com.google.common.base.Throwables;
import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.ListStatistics;
import org.openjdk.jmh.util.MultisetStatistics;

/**
 * Times calls with JMH. Calls that are timed in turns alternate from one iteration to the next, so that a host whose speed
 * drifts treats them alike.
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
        return inTurns(pace, List.of(call)).get(0);
    }

    List<Timing> inTurns(Pace pace, List<? extends Supplier<?>> calls) {
        return timings(pace, calls.size(), (index, millis) -> run(Mode.SampleTime, 1, millis, calls.get(index)));
    }

    /** Each call has its own disturbance, which is repeated during its turns. */
    List<Timing> disturbedInTurns(Pace pace, List<? extends Supplier<?>> calls, List<Runnable> disturbances) {
        return timings(
                pace,
                calls.size(),
                (index, millis) -> whileRepeating(
                        disturbances.get(index), () -> run(Mode.SampleTime, 1, millis, calls.get(index))));
    }

    List<Figure> throughputInTurns(int clients, Pace pace, List<? extends Supplier<?>> calls) {
        return iterate(pace, calls.size(), (index, millis) -> run(Mode.Throughput, clients, millis, calls.get(index)))
                .stream()
                .map(results ->
                        Figure.ofRate(1000 * results.stream().collect(Collectors.averagingDouble(Result::getScore))))
                .toList();
    }

    /** The median of each piece of work, for work that is long and gives its own time. */
    static List<Figure> mediansInTurns(int turns, List<Supplier<Figure>> work) {
        return takeTurns(turns, work.size(), index -> work.get(index).get().millis()).stream()
                .map(millis -> Figure.medianOf(new ListStatistics(Doubles.toArray(millis))))
                .toList();
    }

    /** For work that is too long to repeat. */
    static Figure once(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return Figure.ofMillis((System.nanoTime() - start) / 1e6, 1);
    }

    private interface Iteration {
        Result<?> run(int index, int millis);
    }

    private static List<Timing> timings(Pace pace, int calls, Iteration iteration) {
        return iterate(pace, calls, iteration).stream().map(Stopwatch::pool).toList();
    }

    private static Timing pool(List<Result<?>> iterations) {
        MultisetStatistics millis = new MultisetStatistics();
        for (Result<?> iteration : iterations) {
            iteration
                    .getStatistics()
                    .getRawData()
                    .forEachRemaining(sample -> millis.addValue(sample.getKey(), sample.getValue()));
        }
        return new Timing(Figure.medianOf(millis), Figure.ofMillis(millis.getPercentile(99), millis.getN()));
    }

    /** The measured iterations of each call. */
    private static List<List<Result<?>>> iterate(Pace pace, int calls, Iteration iteration) {
        takeTurns(pace.warmUps(), calls, index -> iteration.run(index, pace.warmUpMillis()));
        return takeTurns(pace.iterations(), calls, index -> iteration.run(index, pace.iterationMillis()));
    }

    /** Every other round goes backwards, so that none is always the first. */
    private static <T> List<List<T>> takeTurns(int rounds, int players, IntFunction<T> turn) {
        List<List<T>> results =
                Stream.<List<T>>generate(ArrayList::new).limit(players).toList();
        for (int round = 0; round < rounds; round++) {
            for (int place = 0; place < players; place++) {
                int index = round % 2 == 0 ? place : players - 1 - place;
                results.get(index).add(turn.apply(index));
            }
        }
        return results;
    }

    private static Result<?> whileRepeating(Runnable disturbance, Supplier<Result<?>> measurement) {
        AtomicBoolean measuring = new AtomicBoolean(true);
        CompletableFuture<Void> background = CompletableFuture.runAsync(() -> {
            while (measuring.get()) {
                disturbance.run();
            }
        });
        try {
            return measurement.get();
        } finally {
            measuring.set(false);
            // A report that failed has disturbed nothing, so its failure voids the measurement.
            background.join();
        }
    }

    /** One iteration. */
    private Result<?> run(Mode mode, int threads, int millis, Supplier<?> call) {
        TimedCall.CURRENT.set(call);
        try {
            return new Runner(new OptionsBuilder()
                            .include(TimedCall.class.getName())
                            .forks(0)
                            .mode(mode)
                            .threads(threads)
                            .timeUnit(TimeUnit.MILLISECONDS)
                            .warmupIterations(0)
                            .measurementIterations(1)
                            .measurementTime(scaled(millis))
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
