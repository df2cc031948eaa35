package io.carbide.table.upkeep;

import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
import io.carbide.store.RetainedResults;
import io.carbide.store.TableHistory;
import io.carbide.store.TableStore;
import io.carbide.store.Transaction;
import io.carbide.store.file.FileIndex;
import io.carbide.store.manifest.Version;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableName;
import io.carbide.table.write.Alteration;
import io.carbide.table.write.TableWriter;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What PURGE does: afterwards no file, cache or result has a value that the table no longer shows. */
public final class Erasure {
    private Erasure() {}

    /** The sender needs ALTER on the table, or where there is none, the right to bring a dropped one back. */
    static Command of(TableStore store, List<String> table) {
        return Command.forEveryUser(context -> {
            TableName name = TableName.of(table, context);
            boolean isOnlyDropped = !store.has(name)
                    && store.history().dropped(name).stream().anyMatch(dropped -> mayErase(dropped, context));
            if (!isOnlyDropped) {
                context.guard().require(Privilege.ALTER, table);
                ofLive(store, table, context);
            }
            ofDropped(store, name, true, context);
            return Result.none();
        });
    }

    /** What is left of deleted values: marked and expired rows, dropped columns, results and earlier versions. */
    private static void ofLive(TableStore store, List<String> table, StatementContext context) {
        Alteration.of(store, table, Version.Kind.EXPIRE, Expiry::apply).run(context);
        Alteration.of(store, table, Version.Kind.PURGE, Erasure::rewriteHiddenValues)
                .run(context);
        TableName name = TableName.of(table, context);
        store.peek(name)
                .ifPresent(current -> store.purgeResults(RetainedResults.Source.of(current), context.control()));
        store.history().eraseVersions(name, context.control());
    }

    private static void rewriteHiddenValues(Transaction transaction, StatementContext context) {
        Set<Integer> columns =
                transaction.definition().columns().stream().map(Column::id).collect(Collectors.toSet());
        new TableWriter(transaction, context)
                .rewrite(transaction.keptFiles().stream()
                        .filter(file -> !file.marks().isEmpty()
                                || !columns.containsAll(
                                        FileIndex.of(file, transaction.base().cache())
                                                .columnIds()))
                        .toList());
    }

    /**
     * Erases the dropped tables of a name that the sender could bring back.
     *
     * @param waits whether their files must be gone when this returns
     */
    public static void ofDropped(TableStore store, TableName name, boolean waits, StatementContext context) {
        store.history().eraseDropped(name, dropped -> mayErase(dropped, context), waits, context.control());
        if (!store.history().dropped(name).isEmpty()) {
            context.warn("Another user's dropped table of the name " + name
                    + " is still kept. An administrator can purge it");
        }
    }

    private static boolean mayErase(TableHistory.Dropped dropped, StatementContext context) {
        TableName name = dropped.name();
        return context.guard().mayUndrop(List.of(name.database(), name.table()), dropped.id(), dropped.user());
    }
}
