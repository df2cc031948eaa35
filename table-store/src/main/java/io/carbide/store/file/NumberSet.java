package io.carbide.store.file;

import java.io.Serializable;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import org.apache.spark.sql.catalyst.expressions.XXH64;

/** Numbers to test rows against, at one read of memory a row. It never denies one of its own, but may let a few others pass. */
sealed interface NumberSet extends Serializable {
    /** 1 or 0, so that a loop over rows needs no branch. */
    int mayHold(long number);

    /** Exact where that takes little more memory than a Bloom filter. */
    static NumberSet of(long[] numbers) {
        LongSummaryStatistics range = Arrays.stream(numbers).summaryStatistics();
        long span = range.getMax() - range.getMin();
        if (span >= 0 && span < Math.max(Exact.ALWAYS_WORTH, 2L * Bloom.BITS_PER_NUMBER * numbers.length)) {
            Exact set = new Exact(range.getMin(), range.getMax());
            Arrays.stream(numbers).forEach(set::add);
            return set;
        }
        return new Bloom(numbers);
    }

    /** A bit for each number between the least and the greatest. */
    final class Exact implements NumberSet {
        /** So many bits stay in the processor's cache. */
        static final long ALWAYS_WORTH = 1 << 23;

        private static final long serialVersionUID = 1L;

        private final long least;
        private final long span;
        private final long[] words;

        Exact(long least, long greatest) {
            this.least = least;
            this.span = greatest - least;
            this.words = new long[(int) (span / Long.SIZE) + 1];
        }

        void add(long number) {
            words[(int) ((number - least) >>> 6)] |= 1L << (number - least);
        }

        @Override
        public int mayHold(long number) {
            long distance = number - least;
            return distance < 0 || distance > span ? 0 : (int) (words[(int) (distance >>> 6)] >>> distance) & 1;
        }
    }

    /** Each number sets four bits of one word. About one in 200 others passes. */
    final class Bloom implements NumberSet {
        static final int BITS_PER_NUMBER = 16;

        private static final long serialVersionUID = 1L;

        private final long[] words;

        Bloom(long[] numbers) {
            words = new long[1 + numbers.length / (Long.SIZE / BITS_PER_NUMBER)];
            for (long number : numbers) {
                long hash = XXH64.hashLong(number, 0);
                words[wordOf(hash)] |= bitsOf(hash);
            }
        }

        private int wordOf(long hash) {
            return (int) ((hash >>> Integer.SIZE) * words.length >>> Integer.SIZE);
        }

        private static long bitsOf(long hash) {
            return 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12) | 1L << (hash >>> 18);
        }

        @Override
        public int mayHold(long number) {
            long hash = XXH64.hashLong(number, 0);
            return (bitsOf(hash) & ~words[wordOf(hash)]) == 0 ? 1 : 0;
        }
    }
}
