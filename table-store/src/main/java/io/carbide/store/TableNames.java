package io.carbide.store;

import com.google.common.collect.ImmutableMultimap;
import com.google.common.collect.Multimap;
import io.carbide.engine.statement.StatementControl;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.export.Metastore;
import io.carbide.store.manifest.Change;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.summary.Summary;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which table has which name, and which names are about to be taken. */
final class TableNames {
    /** What the Hive metastore accepts. */
    private static final Pattern TABLE_NAME = Pattern.compile("\\w{1,128}");

    private final Metastore metastore;
    private final Commits commits;
    private final Map<String, StoredTable> all = new ConcurrentHashMap<>();
    private final Map<TableName, StoredTable> live = new ConcurrentHashMap<>();
    private final Set<TableName> reserved = ConcurrentHashMap.newKeySet();

    /** On a read-only server, which exports nothing: the ids of the tables for which the metastore may have a name. */
    private volatile Multimap<TableName, String> followedEntries = ImmutableMultimap.of();

    TableNames(Metastore metastore, Commits commits) {
        this.metastore = metastore;
        this.commits = commits;
    }

    /** In every stage of their lives. */
    List<StoredTable> all() {
        return List.copyOf(all.values());
    }

    Collection<StoredTable> live() {
        return live.values();
    }

    Optional<StoredTable> find(TableName name) {
        return Optional.ofNullable(live.get(name));
    }

    /** Like {@link #find}, once no commit of unknown outcome could change the answer. */
    Optional<StoredTable> findSettled(TableName name) {
        StoredTable table = live.get(name);
        if (table == null || table.isInDoubt) {
            commits.settle();
            return find(name);
        }
        return Optional.of(table);
    }

    /** The names that a table takes: its own, and those of its summaries. */
    static Set<TableName> namesOf(TableDefinition table) {
        return Stream.concat(Stream.of(table.name()), Summary.of(table).stream().map(Summary::fullName))
                .collect(Collectors.toSet());
    }

    /** The current version of the table that has a summary of this name. */
    Optional<Snapshot> summarizedBy(TableName name) {
        return live.values().stream()
                .map(StoredTable::current)
                .filter(table -> table.name().database().equals(name.database())
                        && Summary.find(table.definition(), name.table()).isPresent())
                .findAny();
    }

    Optional<StoredTable> withId(String id) {
        return Optional.ofNullable(all.get(id));
    }

    /** A data file as its table's current version has it, or as it is given if that has it no more. */
    DataFile latestOf(DataFile file) {
        return all.values().stream()
                .filter(table -> table.folder.equals(file.folder()))
                .flatMap(table -> table.current().files().find(List.of(file)).values().stream())
                .findAny()
                .orElse(file);
    }

    /** The tables of a name that can be brought back, the one dropped last first. */
    List<StoredTable> dropped(TableName name) {
        Instant now = Instant.now();
        return all.values().stream()
                .filter(table -> table.name().equals(name)
                        && table.keptUntil().filter(now::isBefore).isPresent())
                .sorted(Comparator.comparing((StoredTable table) ->
                                table.drop().map(Change.Drop::at).orElse(now))
                        .reversed())
                .toList();
    }

    /** The tables for which the metastore may have an entry of this name that is not, or no longer, theirs. */
    List<StoredTable> leaving(TableName name) {
        return all.values().stream()
                .filter(table -> table.export.entry().equals(Optional.of(name)) && live.get(name) != table)
                .toList();
    }

    /** Whether the metastore's entry of this name is of a table that is being dropped, or has yet to be created. */
    boolean isLeaving(TableName name) {
        String holder = find(name).map(table -> table.id).orElse("");
        return !leaving(name).isEmpty() || followedEntries.get(name).stream().anyMatch(id -> !id.equals(holder));
    }

    void followEntries(Map<String, Optional<TableName>> byId) {
        ImmutableMultimap.Builder<TableName, String> entries = ImmutableMultimap.builder();
        byId.forEach((id, entry) -> entry.ifPresent(name -> entries.put(name, id)));
        followedEntries = entries.build();
    }

    void add(StoredTable table) {
        all.put(table.id, table);
        if (table.isLive()) {
            live.put(table.name(), table);
        }
    }

    /** Makes a table live, and known by its current name alone. */
    void register(StoredTable table, TableName formerName) {
        table.enter(StoredTable.Stage.LIVE, Optional.empty());
        live.put(table.name(), table);
        if (!formerName.equals(table.name())) {
            live.remove(formerName, table);
        }
    }

    void withdraw(StoredTable table, StoredTable.Stage stage, Optional<Change.Drop> drop) {
        table.enter(stage, drop);
        live.remove(table.name(), table);
    }

    void forget(StoredTable table) {
        all.remove(table.id);
    }

    /** Claims a name for a table about to be created, renamed or brought back, and gives what releases it. */
    Runnable reserve(TableName name, StatementControl control) {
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
        boolean isFree = false;
        try {
            commits.settle();
            leaving(name).forEach(table -> table.export.catchUp(control));
            isFree = !live.containsKey(name) && summarizedBy(name).isEmpty() && !metastore.has(name);
        } finally {
            if (!isFree) {
                reserved.remove(name);
            }
        }
        if (!isFree) {
            throw ErrorCode.ALREADY_EXISTS.error("Table or view %s already exists", name);
        }
        return () -> reserved.remove(name);
    }

    /** Whether a statement is about to give a table this name. */
    boolean isReserved(TableName name) {
        return reserved.contains(name);
    }

    CarbideException notFound(TableName name) {
        if (summarizedBy(name).isPresent()) {
            return TableStore.isSummary(name);
        }
        if (!isLeaving(name) && metastore.has(name)) {
            return ErrorCode.NOT_SUPPORTED.error(
                    "%s is not one of Carbide's CarbonData tables, which this statement needs", name);
        }
        return ErrorCode.TABLE_NOT_FOUND.error("Table %s does not exist", name);
    }
}
