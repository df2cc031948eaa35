package io.carbide.ingest;

import io.carbide.ingest.file.Part;
import io.carbide.ingest.row.BadRowPolicy;
import io.carbide.ingest.row.RowReader;
import io.carbide.ingest.row.RowRecipe;
import io.carbide.ingest.row.Tally;
import io.carbide.store.write.MemoryRows;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Rows that have been read on the statement's own thread, so that they can be written with no Spark job. */
record RowsInMemory(List<InternalRow> rows, Tally tally, SparkSession session) implements RowSource {
    private static final int MOST_ROWS = 100_000;
    private static final long MOST_BYTES = 32L << 20;

    /** Empty if they are too many, which the size of a columnar file does not tell beforehand. */
    static Optional<RowSource> read(List<Part> parts, RowRecipe recipe, BadRowPolicy policy, SparkSession session) {
        Tally tally = new Tally(policy);
        try (RowReader reader = new RowReader(parts, recipe, tally)) {
            return reader.readAll(MOST_ROWS, MOST_BYTES).map(rows -> new RowsInMemory(rows, tally, session));
        }
    }

    @Override
    public LogicalPlan plan(List<Attribute> output) {
        return MemoryRows.planOf(rows, output, session);
    }

    @Override
    public void drain() {
        // They have been read.
    }
}
