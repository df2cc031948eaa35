package io.carbide.store;

import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.Upkeep;
import io.carbide.engine.spi.UpkeepPlanner;
import io.carbide.state.error.CarbideException;
import io.carbide.state.storage.Location;
import io.carbide.store.file.FileCache;
import io.carbide.store.file.Flaw;
import io.carbide.store.file.Rebuild;
import io.carbide.store.file.SideKind;
import io.carbide.store.manifest.Change;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Amendment;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.SideFile;
import io.carbide.store.table.TableDefinition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps each data file's side files complete: it builds those that are damaged or that an index or a summary needs, and gives the files of
 * format 61 their checksums. None of this makes a version, and it waits for no writer.
 */
public final class SideFileUpkeep implements UpkeepPlanner {
    private static final Logger LOG = LoggerFactory.getLogger(SideFileUpkeep.class);
    private static final long ROWS_PER_STEP = 2_000_000;
    private static final int FILES_PER_STEP = 200;

    /** What all files of a partition have. */
    private record Coverage(boolean isSealed, Set<String> kinds) {
        static Coverage of(List<DataFile> files) {
            Set<String> kinds =
                    files.get(0).sides().stream().map(SideFile::kind).collect(Collectors.toSet());
            files.forEach(file -> kinds.removeIf(kind -> file.side(kind).isEmpty()));
            return new Coverage(files.stream().allMatch(DataFile::isSealed), kinds);
        }
    }

    private final TableStore store;
    private final List<SideKind> otherKinds;
    private final Set<DataFile> suspects = ConcurrentHashMap.newKeySet();
    private final AtomicLong damaged = new AtomicLong();

    SideFileUpkeep(TableStore store, List<SideKind> otherKinds) {
        this.store = store;
        this.otherKinds = List.copyOf(otherKinds);
    }

    /** The files that have no side file of a kind. */
    public static Stream<DataFile> lacking(SideKind kind, FileSet files) {
        return lacking(kind.name(), files);
    }

    private static Stream<DataFile> lacking(String kind, FileSet files) {
        return files.groups().stream()
                .filter(group ->
                        !group.derived(Coverage.class, Coverage::of).kinds().contains(kind))
                .flatMap(group -> group.files().stream())
                .filter(file -> file.side(kind).isEmpty());
    }

    /** The files whose reads are not all checked yet. */
    public static Stream<DataFile> unsealed(FileSet files) {
        return files.groups().stream()
                .filter(group -> !group.derived(Coverage.class, Coverage::of).isSealed())
                .flatMap(group -> group.files().stream())
                .filter(file -> !file.isSealed());
    }

    /** As many of some files as one core reads in a few seconds. */
    public static List<DataFile> oneStepOf(Stream<DataFile> waiting) {
        List<DataFile> chosen = new ArrayList<>();
        Iterator<DataFile> next = waiting.limit(FILES_PER_STEP).iterator();
        while (next.hasNext() && FileSet.rowsOf(chosen) < ROWS_PER_STEP) {
            chosen.add(next.next());
        }
        return chosen;
    }

    /** How many side files reads have found damaged since the start. */
    public long damagedCount() {
        return damaged.get();
    }

    /**
     * Gives some files of a pinned snapshot a side file of a kind.
     *
     * @return the snapshot as it then is
     */
    public Snapshot build(Snapshot pinned, SideKind kind, List<DataFile> files) {
        FileJob job = FileJob.wide(store.engine.spark());
        return files.isEmpty()
                ? pinned
                : amend(pinned, stamp -> job.rebuild(adding(kind, files), pinned.definition(), stamp, pinned.cache()));
    }

    /** Like {@link #build}, on one core. A damaged data file is passed by, and becomes {@link KnownDamage}. A read-only server builds nothing. */
    public Snapshot buildOnOneCore(Snapshot pinned, SideKind kind, List<DataFile> files) {
        return files.isEmpty() || store.state().isReadOnly()
                ? pinned
                : amend(pinned, stamp -> runSkippingDamage(adding(kind, files), pinned, stamp));
    }

    private static List<Rebuild> adding(SideKind kind, List<DataFile> files) {
        return files.stream().map(file -> Rebuild.adding(kind, file)).toList();
    }

