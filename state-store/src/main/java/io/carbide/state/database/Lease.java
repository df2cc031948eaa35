package io.carbide.state.database;

import com.google.common.util.concurrent.Uninterruptibles;
import io.carbide.state.Health;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One server's right to a warehouse, as the only row of a PostgreSQL table. The database's clock decides when it lapses.
 * The holder counts from before it asked, so it stops serving before a standby can begin.
 */
final class Lease {
    private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
    static final String TABLE = "server_lease";

    private final Jdbi jdbi;
    private final Duration term;
    private final Health health;
    private final String holder = ManagementFactory.getRuntimeMXBean().getName() + "/" + UUID.randomUUID();
    private volatile long validUntil = System.nanoTime();

    /** From when on it has been held without a lapse. */
    private volatile long validSince;

    /** Waits for as long as another server holds the lease, and then keeps it. */
    Lease(Jdbi jdbi, Duration term, Health health) {
        this.jdbi = jdbi;
        this.term = term;
        this.health = health;
        // No migration makes this table: a standby of a newer release must not migrate under the server that it waits
        // for.
        jdbi.useTransaction(handle -> {
            handle.execute("SELECT pg_advisory_xact_lock(hashtext('carbide'))");
            handle.execute("CREATE SCHEMA IF NOT EXISTS " + StateDatabase.SCHEMA);
            handle.execute(
                    "CREATE TABLE IF NOT EXISTS server_lease (holder TEXT PRIMARY KEY, expires TIMESTAMPTZ NOT NULL, one BOOLEAN UNIQUE DEFAULT TRUE)");
        });
        if (!tryTake()) {
            LOG.info("Standing by, since another server holds the lease");
            do {
                Uninterruptibles.sleepUninterruptibly(500, TimeUnit.MILLISECONDS);
            } while (!tryTakeAgain());
        }
        LOG.info("Took the lease as {}", holder);
    }

    private boolean tryTake() {
        return extend(
                """
                INSERT INTO server_lease VALUES (:holder, now() + :seconds * INTERVAL '1 second')
                ON CONFLICT (one) DO UPDATE SET holder = excluded.holder, expires = excluded.expires
                WHERE server_lease.expires < now()""");
    }

    /** A standby outlasts a restart of the database. */
    private boolean tryTakeAgain() {
        try {
            return tryTake();
        } catch (JdbiException e) {
            LOG.warn("Cannot ask for the lease: {}", e.getMessage());
            return false;
        }
    }

    /** Succeeds after a lapse too, if no other server has taken over. */
    void renew() {
        if (!extend(
                "UPDATE server_lease SET expires = now() + :seconds * INTERVAL '1 second' WHERE holder = :holder")) {
            throw lost();
        }
    }

    private boolean extend(String statement) {
        long askedAt = System.nanoTime();
        boolean isHeld = jdbi.withHandle(handle -> handle.createUpdate(statement)
                        .bind("holder", holder)
                        .bind("seconds", term.toSeconds())
                        .execute())
                == 1;
        if (isHeld) {
            long now = System.nanoTime();
            if (now - validUntil > 0) {
                validSince = now;
            }
            validUntil = askedAt + term.toNanos();
        }
        return isHeld;
    }

    boolean hasLastedATerm() {
        long now = System.nanoTime();
        return now - validUntil <= 0 && now - validSince > term.toNanos();
    }

    void requireValid() {
        if (System.nanoTime() - validUntil > 0) {
            throw ErrorCode.UNAVAILABLE.error("This server's lease on the warehouse has lapsed");
        }
    }

    /** Keeps a standby from taking over before this transaction has ended, and fails if one has. */
    void holdDuring(Handle transaction) {
        if (transaction
                .select("SELECT 1 FROM server_lease WHERE holder = ? FOR KEY SHARE", holder)
                .mapTo(Integer.class)
                .findOne()
                .isEmpty()) {
            throw lost();
        }
    }

    private CarbideException lost() {
        String reason = "Another server has taken over the warehouse";
        health.fail(reason);
        return ErrorCode.UNAVAILABLE.error(reason);
    }

    /** Spares a standby the wait. */
    void release() {
        try {
            jdbi.useHandle(handle -> handle.execute("DELETE FROM server_lease WHERE holder = ?", holder));
        } catch (JdbiException e) {
            LOG.warn("Cannot release the lease, which will lapse instead", e);
        }
    }
}
