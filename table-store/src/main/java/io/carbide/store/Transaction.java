package io.carbide.store;

import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.StatementControl;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.Location;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import io.carbide.store.write.StagedFile;
import io.carbide.store.write.WriteFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * The one way to change a table: add files, retire files and change the definition, all in one commit. It holds the
 * table's write lock until it is closed; closing it uncommitted leaves nothing behind.
 */
public final class Transaction implements AutoCloseable {
    private final TableStore store;
    private final StoredTable table;
    private final StatementControl control;
    private final Snapshot base;
    private final Location staging;
    private final Map<Location, DataFile> added = new LinkedHashMap<>();
    private final List<DataFile> readable = new ArrayList<>();
    private final Set<DataFile> retired = new HashSet<>();
    private final List<Note> notes = new ArrayList<>();
    private final Set<TableName> reserved = new HashSet<>();

    private TableDefinition definition;
    private boolean isClosed;

    Transaction(TableStore store, StoredTable table, StatementControl control) {
        this.control = control;
        this.store = store;
        this.table = table;
        this.base = table.current();
        this.definition = base.definition();
        this.staging = table.folder.staging().resolve(UUID.randomUUID().toString());
        if (base.version() == 0) {
            reserved.add(base.name());
        }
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
        if (!changed.name().equals(definition.name())) {
            store.reserve(changed.name());
            reserved.add(changed.name());
        }
        definition = changed;
    }

    /**
     * Writes rows to files that are not yet part of the table; {@link #add} makes them so.
     *
     * @param rows with the definition's columns, in order and of their types
     * @param groupKeys expressions of the rows; no file mixes rows that differ in them
     */
    public List<StagedFile> stage(LogicalPlan rows, List<Expression> groupKeys, StatementContext context) {
        return new WriteFiles(definition, staging, base.version() + 1).run(rows, groupKeys, context);
    }

    public void add(StagedFile file, long partition) {
        Location staged = Location.of(file.location());
        added.put(staged, dataFile(file, table.folder.partition(partition).resolve(staged.name()), partition));
        readable.add(dataFile(file, staged, partition));
    }

    private DataFile dataFile(StagedFile file, Location location, long partition) {
        return new DataFile(
                location.toString(), base.version() + 1, partition, file.bucket(), file.rows(), file.bytes());
    }

    /** The files added so far, where they can be read until the commit. */
    public List<DataFile> addedFiles() {
        return List.copyOf(readable);
    }

    /** The files of the base that are not retired. */
    public List<DataFile> keptFiles() {
        return base.files().stream().filter(file -> !retired.contains(file)).toList();
    }

    public void retire(Collection<DataFile> files) {
        retired.addAll(files);
    }

    /** The files that the table will have. */
    public List<DataFile> files() {
        return Stream.concat(keptFiles().stream(), added.values().stream()).toList();
    }

    /** Records a fact with the commit. The table must not have a note of this kind and key. */
    public void note(String kind, String key, String payload) {
        notes.add(new Note(definition.name(), kind, key, payload, Instant.now()));
    }

    /** When this returns the change is on disk, and every later statement sees it. */
    public void commit() {
        if (isClosed || table.current() != base) {
            throw new IllegalStateException("A transaction commits once");
        }
        if (base.version() > 0
                && added.isEmpty()
                && retired.isEmpty()
                && notes.isEmpty()
                && definition.equals(base.definition())) {
            return;
        }
        control.checkCancelled();
        try {
            Snapshot next = new Snapshot(definition, base.version() + 1, files(), base.cache());
            new Commit(store, table, next, control).run(added, retired, notes);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot commit to table " + base.name(), e);
        } catch (OutOfMemoryError e) {
            String reason = "Memory ran out within a commit to " + base.name()
                    + "; the next start will find out whether it took place";
            store.health().fail(reason);
            throw new CarbideException(ErrorCode.INTERNAL_ERROR, reason, null, e);
        }
    }

    @Override
    public void close() {
        if (isClosed) {
            return;
        }
        isClosed = true;
        try {
            staging.deleteQuietly();
            base.cache().forget(readable);
            if (table.current().version() == 0) {
                control.beginChange();
                store.metastore.drop(definition);
                store.deleteTable(definition.id(), table.folder);
            }
        } finally {
            reserved.forEach(store::release);
            table.writeLock.release();
        }
    }
}
