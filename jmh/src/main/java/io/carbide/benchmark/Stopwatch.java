package io.carbide.benchmark;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.function.Supplier;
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
import org.openjdk.jmh.util.Statistics;

/**
 * Times calls with JMH. Calls that are timed in turns alternate from one iteration to the next, so that a host whose speed
 * drifts treats them alike, and no turn begins before the servers are {@link Quiet}.
 *
 * @param factor multiplies the length of every iteration
 * @param turns how often to time work that is too long for iterations
 */
record Stopwatch(double factor, int turns) {
    Stopwatch(double factor) {
        this(factor, (int) Math.max(1, Math.round(3 * factor)));
    }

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
                        Figure.medianRateOf(statistics(Lists.transform(results, result -> 1000 * result.getScore()))))
                .toList();
    }

    /** The median of each piece of work, for work that is long and gives its own time. */
    List<Figure> mediansInTurns(List<Supplier<Figure>> work) {
        return mediansInPasses(List.of(work)).get(0);
    }

    /** The same for work that is done a fixed number of times. */
    static List<Figure> mediansInTurns(int turns, List<Supplier<Figure>> work) {
        return new Stopwatch(1, turns).mediansInTurns(work);
    }

    /**
     * The same for several queries, each of which has a piece of work for each peer. A pass times every query once, so that
     * the JVMs are as warm for the first as for the last.
     */
    List<List<Figure>> mediansInPasses(List<List<Supplier<Figure>>> queries) {
        List<List<List<Double>>> millis = queries.stream()
                .map(work -> Stopwatch.<Double>lists(work.size()))
                .toList();
        for (int pass = 0; pass < turns; pass++) {
            for (int query = 0; query < queries.size(); query++) {
                List<Supplier<Figure>> work = queries.get(query);
                playRound(pass + query, millis.get(query), index -> work.get(index)
                        .get()
                        .millis());
            }
        }
        return millis.stream()
                .map(peers -> peers.stream()
                        .map(samples -> Figure.medianOf(statistics(samples)))
                        .toList())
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
        Statistics p99s = statistics(Lists.transform(
                iterations, iteration -> iteration.getStatistics().getPercentile(99)));
        double p99 = millis.getPercentile(99);
        return new Timing(
                Figure.medianOf(millis),
                Figure.ranging(p99, Math.min(p99, p99s.getMin()), Math.max(p99, p99s.getMax()), millis.getN()));
    }

    private static Statistics statistics(List<Double> samples) {
        return new ListStatistics(Doubles.toArray(samples));
    }

    /** The measured iterations of each call. */
    private static List<List<Result<?>>> iterate(Pace pace, int calls, Iteration iteration) {
        takeTurns(pace.warmUps(), calls, index -> iteration.run(index, pace.warmUpMillis()));
        return takeTurns(pace.iterations(), calls, index -> iteration.run(index, pace.iterationMillis()));
    }

    private static <T> List<List<T>> takeTurns(int rounds, int players, IntFunction<T> turn) {
        List<List<T>> results = lists(players);
        for (int round = 0; round < rounds; round++) {
            playRound(round, results, turn);
        }
        return results;
    }

    /** Every other round goes backwards, so that none is always the first. */
    private static <T> void playRound(int round, List<List<T>> results, IntFunction<T> turn) {
        int players = results.size();
        for (int place = 0; place < players; place++) {
            int index = round % 2 == 0 ? place : players - 1 - place;
            Quiet.await();
            results.get(index).add(turn.apply(index));
        }
    }

    private static <T> List<List<T>> lists(int count) {
        return Stream.<List<T>>generate(ArrayList::new).limit(count).toList();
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
