package io.carbide.store;

import com.google.common.collect.Sets;
import io.carbide.store.file.CarbonSchema;
import io.carbide.store.file.DurableFiles;
import io.carbide.store.file.SideFilesBuilder;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Index;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
    private final TableFolder folder;
    private final Snapshot base;
    private final Snapshot next;

    Commit(TableStore store, StoredTable table, Snapshot next) {
        this.store = store;
        this.table = table;
        this.folder = table.folder;
        this.base = table.current();
        this.next = next;
    }

    void run(Map<Path, DataFile> added, Set<DataFile> retired, List<Note> notes) throws IOException {
        Set<Long> segments = Stream.concat(added.values().stream(), retired.stream())
                .map(DataFile::segment)
                .collect(Collectors.toSet());
        TableStatus status = table.verify();
        if (segments.isEmpty() && base.version() > 0) {
            store.log.intend(next, TableStatus.checksumOf(status.toBytes()), notes);
            table.publish(next);
        } else {
            try {
                status = replaceStatus(status, segments, added, notes);
            } catch (IOException | RuntimeException e) {
                store.log.discardFrom(next.definition().id(), next.version());
                folder.delete(added.values());
                throw e;
            }
        }
        store.register(table, base.name());
        DurableFiles.sync(folder.metadata());
        store.observer.accept(Step.PUBLISHED);
        tidy(status, retired);
    }

    private TableStatus replaceStatus(
            TableStatus status, Set<Long> segments, Map<Path, DataFile> added, List<Note> notes) throws IOException {
        folder.moveIn(added);
        TableStatus nextStatus = status.after(next.version(), segments, next.files(), folder);
        store.observer.accept(Step.FILES_MOVED);

        byte[] bytes = nextStatus.toBytes();
        String checksum = TableStatus.checksumOf(bytes);
        store.log.intend(next, checksum, notes);
        if (base.version() == 0) {
            DurableFiles.replace(folder.schema(), CarbonSchema.toBytes(next.definition(), folder.root()));
            store.metastore.create(next.definition(), folder);
            table.announced = next.definition();
        }
        // First, or a stock reader would miss the rows of new partitions.
        store.metastore.addPartitions(
                table.announced.name(), folder, Sets.difference(next.partitions(), base.partitions()));
        store.observer.accept(Step.INTENT_RECORDED);

        table.publish(next, nextStatus, checksum, DurableFiles.prepare(folder.status(), bytes));
        return nextStatus;
    }

    private void tidy(TableStatus status, Set<DataFile> retired) {
        if (!retired.isEmpty()) {
            table.deleteWhenUnread(next.version(), () -> folder.delete(retired));
        }
        try {
            store.announce(table);
            store.metastore.dropPartitions(next.name(), Sets.difference(base.partitions(), next.partitions()));
            folder.deleteSegmentFilesBut(status);
            for (Index index : base.definition().indexes()) {
                if (!next.definition().hasIndex(index.kind(), index.column())) {
                    for (DataFile file : next.files()) {
                        Files.deleteIfExists(file.sidePath(SideFilesBuilder.suffixOf(index.kind(), index.column())));
                    }
                }
            }
        } catch (Exception e) {
            // The metastore throws checked exceptions that it does not declare.
            LOG.warn("Committed {}, but could not tidy up after it", next, e);
        }
    }
}
