package io.carbide.store;

import io.carbide.state.error.CarbideException;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The snapshots that one statement reads: one version of each table, whose files stay until this is closed. */
public final class Pins implements AutoCloseable {
    private record Pin(StoredTable table, Snapshot snapshot) {}

    private final TableStore store;
    private final Map<TableName, Pin> pins = new HashMap<>();

    public Pins(TableStore store) {
        this.store = store;
    }

    /** Empty if Carbide stores no table of this name. */
    public synchronized Optional<Snapshot> find(TableName name) {
        if (!pins.containsKey(name)) {
            store.engine.state().requireLease();
            store.find(name)
                    .ifPresent(table -> table.pin().ifPresent(snapshot -> pins.put(name, new Pin(table, snapshot))));
        }
        return Optional.ofNullable(pins.get(name)).map(Pin::snapshot);
    }

    public Snapshot get(TableName name) {
        return find(name).orElseThrow(() -> store.notFound(name));
    }

    public synchronized List<Snapshot> snapshots() {
        return pins.values().stream().map(Pin::snapshot).toList();
    }

    /** Declares that rows of these snapshots stay after the statement; see {@link RetainedResults#add}. */
    public RetainedResults.Handle retain(Consumer<CarbideException> erase) {
        return store.retainedResults()
                .add(snapshots().stream().map(RetainedResults.Source::of).toList(), erase);
    }

    @Override
    public synchronized void close() {
        pins.values().forEach(pin -> pin.table().unpin(pin.snapshot()));
        pins.clear();
    }
}
