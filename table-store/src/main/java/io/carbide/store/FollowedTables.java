package io.carbide.store;

import io.carbide.state.Json;
import io.carbide.state.database.Follower;
import io.carbide.state.database.Subject;
import io.carbide.store.manifest.Manifest;
import io.carbide.store.manifest.TableNews;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableName;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a read-only server's tables as the writer has committed them, and tells the writer which versions are still read here. */
final class FollowedTables {
    private static final Logger LOG = LoggerFactory.getLogger(FollowedTables.class);

    private final TableStore store;
    private final Follower follower;

    // Both by table id.
    private final Map<String, Long> lastChanges = new ConcurrentHashMap<>();
    private final Map<String, Long> promised = new ConcurrentHashMap<>();

    FollowedTables(TableStore store, Follower follower) {
        this.store = store;
        this.follower = follower;
    }

    void openAll() {
        follower.atOneMoment(moment -> {
            Map<String, Optional<TableName>> entries = TableNews.entriesIn(moment);
            entries.keySet().forEach(id -> catchUp(moment, id));
            store.names.followEntries(entries);
            return entries;
        });
        follower.follow(Subject.TABLE, (moment, change) -> catchUp(moment, change.id()));
        follower.follow(Subject.ENTRIES, (moment, change) -> store.names.followEntries(TableNews.entriesIn(moment)));
        follower.follow(Subject.PURGE, (moment, change) -> store.retainedResults()
                .erase(Json.read(change.detail(), RetainedResults.Source.class)));
        follower.reportWith(this::report);
    }

    private void catchUp(Handle moment, String id) {
        Optional<StoredTable> known = store.names.withId(id);
        if (known.filter(table -> table.stage() == StoredTable.Stage.ERASED).isPresent()) {
            return;
        }
        TableNews.Position position = known.map(
                        table -> new TableNews.Position(table.current().version(), lastChanges.getOrDefault(id, 0L)))
                .orElse(TableNews.Position.START);
        TableNews.read(moment, store.engine.warehouse(), id, position).ifPresent(news -> {
            known.ifPresentOrElse(table -> apply(news, table), () -> open(news));
            lastChanges.put(id, news.position().change());
        });
    }

    private void open(TableNews news) {
        Manifest.Head head = new Manifest.Head(
                news.position().version(),
                news.definition().orElseThrow(),
                news.added(),
                news.commitTimes(),
                news.oldestListed());
        store.names.add(new StoredTable(
                news.entry(),
                head,
                StoredTable.Stage.of(news.entry()),
                store.cache(),
                store.metastore,
                store.bookkeeping));
    }

    private void apply(TableNews news, StoredTable table) {
        Snapshot before = table.current();
        Snapshot next = before.later(
                news.position().version(), news.definition().orElse(before.definition()), news.applyTo(before.files()));
        StoredTable.Stage stage = StoredTable.Stage.of(news.entry());
        if (stage != StoredTable.Stage.LIVE) {
            store.names.withdraw(table, stage, news.entry().drop());
        }
        table.follow(next, news.commitTimes(), news.oldestListed());
        table.past.invalidateAll();
        if (stage == StoredTable.Stage.LIVE) {
            store.names.register(table, before.name());
        }
        store.commits.tellListeners(table);
    }

    /** Caches forget a file before the writer may delete it, so that a PURGE which has ended has left nothing here. */
    private void report() {
        Map<String, Long> risen = new HashMap<>();
        for (StoredTable table : store.names.all()) {
            long oldest = table.stage() == StoredTable.Stage.ERASED ? table.readers.oldest() : table.oldestNeeded();
            if (oldest > promised.getOrDefault(table.id, 0L)) {
                forgetFilesBefore(oldest, table);
                risen.put(table.id, oldest);
            }
        }
        if (!risen.isEmpty()) {
            follower.hold(risen);
        }
        risen.forEach((id, oldest) -> {
            promised.put(id, oldest);
            if (oldest == Long.MAX_VALUE) {
                store.names.withId(id).ifPresent(store.names::forget);
                promised.remove(id);
                lastChanges.remove(id);
            }
        });
        store.cache()
                .takeSuspects()
                .forEach(file -> LOG.info("Did without a side file of {}, which could not be read", file));
    }

    private void forgetFilesBefore(long version, StoredTable table) {
        store.cache().forget(store.records.unusedFrom(table.id, table.folder, version));
        if (version == Long.MAX_VALUE) {
            store.cache().forget(table.current().files());
        }
        table.past.invalidateAll();
    }
}
