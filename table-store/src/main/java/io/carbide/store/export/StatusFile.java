package io.carbide.store.export;

import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import io.carbide.state.storage.Location;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableFolder;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A table's {@code tablestatus} and the files that it names. Any thread may verify them; one at a time writes. */
final class StatusFile {
    private final TableFolder folder;
    private final String table;

    /** The SHA-256 of a file that format 61 wrote, which has no signature. */
    private volatile Set<String> trusted = Set.of();

    /** Tells cheaply that the file has not been touched since it was last verified. */
    private volatile Location.@Nullable Status verified;

    /** What this server last wrote. */
    private @Nullable Written written;

    /** Whether an export that failed may have left files. Only then is the folder listed. */
    private boolean mayHaveStrays;

    private record Written(TableStatus status, UpdateStatus updates, Snapshot table) {}

    /** What the file turned out to be. */
    enum Finding {
        /** As it was before, or of the current version. */
        SOUND,
        /** Of an earlier version. */
        BEHIND,
        MISSING,
        /** Something else has written it. */
        FOREIGN,
        /** Of a version that the manifest does not have. */
        AHEAD
    }

    StatusFile(TableFolder folder, String table) {
        this.folder = folder;
        this.table = table;
    }

    void trust(Set<String> checksums) {
        trusted = checksums;
    }

    /** @param version gives the table's, and is asked after the file has been read */
    Finding examine(LongSupplier version) throws IOException {
        try {
            Location.Status seen = folder.status().fileStatus();
            if (seen.equals(verified)) {
                return Finding.SOUND;
            }
            Finding finding = judge(folder.status().read(), version);
            if (finding == Finding.SOUND || finding == Finding.BEHIND) {
                verified = seen;
            }
            return finding;
        } catch (NoSuchFileException missing) {
            return Finding.MISSING;
        }
    }

    private Finding judge(byte[] bytes, LongSupplier version) {
        OptionalLong signed = TableStatus.signedVersionOf(bytes, table);
        if (signed.isEmpty()) {
            return trusted.contains(Hashing.sha256().hashBytes(bytes).toString()) ? Finding.BEHIND : Finding.FOREIGN;
        }
        long current = version.getAsLong();
        if (signed.getAsLong() > current) {
            return Finding.AHEAD;
        }
        return signed.getAsLong() == current ? Finding.SOUND : Finding.BEHIND;
    }

    /** Whether what was last written is of an earlier version, or is not known. */
    boolean mayBeBefore(long version) {
        return written == null || written.table().version() < version;
    }

    /**
     * Makes the files show a snapshot, in one step for a reader. What is there must be Carbide's own.
     *
     * @param former segments that {@linkplain TableStatus#disowning files have left} for another
     */
    void write(Snapshot next, Set<Long> former) throws IOException {
        Written before = written;
        written = null;
        if (before == null) {
            TableStatus last = TableStatus.readOrEmpty(folder);
            replaceAll(last.disowning(former), updatesAfter(last, next), next);
            return;
        }
        UpdateStatus updates = before.updates().showing(next, folder);
        List<DataFile> added =
                next.files().addedSince(before.table().files(), before.table().version());
        if (next.files().size() == before.table().files().size() + added.size()) {
            publish(before.status().disowning(former).with(added, folder), updates, next);
        } else {
            replaceAll(before.status().disowning(former), updates, next);
        }
    }

    private UpdateStatus updatesAfter(TableStatus last, Snapshot next) throws IOException {
        if (last.updateTime() == 0) {
            return mayHaveStrays ? UpdateStatus.anew(next, folder) : UpdateStatus.NONE.showing(next, folder);
        }
        if (mayHaveStrays) {
            // One that was never named would tell the sweep that the current one had been replaced.
            for (long unnamed : UpdateStatus.timesIn(folder).tailSet(last.updateTime(), false)) {
                UpdateStatus.pathOf(unnamed, folder).deleteFile();
            }
        }
        Optional<UpdateStatus> named = UpdateStatus.read(last.updateTime(), folder);
        return named.isPresent() ? named.get().showing(next, folder) : UpdateStatus.anew(next, folder);
    }

    /** Like {@link #write}, whatever is there. */
    void overwrite(Snapshot next, Set<Long> former) throws IOException {
        written = null;
        replaceAll(TableStatus.EMPTY.disowning(former), UpdateStatus.anew(next, folder), next);
    }

    private void replaceAll(TableStatus last, UpdateStatus updates, Snapshot next) throws IOException {
        TableStatus status = last.showing(next.files(), folder);
        publish(status, updates, next);
        Set<String> named = status.segmentFiles();
        Iterable<Location> earlier = mayHaveStrays
                ? Iterables.concat(folder.segments().list(), folder.metadata().list())
                : last.segmentFiles().stream().map(folder.segments()::resolve).toList();
        for (Location file : earlier) {
            if (file.isUnfinished() || (file.parent().equals(folder.segments()) && !named.contains(file.name()))) {
                file.deleteFile();
            }
        }
        mayHaveStrays = false;
    }

    void expectStrays() {
        mayHaveStrays = true;
    }

    private void publish(TableStatus status, UpdateStatus updates, Snapshot next) throws IOException {
        folder.status().replace(status.naming(updates).toBytes(table, next.version()));
        written = new Written(status, updates, next);
    }

    void forget() {
        written = null;
    }

    /** What is wrong with each file that does not show this snapshot. */
    Map<Location, String> flawsFor(Snapshot current) throws IOException {
        if (!folder.status().exists()) {
            return Map.of(folder.status(), "is missing");
        }
        byte[] bytes = folder.status().read();
        Finding finding = judge(bytes, current::version);
        if (finding != Finding.SOUND) {
            return Map.of(
                    folder.status(),
                    finding == Finding.FOREIGN
                            ? "was changed by something other than Carbide"
                            : "shows another version");
        }
        TableStatus status = TableStatus.parse(bytes);
        Map<Location, String> flaws = new LinkedHashMap<>(UpdateStatus.flaws(status.updateTime(), current, folder));
        for (Map.Entry<String, byte[]> segment :
                status.segmentFilesFor(current.files()).entrySet()) {
            Location file = folder.segments().resolve(segment.getKey());
            flawOf(file, segment.getValue()).ifPresent(problem -> flaws.put(file, problem));
        }
        return flaws;
    }

    static Optional<String> flawOf(Location file, byte[] expected) throws IOException {
        try {
            return Arrays.equals(file.read(), expected) ? Optional.empty() : Optional.of("is not as it was written");
        } catch (NoSuchFileException missing) {
            return Optional.of("is missing");
        }
    }
}
