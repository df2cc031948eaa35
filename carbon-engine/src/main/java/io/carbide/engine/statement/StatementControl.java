package io.carbide.engine.statement;

import io.carbide.state.error.ErrorCode;
import java.util.function.Supplier;

/**
 * How one statement computes and waits, so that it can be stopped meanwhile and keeps no other from running. Only the
 * statement's own thread uses it; others stop the statement through its {@link Cancellation}.
 */
public final class StatementControl {
    /** What admission does about the statement's waits. */
    public interface Scheduling {
        /** For work that holds no slot and has no time limit. */
        Scheduling NONE = new Scheduling() {};

        /** Makes sure that the statement's time limit is being watched. */
        default void beforeWait() {}

        /** Releases the statement's slot, and shows it as queued during the wait. */
        default void yieldSlot(Runnable wait) {
            wait.run();
        }

        /** Waits for a slot, if one was released. */
        default void reacquireSlot() {}

        /** Waits for a slot unless the statement has been admitted, and does work whose Spark jobs end with the statement. */
        default <T> T admitEarly(StatementContext context, Supplier<T> jobs) {
            return jobs.get();
        }
    }

    private final Cancellation cancellation;
    private final Scheduling scheduling;
    private boolean hasBegunChange;
    private boolean hasCommitted;

    public StatementControl(Cancellation cancellation, Scheduling scheduling) {
        this.cancellation = cancellation;
        this.scheduling = scheduling;
    }

    /** For work outside admission, which nobody can stop. */
    public static StatementControl unmanaged() {
        return new StatementControl(new Cancellation(), Scheduling.NONE);
    }

    public Cancellation cancellation() {
        return cancellation;
    }

    /** Fails if the statement has been stopped. */
    public void checkCancelled() {
        cancellation.check();
    }

    /** Waits for what another statement holds. The slot is released until {@link #reacquireSlot}. */
    public void awaitWithoutSlot(Object awaited, Cancellation.Wait wait) {
        scheduling.yieldSlot(() -> await(awaited, wait));
    }

    /** Waits for work that is being done for this statement. */
    public void await(Object awaited, Cancellation.Wait wait) {
        scheduling.beforeWait();
        try {
            cancellation.await(wait);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ErrorCode.CANCELLED.error("Stopped while waiting for %s", awaited);
        }
    }

    /** Comes before work on Spark. The caller may hold nothing that others wait for while they keep their slots. */
    public void reacquireSlot() {
        scheduling.reacquireSlot();
    }

    /** For Spark jobs that the analysis needs, which comes before admission. The statement keeps the slot. */
    public <T> T admitEarly(StatementContext context, Supplier<T> jobs) {
        return scheduling.admitEarly(context, jobs);
    }

    /** Says that the statement would leave a change half made, if one of its {@linkplain #forNextStep later steps} failed. */
    public void beginChange() {
        hasBegunChange = true;
    }

    /** Says that a change has passed its commit point, so that a failure to clear up afterwards must not fail the statement. */
    public void markCommitted() {
        hasCommitted = true;
    }

    public boolean hasCommitted() {
        return hasCommitted;
    }

    /** Its waits end when the statement is stopped, unless that has {@linkplain #beginChange begun a change}. */
    public StatementControl forNextStep() {
        return hasBegunChange ? new StatementControl(new Cancellation(), scheduling) : this;
    }
}
