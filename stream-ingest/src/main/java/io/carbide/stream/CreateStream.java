package io.carbide.stream;

import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.statement.StatementContext;
import io.carbide.ingest.RecordLoad;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableName;
import io.carbide.stream.kafka.StartAt;
import io.carbide.stream.kafka.Topic;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Checks all that can be checked before the first record, and fixes where the stream begins. */
record CreateStream(
        Streams streams, String name, boolean mayExist, List<String> table, StreamOptions options, StartAt start)
        implements Command {
    CreateStream {
        if (!name.matches("\\w{1,128}")) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "Invalid stream name %s; use up to 128 letters, digits and underscores", name);
        }
    }

    private RecordLoad load(StatementContext context) {
        return new RecordLoad(streams.store, TableName.of(table, context), options.load());
    }

    @Override
    public void authorize(StatementContext context) {
        load(context).authorize(context);
        options.requireTopic(
                streams.clusters.require(options.servers()), context.guard().viewer());
    }

    @Override
    public Result run(StatementContext context) {
        if (streams.definitions.named(name).isPresent() || !add(define(context))) {
            if (!mayExist) {
                throw ErrorCode.ALREADY_EXISTS.error("The stream %s already exists", name);
            }
        }
        return Result.none();
    }

    private boolean add(StreamDefinition stream) {
        return streams.definitions.add(stream, () -> streams.startFeed(stream));
    }

    private StreamDefinition define(StatementContext context) {
        Snapshot target = streams.store.pins(context).get(TableName.of(table, context));
        load(context).check(context);
        try (Topic topic = new Topic(streams.clusters.require(options.servers()), options.topic(), context.control())) {
            return new StreamDefinition(
                    UUID.randomUUID().toString(),
                    name,
                    target.definition().id(),
                    options,
                    start.in(topic.extent(), Optional.empty()),
                    streams.host().lasting(context.guard().viewer().identity()),
                    new StreamDefinition.Resumed(0, target.version(), 0),
                    null);
        }
    }
}
