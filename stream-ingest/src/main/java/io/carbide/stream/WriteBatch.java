package io.carbide.stream;

import com.google.common.collect.Lists;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.statement.StatementContext;
import io.carbide.ingest.RecordLoad;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Transaction;
import io.carbide.store.table.TableName;
import io.carbide.stream.kafka.Cluster;
import io.carbide.stream.kafka.Fetched;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Commits some of a topic's records together with the offsets after them, or commits nothing. */
final class WriteBatch implements Command {
    private final StreamDefinition stream;
    private final Cluster cluster;
    private final List<String> table;
    private final Fetched records;
    private final Target target;
    private final Streams streams;
    private final RecordLoad load;
    private final CarbideException withdrawn = ErrorCode.CANCELLED.error("The batch was withdrawn");
    private Optional<Progress> prepared = Optional.empty();
    private Optional<Progress> committed = Optional.empty();
    private OptionalInt firstBeyondLimit = OptionalInt.empty();

    WriteBatch(
            StreamDefinition stream,
            Cluster cluster,
            TableName table,
            Fetched records,
            Target target,
            Streams streams) {
        this.stream = stream;
        this.cluster = cluster;
        this.table = List.of(table.database(), table.table());
        this.records = records;
        this.target = target;
        this.streams = streams;
        this.load = new RecordLoad(streams.store, table, stream.options().load());
    }

    /** Empty after a run if it has too many bad records, or if the table is no longer as the stream found it. */
    Optional<Progress> committed() {
        return committed;
    }

    /** The index of the first bad record that the stream may not leave out. */
    OptionalInt firstBeyondLimit() {
        return firstBeyondLimit;
    }

    @Override
    public void authorize(StatementContext context) {
        load.authorize(context);
        stream.options().requireTopic(cluster, context.guard().viewer());
    }

    @Override
    public Optional<List<String>> changedTable(StatementContext context) {
        return Optional.of(table);
    }

    @Override
    public boolean sharesTable(StatementContext context) {
        return load.sharesTable();
    }

    @Override
    public Result run(StatementContext context) {
        RecordLoad.Outcome outcome;
        try {
            outcome = load.write(Lists.transform(records.entries(), Fetched.Entry::value), context, this::addProgress);
        } catch (CarbideException e) {
            if (e != withdrawn) {
                throw e;
            }
            return Result.none();
        }
        committed = prepared;
        context.guard().loads(table, List.of(stream.options().source(cluster)));
        return Result.written(outcome.rows());
    }

    private void addProgress(Transaction transaction, List<RecordLoad.BadRecord> bad) {
        if (!target.isReadyFor(transaction)) {
            throw withdrawn;
        }
        Progress before = target.progress();
        long allowed = Math.max(
                0,
                stream.options().maxBadRecords()
                        - (before.badRecords() - stream.resumed().badRecords()));
        List<RecordLoad.BadRecord> listed = bad.stream()
                .sorted(Comparator.comparingInt(RecordLoad.BadRecord::index))
                .limit(allowed + 1)
                .toList();
        // Before the commit, so that no crash leaves a record out unlisted.
        streams.badRecords.add(stream.id(), Lists.transform(listed, this::entryOf));
        if (bad.size() > allowed) {
            firstBeyondLimit = OptionalInt.of(listed.get(listed.size() - 1).index());
            throw withdrawn;
        }
        prepared = Optional.of(
                before.advance(stream, records.to(), records.entries().size() - bad.size(), bad.size(), transaction));
    }

    private BadRecords.Entry entryOf(RecordLoad.BadRecord bad) {
        Fetched.Entry record = records.entries().get(bad.index());
        return new BadRecords.Entry(record.partition(), record.offset(), Instant.now(), bad.reason());
    }
}
