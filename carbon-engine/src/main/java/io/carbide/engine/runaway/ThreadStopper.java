package io.carbide.engine.runaway;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.function.Predicate;

/**
 * Holds another thread still at a {@linkplain SafePoints safe point}, and can throw an error into it there.
 *
 * <p>Neither Spark's generated loops nor the JDK's regular expressions look for an interrupt, so only the JVM can end
 * them. {@code Thread.stop} is unsafe because it strikes anywhere. Here the thread is suspended first, and its stack
 * is examined while it cannot move. This needs Java 17, as the rest of the engine does.
 */
@SuppressWarnings("removal")
final class ThreadStopper {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final DeadMansSwitch SWITCH = new DeadMansSwitch();
    /** The public {@code stop} resumes the thread first, which could then leave the safe point. */
    private static final MethodHandle THROW_INTO;

    private static final VarHandle IS_INTERRUPTED;

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(Thread.class, MethodHandles.lookup());
            THROW_INTO = lookup.findVirtual(Thread.class, "stop0", MethodType.methodType(void.class, Object.class));
            IS_INTERRUPTED = lookup.findVarHandle(Thread.class, "interrupted", boolean.class);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Carbide needs Java 17, with the options of bin/jvm.options", e);
        }
    }

    private final Thread thread;
    private boolean isHeld;

    ThreadStopper(Thread thread) {
        this.thread = thread;
    }

    /** Whether the thread is now held. If so it must be released, whatever happens. */
    boolean tryHold(Predicate<ThreadInfo> isSafe) {
        if (isHeld || thread.getState() == Thread.State.RUNNABLE) {
            boolean mayStay = false;
            // To suspend it again changes nothing.
            SWITCH.suspend(thread);
            try {
                ThreadInfo state = THREADS.getThreadInfo(new long[] {thread.getId()}, true, false)[0];
                mayStay = state != null && isSafe.test(state);
            } finally {
                isHeld = SWITCH.disarm() && mayStay;
                if (!isHeld) {
                    thread.resume();
                }
            }
        }
        return isHeld;
    }

    boolean isHeld() {
        return isHeld;
    }

    /** The held thread fails with this error as soon as it is released. */
    void raise(Error error) {
        error.setStackTrace(thread.getStackTrace());
        boolean wasInterrupted = thread.isInterrupted();
        try {
            THROW_INTO.invokeExact(thread, (Object) error);
        } catch (Throwable e) {
            throw new IllegalStateException("Cannot stop " + thread.getName(), e);
        }
        // The JVM interrupts the thread too, which would close the state database's file under it.
        IS_INTERRUPTED.setVolatile(thread, wasInterrupted);
    }

    void release() {
        if (isHeld) {
            isHeld = false;
            thread.resume();
        }
    }
}
