package io.carbide.stream;

import io.carbide.state.Json;
import io.carbide.store.TableStore;
import io.carbide.store.Transaction;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.stream.kafka.Offsets;

/**
 * How far a stream has come. It is a note of the table, committed with the rows, so the two always agree. The names of the
 * components are stored.
 *
 * @param records those that were loaded
 * @param version of the table that the commit built on
 * @param committedAt in milliseconds, or 0 before the first commit
 */
record Progress(Offsets offsets, long records, long badRecords, long version, long committedAt) {
    private static final String KIND = "stream";

    /** Waits until the outcome of every commit is known. */
    static Progress of(StreamDefinition stream, Snapshot table, TableStore store) {
        return store.standingNote(table, KIND, stream.id())
                .map(note -> Json.read(note.payload(), Progress.class))
                .orElseGet(() -> new Progress(stream.start(), 0, 0, 0, 0));
    }

    /** Adds what follows this progress to the commit. */
    Progress advance(StreamDefinition stream, Offsets to, long loaded, long bad, Transaction transaction) {
        Progress next = new Progress(
                to, records + loaded, badRecords + bad, transaction.base().version(), System.currentTimeMillis());
        transaction.keep(KIND, stream.id(), Json.write(next));
        return next;
    }
}
