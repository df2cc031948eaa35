package io.carbide.ingest;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.interop.Scala;
import io.carbide.ingest.file.Part;
import io.carbide.ingest.file.Shares;
import io.carbide.ingest.row.BadRowPolicy;
import io.carbide.ingest.row.RowReader;
import io.carbide.ingest.row.RowRecipe;
import io.carbide.ingest.row.Tally;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeMap$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.util.TaskCompletionListener;
import scala.Option;
import scala.math.BigInt;

/** The rows of a load's files as a plan. Executors parse them, and the tally is known once the plan has run. */
final class RowsInTasks implements RowSource {
    private static final long SMALL_BYTES = 1_000_000;

    private final SparkSession session;
    private final long bytes;
    private final Tallies tallies;
    private final JavaRDD<InternalRow> rows;

    RowsInTasks(List<Part> parts, RowRecipe recipe, BadRowPolicy policy, SparkSession session) {
        JavaSparkContext spark = new JavaSparkContext(session.sparkContext());
        this.session = session;
        this.bytes = parts.stream().mapToLong(Part::bytes).sum();
        this.tallies = new Tallies(policy);
        session.sparkContext().register(tallies);
        List<Share> shares = new ArrayList<>();
        Shares.of(parts, spark.defaultParallelism()).forEach(run -> shares.add(new Share(shares.size(), run)));
        this.rows = spark.parallelize(shares, shares.size()).flatMap(new ReadShare(recipe, policy, tallies));
    }

    private record Share(int index, List<Part> parts) implements Serializable {}

    private record ReadShare(RowRecipe recipe, BadRowPolicy policy, Tallies tallies)
            implements FlatMapFunction<Share, InternalRow> {
        @Override
        public Iterator<InternalRow> call(Share share) {
            TaskContext task = TaskContext.get();
            Tally tally = new Tally(policy);
            RowReader reader = new RowReader(share.parts(), recipe, tally);
            task.addTaskCompletionListener((TaskCompletionListener) finished -> reader.close());
            return new Iterator<>() {
                @Override
                public boolean hasNext() {
                    task.killTaskIfInterrupted();
                    if (reader.hasNext()) {
                        return true;
                    }
                    tallies.add(new Tallies.OfTask(share.index(), tally));
                    return false;
                }

                @Override
                public InternalRow next() {
                    return requireNonNull(reader.next());
                }
            };
        }
    }

    @Override
    public LogicalPlan plan(List<Attribute> output) {
        Partitioning unknown = new UnknownPartitioning(0);
        // Spark takes an RDD for huge, which would send a small file through a wide shuffle.
        Option<Statistics> few = bytes <= SMALL_BYTES
                ? Option.apply(
                        new Statistics(BigInt.apply(SMALL_BYTES), Option.empty(), AttributeMap$.MODULE$.empty(), false))
                : Option.empty();
        return new LogicalRDD(
                Scala.seq(output), rows.rdd(), unknown, Scala.emptySeq(), false, session, few, Option.empty());
    }

    @Override
    public void drain() {
        rows.count();
    }

    @Override
    public Tally tally() {
        return tallies.value();
    }
}
