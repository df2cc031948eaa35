package io.carbide.store;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.Engine;
import io.carbide.engine.metastore.CatalogLock;
import io.carbide.engine.spi.UpkeepPlanner;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.StatementControl;
import io.carbide.state.Health;
import io.carbide.state.Json;
import io.carbide.state.database.StateDatabase;
import io.carbide.state.database.Subject;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.export.Metastore;
import io.carbide.store.file.FileCache;
import io.carbide.store.file.SideKind;
import io.carbide.store.manifest.Bookkeeping;
import io.carbide.store.manifest.Change;
import io.carbide.store.manifest.Manifest;
import io.carbide.store.manifest.Note;
import io.carbide.store.manifest.NoteRedaction;
import io.carbide.store.manifest.Records;
import io.carbide.store.manifest.SqlManifest;
import io.carbide.store.manifest.Version;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.StorageProperties;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableFolder;
import io.carbide.store.table.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.function.FailableRunnable;
import org.jspecify.annotations.Nullable;

/** Carbide's tables. Reads go through {@link Pins}, and every change through a {@link Transaction}. */
public final class TableStore {
    /** Keeps the tables of a database apart from the folders of Spark's own tables and databases, which Spark deletes. */
    static final String FOLDER_SUFFIX = ".tables";

    final Engine engine;
    final Metastore metastore;
    final Records records;
    final Bookkeeping bookkeeping;
    final Commits commits;
    final TableNames names;
    final CleanUp cleanUp;
    final Opening opening;

    private final FileCache cache;
    private final KnownDamage damage;
    private final SideFileUpkeep sideFiles;
    private final Map<StatementContext, Pins> pinsByStatement = new ConcurrentHashMap<>();
    private final RetainedResults retainedResults = new RetainedResults();

    /** @param sideKinds of other modules, so that a damaged side file of theirs can be built again */
    public TableStore(Engine engine, List<SideKind> sideKinds) {
        this(engine, new SqlManifest(engine.state(), engine.warehouse()), sideKinds);
    }

    TableStore(Engine engine, Manifest manifest, List<SideKind> sideKinds) {
        this.engine = engine;
        this.metastore = new Metastore(engine);
        this.records = new Records(engine.state());
        this.bookkeeping = new Bookkeeping(engine.state());
        this.commits = new Commits(manifest, engine.health());
        this.names = new TableNames(metastore, commits);
        this.cache = FileCache.sharedWithTasks(engine.spark(), names::latestOf);
        this.damage = new KnownDamage(engine.health());
        this.cleanUp = new CleanUp(this);
        this.sideFiles = new SideFileUpkeep(this, sideKinds);
        this.opening = new Opening(this);
        engine.state()
                .follower()
                .ifPresentOrElse(
                        follower -> new FollowedTables(this, follower).openAll(),
                        () -> opening.openAll(manifest.tables()));
    }

    /** The versions of tables that a statement reads. They stay pinned until it ends. */
    public Pins pins(StatementContext statement) {
        return pinsByStatement.computeIfAbsent(statement, same -> {
            statement.onClose(
                    () -> requireNonNull(pinsByStatement.remove(statement)).close());
            return new Pins(this);
        });
    }

    public FileCache cache() {
        return cache;
    }

    public StateDatabase state() {
        return engine.state();
    }

    public Health health() {
        return engine.health();
    }

    public CatalogLock catalogLock() {
        return engine.catalogLock();
    }

    public RetainedResults retainedResults() {
        return retainedResults;
    }

    public SideFileUpkeep sideFiles() {
        return sideFiles;
    }

    public KnownDamage damage() {
        return damage;
    }

    public TableHistory history() {
        return new TableHistory(this);
    }

    /** The store's own background work: exports, clean-ups and side files. */
    public List<UpkeepPlanner> upkeep() {
        return List.of(new ExportUpkeep(this), cleanUp, sideFiles);
    }

    public boolean has(TableName name) {
        return names.findSettled(name).isPresent();
    }

    /** Whether a table of any format, or a view, has the name. */
    public boolean isTaken(TableName name) {
        return has(name) || (!isLeaving(name) && metastore.has(name));
    }

