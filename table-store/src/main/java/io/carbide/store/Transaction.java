package io.carbide.store;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.file.Rebuild;
import io.carbide.store.file.SideKind;
import io.carbide.store.manifest.Change;
import io.carbide.store.manifest.Note;
import io.carbide.store.manifest.Version;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.summary.Summary;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Marks;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import io.carbide.store.write.PlacedRows;
import io.carbide.store.write.Placing;
import io.carbide.store.write.WriteFiles;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * The one way to change a table: add files, retire files, mark rows and change the definition, all in one commit. It has its place
 * among the table's {@link Writers} until it is closed; closing it uncommitted leaves nothing behind.
 */
public final class Transaction implements AutoCloseable {
    /** Each waiting append holds up to this much of the heap. More rows are worth files of their own. */
    private static final long MAX_SHARED_BYTES = 2 << 20;

    private final TableStore store;
    private final StoredTable table;
    private final Writers.Mode mode;
    private final Author author;
    private final Snapshot base;
    private final NewFiles made;
    private final List<DataFile> revived = new ArrayList<>();
    private final Set<DataFile> retired = new HashSet<>();
    private final Map<DataFile, Marks> marked = new HashMap<>();
    private final List<Note> notes = new ArrayList<>();
    private final List<UnaryOperator<TableDefinition>> extensions = new ArrayList<>();
    private final List<Runnable> releases = new ArrayList<>();
    /** Those whose rows and notes this one commits, if it is {@linkplain #sharedBy shared}. */
    private List<Transaction> members = List.of();

    private TableDefinition definition;
    private FileSet kept;
    private OptionalLong notesAsOf = OptionalLong.empty();
    private long carriedRows;

    private boolean hasTriedCommit;
    private boolean isCommitted;
    private boolean isClosed;

    Transaction(TableStore store, StoredTable table, Writers.Mode mode, Author author) {
        this.store = store;
        this.table = table;
        this.mode = mode;
        this.author = author;
        this.base = table.current();
        this.definition = base.definition();
        this.kept = base.files();
        this.made = new NewFiles(table, base);
    }

    /** One that commits the rows, partitions and notes of some appends. It runs on the thread of the first. */
    static Transaction sharedBy(List<Transaction> appends) {
        Transaction first = appends.get(0);
        // To stop the first statement must not fail the others.
        first.author.control().beginChange();
        Author all = new Author(
                first.author.kind(),
                first.author.user(),
                first.author.control().forNextStep(),
                warning -> appends.forEach(append -> append.author.warn().accept(warning)));
        Transaction shared = new Transaction(first.store, first.table, Writers.Mode.SHARED, all);
        shared.members = List.copyOf(appends);
        for (Transaction append : appends) {
            shared.made.holdRowsOf(append.made);
            append.extensions.forEach(shared::extend);
            shared.notes.addAll(append.notes);
        }
        return shared;
    }

    Author author() {
        return author;
    }

    /** The table as it was when the transaction began. Its files can be read until the commit. */
    public Snapshot base() {
        return base;
    }

    /** The definition that will be committed. */
    public TableDefinition definition() {
        return definition;
    }

    public void define(TableDefinition changed) {
        checkState(mode == Writers.Mode.ALONE, "Only a writer that runs alone may change the definition");
        Summary.requireIntact(base.definition(), changed);
        for (TableName taken : Sets.difference(TableNames.namesOf(changed), TableNames.namesOf(definition))) {
            releases.add(store.names.reserve(taken, author.control()));
        }
        definition = changed;
    }

    /**
     * Plans an addition to the definition, such as new partitions, on top of what the appends beside this one have planned.
     * So they all agree. It becomes part of this commit only through {@link #extend}.
     */
    public TableDefinition draft(UnaryOperator<TableDefinition> addition) {
        return mode == Writers.Mode.ALONE
                ? addition.apply(definition)
                : table.writers.extendDraft(table.current().definition(), addition);
    }

    /** Adds to the definition, and does so again at the commit if other appends have committed meanwhile. */
    public void extend(UnaryOperator<TableDefinition> addition) {
        definition = addition.apply(definition);
        extensions.add(addition);
    }

