package io.carbide.store;

import com.google.common.collect.Iterables;
import io.carbide.state.storage.Location;
import io.carbide.store.export.DeltaSweep;
import io.carbide.store.file.Destination;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes the files in a table's partitions that no version in the manifest names. It goes by names and ages, and reads no
 * data. Those of a write that is known to have ended go at once, and any other after a grace period. No version may expire
 * meanwhile.
 */
record Sweep(TableStore store, StoredTable table) {
    private static final Logger LOG = LoggerFactory.getLogger(Sweep.class);

    void run(Duration grace) {
        table.writes.expectLeftovers(false);
        try {
            sweep(grace);
        } catch (IOException e) {
            table.writes.expectLeftovers(true);
            throw new UncheckedIOException("Cannot clear up in " + table.folder.root(), e);
        } catch (RuntimeException e) {
            table.writes.expectLeftovers(true);
            throw e;
        }
    }

    private void sweep(Duration grace) throws IOException {
        // In this order each write either is still open, or has all that it will ever commit in the manifest.
        OpenWrites.Moment moment = table.writes.now();
        store.commits.settle();
        store.engine.state().requireLease();
        table.export.verify();
        FileSet live = table.current().files();
        FileSet history = FileSet.of(store.records.retiredBetween(table.id, table.folder, 0, Long.MAX_VALUE));
        Set<Long> abandoned = table.writes.abandonedAt(moment);

        List<Location> strangers = new ArrayList<>();
        List<Location> unused = new ArrayList<>();
        DeltaSweep deltas = new DeltaSweep(table.folder);
        long found = 0;
        for (Location folder : table.folder.listPartitions()) {
            long partition = TableFolder.partitionOf(folder.name());
            Iterable<DataFile> named = Iterables.concat(live.in(partition), history.in(partition));
            Set<Location> present = deltas.takeDeltasFrom(folder.list(), named);
            found += live.in(partition).stream()
                    .map(DataFile::path)
                    .filter(present::contains)
                    .count();
            named.forEach(file -> file.paths().forEach(present::remove));
            for (Location file : present) {
                OptionalLong stamp = Destination.stampIn(file.name());
                if (stamp.isPresent() && abandoned.contains(stamp.getAsLong())) {
                    file.delete();
                } else if (stamp.isEmpty() || !moment.mayOwn(stamp.getAsLong())) {
                    strangers.add(file);
                }
            }
            if (live.in(partition).isEmpty() && history.in(partition).isEmpty()) {
                unused.add(folder);
            }
        }
        // Where a file is missing, one of the others may be that file under another name.
        if (found == live.size()) {
            deleteOlder(strangers, grace);
        }
        for (long stamp : abandoned) {
            table.writes.markerOf(stamp).delete();
        }
        // They hold no values, so not even PURGE shortens their time.
        deltas.deleteReplaced(CleanUp.GRACE);
        deleteEmpty(unused);
    }

    private static void deleteOlder(List<Location> files, Duration grace) throws IOException {
        Instant cutoff = Instant.now().minus(grace);
        for (Location file : files) {
            if (grace.isZero() || (file.exists() && file.status().modified().isBefore(cutoff))) {
                LOG.info("Deleting {}, which no commit names", file);
                file.delete();
            }
        }
    }

    /** Only while no task could be about to write into one. */
    private void deleteEmpty(List<Location> folders) throws IOException {
        if (folders.isEmpty() || !table.writers.tryEnterAlone()) {
            return;
        }
        try {
            for (Location folder : folders) {
                if (folder.list().isEmpty()) {
                    folder.delete();
                }
            }
        } finally {
            table.writers.leave(Writers.Mode.ALONE);
        }
    }
}
