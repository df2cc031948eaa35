package io.carbide.store;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.Engine;
import io.carbide.engine.metastore.CatalogLock;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.StatementControl;
import io.carbide.state.Health;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.file.CarbonSchema;
import io.carbide.store.file.FileCache;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.FailableRunnable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carbide's tables. Reads go through {@link Pins}, and every change through a {@link Transaction}. */
public final class TableStore {
    private static final Logger LOG = LoggerFactory.getLogger(TableStore.class);
    /** What the Hive metastore accepts. */
    private static final Pattern TABLE_NAME = Pattern.compile("\\w{1,128}");

    /** Keeps the tables of a database apart from the folders of Spark's own tables and databases, which Spark deletes. */
    static final String FOLDER_SUFFIX = ".tables";

    final Engine engine;
    final TableLog log;
    final Metastore metastore;
    /** Told of each step of a commit, so that tests can crash there. */
    final Consumer<Commit.Step> observer;

    private final FileCache cache;
    private final Map<TableName, StoredTable> tables = new ConcurrentHashMap<>();
    private final Set<TableName> reserved = ConcurrentHashMap.newKeySet();
    private final Set<TableName> leaving = ConcurrentHashMap.newKeySet();
    private final Map<StatementContext, Pins> pinsByStatement = new ConcurrentHashMap<>();
    private final RetainedResults retainedResults = new RetainedResults();

    /** Shared by the instant in which a change becomes visible, so that a backup can see all tables at one moment. */
    private final ReadWriteLock visibility = new ReentrantReadWriteLock(true);

    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    /** Opens the tables, and finishes or discards whatever a crash interrupted. */
    public TableStore(Engine engine) {
        this(engine, step -> {});
    }

    TableStore(Engine engine, Consumer<Commit.Step> observer) {
        this.log = new TableLog(engine);
        this.metastore = new Metastore(engine);
        this.observer = observer;
        this.engine = engine;
        this.cache = FileCache.sharedWithTasks(engine.spark());
        log.tables().forEach(this::recover);
    }

    private void recover(TableLog.Entry entry) {
        List<TableLog.Version> versions = new ArrayList<>(log.versions(entry.id()));
        List<TableLog.Version> intended = List.copyOf(versions);
        Optional<String> checksum = committedChecksum(entry.folder());
        int last = versions.size() - 1;
        if (last >= 0
                && !versions.get(last).finished()
                && !checksum.equals(Optional.of(versions.get(last).statusChecksum()))
                && checksum.equals(
                        last == 0
                                ? Optional.empty()
                                : Optional.of(versions.get(last - 1).statusChecksum()))) {
            log.discardFrom(entry.id(), versions.remove(last).number());
        }
        if (entry.dropped() || versions.isEmpty()) {
            intended.forEach(version -> metastore.drop(version.definition()));
            deleteTable(entry.id(), entry.folder());
            return;
        }
        TableLog.Version latest = versions.get(versions.size() - 1);
        StoredTable table =
                new StoredTable(entry.folder(), latest.definition(), latest.number(), latest.statusChecksum(), cache);
        tables.put(latest.definition().name(), table);
        try {
            table.verify();
            if (!table.folder.schema().exists()) {
                exportRestoredTable(table);
            }
            if (!latest.finished()) {
                table.exported = versions.get(0).definition();
                exportDefinition(table);
            }
        } catch (IOException | RuntimeException e) {
            // One damaged table must not keep the others from being served; its own statements will say what is wrong.
            LOG.error("Cannot open table {}", latest.definition().name(), e);
        }
    }

