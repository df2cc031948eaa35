package io.carbide.stream;

import io.carbide.state.Json;
import io.carbide.state.database.StateDatabase;
import io.carbide.state.database.Subject;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** The streams, in the state database and in memory. A change is on disk before anyone sees it. */
final class Definitions {
    private final StateDatabase state;
    private volatile Map<String, StreamDefinition> byId;

    Definitions(StateDatabase state) {
        this.state = state;
        this.byId = state.read(Definitions::streamsIn);
        state.follow(Subject.STREAMS, moment -> byId = streamsIn(moment));
    }

    private static Map<String, StreamDefinition> streamsIn(Handle handle) {
        return handle.select("SELECT definition FROM stream_definition")
                .map((row, context) -> Json.read(row.getString(1), StreamDefinition.class))
                .collect(Collectors.toConcurrentMap(StreamDefinition::id, stream -> stream));
    }

    private void write(Consumer<Handle> change, Runnable onCommit) {
        state.write(change.andThen(handle -> state.readOnlyServers().tell(handle, Subject.STREAMS)), onCommit);
    }

    List<StreamDefinition> all() {
        return byId.values().stream()
                .sorted(Comparator.comparing(StreamDefinition::name))
                .toList();
    }

    Optional<StreamDefinition> withId(String id) {
        return Optional.ofNullable(byId.get(id));
    }

    Optional<StreamDefinition> named(String name) {
        state.settle();
        return byId.values().stream()
                .filter(stream -> stream.name().equals(name))
                .findAny();
    }

    /** Whether nobody has changed or dropped it. */
    boolean isCurrent(StreamDefinition stream) {
        return stream.equals(byId.get(stream.id()));
    }

    /**
     * False if its name is taken.
     *
     * @param onAdded runs once the stream is known to be on disk, which may be after a failure here
     */
    synchronized boolean add(StreamDefinition stream, Runnable onAdded) {
        if (named(stream.name()).isPresent()) {
            return false;
        }
        write(
                handle ->
                        handle.execute("INSERT INTO stream_definition VALUES (?, ?)", stream.id(), Json.write(stream)),
                () -> {
                    byId.put(stream.id(), stream);
                    onAdded.run();
                });
        return true;
    }

    /** Does nothing if the stream has been dropped. */
    synchronized void change(String id, UnaryOperator<StreamDefinition> change) {
        state.settle();
        withId(id)
                .map(change)
                .filter(next -> !isCurrent(next))
                .ifPresent(next -> write(
                        handle -> handle.execute(
                                "UPDATE stream_definition SET definition = ? WHERE id = ?", Json.write(next), id),
                        () -> byId.put(id, next)));
    }

    synchronized void remove(String id) {
        write(
                handle -> {
                    BadRecords.erase(handle, id);
                    handle.execute("DELETE FROM stream_definition WHERE id = ?", id);
                },
                () -> byId.remove(id));
    }
}
