package io.carbide.store;

import static java.util.Objects.requireNonNull;

import io.carbide.state.storage.Location;
import io.carbide.store.file.Destination;
import io.carbide.store.file.SideKind;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Amendment;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.write.PlacedRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The files that one transaction makes, all under one stamp, and the few rows that it has yet to write. */
final class NewFiles {
    private final StoredTable table;
    private final Snapshot base;
    private final List<DataFile> written = new ArrayList<>();
    private final List<Amendment> amendments = new ArrayList<>();
    private PlacedRows unwritten = PlacedRows.NONE;
    /** That of the statement which gave the unwritten rows. */
    private @Nullable SparkSession session;

    private OptionalLong stamp = OptionalLong.empty();
    /** Whether there may be files of this write that only a sweep can judge. */
    private boolean isUntidy;

    NewFiles(StoredTable table, Snapshot base) {
        this.table = table;
        this.base = base;
    }

    List<DataFile> written() {
        return Collections.unmodifiableList(written);
    }

    /** Changes to the side files of data files that stay. */
    List<Amendment> amendments() {
        return Collections.unmodifiableList(amendments);
    }

    PlacedRows unwritten() {
        return unwritten;
    }

    boolean isEmpty() {
        return written.isEmpty() && amendments.isEmpty() && unwritten.count() == 0;
    }

    boolean isUntidy() {
        return isUntidy;
    }

    void hold(PlacedRows rows, SparkSession giver) {
        unwritten = unwritten.plus(rows);
        session = giver;
    }

    /** Takes on another's unwritten rows, which keeps them too in case this fails. */
    void holdRowsOf(NewFiles other) {
        hold(other.unwritten, requireNonNull(other.session));
    }

    /** Says that another has committed the unwritten rows. */
    void foundIn(NewFiles shared) {
        unwritten = PlacedRows.NONE;
        written.addAll(shared.written);
    }

    void writeHeldRows(TableDefinition definition) {
        if (unwritten.count() > 0) {
            List<SideKind> sides = SideKinds.of(definition, requireNonNull(session));
            write(destination -> unwritten.write(definition, sides, destination, written.size()));
            unwritten = PlacedRows.NONE;
        }
    }

    List<DataFile> write(Function<Destination, List<DataFile>> job) {
        Destination destination = new Destination(table.folder, base.version() + 1, stamp());
        int before = written.size();
        risking(() -> written.addAll(job.apply(destination)));
        return List.copyOf(written.subList(before, written.size()));
    }

    /** @param job makes side files under a stamp */
    void amend(LongFunction<List<Amendment>> job) {
        long own = stamp();
        risking(() -> amendments.addAll(job.apply(own)));
    }

    void dropSideFiles(DataFile file, Set<String> kinds) {
        amendments.add(new Amendment(file, file.without(side -> kinds.contains(side.kind()))));
    }

    /** Does work after whose failure nobody knows which files are there, or which are needed. */
    void risking(Runnable work) {
        boolean wasUntidy = isUntidy;
        isUntidy = true;
        work.run();
        isUntidy = wasUntidy;
    }

    private long stamp() {
        if (stamp.isEmpty()) {
            stamp = OptionalLong.of(table.writes.begin());
        }
        return stamp.getAsLong();
    }

    void syncNames() {
        try {
            table.folder.syncEntriesOf(
                    Stream.concat(written.stream(), amendments.stream().map(Amendment::after)));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot commit to table " + base.name(), e);
        }
    }

    void discard() {
        Stream<Location> sides = amendments.stream()
                .flatMap(amendment -> amendment.newSides().stream().map(amendment.after()::pathOf));
        for (Location file : Stream.concat(written.stream().flatMap(each -> each.paths().stream()), sides)
                .toList()) {
            isUntidy |= !file.deleteFileQuietly();
        }
        base.cache().forget(written);
    }

    void end() {
        stamp.ifPresent(own -> table.writes.end(own, !isUntidy));
    }
}
