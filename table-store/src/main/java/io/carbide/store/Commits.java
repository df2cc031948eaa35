package io.carbide.store;

import com.google.common.collect.Lists;
import io.carbide.state.Health;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.Location;
import io.carbide.store.manifest.Change;
import io.carbide.store.manifest.Manifest;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Amendment;
import io.carbide.store.table.DataFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes changes to the manifest one at a time for each table, and follows each up. Nothing after the commit point fails. */
final class Commits {
    private static final Logger LOG = LoggerFactory.getLogger(Commits.class);

    /** A change, and what makes statements see it. */
    record Step(Change change, Runnable publish) {}

    private final Manifest manifest;
    private final Health health;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    Commits(Manifest manifest, Health health) {
        this.manifest = manifest;
        this.health = health;
    }

    void onChange(Runnable listener) {
        listeners.add(listener);
    }

    /** @param plan is given the table's latest snapshot, which stays so until the step has been published */
    void run(StoredTable table, Function<Snapshot, Step> plan) {
        table.commitLock.lock();
        try {
            manifest.settle();
            table.isInDoubt = false;
            commit(table, plan.apply(table.current()));
        } finally {
            table.commitLock.unlock();
        }
    }

    private void commit(StoredTable table, Step step) {
        try {
            manifest.commit(step.change(), () -> {
                step.publish().run();
                tellListeners(table);
            });
        } catch (CarbideException e) {
            table.isInDoubt = e.code() == ErrorCode.OUTCOME_UNKNOWN;
            throw e;
        } catch (OutOfMemoryError e) {
            String reason = "Memory ran out within a commit to " + table.name()
                    + "; the next start will show whether it took place";
            health.fail(reason);
            throw new CarbideException(ErrorCode.OUTCOME_UNKNOWN, reason, null, e);
        }
    }

    void tellListeners(StoredTable changed) {
        listeners.forEach(listener -> tell(listener, changed));
    }

    private static void tell(Runnable listener, StoredTable table) {
        try {
            listener.run();
        } catch (RuntimeException e) {
            LOG.warn("A listener failed after a commit to {}", table.name(), e);
        }
    }

    void settle() {
        manifest.settle();
    }

    /** Merges amendments into the files that a snapshot has, and drops those of files that it has not. */
    static List<DataFile> amended(Snapshot current, List<Amendment> amendments) {
        Map<DataFile, DataFile> latest =
                new HashMap<>(current.files().find(Lists.transform(amendments, Amendment::before)));
        amendments.forEach(
                amendment -> latest.computeIfPresent(amendment.before(), (same, file) -> amendment.applyTo(file)));
        return List.copyOf(latest.values());
    }

    /** Deletes the side files that amendments have replaced, or made in vain. A reader of one then turns to its replacement, or does without. */
    static void deleteUnused(Snapshot before, List<Amendment> amendments, List<DataFile> amended) {
        Set<Location> used =
                amended.stream().flatMap(file -> file.paths().stream()).collect(Collectors.toSet());
        Stream.concat(
                        before.files().find(amended).values().stream()
                                .flatMap(file -> file.sides().stream().map(file::pathOf)),
                        amendments.stream().flatMap(amendment -> amendment.newSides().stream()
                                .map(amendment.after()::pathOf)))
                .filter(path -> !used.contains(path))
                .forEach(Location::deleteFileQuietly);
    }

    /** Does work that upkeep repeats if it fails here. */
    static void followUp(String failure, Author author, Runnable work) {
        try {
            work.run();
        } catch (Exception | OutOfMemoryError e) {
            // The metastore throws checked exceptions that it does not declare.
            LOG.warn(failure, e);
            author.warn().accept(failure + ". The change has been made, and Carbide will try again by itself");
        }
    }
}
