package io.carbide.router.admission;

import io.carbide.engine.ErrorCode;
import io.carbide.engine.sql.Cancellation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.Pool;
import org.apache.spark.scheduler.SchedulingMode;

/**
 * The places of running statements, given out in order of arrival. Each is a pool of Spark's fair scheduler, so a
 * statement's share of the cores does not depend on how many jobs it starts.
 */
final class Places {
    /** Gets a single core for as long as statements want the rest. With none it would hold a table's lock for ever. */
    static final String UPKEEP = "carbide-upkeep";

    /** For statements that are let in without a place. */
    static final String SHARED = "carbide-shared";

    private static final int STATEMENT_WEIGHT = 10_000;

    private final AdmissionConfig limits;
    private final Deque<String> free = new ArrayDeque<>();
    private final Deque<Thread> queue = new ArrayDeque<>();

    Places(SparkContext spark, AdmissionConfig limits) {
        this.limits = limits;
        addPool(spark, UPKEEP, 1);
        addPool(spark, SHARED, STATEMENT_WEIGHT);
        for (int i = 0; i < limits.maxRunning(); i++) {
            // Spark breaks ties by name, and these come before upkeep's.
            free.add(addPool(spark, "carbide-statement-" + i, STATEMENT_WEIGHT));
        }
    }

    private static String addPool(SparkContext spark, String name, int weight) {
        spark.taskScheduler().rootPool().addSchedulable(new Pool(name, SchedulingMode.FIFO(), 0, weight));
        return name;
    }

    /** Empty if none is free, or if the free ones are due to statements that have been waiting. */
    synchronized Optional<String> tryTake() {
        return free.size() > queue.size() ? Optional.of(free.remove()) : Optional.empty();
    }

    synchronized String take() {
        if (queue.size() - free.size() >= limits.maxQueued()) {
            throw ErrorCode.TOO_MANY_REQUESTS.error(
                    "Too many statements: the server runs %d and lets %d wait. Try again later",
                    limits.maxRunning(), limits.maxQueued());
        }
        Thread self = Thread.currentThread();
        queue.add(self);
        try {
            while (free.isEmpty() || queue.peek() != self) {
                Cancellation.await(this::wait);
            }
            return free.remove();
        } catch (InterruptedException e) {
            self.interrupt();
            throw ErrorCode.CANCELLED.error("The statement was stopped while it was queued");
        } finally {
            queue.remove(self);
            notifyAll();
        }
    }

    synchronized void giveBack(String place) {
        free.add(place);
        notifyAll();
    }

    synchronized int queued() {
        return queue.size();
    }
}