    /**
     * Adds rows, which become part of the table with the commit, and tells how many. The few rows of an append stay in memory
     * until then, to share files with those of others.
     *
     * @param rows with the definition's columns, in order and of their types
     * @param usesAllCores whether a large partition is divided among tasks, at the cost of more files
     */
    public long write(LogicalPlan rows, Placing placing, boolean usesAllCores, StatementContext context) {
        PlacedRows few = PlacedRows.of(rows, placing, definition, context).orElse(null);
        if (few == null) {
            author.control().reacquireSlot();
            List<SideKind> sides = SideKinds.of(definition, context.session());
            return FileSet.rowsOf(made.write(destination ->
                    new WriteFiles(definition, sides, destination, context).run(rows, placing, usesAllCores)));
        }
        made.hold(few, context.session());
        if (mode != Writers.Mode.APPEND || made.unwritten().bytes() > MAX_SHARED_BYTES) {
            made.writeHeldRows(definition);
        }
        return few.count();
    }

    /** Does work on files that stay, under this transaction's definition. */
    public void rebuild(List<Rebuild> work, SparkContext spark) {
        author.control().reacquireSlot();
        made.amend(stamp -> FileJob.wide(spark).rebuild(work, definition, stamp, base.cache()));
    }

    /** The physical partitions that have been given rows. */
    public Set<Long> addedPartitions() {
        return Stream.concat(
                        added().stream().map(DataFile::partition),
                        made.unwritten().partitions())
                .collect(Collectors.toSet());
    }

    /** The files written so far. Those of an append are complete only after the commit, and may hold the rows of others too. */
    public List<DataFile> addedFiles() {
        return List.copyOf(made.written());
    }

    /** The files of the base that are not retired. */
    public FileSet keptFiles() {
        return kept;
    }

    public void retire(Collection<DataFile> files) {
        checkState(mode != Writers.Mode.APPEND, "An append retires no file");
        retired.addAll(files);
        files.forEach(marked::remove);
        kept = kept.with(List.of(), files);
    }

    /**
     * Deletes rows of kept files, and leaves the files as they are.
     *
     * @param rows none of which is marked yet
     * @return the files with all their marks
     */
    public List<DataFile> mark(Map<DataFile, Marks> rows) {
        checkState(mode == Writers.Mode.ALONE, "Only a writer that runs alone may mark rows");
        rows.forEach((file, more) -> marked.merge(file, more, Marks::plus));
        List<DataFile> changed = withMarks(kept, rows);
        kept = kept.amended(changed);
        return changed;
    }

    private static List<DataFile> withMarks(FileSet files, Map<DataFile, Marks> more) {
        return files.find(more.keySet()).values().stream()
                .map(file -> file.withMarks(file.marks().plus(requireNonNull(more.get(file)))))
                .toList();
    }

    /** Says that this many of the rows written are those of retired files, unchanged. */
    public void carry(long rows) {
        carriedRows += rows;
    }

    private List<DataFile> added() {
        return Stream.concat(revived.stream(), made.written().stream()).toList();
    }

    /** Begins the table anew under another definition, with no rows and no notes. Its summaries stay. */
    public void replace(TableDefinition next) {
        define(Summary.attach(Summary.of(definition), next));
        retire(base.files());
        notesAsOf = OptionalLong.of(0);
    }

    /** Puts the definition, the files and the notes back to those of a version that stays pinned until the commit. The summaries stay. */
    public void restore(Snapshot earlier) {
        if (earlier.version() == base.version()) {
            return;
        }
        define(Summary.attach(Summary.of(definition), definition.restoredTo(earlier.definition())));
        Map<DataFile, DataFile> present = new HashMap<>(base.files().find(base.files()));
        for (DataFile file : earlier.files()) {
            DataFile today = present.get(file);
            if (today != null && today.marks().equals(file.marks())) {
                present.remove(file);
            } else {
                // A file's marks only grow, so one that is to lose some leaves the table and comes back.
                revived.add(file);
            }
        }
        retire(present.values());
        table.export.expectRestoreAfter(base.version());
        revived.stream().filter(file -> !file.path().exists()).findAny().ifPresent(file -> {
            throw ErrorCode.DATA_CORRUPT.error(
                    "Cannot restore %s: the file %s of version %d is missing. Put it back from a backup first",
                    base.name(), file.folder().shortPathOf(file.path()), earlier.version());
        });
        notesAsOf = OptionalLong.of(earlier.version());
    }

    /** Finds a note of the table, once no other transaction could be about to add it. None can until this one is closed. */
    public Optional<Note> claim(String kind, String key) {
        releases.add(table.writers.claim(List.of(kind, key), base.name(), author.control()));
        store.commits.settle();
        author.control().reacquireSlot();
        return store.notes(table.current(), kind, key).stream().reduce((earlier, later) -> later);
    }

    /** Records a fact with the commit. The table must not have a note of this kind and key. */
    public void note(String kind, String key, String payload) {
        notes.add(new Note(kind, key, payload, Instant.now()));
    }

