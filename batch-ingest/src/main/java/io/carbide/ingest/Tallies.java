package io.carbide.ingest;

import io.carbide.ingest.row.BadRowPolicy;
import io.carbide.ingest.row.Tally;
import java.util.BitSet;
import org.apache.spark.util.AccumulatorV2;

/** Brings each task's {@link Tally} to the driver, and counts it once however often Spark runs the task. */
final class Tallies extends AccumulatorV2<Tallies.OfTask, Tally> {
    private static final long serialVersionUID = 1L;

    private final BadRowPolicy policy;
    private final BitSet tasks = new BitSet();
    private Tally total;

    record OfTask(int task, Tally tally) {}

    Tallies(BadRowPolicy policy) {
        this.policy = policy;
        this.total = new Tally(policy);
    }

    @Override
    public synchronized boolean isZero() {
        return tasks.isEmpty();
    }

    @Override
    public Tallies copy() {
        Tallies copy = new Tallies(policy);
        copy.merge(this);
        return copy;
    }

    @Override
    public synchronized void reset() {
        tasks.clear();
        total = new Tally(policy);
    }

    @Override
    public synchronized void add(OfTask finished) {
        if (!tasks.get(finished.task())) {
            tasks.set(finished.task());
            total.add(finished.tally());
        }
    }

    @Override
    public synchronized void merge(AccumulatorV2<OfTask, Tally> other) {
        Tallies more = (Tallies) other;
        if (!tasks.intersects(more.tasks)) {
            tasks.or(more.tasks);
            total.add(more.total);
        }
    }

    @Override
    public synchronized Tally value() {
        return total;
    }

    synchronized int finishedTasks() {
        return tasks.cardinality();
    }
}
