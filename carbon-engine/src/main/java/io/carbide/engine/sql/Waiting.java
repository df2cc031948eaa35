package io.carbide.engine.sql;

import io.carbide.engine.ErrorCode;
import java.util.function.Supplier;

/**
 * How a statement waits for anything but Spark, so that it keeps no other from running and can be stopped meanwhile. On a
 * thread that runs no statement these are plain waits.
 */
public final class Waiting {
    private static final ThreadLocal<Waiting> CURRENT = new ThreadLocal<>();

    /** The statement's claim on Spark. */
    public interface Claim {
        Claim NONE = new Claim() {};

        /** Makes sure that the statement's time limit is being watched. */
        default void beforeWait() {}

        /** Gives up the statement's place, and shows it as queued during the wait. */
        default void standAside(Runnable wait) {
            wait.run();
        }

        /** Waits for a place, if one was given up. */
        default void resume() {}
    }

    private final Claim claim;
    private boolean hasBegunChange;

    private Waiting(Claim claim) {
        this.claim = claim;
    }

    /** Does a statement's work on this thread. */
    public static <T> T govern(Claim claim, Supplier<T> work) {
        Waiting outer = CURRENT.get();
        CURRENT.set(new Waiting(claim));
        try {
            return work.get();
        } finally {
            CURRENT.set(outer);
        }
    }

    private static Waiting current() {
        Waiting current = CURRENT.get();
        return current == null ? new Waiting(Claim.NONE) : current;
    }

    /** Waits for what another statement holds. The place is given up until {@link #resume}. */
    public static void aside(Object awaited, Cancellation.Wait wait) {
        current().claim.standAside(() -> inPlace(awaited, wait));
    }

    /** Waits for work that is being done for this statement. */
    public static void inPlace(Object awaited, Cancellation.Wait wait) {
        current().claim.beforeWait();
        try {
            Cancellation.await(wait);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ErrorCode.CANCELLED.error("Stopped while waiting for %s", awaited);
        }
    }

    /** Comes before work on Spark. The caller may hold nothing that others wait for without standing aside. */
    public static void resume() {
        current().claim.resume();
    }

    /** Says that the statement would leave a change half made, if one of its later {@linkplain #step steps} failed. */
    public static void beginChange() {
        current().hasBegunChange = true;
    }

    /** Does work whose waits end when the statement is stopped, unless that has {@linkplain #beginChange begun a change}. */
    public static <T> T step(Supplier<T> work) {
        return current().hasBegunChange ? new Cancellation().govern(work) : work.get();
    }
}
