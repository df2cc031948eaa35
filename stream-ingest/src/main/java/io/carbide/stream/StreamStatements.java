package io.carbide.stream;

import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.Identity;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Author;
import io.carbide.store.Transaction;
import io.carbide.store.manifest.Version;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableName;
import io.carbide.stream.kafka.Cluster;
import io.carbide.stream.kafka.Extent;
import io.carbide.stream.kafka.StartAt;
import io.carbide.stream.kafka.Topic;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The statements on streams.
 *
 * <pre>
 * CREATE STREAM [IF NOT EXISTS] name INTO t FROM KAFKA OPTIONS ('option' = 'value', ...)
 * SHOW STREAMS
 * PAUSE STREAM name
 * RESUME STREAM name [FROM 'position']
 * DROP STREAM [IF EXISTS] name
 * </pre>
 */
public record StreamStatements(Streams streams) implements StatementParser {
    @Override
    public Optional<Command> parse(Tokens tokens) {
        Optional<Command> command = Optional.ofNullable(commandOf(tokens));
        command.ifPresent(any -> tokens.expectEnd());
        return command;
    }

    private @Nullable Command commandOf(Tokens tokens) {
        if (tokens.accept("CREATE", "STREAM")) {
            return create(tokens);
        }
        if (tokens.accept("SHOW", "STREAMS")) {
            return Command.forEveryUser(
                    context -> new StreamListings(streams).show(context.guard().viewer(), streams.store.pins(context)));
        }
        if (tokens.accept("PAUSE", "STREAM")) {
            return on(nameIn(tokens), this::pause);
        }
        if (tokens.accept("RESUME", "STREAM")) {
            String name = nameIn(tokens);
            Optional<StartAt> from =
                    tokens.accept("FROM") ? Optional.of(StartAt.parse(tokens.string())) : Optional.empty();
            return on(name, (stream, context) -> resume(stream, from, context));
        }
        return tokens.accept("DROP", "STREAM") ? drop(tokens) : null;
    }

    private static String nameIn(Tokens tokens) {
        return tokens.name().toLowerCase(Locale.ROOT);
    }

    private Command create(Tokens tokens) {
        boolean mayExist = tokens.accept("IF", "NOT", "EXISTS");
        String name = nameIn(tokens);
        tokens.expect("INTO");
        List<String> table = tokens.qualifiedName();
        tokens.expect("FROM", "KAFKA", "OPTIONS");
        Map<String, List<String>> options = new LinkedHashMap<>();
        tokens.parenthesized(() -> {
            String option = tokens.string().toLowerCase(Locale.ROOT);
            tokens.expect("=");
            return options.computeIfAbsent(option, same -> new ArrayList<>()).add(tokens.string());
        });
        return new CreateStream(
                streams, name, mayExist, table, StreamOptions.of(options), StreamOptions.startIn(options));
    }

    private Command drop(Tokens tokens) {
        boolean mayBeMissing = tokens.accept("IF", "EXISTS");
        String name = nameIn(tokens);
        Command drop = on(name, (stream, context) -> streams.drop(stream, context.control()));
        return Command.forEveryUser(
                context -> mayBeMissing && find(name, context).isEmpty() ? Result.none() : drop.run(context));
    }

    private Optional<StreamDefinition> find(String name, StatementContext context) {
        return streams.definitions.named(name).filter(stream -> new StreamListings(streams)
                .shows(stream, context.guard().viewer()));
    }

    /** For the stream's owner, and for those who may alter its table. */
    private Command on(String name, BiConsumer<StreamDefinition, StatementContext> action) {
        return Command.forEveryUser(context -> {
            StreamDefinition stream = find(name, context)
                    .orElseThrow(
                            () -> ErrorCode.STREAM_NOT_FOUND.error("There is no stream %s; see SHOW STREAMS", name));
            if (!new StreamListings(streams).isOwn(stream, context.guard().viewer())) {
                TableName table = tableOf(stream).name();
                context.guard().require(Privilege.ALTER, List.of(table.database(), table.table()));
            }
            action.accept(stream, context);
            return Result.none();
        });
    }

    private Snapshot tableOf(StreamDefinition stream) {
        return streams.store
                .peekWithId(stream.tableId())
                .orElseThrow(() -> ErrorCode.TABLE_NOT_FOUND.error(
                        "The table of the stream %s has been dropped. Bring it back with UNDROP TABLE, or drop the stream",
                        stream.name()));
    }

    private void pause(StreamDefinition stream, StatementContext context) {
        String user = context.guard().viewer().identity().user();
        Pause why = Pause.because("PAUSE STREAM%s", user.isEmpty() ? "" : " by " + user);
        streams.definitions.change(stream.id(), now -> now.isPaused() ? now : now.pausedBy(why));
        context.control().beginChange();
        streams.feedOf(stream).ifPresent(feed -> feed.follow(context.control()));
    }

    private void resume(StreamDefinition stream, Optional<StartAt> from, StatementContext context) {
        if (!stream.isPaused()) {
            if (from.isPresent()) {
                throw notPaused(stream);
            }
            return;
        }
        Identity owner = streams.host().accepts(stream.owner())
                ? stream.owner()
                : streams.host().lasting(context.guard().viewer().identity());
        Optional<Extent> extent = from.map(any -> extentOf(stream, context));
        // Alone, so that no batch and no other RESUME comes between the offsets and the definition.
        try (Transaction transaction =
                streams.store.begin(tableOf(stream).name(), Author.of(Version.Kind.STREAM, context))) {
            Snapshot table = transaction.base();
            if (!streams.definitions.isCurrent(stream)
                    || !table.definition().id().equals(stream.tableId())) {
                throw ErrorCode.CANCELLED.error(
                        "Another statement has changed the stream %s or its table meanwhile", stream.name());
            }
            Progress progress = Progress.of(stream, table, streams.store);
            if (from.isPresent()) {
                progress.advance(
                        stream,
                        from.get().in(extent.orElseThrow(), Optional.of(progress.offsets())),
                        0,
                        0,
                        transaction);
                transaction.commit();
            }
            StreamDefinition.Resumed now =
                    new StreamDefinition.Resumed(stream.resumed().times() + 1, table.version(), progress.badRecords());
            streams.definitions.change(stream.id(), paused -> paused.resumedAs(owner, now));
        }
        streams.feedOf(stream).ifPresent(Feed::wakeUp);
    }

    private Extent extentOf(StreamDefinition stream, StatementContext context) {
        Cluster cluster = streams.clusters.require(stream.options().servers());
        stream.options().requireTopic(cluster, context.guard().viewer());
        try (Topic topic = new Topic(cluster, stream.options().topic(), context.control())) {
            return topic.extent();
        }
    }

    private static CarbideException notPaused(StreamDefinition stream) {
        return ErrorCode.INVALID_STATEMENT.error(
                "The stream %s is not paused. To move it, PAUSE STREAM %1$s first", stream.name());
    }
}
