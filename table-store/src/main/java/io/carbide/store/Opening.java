package io.carbide.store;

import io.carbide.engine.statement.StatementControl;
import io.carbide.store.manifest.Change;
import io.carbide.store.manifest.Manifest;
import io.carbide.store.released.ReleasedTable;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableFolder;
import io.carbide.store.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens the tables at a start, from the manifest alone. Only a table whose export is behind, or that is still in format 61,
 * has its files touched. A table that fails in that keeps no other from being served; its own statements say what is wrong.
 */
final class Opening {
    private static final Logger LOG = LoggerFactory.getLogger(Opening.class);

    private final TableStore store;

    Opening(TableStore store) {
        this.store = store;
    }

    void openAll(List<Manifest.Entry> entries) {
        entries.forEach(entry -> logFailure(entry.folder(), () -> open(entry)));
        // A name has to be given up in the metastore before the next table can take it.
        store.names.all().stream()
                .sorted(Comparator.comparing(StoredTable::isLive)
                        .thenComparing(table -> table.export.entry().equals(Optional.of(table.name()))))
                .filter(table -> table.released.isEmpty())
                .forEach(table -> logFailure(table.folder, () -> table.export.catchUp(StatementControl.unmanaged())));
    }

    private static void logFailure(TableFolder folder, Runnable work) {
        try {
            work.run();
        } catch (Exception e) {
            // The metastore throws checked exceptions that it does not declare.
            LOG.error("Cannot open the table in {}", folder.root(), e);
        }
    }

    private void open(Manifest.Entry entry) {
        Optional<ReleasedTable> released = ReleasedTable.find(entry.id(), entry.folder(), store.engine.state());
        boolean wasNeverCreated = entry.head().isEmpty() && released.isEmpty();
        if (wasNeverCreated && !entry.isErased() && entry.folder().status().exists()) {
            LOG.error(
                    "The state database has lost the commit that made {}, which is left as it is",
                    entry.folder().root());
            return;
        }
        // Upkeep deletes it, once the read-only servers have let go.
        boolean isStillRead = entry.isErased() && entry.head().isPresent() && store.cleanUp.isReadElsewhere(entry.id());
        if ((entry.isErased() && !isStillRead) || wasNeverCreated) {
            discard(
                    entry.id(),
                    entry.folder(),
                    Stream.concat(
                                    entry.exportedName().stream(),
                                    released.stream().flatMap(table -> table.names().stream()))
                            .toList());
            return;
        }
        Manifest.Head head =
                entry.head().orElseGet(() -> unread(released.orElseThrow().last()));
        StoredTable.Stage stage = StoredTable.Stage.of(entry);
        Manifest.Entry known = entry.exportedName().isEmpty() && entry.drop().isEmpty() && released.isPresent()
                ? withEntryName(entry, released.get().names().get(0))
                : entry;
        StoredTable table = new StoredTable(known, head, stage, store.cache(), store.metastore, store.bookkeeping);
        table.released = entry.head().isEmpty() ? released : Optional.empty();
        released.ifPresent(old -> table.export.trust(old.checksums()));
        store.names.add(table);
        if (released.isPresent() && table.isLive()) {
            upgrade(table, released.get());
        }
    }

    /** Stands for a table of format 61 in listings, until its files have been read. */
    private static Manifest.Head unread(ReleasedTable.Intent last) {
        return new Manifest.Head(last.version(), last.definition(), List.of(), List.of(Instant.now()), last.version());
    }

    private static Manifest.Entry withEntryName(Manifest.Entry entry, TableName name) {
        return new Manifest.Entry(entry.id(), entry.folder(), entry.head(), entry.drop(), false, Optional.of(name), 0);
    }

    private void discard(String id, TableFolder folder, List<TableName> names) {
        names.forEach(name -> store.metastore.drop(name, id));
        store.cleanUp.deleteTable(id, folder);
    }

    /** Makes sure that a table is in the manifest. One that could not be moved there may have had its files put back since. */
    void finish(StoredTable table) {
        Optional<ReleasedTable> released = table.released;
        if (released.isPresent()) {
            upgrade(table, released.get());
        }
    }

    private synchronized void upgrade(StoredTable table, ReleasedTable released) {
        store.commits.settle();
        if (table.released.isPresent()) {
            Optional<Change.NewVersion> first = released.read();
            if (first.isEmpty()) {
                store.names.withdraw(table, StoredTable.Stage.ERASED, Optional.empty());
                store.names.forget(table);
                discard(table.id, table.folder, released.names());
                return;
            }
            commit(table, first.get());
        }
        logFailure(table.folder, () -> {
            table.export.catchUp(StatementControl.unmanaged());
            // That release deleted at each start whatever its status did not name.
            new Sweep(store, table).run(Duration.ZERO);
            released.forget();
        });
    }

    private void commit(StoredTable table, Change.NewVersion first) {
        Snapshot opened =
                new Snapshot(first.definition().orElseThrow(), first.version().number(), first.added(), store.cache());
        store.commits.run(
                table,
                unread -> new Commits.Step(first, () -> {
                    table.publish(opened, first.version().committedAt());
                    table.oldestHeld = opened.version();
                    table.released = Optional.empty();
                    store.names.register(table, unread.name());
                }));
    }
}