    private static Optional<String> committedChecksum(TableFolder folder) {
        try {
            folder.deletePreparedStatus();
            return Optional.of(TableStatus.checksumOf(folder.status().read()));
        } catch (NoSuchFileException neverCommitted) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A backup holds nothing that follows from the definition. The schema file comes last, and shows that all is there. */
    private void exportRestoredTable(StoredTable table) throws IOException {
        TableDefinition definition = table.current().definition();
        metastore.createUnlessPresent(definition, table.folder);
        metastore.addPartitions(definition.name(), table.folder, table.current().partitions());
        table.folder.schema().replace(CarbonSchema.toBytes(definition, table.folder.root()));
    }

    /** Brings what stock readers use, the schema file and the metastore, up to the current version. */
    void exportDefinition(StoredTable table) throws IOException {
        Snapshot current = table.current();
        TableDefinition definition = current.definition();
        byte[] schema = CarbonSchema.toBytes(definition, table.folder.root());
        if (!Arrays.equals(schema, table.folder.schema().read())) {
            table.folder.schema().replace(schema);
        }
        metastore.alter(table.exported, definition, table.folder);
        table.exported = definition;
        log.finish(definition.id(), current.version());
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

    public Health health() {
        return engine.health();
    }

    public CatalogLock catalogLock() {
        return engine.catalogLock();
    }

    public RetainedResults retainedResults() {
        return retainedResults;
    }

    public boolean has(TableName name) {
        return tables.containsKey(name);
    }

    /** Whether the table is being dropped. Its entry in the metastore cannot be read until that is done. */
    public boolean isLeaving(TableName name) {
        return leaving.contains(name);
    }

    /** False once the table has a newer version or has been dropped. */
    public boolean isCurrent(Snapshot snapshot) {
        return find(snapshot.name())
                .filter(table -> table.current() == snapshot)
                .isPresent();
    }

    /** The listener is called after each commit and each drop, before that is acknowledged. */
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    /** The current version of every table, unpinned: fit for listing, not for reading rows. */
    public List<Snapshot> tables() {
        return tables.values().stream()
                .map(StoredTable::current)
                .sorted(Comparator.comparing(table -> table.name().toString()))
                .toList();
    }

    /** Takes the table's write lock, waiting for earlier writers in turn. */
    public Transaction begin(TableName name, StatementControl control) {
        StoredTable table = lock(name, control);
        try {
            control.reacquireSlot();
            table.verify();
            return new Transaction(this, table, control);
        } catch (RuntimeException e) {
            table.writeLock.release();
            throw e;
        }
    }

    /** Begins a table that exists, with whatever rows the transaction adds, only once that commits. */
    public Transaction create(TableDefinition definition, StatementControl control) {
        TableName name = definition.name();
        reserve(name);
        // A dropped table's files stay while they are read, and a rename moves nothing, so the name alone would clash.

        TableFolder folder = new TableFolder(engine.warehouse()
                .resolve(name.database() + FOLDER_SUFFIX)
                .resolve(name.table() + "-" + definition.id()));
        try {
            log.add(definition.id(), folder);
            folder.create();
        } catch (IOException | RuntimeException e) {
            release(name);
            throw new IllegalStateException("Cannot create the folder " + folder.root(), e);
        }
        StoredTable table = new StoredTable(folder, definition, 0, "", cache);
        table.writeLock.acquireUninterruptibly();
        return new Transaction(this, table, control);
    }

    /** Statements that are reading the table finish; its files go after the last. */
    public void drop(TableName name, StatementControl control) {
        StoredTable table = lock(name, control);
        try {
            leaving.add(name);
            drop(name, table, control);
        } finally {
            leaving.remove(name);
            table.writeLock.release();
        }
    }

    private void drop(TableName name, StoredTable table, StatementControl control) {
        Snapshot last = table.current();
        control.beginChange();
        log.markDropped(last.definition().id());
        publish(() -> {
            table.markDropped();
            tables.remove(name);
        });
        listeners.forEach(Runnable::run);
        // The two differ only if the metastore failed after a rename.
        Stream.of(table.exported, last.definition()).distinct().forEach(metastore::drop);
        table.deleteWhenUnread(Long.MAX_VALUE, () -> {
            deleteTable(last.definition().id(), table.folder);
            cache.forget(last.files());
        });
    }

    /** Waits until every file that commits so far have superseded is gone. The caller must hold no pin on the table. */
    public void awaitCleanUp(TableName name, StatementControl control) {
        StoredTable table = find(name).orElseThrow(() -> notFound(name));
        table.awaitReadersBefore(table.current().version(), control);
    }

    /** The committed notes of one kind, oldest first. */
    public List<Note> notes(Snapshot table, String kind) {
        return log.notes(table, kind, null);
    }

    public Optional<Note> note(Snapshot table, String kind, String key) {
        return log.notes(table, kind, key).stream().findAny();
    }

    Optional<StoredTable> find(TableName name) {
        return Optional.ofNullable(tables.get(name));
    }

    CarbideException notFound(TableName name) {
        return metastore.has(name)
                ? ErrorCode.NOT_SUPPORTED.error(
                        "%s is not one of Carbide's CarbonData tables, which this statement needs", name)
                : ErrorCode.TABLE_NOT_FOUND.error("Table %s does not exist", name);
    }

    private StoredTable lock(TableName name, StatementControl control) {
        while (true) {
            StoredTable table = find(name).orElseThrow(() -> notFound(name));
            if (table.writeLock.hasQueuedThreads() || !table.writeLock.tryAcquire()) {
                control.awaitWithoutSlot(name, table.writeLock::acquire);
            }
            if (tables.get(name) == table) {
                return table;
            }
            table.writeLock.release();
        }
    }

    /** Claims a name for a table about to be created or renamed. */
    void reserve(TableName name) {
        if (!TABLE_NAME.matcher(name.table()).matches()) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                    "Invalid table name %s; use up to 128 letters, digits and underscores", name.table());
        }
        if (!metastore.hasDatabase(name.database())) {
            throw ErrorCode.DATABASE_NOT_FOUND.error("Database %s does not exist", name.database());
        }
        if (!reserved.add(name)) {
            throw ErrorCode.ALREADY_EXISTS.error("Table %s is being created by another statement", name);
        }
        if (has(name) || metastore.has(name)) {
            release(name);
            throw ErrorCode.ALREADY_EXISTS.error("Table or view %s already exists", name);
        }
    }

    void release(TableName name) {
        reserved.remove(name);
    }

    /** Makes the table known by its current name alone. */
    void register(StoredTable table, TableName formerName) {
        publish(() -> {
            tables.put(table.current().name(), table);
            if (!formerName.equals(table.current().name())) {
                tables.remove(formerName);
            }
        });
        listeners.forEach(Runnable::run);
    }

    /** @param change is recorded in the state database already, and waits for nothing slower than a rename */
    <E extends Exception> void publish(FailableRunnable<E> change) throws E {
        visibility.readLock().lock();
        try {
            change.run();
        } finally {
            visibility.readLock().unlock();
        }
    }

    /** Does quick work on all the tables, while no change to one becomes visible. */
    void withCommitsPaused(Consumer<Collection<StoredTable>> work) {
        visibility.writeLock().lock();
        try {
            work.accept(Set.copyOf(tables.values()));
        } finally {
            visibility.writeLock().unlock();
        }
    }

    List<StoredTable> storedTables() {
        return List.copyOf(tables.values());
    }

    void deleteTable(String id, TableFolder folder) {
        if (folder.root().deleteQuietly() || !folder.root().exists()) {
            log.remove(id);
        }
    }
}