    /** @param build makes side files under a stamp */
    Snapshot amend(Snapshot pinned, LongFunction<List<Amendment>> build) {
        store.state().requireWriter();
        StoredTable table = store.names.withId(pinned.definition().id()).orElseThrow();
        long stamp = table.writes.begin();
        boolean isTidy = false;
        try {
            List<Amendment> amendments = build.apply(stamp);
            table.folder.syncEntriesOf(amendments.stream().map(Amendment::after));
            List<Runnable> afterwards = new ArrayList<>();
            store.commits.run(table, current -> {
                List<DataFile> amended = Commits.amended(current, amendments);
                Snapshot same = current.amended(amended);
                afterwards.add(() -> Commits.deleteUnused(current, amendments, amended));
                return new Commits.Step(new Change.Amend(table.id, amended), () -> table.publishAmended(same));
            });
            afterwards.forEach(Runnable::run);
            isTidy = true;
            return pinned.amended(Commits.amended(pinned, amendments));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write in " + table.folder.root(), e);
        } finally {
            table.writes.end(stamp, isTidy);
        }
    }

    @Override
    public List<Upkeep> backgroundWork() {
        suspects.addAll(store.cache().takeSuspects());
        Collection<StoredTable> tables = store.names.live();
        suspects.removeIf(file -> tables.stream().noneMatch(table -> table.folder.equals(file.folder())));
        return tables.stream()
                .map(table -> new Upkeep("side files of " + table.current().identity(), () -> due(table)))
                .toList();
    }

    private Optional<Command> due(StoredTable table) {
        if (incomplete(table.current()).findAny().isEmpty() && suspectsIn(table).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(context -> {
            table.pin().ifPresent(pinned -> {
                try {
                    step(table, pinned, SideKinds.of(pinned.definition(), context.session()));
                } finally {
                    table.readers.remove(pinned.version());
                }
            });
            return Result.none();
        });
    }

    private Stream<DataFile> incomplete(Snapshot table) {
        Stream<DataFile> unindexed =
                SideKinds.namesOf(table.definition()).stream().flatMap(kind -> lacking(kind, table.files()));
        return Stream.concat(unsealed(table.files()), unindexed)
                .filter(file -> !store.damage().contains(file));
    }

    private List<DataFile> suspectsIn(StoredTable table) {
        return suspects.stream()
                .filter(file -> file.folder().equals(table.folder))
                .toList();
    }

    private void step(StoredTable table, Snapshot pinned, List<SideKind> wanted) {
        List<DataFile> reported = suspectsIn(table);
        reported.forEach(suspects::remove);
        // A reader of an older snapshot may have missed a side file that was replaced, or dropped with its index.
        List<Rebuild> work = new ArrayList<>();
        for (DataFile file : pinned.files().find(reported).values()) {
            List<Flaw> flaws = Flaw.findInSideFilesOf(file).stream()
                    .filter(Flaw::isCertain)
                    .toList();
            flaws.forEach(flaw -> LOG.warn("{}. It is ignored, and will be built again", flaw.describe(pinned.name())));
            damaged.addAndGet(flaws.size());
            if (!flaws.isEmpty()) {
                work.add(planFor(file, flaws, wanted));
            }
        }
        if (work.isEmpty()) {
            oneStepOf(incomplete(pinned).distinct()).forEach(file -> work.add(planFor(file, List.of(), wanted)));
        }
        if (!work.isEmpty()) {
            amend(pinned, stamp -> runSkippingDamage(work, pinned, stamp));
        }
    }

    private List<Amendment> runSkippingDamage(List<Rebuild> work, Snapshot pinned, long stamp) {
        TableDefinition definition = pinned.definition();
        FileCache cache = pinned.cache();
        long rows = work.stream().mapToLong(each -> each.file().rows()).sum();
        List<Amendment> done = new FileJob(store.engine.spark(), 1).run(work, rows, each -> {
            try {
                return List.of(each.run(definition, stamp, cache));
            } catch (CarbideException e) {
                LOG.error("Cannot build side files", e);
                return List.<Amendment>of();
            }
        });
        Set<DataFile> mended = done.stream().map(Amendment::before).collect(Collectors.toSet());
        work.stream().map(Rebuild::file).filter(file -> !mended.contains(file)).forEach(store.damage()::add);
        return done;
    }

    /** Replaces what is flawed, and what has no checksums and so may be, and adds the wanted kinds that it lacks. */
    Rebuild planFor(DataFile file, List<Flaw> flaws, List<SideKind> wanted) {
        Set<Location> flawed = flaws.stream().map(Flaw::path).collect(Collectors.toSet());
        Set<String> discarded = file.sides().stream()
                .filter(side -> !side.seal().isChecked() || flawed.contains(file.pathOf(side)))
                .map(SideFile::kind)
                .collect(Collectors.toSet());
        List<SideKind> built = Stream.concat(
                        wanted.stream()
                                .filter(kind -> discarded.contains(kind.name())
                                        || file.side(kind.name()).isEmpty()),
                        otherKinds.stream().filter(kind -> discarded.contains(kind.name())))
                .toList();
        return new Rebuild(file, discarded, built, flawed.contains(file.indexPath()));
    }
}
