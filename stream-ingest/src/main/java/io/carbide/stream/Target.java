package io.carbide.stream;

import io.carbide.state.database.StateDatabase;
import io.carbide.store.TableStore;
import io.carbide.store.Transaction;
import io.carbide.store.manifest.Records;
import io.carbide.store.manifest.Version;
import io.carbide.store.snapshot.Snapshot;

/** A running stream's table, which it follows through renames and watches for what takes its rows away. */
final class Target {
    private final StreamDefinition stream;
    private final TableStore store;
    private final Records manifest;
    private Progress progress;
    private long checkedVersion;

    Target(StreamDefinition stream, TableStore store, StateDatabase state) {
        this.stream = stream;
        this.store = store;
        this.manifest = new Records(state);
        this.progress = Progress.of(stream, current(), store);
        this.checkedVersion = Math.max(stream.resumed().version(), progress.version());
    }

    Progress progress() {
        return progress;
    }

    void reach(Progress committed) {
        progress = committed;
    }

    private Snapshot current() {
        return store.peekWithId(stream.tableId())
                .orElseThrow(() -> new MustPause(
                        "Its table was dropped. After UNDROP TABLE, RESUME STREAM %s goes on where it stopped",
                        stream.name()));
    }

    /** The table as it is now, unless something has happened to it for which the stream must pause. */
    Snapshot check() {
        Snapshot table = current();
        if (table.version() > checkedVersion) {
            Progress stored = Progress.of(stream, table, store);
            manifest.versions(stream.tableId(), checkedVersion + 1).forEach(this::requireHarmless);
            // A table that keeps no versions shows it only so.
            if (!stored.equals(progress)) {
                throw replaced();
            }
            checkedVersion = table.version();
        }
        return table;
    }

    private void requireHarmless(Version version) {
        if (version.kind() == Version.Kind.RESTORE) {
            throw new MustPause(
                    "Its table was restored, and its offsets went back with the rows. RESUME STREAM %s reads again what the"
                            + " restore took away, and RESUME STREAM %1$s FROM 'latest' leaves that out",
                    stream.name());
        }
        if (version.kind() == Version.Kind.REPLACE) {
            throw replaced();
        }
    }

    private MustPause replaced() {
        return new MustPause(
                "Its table was replaced, and its offsets went with the rows. RESUME STREAM %s reads again from where it"
                        + " began, and RESUME STREAM %1$s FROM 'latest' reads only new records",
                stream.name());
    }

    /**
     * Whether a batch that follows on from {@link #progress} may be committed in this transaction. That stays so while it is
     * open, since a restore needs the table to itself and the stream has one batch at a time.
     */
    boolean isReadyFor(Transaction transaction) {
        return transaction.base().definition().id().equals(stream.tableId())
                && Progress.of(stream, transaction.base(), store).equals(progress)
                && manifest.versions(stream.tableId(), checkedVersion + 1).stream()
                        .noneMatch(version ->
                                version.kind() == Version.Kind.RESTORE || version.kind() == Version.Kind.REPLACE);
    }
}
