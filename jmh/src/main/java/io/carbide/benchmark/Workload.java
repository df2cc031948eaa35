package io.carbide.benchmark;

import io.carbide.sample.SampleData;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** A kind of query. Given the same random numbers, it asks every copy the same question. */
@FunctionalInterface
interface Workload {
    List<List<String>> run(Copy copy, RandomGenerator random);

    /** How many different questions to compare the answers to. */
    default int trials() {
        return 1;
    }

    static Workload of(String sql) {
        return (copy, random) -> copy.query(sql);
    }

    /** The calls of a subscriber drawn afresh each time, found by a column that holds phone numbers. */
    static Workload lookup(String column, SampleData data) {
        return new Workload() {
            @Override
            public List<List<String>> run(Copy copy, RandomGenerator random) {
                return copy.peer()
                        .lookUp(lookupText(column, "").replace("$calls", copy.table()), randomNumber(data, random));
            }

            @Override
            public int trials() {
                return 3;
            }
        };
    }

    static String lookupText(String column, String value) {
        return "SELECT " + CallTables.COLUMNS + " FROM $calls WHERE " + column + " = " + value;
    }

    static String randomNumber(SampleData data, RandomGenerator random) {
        return data.subscriber(random.nextLong(data.subscribers())).msisdn();
    }

    default Supplier<?> on(Copy copy) {
        return () -> run(copy, ThreadLocalRandom.current());
    }

    /** Fails unless every copy gives the rows of the first, in any order, and there are some. */
    default void requireSameAnswers(List<Copy> copies) {
        long rows = 0;
        for (int seed = 0; seed < trials(); seed++) {
            List<List<String>> expected = run(copies.get(0), new SplittableRandom(seed));
            for (Copy other : copies.subList(1, copies.size())) {
                Answers.requireSame(
                        copies.get(0).name(), expected, other.name(), run(other, new SplittableRandom(seed)));
            }
            rows += expected.size();
        }
        if (rows == 0) {
            throw new IllegalStateException("The query finds no rows, so its answers prove nothing");
        }
    }
}