    /** Whether the metastore's entry of this name is of a table that is being dropped, or has yet to be created. */
    public boolean isLeaving(TableName name) {
        return names.isLeaving(name);
    }

    /** False once the table has a newer version or has been dropped. */
    public boolean isCurrent(Snapshot snapshot) {
        return peek(snapshot.name()).filter(snapshot::equals).isPresent();
    }

    /** The listener is called after each commit and each drop, before that is acknowledged. */
    public void onChange(Runnable listener) {
        commits.onChange(listener);
    }

    /** The current version of a table, unpinned: fit for listing, not for reading rows. */
    public Optional<Snapshot> peek(TableName name) {
        return names.find(name).map(StoredTable::current);
    }

    /** Like {@link #peek}, whatever the table is called now. */
    public Optional<Snapshot> peekWithId(String id) {
        return names.withId(id).filter(StoredTable::isLive).map(StoredTable::current);
    }

    /** Like {@link #peek}, for the table that has a summary of this name. */
    public Optional<Snapshot> summarizedBy(TableName name) {
        return names.summarizedBy(name);
    }

    /** For a statement that needs a table or a view. */
    public static CarbideException isSummary(TableName name) {
        return ErrorCode.NOT_SUPPORTED.error(
                "%s is a materialized view, which follows its table by itself. It can be queried, and dropped with DROP MATERIALIZED VIEW",
                name);
    }

    /** Like {@link #peek}, for every table. */
    public List<Snapshot> tables() {
        return names.live().stream()
                .map(StoredTable::current)
                .sorted(Comparator.comparing(table -> table.name().toString()))
                .toList();
    }

    /** Begins a write that may do anything, once the writers before it have ended. Later ones wait for it. */
    public Transaction begin(TableName name, Author author) {
        return begin(name, Writers.Mode.ALONE, author);
    }

    /** Begins a write that adds rows which do not depend on the table's own. It runs beside others of its kind. */
    public Transaction beginAppend(TableName name, Author author) {
        return begin(name, Writers.Mode.APPEND, author);
    }

    /** Begins a write that moves rows to other files and changes none. It runs beside appends. */
    public Transaction beginCompaction(TableName name, Author author) {
        return begin(name, Writers.Mode.COMPACT, author);
    }

    private Transaction begin(TableName name, Writers.Mode mode, Author author) {
        StoredTable table = enter(name, mode, author.control());
        try {
            author.control().reacquireSlot();
            opening.finish(table);
            if (author.kind() != Version.Kind.REPAIR) {
                table.export.verify();
            }
            return new Transaction(this, table, mode, author);
        } catch (RuntimeException e) {
            table.writers.leave(mode);
            throw e;
        }
    }

    private StoredTable enter(TableName name, Writers.Mode mode, StatementControl control) {
        state().requireWriter();
        while (true) {
            StoredTable table = names.findSettled(name).orElseThrow(() -> names.notFound(name));
            table.writers.enter(mode, name, control);
            boolean isSame = false;
            try {
                isSame = names.findSettled(name).orElse(null) == table;
            } finally {
                if (!isSame) {
                    table.writers.leave(mode);
                }
            }
            if (isSame) {
                return table;
            }
        }
    }

    /** Begins a table that exists, with whatever rows the transaction adds, only once that commits. */
    public Transaction create(TableDefinition definition, Author author) {
        state().requireWriter();
        TableName name = definition.name();
        Runnable release = names.reserve(name, author.control());
        // A dropped table's files stay for a while, and a rename moves nothing, so the name alone would clash.
        TableFolder folder = new TableFolder(engine.warehouse()
                .resolve(name.database() + FOLDER_SUFFIX)
                .resolve(name.table() + "-" + definition.id()));
        StoredTable table = new StoredTable(
                new Manifest.Entry(
                        definition.id(), folder, Optional.empty(), Optional.empty(), false, Optional.empty(), 0),
                new Manifest.Head(0, definition, List.of(), List.of(), 1),
                StoredTable.Stage.NEW,
                cache,
                metastore,
                bookkeeping);
        table.writers.enter(Writers.Mode.ALONE, name, author.control());
        table.writes.expectLeftovers(false);
        names.add(table);
        Transaction transaction = new Transaction(this, table, Writers.Mode.ALONE, author);
        transaction.onClose(release);
        try {
            commits.run(table, unborn -> new Commits.Step(new Change.Prepare(table.id, folder, name), () -> {}));
            folder.create();
            return transaction;
        } catch (IOException e) {
            transaction.close();
            throw new UncheckedIOException("Cannot create the folder " + folder.root(), e);
        } catch (RuntimeException e) {
            transaction.close();
            throw e;
        }
    }

