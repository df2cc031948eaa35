package io.carbide.store.snapshot;

import io.carbide.store.file.FileCache;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A table at one version. Its files can be read for as long as it is pinned. Two snapshots of one version are equal: they
 * have the same rows, though one may know of more side files.
 */
public final class Snapshot {
    /**
     * How a statement came to an earlier version.
     *
     * @param today the table's current definition, by which grants go
     */
    public record Travel(AsOf asOf, TableDefinition today) {}

    private final TableDefinition definition;
    private final long version;
    private final FileSet files;
    private final FileCache cache;
    private final Instant createdAt;
    private final Memo derived;
    private final Optional<Travel> travel;

    public Snapshot(TableDefinition definition, long version, List<DataFile> files, FileCache cache) {
        this(definition, version, FileSet.of(files), cache, Instant.now(), new Memo(), Optional.empty());
    }

    private Snapshot(
            TableDefinition definition,
            long version,
            FileSet files,
            FileCache cache,
            Instant createdAt,
            Memo derived,
            Optional<Travel> travel) {
        this.definition = definition;
        this.version = version;
        this.files = files;
        this.cache = cache.of(definition.name());
        this.createdAt = createdAt;
        this.derived = derived;
        this.travel = travel;
    }

    /** The version after this one. */
    public Snapshot next(TableDefinition nextDefinition, FileSet nextFiles) {
        return later(version + 1, nextDefinition, nextFiles);
    }

    /** Like {@link #next}, across any number of commits. */
    public Snapshot later(long laterVersion, TableDefinition laterDefinition, FileSet laterFiles) {
        return laterDefinition.equals(definition)
                ? new Snapshot(definition, laterVersion, laterFiles, cache, Instant.now(), derived, travel)
                : new Snapshot(laterDefinition, laterVersion, laterFiles, cache);
    }

    /** The same version, with newer values of some of its files. */
    public Snapshot amended(Collection<DataFile> newer) {
        return new Snapshot(definition, version, files.amended(newer), cache, createdAt, derived, travel);
    }

    /** This version as a statement reads it, under the table's name of today. */
    public Snapshot reachedBy(Travel way) {
        return new Snapshot(
                definition.withName(way.today().name()), version, files, cache, createdAt, derived, Optional.of(way));
    }

    public TableDefinition definition() {
        return definition;
    }

    public TableName name() {
        return definition.name();
    }

    /** Grows with each commit, whether it changed rows or only the definition. */
    public long version() {
        return version;
    }

    /** Present if the statement named the version. */
    public Optional<Travel> travel() {
        return travel;
    }

    /** When the commit was made, or else when the server started. */
    public Instant createdAt() {
        return createdAt;
    }

    public FileSet files() {
        return files;
    }

    /** What the store remembers of these files and others. */
    public FileCache cache() {
        return cache;
    }

    /** Something worked out from the definition alone, kept for as long as that stays as it is. */
    public <T> T derived(Class<T> type, Function<TableDefinition, T> derive) {
        return derived.get(type, () -> derive.apply(definition));
    }

    /** The table's name and id, which no other table has or will have. */
    public String identity() {
        return name() + " (" + definition().id() + ")";
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Snapshot snapshot
                && version == snapshot.version
                && definition.id().equals(snapshot.definition.id());
    }

    @Override
    public int hashCode() {
        return Objects.hash(definition.id(), version);
    }

    @Override
    public String toString() {
        return name() + "@" + version;
    }
}