    /** Records a fact with the commit, in place of the table's one of this kind and key. It does not expire. */
    public void keep(String kind, String key, String payload) {
        notes.add(new Note(kind, key, payload, Instant.now(), true));
    }

    /** When this returns the change is on disk, and every later statement sees it. So do stock readers, unless it is a stream's. */
    public void commit() {
        checkState(!isClosed && !hasTriedCommit, "A transaction commits once");
        if (changesNothing()) {
            return;
        }
        author.control().checkCancelled();
        if (made.written().isEmpty() && made.unwritten().count() > 0 && table.sharedCommits.commit(this)) {
            author.control().markCommitted();
        } else {
            commitWithoutFollowUp();
            followUp();
        }
    }

    void commitWithoutFollowUp() {
        made.writeHeldRows(definition);
        dropSideFilesOfDroppedKinds();
        made.syncNames();
        if (base.version() == 0) {
            table.export.claim(definition, author.control());
        } else {
            table.export.verify();
        }
        author.control().checkCancelled();
        author.control().beginChange();

        hasTriedCommit = true;
        made.risking(() -> store.commits.run(table, this::stepFrom));
        isCommitted = true;
        author.control().markCommitted();
        for (Transaction member : members) {
            member.hasTriedCommit = true;
            member.made.foundIn(made);
        }
    }

    void followUp() {
        store.followUp(table, author);
    }

    boolean hasTriedCommit() {
        return hasTriedCommit;
    }

    boolean isCommitted() {
        return isCommitted;
    }

    private boolean changesNothing() {
        return base.version() > 0
                && made.isEmpty()
                && retired.isEmpty()
                && marked.isEmpty()
                && notes.isEmpty()
                && notesAsOf.isEmpty()
                && definition.equals(base.definition());
    }

    private void dropSideFilesOfDroppedKinds() {
        Set<String> dropped = Sets.difference(SideKinds.namesOf(base.definition()), SideKinds.namesOf(definition));
        if (!dropped.isEmpty()) {
            kept.forEach(file -> made.dropSideFiles(file, dropped));
        }
    }

    private Commits.Step stepFrom(Snapshot current) {
        TableDefinition nextDefinition = definition;
        if (!current.definition().equals(base.definition())) {
            nextDefinition = current.definition();
            for (UnaryOperator<TableDefinition> extension : extensions) {
                nextDefinition = extension.apply(nextDefinition);
            }
        }
        long number = current.version() + 1;
        // Upkeep may have given other side files to one that leaves only to come back.
        Map<DataFile, DataFile> returning = current.files().find(revived);
        List<DataFile> added = added().stream()
                .map(file -> returning
                        .getOrDefault(file, file)
                        .withMarks(file.marks())
                        .inSegment(number))
                .toList();
        List<DataFile> amended = Commits.amended(current, made.amendments());
        FileSet staying = current.files().amended(amended);
        Snapshot next = current.next(
                nextDefinition, staying.amended(withMarks(staying, marked)).with(added, retired));
        long rowsAdded = FileSet.rowsOf(added) - carriedRows;
        Version version = new Version(
                number,
                table.nextCommitTime(),
                author.kind(),
                author.user(),
                rowsAdded,
                rowsAdded + current.files().rows() - next.files().rows());
        boolean isNewDefinition = number == 1 || !nextDefinition.equals(current.definition());
        Change change = new Change.NewVersion(
                table.id,
                version,
                isNewDefinition ? Optional.of(nextDefinition) : Optional.empty(),
                added,
                retired,
                amended,
                marked.entrySet().stream()
                        .map(each -> each.getKey().withMarks(each.getValue()))
                        .toList(),
                notes,
                notesAsOf);
        releases.add(() -> {
            if (!made.isUntidy()) {
                Commits.deleteUnused(current, made.amendments(), amended);
            }
        });
        return new Commits.Step(change, () -> {
            table.publish(next, version.committedAt());
            if (!amended.isEmpty()) {
                table.past.invalidateAll();
            }
            store.names.register(table, current.name());
        });
    }

    @Override
    public void close() {
        if (isClosed) {
            return;
        }
        isClosed = true;
        try {
            if (!hasTriedCommit) {
                made.discard();
            }
            made.end();
        } finally {
            table.writers.leave(mode);
            if (table.stage() == StoredTable.Stage.NEW) {
                store.abandon(table, author);
            } else if (made.isUntidy() && !hasTriedCommit) {
                store.cleanUp.sweepIfSmall(table, author);
            }
            releases.forEach(Runnable::run);
        }
    }

    void onClose(Runnable release) {
        releases.add(release);
    }
}
