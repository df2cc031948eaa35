package io.carbide.state.database;

import io.carbide.state.Health;
import io.carbide.state.Json;
import io.carbide.state.error.ErrorCode;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A read-only server's claim on the files that it may still read. It lasts until the writer deletes its row, which
 * that does only after a lapse. The holder counts from before it asked, so it stops answering first.
 *
 * <p>Each statement here commits by itself, so a server that freezes holds no lock.
 */
final class ReaderLease {
    static final String TABLE = "reader_lease";
    static final String HOLDS = "reader_hold";

    private static final Logger LOG = LoggerFactory.getLogger(ReaderLease.class);

    private final Jdbi jdbi;
    private final Duration term;
    private final Health health;
    private final String reader = ManagementFactory.getRuntimeMXBean().getName() + "/" + UUID.randomUUID();
    private volatile long validUntil;

    /** From here on the writer deletes no file that the manifest still lists. */
    ReaderLease(Jdbi jdbi, Duration term, Health health) {
        this.jdbi = jdbi;
        this.term = term;
        this.health = health;
        extend("INSERT INTO reader_lease VALUES (:reader, now() + :seconds * INTERVAL '1 second', 0)");
        LOG.info("Following the writer as {}", reader);
    }

    /** Succeeds after a lapse too, if the writer has had nothing to delete. */
    void renew() {
        extend("UPDATE reader_lease SET expires = now() + :seconds * INTERVAL '1 second' WHERE reader = :reader");
    }

    private void extend(String statement) {
        long askedAt = System.nanoTime();
        int rows = jdbi.withHandle(handle -> handle.createUpdate(statement)
                .bind("reader", reader)
                .bind("seconds", term.toSeconds())
                .execute());
        if (rows == 0) {
            String reason =
                    "This read-only server was silent for longer than its lease, and the writer has gone on without it";
            health.fail(reason);
            throw ErrorCode.UNAVAILABLE.error(reason);
        }
        validUntil = askedAt + term.toNanos();
    }

    void requireValid() {
        if (System.nanoTime() - validUntil > 0) {
            throw ErrorCode.UNAVAILABLE.error("This read-only server's lease in the state database has lapsed");
        }
    }

    void hold(Map<String, Long> oldestByTable) {
        jdbi.useHandle(handle -> handle.execute(
                """
                INSERT INTO reader_hold SELECT key, ?, CAST(value AS BIGINT) FROM json_each_text(CAST(? AS JSON))
                ON CONFLICT (table_id, reader) DO UPDATE SET oldest = excluded.oldest""",
                reader,
                Json.write(oldestByTable)));
    }

    void confirm(long seen) {
        jdbi.useHandle(handle ->
                handle.execute("UPDATE reader_lease SET seen = ? WHERE reader = ? AND seen < ?", seen, reader, seen));
    }

    /** Spares the writer the wait. */
    void release() {
        validUntil = System.nanoTime();
        try {
            jdbi.useHandle(handle -> handle.execute("DELETE FROM reader_lease WHERE reader = ?", reader));
        } catch (JdbiException e) {
            LOG.warn("Cannot release the lease, which will lapse instead", e);
        }
    }
}
