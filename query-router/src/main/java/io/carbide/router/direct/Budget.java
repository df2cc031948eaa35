package io.carbide.router.direct;

import io.carbide.engine.catalyst.Sizes;
import io.carbide.engine.statement.Cancellation;
import io.carbide.store.rollup.Effort;
import java.time.Duration;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** What one direct report may use. Each bound is about where Spark's parallel tasks become the quicker way. */
final class Budget implements Effort {
    static final int MAX_FILES = 5000;

    /** Rows in the pages of a scan that groups them itself, and groups of summaries. */
    static final long MAX_ROWS_READ = 16_000_000;

    /** Any other way of reading a row costs about this many times as much. */
    static final int SLOW_READ = 8;

    /** That one operator gives. */
    static final int MAX_ROWS_HELD = 100_000;

    /** That all operators give together. */
    static final long MAX_BYTES = 64 << 20;

    private static final long MAX_EVALUATIONS = 2_000_000;

    /** Only costly functions take this long within the other bounds. */
    private static final Duration MAX_TIME = Duration.ofSeconds(5);

    private static final int EVALUATIONS_BETWEEN_CHECKS = 64;

    /** The report is too large for the lane. */
    static final class Exceeded extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Exceeded() {
            super(null, null, false, false);
        }
    }

    private final Cancellation cancellation;
    private final long start = System.nanoTime();
    private long rowsRead;
    private long evaluations;
    private long nextCheck;
    private long bytes;

    Budget(Cancellation cancellation) {
        this.cancellation = cancellation;
    }

    static void require(boolean fits) {
        if (!fits) {
            throw new Exceeded();
        }
    }

    @Override
    public void read(long rows) {
        rowsRead += rows;
        require(rowsRead <= MAX_ROWS_READ);
        checkTime();
    }

    @Override
    public void evaluate(int times) {
        evaluations += times;
        if (evaluations >= nextCheck) {
            nextCheck = evaluations + EVALUATIONS_BETWEEN_CHECKS;
            require(evaluations <= MAX_EVALUATIONS);
            checkTime();
        }
    }

    private void checkTime() {
        cancellation.check();
        require(System.nanoTime() - start <= MAX_TIME.toNanos());
    }

    /** Adds a row that an operator has made to its others. */
    void hold(InternalRow row, List<InternalRow> rows) {
        rows.add(row);
        require(rows.size() <= MAX_ROWS_HELD);
        hold(row);
    }

    void hold(@Nullable Object value) {
        bytes += Sizes.of(value);
        require(bytes <= MAX_BYTES);
    }
}
