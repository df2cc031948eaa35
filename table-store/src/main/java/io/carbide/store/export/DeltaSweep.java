package io.carbide.store.export;

import io.carbide.state.storage.Location;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableFolder;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;

/**
 * Deletes the delete deltas and update statuses that no stock reader can need. A reader takes a missing one for an empty one,
 * and would show deleted rows. So each stays for a grace period after it was replaced, unless its data file has gone.
 */
public final class DeltaSweep {
    private final TableFolder folder;
    private final long started = System.currentTimeMillis();
    private final Map<Location, DeleteDelta> found = new HashMap<>();

    /** Of the data files that are there, or should be. */
    private final Set<String> blocks = new HashSet<>();

    public DeltaSweep(TableFolder folder) {
        this.folder = folder;
    }

    /**
     * Notes what a partition holds, and gives the files that are not deltas.
     *
     * @param named by any version in the manifest
     */
    public Set<Location> takeDeltasFrom(List<Location> present, Iterable<DataFile> named) {
        Set<Location> others = new HashSet<>();
        for (Location file : present) {
            DeleteDelta.named(file.name()).ifPresentOrElse(delta -> found.put(file, delta), () -> others.add(file));
        }
        if (others.size() < present.size()) {
            others.forEach(file -> blocks.add(DeleteDelta.blockOf(file.name())));
            named.forEach(file -> blocks.add(DeleteDelta.blockOf(file.name())));
        }
        return others;
    }

    /** An export may run meanwhile: it adds only files of a later time, and builds only on the current status. */
    public void deleteReplaced(Duration grace) throws IOException {
        long cutoff = started - grace.toMillis();
        NavigableSet<Long> times = UpdateStatus.timesIn(folder);
        Optional<UpdateStatus> current =
                UpdateStatus.read(TableStatus.readOrEmpty(folder).updateTime(), folder);
        // What was current at the cutoff, and all that came later, may be in use.
        Long oldest = times.floor(cutoff);
        Optional<UpdateStatus> oldestInUse = UpdateStatus.read(oldest == null ? 0 : oldest, folder);
        if (current.isEmpty() || oldestInUse.isEmpty()) {
            return;
        }
        long horizon = oldest == null ? cutoff : oldest;
        Set<DeleteDelta> inUse = current.get().deltas();
        Set<DeleteDelta> lately = oldestInUse.get().deltas();
        for (Map.Entry<Location, DeleteDelta> file : found.entrySet()) {
            DeleteDelta delta = file.getValue();
            boolean isOrphan = delta.time() < started && !blocks.contains(delta.block());
            if (!inUse.contains(delta) && (isOrphan || (delta.time() <= horizon && !lately.contains(delta)))) {
                file.getKey().delete();
            }
        }
        for (long time : times.headSet(horizon, false)) {
            if (time != current.get().time()) {
                UpdateStatus.pathOf(time, folder).delete();
            }
        }
    }
}
