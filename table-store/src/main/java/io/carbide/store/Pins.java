package io.carbide.store;

import com.google.common.collect.Iterables;
import io.carbide.state.error.CarbideException;
import io.carbide.store.snapshot.AsOf;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableName;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The snapshots that one statement reads: one version of each table unless it names others. Their files stay until this is closed. */
public final class Pins implements AutoCloseable {
    private record Pin(StoredTable table, Snapshot snapshot) {
        void release() {
            table.readers.remove(snapshot.version());
        }
    }

    private record Earlier(TableName name, AsOf asOf) {}

    private final TableStore store;
    private final Map<TableName, Pin> pins = new HashMap<>();
    private final Map<Earlier, Pin> earlier = new HashMap<>();
    private final Set<RetainedResults.Origin> listed = new HashSet<>();
    private final long purgesBefore;

    public Pins(TableStore store) {
        this.store = store;
        this.purgesBefore = store.retainedResults().purgesSoFar();
    }

    /** Empty if Carbide stores no table of this name. */
    public Optional<Snapshot> find(TableName name) {
        return pin(name, true).map(Pin::snapshot);
    }

    public Snapshot get(TableName name) {
        return find(name).orElseThrow(() -> store.names.notFound(name));
    }

    /** Like {@link #get}, also if something else has written to the table's folder. */
    Snapshot getUnverified(TableName name) {
        return pin(name, false).orElseThrow(() -> store.names.notFound(name)).snapshot();
    }

    private Optional<Pin> pin(TableName name, boolean verifies) {
        Pin known = known(pins, name);
        if (known != null) {
            return Optional.of(known);
        }
        store.engine.state().requireLease();
        return store.names.findSettled(name).flatMap(table -> {
            store.opening.finish(table);
            // The export may be ahead of a read-only server, which goes by the manifest alone.
            if (verifies && !store.state().isReadOnly()) {
                table.export.verifyForReading();
            }
            return table.pin().map(snapshot -> keep(pins, name, new Pin(table, snapshot)));
        });
    }

    /** An earlier version, with its own definition. Empty if Carbide stores no table of this name. */
    public Optional<Snapshot> find(TableName name, AsOf asOf) {
        Earlier key = new Earlier(name, asOf);
        return Optional.ofNullable(known(earlier, key))
                .or(() -> pin(name, true).map(latest -> keep(earlier, key, travel(latest, asOf))))
                .map(Pin::snapshot);
    }

    private Pin travel(Pin latest, AsOf asOf) {
        StoredTable table = latest.table();
        Snapshot current = latest.snapshot();
        long version = table.pin(asOf, current);
        try {
            Snapshot found = version == current.version() ? current : table.past.getIfPresent(version);
            if (found == null) {
                found = read(table, current, version);
                table.past.put(version, found);
            }
            return new Pin(table, found.reachedBy(new Snapshot.Travel(asOf, current.definition())));
        } catch (RuntimeException e) {
            table.readers.remove(version);
            throw e;
        }
    }

    /** The current files without what has come since, and with what has gone since. */
    private Snapshot read(StoredTable table, Snapshot current, long version) {
        List<DataFile> files = Stream.concat(
                        current.files().stream(),
                        store.records.retiredBetween(table.id, table.folder, version, current.version()).stream())
                .filter(file -> file.segment() <= version)
                .sorted(Comparator.comparingLong(DataFile::segment))
                .toList();
        return new Snapshot(
                store.records.definition(table.id, version),
                version,
                store.records.markedAsOf(table.id, version, files),
                current.cache());
    }

    private synchronized <K> @Nullable Pin known(Map<K, Pin> held, K key) {
        return held.get(key);
    }

    /** Of two threads of one statement, the first decides. */
    private synchronized <K> Pin keep(Map<K, Pin> held, K key, Pin pin) {
        Pin first = held.putIfAbsent(key, pin);
        if (first == null) {
            return pin;
        }
        pin.release();
        return first;
    }

    /** Forgets the version of a table, so that it is found anew, and tells whether the statement had one. */
    public synchronized boolean release(TableName name) {
        Optional<Pin> pin = Optional.ofNullable(pins.remove(name));
        pin.ifPresent(Pin::release);
        return pin.isPresent();
    }

    public synchronized List<Snapshot> snapshots() {
        return Stream.concat(pins.values().stream(), earlier.values().stream())
                .map(Pin::snapshot)
                .toList();
    }

    /**
     * Declares that the statement lists records about a table, such as its bad rows, so that any later PURGE of the table
     * erases the result. The records must have been read after these pins were made.
     */
    public synchronized void listsRecordsOf(Snapshot table) {
        listed.add(new RetainedResults.Origin(RetainedResults.Source.of(table), purgesBefore));
    }

    private synchronized List<RetainedResults.Origin> origins() {
        return Stream.concat(snapshots().stream().map(RetainedResults.Origin::rowsOf), listed.stream())
                .toList();
    }

    /** Declares that what the statement has read stays after it; see {@link RetainedResults#add}. */
    public RetainedResults.Handle retain(Consumer<CarbideException> erase) {
        return store.retainedResults().add(origins(), erase);
    }

    @Override
    public synchronized void close() {
        Iterables.concat(pins.values(), earlier.values()).forEach(Pin::release);
        pins.clear();
        earlier.clear();
    }
}
