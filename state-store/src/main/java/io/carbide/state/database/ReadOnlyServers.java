package io.carbide.state.database;

import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.commons.lang3.function.FailableRunnable;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;

/** What the writer tells the read-only servers, and what it must leave them. With an embedded database there are none. */
public final class ReadOnlyServers {
    private static final int POLL_MILLIS = 50;

    private record Notice(Subject subject, String id, String detail) {}

    private final StateDatabase state;
    private final Optional<Lease> lease;
    private final Queue<Notice> unsent = new ConcurrentLinkedQueue<>();

    ReadOnlyServers(StateDatabase state, Optional<Lease> lease) {
        this.state = state;
        this.lease = lease;
    }

    /** Comes last in the transaction that changes the subject. */
    public void tell(Handle transaction, Subject subject) {
        tell(transaction, subject, "");
    }

    public void tell(Handle transaction, Subject subject, String id) {
        if (lease.isPresent()) {
            ChangeLog.add(transaction, subject, id, "");
        }
    }

    /** For a change outside the state database. If this fails, they are told once the database is back. */
    public void announce(Subject subject, String detail) {
        if (lease.isPresent()) {
            sendOrKeep(new Notice(subject, "", detail));
        }
    }

    /**
     * Like {@link #announce}, and waits until the change is in effect on each of them.
     *
     * @param waiting runs the wait, if there is one
     */
    public void announceAndAwait(
            Subject subject, String id, String detail, Consumer<FailableRunnable<InterruptedException>> waiting) {
        if (lease.isPresent()) {
            long number = sendOrKeep(new Notice(subject, id, detail));
            awaitUntil(() -> least("SELECT min(seen) FROM reader_lease") >= number, waiting);
            state.writeLazily(handle -> handle.execute("DELETE FROM last_change WHERE number = ?", number));
        }
    }

    private long sendOrKeep(Notice notice) {
        try {
            return send(notice);
        } catch (JdbiException e) {
            unsent.add(notice);
            throw StateDatabase.unavailable(
                    "The state database is unavailable, so read-only servers cannot be told", e);
        }
    }

    private long send(Notice notice) {
        AtomicLong number = new AtomicLong();
        state.writeLazily(handle -> number.set(ChangeLog.add(handle, notice.subject(), notice.id(), notice.detail())));
        return number.get();
    }

    void sendUnsent() {
        for (Notice notice = unsent.peek(); notice != null; unsent.remove(), notice = unsent.peek()) {
            send(notice);
        }
    }

    /**
     * The oldest version of a table that one of them may still read, or {@link Long#MAX_VALUE}. One that starts later reads
     * only what the manifest lists by then.
     */
    public long oldestHeld(String table) {
        return least(
                "SELECT min(coalesce(oldest, 0)) FROM reader_lease l LEFT JOIN reader_hold h ON h.reader = l.reader AND table_id = ?",
                table);
    }

    /** @param waiting runs the wait, if there is one */
    public void awaitNoneBefore(String table, long version, Consumer<FailableRunnable<InterruptedException>> waiting) {
        awaitUntil(() -> oldestHeld(table) >= version, waiting);
    }

    /** How many have a lease that has not lapsed. */
    public long count() {
        return state.read(handle -> handle.select("SELECT count(*) FROM reader_lease WHERE expires >= now()")
                .mapTo(Long.class)
                .one());
    }

    private long least(String query, Object... values) {
        if (lease.isEmpty()) {
            return Long.MAX_VALUE;
        }
        return state.read(handle -> {
            // After an outage of the database every lease has lapsed, and their holders get a term to come back.
            if (lease.get().hasLastedATerm()) {
                handle.execute("DELETE FROM reader_lease WHERE expires < now()");
            }
            return handle.select(query, values).mapTo(Long.class).findOne().orElse(Long.MAX_VALUE);
        });
    }

    private static void awaitUntil(
            BooleanSupplier condition, Consumer<FailableRunnable<InterruptedException>> waiting) {
        if (!condition.getAsBoolean()) {
            waiting.accept(() -> {
                while (!condition.getAsBoolean()) {
                    Thread.sleep(POLL_MILLIS);
                }
            });
        }
    }
}
