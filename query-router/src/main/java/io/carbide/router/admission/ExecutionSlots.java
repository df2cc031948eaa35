package io.carbide.router.admission;

import io.carbide.engine.statement.StatementControl;
import io.carbide.state.error.ErrorCode;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.Pool;
import org.apache.spark.scheduler.SchedulingMode;
import scala.Enumeration;

/**
 * The slots of running statements, given out in order of arrival. A statement that has had one also has a pool of
 * Spark's fair scheduler, so its share of the cores does not depend on how many jobs it starts.
 */
final class ExecutionSlots {
    /** Gets a single core for as long as statements want the rest. With none it would hold a table's lock for ever. */
    static final String UPKEEP = "carbide-upkeep";

    /** For statements that are let in without a slot. */
    static final String SHARED = "carbide-shared";

    private static final int STATEMENT_WEIGHT = 10_000;

    private final SparkContext spark;
    private final AdmissionConfig limits;
    private final Deque<Thread> queue = new ArrayDeque<>();
    private final Deque<String> idlePools = new ArrayDeque<>();
    private int pools;
    private int free;

    ExecutionSlots(SparkContext spark, AdmissionConfig limits) {
        this.spark = spark;
        this.limits = limits;
        this.free = limits.maxRunning();
        addPool(spark, UPKEEP, SchedulingMode.FAIR(), 1);
        addPool(spark, SHARED, SchedulingMode.FIFO(), STATEMENT_WEIGHT);
    }

    private static String addPool(SparkContext spark, String name, Enumeration.Value mode, int weight) {
        spark.taskScheduler().rootPool().addSchedulable(new Pool(name, mode, 0, weight));
        return name;
    }

    synchronized String acquirePool() {
        // Spark breaks ties by name, and these come before upkeep's.
        return idlePools.isEmpty()
                ? addPool(spark, "carbide-statement-" + pools++, SchedulingMode.FIFO(), STATEMENT_WEIGHT)
                : idlePools.remove();
    }

    synchronized void releasePool(String pool) {
        idlePools.add(pool);
    }

    /** False if none is free, or if the free ones are due to statements that have been waiting. */
    synchronized boolean tryAcquire() {
        if (free <= queue.size()) {
            return false;
        }
        free--;
        return true;
    }

    /** Refuses a newcomer that would have to wait behind too many. */
    synchronized void acquire(StatementControl control) {
        if (queue.size() - free >= limits.maxQueued()) {
            throw ErrorCode.TOO_MANY_REQUESTS.error(
                    "Too many statements: the server runs %d and lets %d wait. Try again later",
                    limits.maxRunning(), limits.maxQueued());
        }
        reacquire(control);
    }

    /** For a statement that has waited for something else already, which is never refused. */
    synchronized void reacquire(StatementControl control) {
        Thread self = Thread.currentThread();
        queue.add(self);
        try {
            while (free == 0 || queue.peek() != self) {
                control.await("a place", this::wait);
            }
            free--;
        } finally {
            queue.remove(self);
            notifyAll();
        }
    }

    synchronized void release() {
        free++;
        notifyAll();
    }

    synchronized int queued() {
        return queue.size();
    }
}
