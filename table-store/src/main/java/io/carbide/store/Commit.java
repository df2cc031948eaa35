package io.carbide.store;

import com.google.common.collect.Sets;
import io.carbide.engine.statement.StatementControl;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.Location;
import io.carbide.store.file.CarbonSchema;
import io.carbide.store.file.SideFilesBuilder;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Index;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.FailableRunnable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a table from one snapshot to the next. Everything before the rename of the status file is invisible and is
 * undone, here or by recovery; everything after it is housekeeping that recovery repeats.
 */
final class Commit {
    private static final Logger LOG = LoggerFactory.getLogger(Commit.class);

    enum Step {
        FILES_MOVED,
        INTENT_RECORDED,
        PUBLISHED
    }

    private final TableStore store;
    private final StoredTable table;
    private final StatementControl control;
    private final TableFolder folder;
    private final Snapshot base;
    private final Snapshot next;
    private final TableStatus status;
    private TableStatus nextStatus;
    private @Nullable Location prepared;

    Commit(TableStore store, StoredTable table, Snapshot next, StatementControl control) {
        this.control = control;
        this.store = store;
        this.table = table;
        this.folder = table.folder;
        this.base = table.current();
        this.next = next;
        this.status = table.verify();
        this.nextStatus = status;
    }

    void run(Map<Location, DataFile> added, Set<DataFile> retired, List<Note> notes) throws IOException {
        Set<Long> segments = Stream.concat(added.values().stream(), retired.stream())
                .map(DataFile::segment)
                .collect(Collectors.toSet());
        if (segments.isEmpty() && base.version() > 0) {
            store.log.recordIntent(next, TableStatus.checksumOf(status.toBytes()), notes);
            publish(() -> table.publish(next));
        } else {
            try {
                replaceStatus(segments, added, notes);
            } catch (Exception e) {
                // The metastore throws checked exceptions that it does not declare.
                undo(added.values(), e);
                throw e;
            }
        }
        store.register(table, base.name());
        folder.metadata().sync();
        store.observer.accept(Step.PUBLISHED);
        cleanUp(retired);
    }

    private void replaceStatus(Set<Long> segments, Map<Location, DataFile> added, List<Note> notes) throws IOException {
        folder.moveIn(added);
        nextStatus = status.after(next.version(), segments, next.files(), folder);
        store.observer.accept(Step.FILES_MOVED);
        byte[] bytes = nextStatus.toBytes();
        String checksum = TableStatus.checksumOf(bytes);
        // Before the intent, which needs the lease: so a server that takes over finds this file, and withdraws it.
        Location file = folder.status().prepare(bytes);
        prepared = file;
        store.log.recordIntent(next, checksum, notes);
        if (base.version() == 0) {
            folder.schema().replace(CarbonSchema.toBytes(next.definition(), folder.root()));
            store.metastore.create(next.definition(), folder);
            table.exported = next.definition();
        }
        // First, or a stock reader would miss the rows of new partitions.
        store.metastore.addPartitions(
                table.exported.name(), folder, Sets.difference(next.partitions(), base.partitions()));
        store.observer.accept(Step.INTENT_RECORDED);
        publish(() -> table.publish(next, nextStatus, checksum, file));
    }

    private void publish(FailableRunnable<IOException> publication) throws IOException {
        control.beginChange();
        store.publish(publication);
    }

    /** A rename in HDFS can take place and still be reported as failed. Only deleting its source shows that it has not. */
    private void undo(Collection<DataFile> added, Exception cause) {
        if (prepared != null && !prepared.deleteQuietly()) {
            String reason =
                    "It is not known whether a commit to " + base.name() + " took place; the next start will find out";
            store.engine.health().fail(reason);
            throw new CarbideException(ErrorCode.INTERNAL_ERROR, reason, null, cause);
        }
        try {
            delete(added);
            folder.deleteSegmentFiles(nextStatus, status);
            store.log.discardFrom(next.definition().id(), next.version());
        } catch (IOException | RuntimeException e) {
            cause.addSuppressed(e);
        }
    }

    private void delete(Collection<DataFile> files) throws IOException {
        folder.delete(files);
        store.cache().forget(files);
    }

    private void cleanUp(Set<DataFile> retired) {
        if (!retired.isEmpty()) {
            table.deleteWhenUnread(next.version(), () -> delete(retired));
        }
        try {
            folder.deleteSegmentFiles(status, nextStatus);
            store.exportDefinition(table);
            store.metastore.dropPartitions(next.name(), Sets.difference(base.partitions(), next.partitions()));
            for (Index index : base.definition().indexes()) {
                if (!next.definition().hasIndex(index.kind(), index.column())) {
                    for (DataFile file : next.files()) {
                        file.sidePath(SideFilesBuilder.suffixOf(index.kind(), index.column()))
                                .delete();
                    }
                }
            }
        } catch (Exception e) {
            // The metastore throws checked exceptions that it does not declare.
            LOG.warn("Committed {}, but could not clean up after it", next, e);
        }
    }
}
