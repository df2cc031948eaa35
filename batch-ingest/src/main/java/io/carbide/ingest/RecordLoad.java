package io.carbide.ingest;

import com.google.common.collect.Sets;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.TableStore;
import io.carbide.store.Transaction;
import io.carbide.store.manifest.Version;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import io.carbide.store.write.MemoryRows;
import io.carbide.table.write.TableWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * Loads batches of records, such as the messages of a queue, with the value rules and options of a load. A record is one
 * JSON object or one row of CSV. What is wrong with it makes only that record bad. One instance serves any number of
 * batches, and follows changes to the table's definition.
 */
public final class RecordLoad {
    /** The options that records take. The others are about files, or about one load as a whole. */
    public static final Set<LoadOption> OPTIONS = Sets.immutableEnumSet(
            LoadOption.MERGE_ON,
            LoadOption.LATEST_BY,
            LoadOption.DELETE_WHEN,
            LoadOption.IGNORE_EXTRA,
            LoadOption.ADD_COLUMNS,
            LoadOption.FORMAT,
            LoadOption.ENCODING,
            LoadOption.DELIMITER,
            LoadOption.QUOTE,
            LoadOption.ESCAPE,
            LoadOption.COLUMNS,
            LoadOption.NULL,
            LoadOption.DECIMAL_MARK,
            LoadOption.DATE_FORMAT,
            LoadOption.TIMESTAMP_FORMAT,
            LoadOption.TIMEZONE,
            LoadOption.REPEATED_TIME,
            LoadOption.KEEP_SPACES,
            LoadOption.TYPES);

    private final TableStore store;
    private final TableName table;
    private final LoadOptions options;

    /**
     * A record that was left out.
     *
     * @param index its position in the batch, from 0
     */
    public record BadRecord(int index, String reason) {}

    /**
     * What a batch did.
     *
     * @param rows how many records were good
     * @param merged empty unless the records are merged
     * @param addedColumns the name and type of each
     */
    public record Outcome(long rows, List<BadRecord> bad, Optional<MergeCounts> merged, List<String> addedColumns) {
        public Outcome {
            bad = List.copyOf(bad);
            addedColumns = List.copyOf(addedColumns);
        }
    }

    /**
     * Checks the options as far as it can without the table. The format is JSON unless they say otherwise.
     *
     * @param parameters by their {@link LoadOption#parameter} names
     * @throws CarbideException if one is not among {@link #OPTIONS}, or has a value that it cannot take
     */
    public RecordLoad(TableStore store, TableName table, Map<String, List<String>> parameters) {
        this.store = store;
        this.table = table;
        this.options = RecordOptions.parse(table, parameters);
    }

    /** What the sender needs on the table. To merge it needs SELECT on the key and on the latest-by column too. */
    public Set<Privilege> privileges() {
        return options.privileges();
    }

    /** Refuses a sender who lacks any of that. */
    public void authorize(StatementContext context) {
        options.authorize(LoadTarget.partsOf(table), context.guard());
    }

    /** The answer to {@link Command#sharesTable} for a statement that writes a batch. */
    public boolean sharesTable() {
        return !options.changesStoredRows();
    }

    /** Refuses options that do not fit the table as it is now, and with which every batch would fail. */
    public void check(StatementContext context) {
        TableDefinition definition = store.peek(table)
                .orElseThrow(() -> ErrorCode.TABLE_NOT_FOUND.error("There is no table %s that Carbide stores", table))
                .definition();
        RecordBatch.read(List.of(), new LoadTarget(definition, options, context), options, context);
    }

    /**
     * Writes a batch as one commit. The caller has {@linkplain #authorize authorized} the statement.
     *
     * @param records in the order of their arrival, which decides between changes to one key that latest-by does not
     * @param beforeCommit is called once, even if no record is good. It may add notes to the transaction, or throw and so
     *     leave the table as it was
     */
    public Outcome write(
            List<byte @Nullable []> records,
            StatementContext context,
            BiConsumer<Transaction, List<BadRecord>> beforeCommit) {
        return new Attempts(store, table, options, Version.Kind.STREAM, context).run(attempt -> {
            RecordBatch first = RecordBatch.read(records, attempt.target(), options, context);
            return attempt.withColumns(first.newColumns()).map(target -> {
                RecordBatch batch =
                        first.newColumns().isEmpty() ? first : RecordBatch.read(records, target, options, context);
                Transaction transaction = attempt.transaction();
                Optional<MergeCounts> merged = store(batch, target, transaction, context);
                beforeCommit.accept(transaction, batch.bad());
                List<String> added = NewColumns.addedBy(transaction);
                new TableWriter(transaction, context).commit();
                return new Outcome(batch.rows().size(), batch.bad(), merged, added);
            });
        });
    }

    private Optional<MergeCounts> store(
            RecordBatch batch, LoadTarget target, Transaction transaction, StatementContext context) {
        if (batch.rows().isEmpty()) {
            return options.merge.map(any -> new MergeCounts(0, 0, 0, 0));
        }
        LogicalPlan rows = MemoryRows.planOf(batch.rows(), target.output(), context.session());
        return target.write(rows, LoadTarget.Tie.LATER_WINS, transaction).merged();
    }
}