    /** Clears away a table whose creation failed. Upkeep does so if this fails, or if it may have been committed after all. */
    void abandon(StoredTable table, Author author) {
        author.control().beginChange();
        if (!table.isInDoubt) {
            Commits.followUp(
                    "Cannot clear away the table " + table.name(), author, () -> cleanUp.run(table, author.control()));
        }
    }

    /**
     * Statements that are reading the table finish.
     *
     * @param isForGood whether it cannot be brought back, so that its files go after the last of them
     */
    public void drop(TableName name, boolean isForGood, Author author) {
        StoredTable table = enter(name, Writers.Mode.ALONE, author.control());
        try {
            author.control().beginChange();
            if (isForGood || table.retention().isZero()) {
                cleanUp.erase(table);
            } else {
                Change.Drop drop = new Change.Drop(table.id, table.nextCommitTime(), author.user());
                commits.run(
                        table,
                        last -> new Commits.Step(
                                drop, () -> names.withdraw(table, StoredTable.Stage.DROPPED, Optional.of(drop))));
            }
            author.control().markCommitted();
            damage.forget(table.folder);
            if (isForGood) {
                Commits.followUp(
                        "Results that were read from " + name + " may still be kept",
                        author,
                        () -> purgeResults(RetainedResults.Source.after(table.current()), author.control()));
            }
            followUp(table, author);
        } finally {
            table.writers.leave(Writers.Mode.ALONE);
        }
    }

    /** Erases the results that were read from a table before a version, here and on the read-only servers. */
    public void purgeResults(RetainedResults.Source kept, StatementControl control) {
        try {
            retainedResults.purge(kept);
        } finally {
            state().readOnlyServers()
                    .announceAndAwait(Subject.PURGE, kept.id(), Json.write(kept), waitingThrough(control));
        }
    }

    static Consumer<FailableRunnable<InterruptedException>> waitingThrough(StatementControl control) {
        return wait -> control.awaitWithoutSlot("the read-only servers", wait::run);
    }

    /** Does what need not wait for upkeep after a commit. */
    void followUp(StoredTable table, Author author) {
        if (table.isLive() && table.released.isPresent()) {
            // Its status file is still the only list of its files.
            return;
        }
        if (author.kind() == Version.Kind.STREAM && !table.retention().isZero()) {
            // The next batch must not wait for the export, whose cost grows with the table. Upkeep makes it.
            return;
        }
        String behind =
                table.isLive() ? "Stock CarbonData does not see the change to %s yet" : "The metastore still lists %s";
        Commits.followUp(behind.formatted(table.name()), author, () -> table.export.catchUp(author.control()));
        if (table.retention().isZero() || table.stage() == StoredTable.Stage.ERASED) {
            Commits.followUp(
                    "Files that " + table.name() + " no longer needs are still there",
                    author,
                    () -> cleanUp.run(table, author.control()));
        }
    }

    /** The committed notes of one kind that have not expired, oldest first. */
    public List<Note> notes(Snapshot table, String kind) {
        return notes(table, kind, null);
    }

    /** For PURGE: changes the payloads of a table's notes of one kind in every version, whether or not they have expired. */
    public void redactNotes(String tableId, String kind, UnaryOperator<String> redaction) {
        commits.settle();
        new NoteRedaction(state()).apply(tableId, kind, redaction);
    }

    /** What the table's latest version has {@linkplain Transaction#keep kept}, once the outcome of each commit is known. */
    public Optional<Note> standingNote(Snapshot table, String kind, String key) {
        commits.settle();
        return records.standingNote(table.definition().id(), kind, key);
    }

    List<Note> notes(Snapshot table, String kind, @Nullable String key) {
        Instant since = StorageProperties.labelRetention(table.definition()).before(Instant.now());
        return records.notes(table.definition().id(), table.version(), kind, key, since);
    }
}
