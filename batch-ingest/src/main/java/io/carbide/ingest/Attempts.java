package io.carbide.ingest;

import io.carbide.engine.statement.StatementContext;
import io.carbide.ingest.value.TargetColumn;
import io.carbide.store.Author;
import io.carbide.store.TableStore;
import io.carbide.store.Transaction;
import io.carbide.store.manifest.Version;
import io.carbide.store.table.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives a write the transaction that it needs. One that only adds rows runs beside others. If it then finds that it must
 * add columns too, it begins again with the table to itself.
 */
record Attempts(TableStore store, TableName table, LoadOptions options, Version.Kind kind, StatementContext context) {
    /** @param write gives nothing only where {@link Attempt#withColumns} does */
    <T> T run(Function<Attempt, Optional<T>> write) {
        Author author = Author.of(kind, context);
        if (!options.changesStoredRows()) {
            try (Transaction shared = store.beginAppend(table, author)) {
                Optional<T> done = write.apply(new Attempt(shared, false, options, context));
                if (done.isPresent()) {
                    return done.get();
                }
            }
        }
        try (Transaction alone = store.begin(table, author)) {
            return write.apply(new Attempt(alone, true, options, context)).orElseThrow();
        }
    }

    /** One open transaction. */
    static final class Attempt {
        private final Transaction transaction;
        private final boolean isAlone;
        private final LoadOptions options;
        private final StatementContext context;
        private @Nullable LoadTarget target;

        private Attempt(Transaction transaction, boolean isAlone, LoadOptions options, StatementContext context) {
            this.transaction = transaction;
            this.isAlone = isAlone;
            this.options = options;
            this.context = context;
        }

        Transaction transaction() {
            return transaction;
        }

        LoadTarget target() {
            if (target == null) {
                target = new LoadTarget(transaction.definition(), options, context);
            }
            return target;
        }

        /** The table with these columns added, or nothing if that takes another attempt. */
        Optional<LoadTarget> withColumns(List<TargetColumn> columns) {
            if (!columns.isEmpty()) {
                if (!isAlone) {
                    return Optional.empty();
                }
                NewColumns.add(columns, transaction, context);
                target = null;
            }
            return Optional.of(target());
        }
    }
}
