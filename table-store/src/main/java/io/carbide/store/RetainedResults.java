package io.carbide.store;

import com.google.common.collect.MapMaker;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableName;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Where rows of tables outlive the statement that read them, so that PURGE reaches them. */
public final class RetainedResults {
    /** A version of a table. Unlike a snapshot it is small, whatever the table's size. */
    public record Source(String id, TableName name, long version) {
        public static Source of(Snapshot table) {
            return new Source(table.definition().id(), table.name(), table.version());
        }

        /** Later than every version of a table that has been dropped. */
        static Source after(Snapshot last) {
            return new Source(last.definition().id(), last.name(), Long.MAX_VALUE);
        }
    }

    /**
     * What a result has from one table.
     *
     * @param validThrough the number of the last purge that leaves it alone, if its version stays
     */
    record Origin(Source table, long validThrough) {
        /** A purge that changes no row makes no version, and leaves these. */
        static Origin rowsOf(Snapshot table) {
            return new Origin(Source.of(table), Long.MAX_VALUE);
        }
    }

    /** Rows that are kept somewhere. It is known only for as long as their keeper refers to it. */
    public final class Handle {
        private final List<Origin> origins;
        private final Consumer<CarbideException> erase;

        private Handle(List<Origin> origins, Consumer<CarbideException> erase) {
            this.origins = List.copyOf(origins);
            this.erase = erase;
        }

        /** Declares that the same rows are kept in a further place. */
        public Handle retain(Consumer<CarbideException> eraseThere) {
            return add(origins, eraseThere);
        }

        /** Declares that the rows are gone from this place. */
        public void forget() {
            handles.remove(this);
        }

        private void eraseIf(Predicate<Origin> isPurged) {
            origins.stream().filter(isPurged).findAny().ifPresent(origin -> {
                erase.accept(ErrorCode.RESULT_PURGED.error(
                        "The result was erased by a PURGE of %s, from which it was read. Run the query again",
                        origin.table().name()));
                forget();
            });
        }
    }

    private final Set<Handle> handles =
            Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

    /** By table id. It is for the statements that are still running at a purge. */
    private final Map<String, Long> oldestAllowed = new ConcurrentHashMap<>();

    private final AtomicLong purges = new AtomicLong();

    /** By table id, the number of its latest purge. */
    private final Map<String, Long> lastPurge = new ConcurrentHashMap<>();

    private final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();

    /** For values that are kept beyond a restart. The listener is given the table's id, and must erase them or fail. */
    public void onPurge(Consumer<String> listener) {
        listeners.add(listener);
    }

    /** Purges are numbered from 1 at each start. */
    long purgesSoFar() {
        return purges.get();
    }

    /** @param erase is given the error for whoever asks for the rows. It may be called at once, on any thread, and again */
    Handle add(List<Origin> origins, Consumer<CarbideException> erase) {
        Handle handle = new Handle(origins, erase);
        // In this order no purge is missed: an earlier one is seen here, and a later one finds the handle.
        handles.add(handle);
        handle.eraseIf(this::isPurged);
        return handle;
    }

    /** Like {@link #erase}, also what is kept beyond a restart. */
    void purge(Source kept) {
        // The stored values go first, so that no listing that begins after the results were erased can have them.
        try {
            listeners.forEach(listener -> listener.accept(kept.id()));
        } finally {
            erase(kept);
        }
    }

    /** Erases what was read from the table's earlier versions, from its records, and from earlier tables of its name. */
    void erase(Source kept) {
        oldestAllowed.merge(kept.id(), kept.version(), Math::max);
        lastPurge.merge(kept.id(), purges.incrementAndGet(), Math::max);
        handles.forEach(handle -> handle.eraseIf(origin -> isPurged(origin)
                || (origin.table().name().equals(kept.name())
                        && !origin.table().id().equals(kept.id()))));
    }

    private boolean isPurged(Origin origin) {
        Source table = origin.table();
        return table.version() < oldestAllowed.getOrDefault(table.id(), 0L)
                || origin.validThrough() < lastPurge.getOrDefault(table.id(), 0L);
    }
}
