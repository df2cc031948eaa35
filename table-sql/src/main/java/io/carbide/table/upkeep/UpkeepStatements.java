package io.carbide.table.upkeep;

import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.spi.Upkeep;
import io.carbide.engine.spi.UpkeepPlanner;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Pins;
import io.carbide.store.TableStore;
import io.carbide.store.file.FileIndex;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableName;
import io.carbide.table.write.Alteration;
import io.carbide.table.write.Retention;
import io.carbide.table.write.TableWriter;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Compaction, expiry and erasure: on request, and the first two in the background too.
 *
 * <pre>
 * ALTER TABLE t COMPACT ['minor' | 'major']
 * PURGE TABLE t
 * CLEAN FILES FOR TABLE t
 * </pre>
 */
public final class UpkeepStatements implements StatementParser, UpkeepPlanner {
    /** Whether a snapshot has files to merge, while loads keep coming and once they have stopped. */
    private record Due(boolean whileBusy, boolean whenQuiet) {}

    private final TableStore store;
    private final Map<String, Instant> nextExpiry = new ConcurrentHashMap<>();

    public UpkeepStatements(TableStore store) {
        this.store = store;
    }

    @Override
    public Optional<Command> parse(Tokens tokens) {
        boolean purges = tokens.accept("PURGE", "TABLE");
        if (purges || tokens.accept("CLEAN", "FILES", "FOR", "TABLE")) {
            List<String> table = tokens.qualifiedName();
            tokens.expectEnd();
            // Superseded files go by themselves, so all that CLEAN FILES has left to do is expiry.
            return purges
                    ? Optional.of(Command.needing(Privilege.ALTER, table, context -> purge(table, context)))
                    : Alteration.of(store, table, Expiry::apply);
        }
        if (!tokens.accept("ALTER", "TABLE")) {
            return Optional.empty();
        }
        List<String> table = tokens.qualifiedName();
        if (!tokens.accept("COMPACT")) {
            return Optional.empty();
        }
        if (!tokens.isAtEnd()
                && !Set.of("minor", "major").contains(tokens.string().toLowerCase(Locale.ROOT))) {
            throw ErrorCode.NOT_SUPPORTED.error("COMPACT takes 'minor' or 'major'");
        }
        tokens.expectEnd();
        return Alteration.of(store, table, (transaction, context) -> new TableWriter(transaction, context)
                .rewrite(Compaction.all(transaction.base())));
    }

    /** Deleted rows are in no current file. What is left: dropped columns, expired rows, results, and files still being read. */
    private Result purge(List<String> table, StatementContext context) {
        Alteration.of(store, table, Expiry::apply).orElseThrow().run(context);
        Alteration.of(store, table, (transaction, running) -> {
                    Set<Integer> columns = transaction.definition().columns().stream()
                            .map(Column::id)
                            .collect(Collectors.toSet());
                    new TableWriter(transaction, running)
                            .rewrite(transaction.keptFiles().stream()
                                    .filter(file -> !columns.containsAll(
                                            FileIndex.of(file, store.cache()).columnIds()))
                                    .toList());
                })
                .orElseThrow()
                .run(context);
        TableName name = TableName.of(table, context);
        try (Pins pins = new Pins(store)) {
            store.retainedResults().purgeBefore(pins.get(name));
        }
        store.awaitCleanUp(name, context.control());
        return Result.none();
    }

    @Override
    public List<Upkeep> backgroundWork() {
        Instant now = Instant.now();
        nextExpiry.values().removeIf(now::isAfter);
        return store.tables().stream()
                .flatMap(table -> Stream.of(
                        new Upkeep("expiry of " + table.identity(), () -> dueExpiry(table, now)),
                        new Upkeep("compaction of " + table.identity(), () -> dueCompaction(table, now))))
                .toList();
    }

    private Optional<Command> dueExpiry(Snapshot table, Instant now) {
        String id = table.definition().id();
        return Retention.of(table.definition())
                .filter(retention -> !nextExpiry.containsKey(id + retention))
                .map(retention -> Command.changing(nameOf(table), context -> {
                    Alteration.of(store, nameOf(table), Expiry::apply)
                            .orElseThrow()
                            .run(context);
                    nextExpiry.put(id + retention, now.plus(Expiry.checkInterval(retention)));
                    return Result.none();
                }));
    }

    private Optional<Command> dueCompaction(Snapshot table, Instant now) {
        Due due = table.derived(
                Due.class,
                key -> new Due(
                        !Compaction.whileBusy(key).isEmpty(),
                        !Compaction.whenQuiet(key).isEmpty()));
        boolean isQuiet = Compaction.isQuiet(table, now);
        if (!(isQuiet ? due.whenQuiet() : due.whileBusy())) {
            return Optional.empty();
        }
        return Alteration.of(store, nameOf(table), (transaction, context) -> new TableWriter(transaction, context)
                .rewrite(
                        isQuiet ? Compaction.whenQuiet(transaction.base()) : Compaction.whileBusy(transaction.base())));
    }

    private static List<String> nameOf(Snapshot table) {
        return List.of(table.name().database(), table.name().table());
    }
}
