package io.carbide.stream;

import io.carbide.engine.statement.Identity;
import io.carbide.stream.kafka.Offsets;
import org.jspecify.annotations.Nullable;

/**
 * All of a stream but its {@link Progress}. The names of the components are stored.
 *
 * @param id tells it from an earlier stream of the same name
 * @param start where it reads while its table has no progress of it
 */
record StreamDefinition(
        String id,
        String name,
        String tableId,
        StreamOptions options,
        Offsets start,
        Identity owner,
        Resumed resumed,
        @Nullable Pause pause) {
    /**
     * How things stood when the stream was created or last resumed.
     *
     * @param times how often it has been resumed, so that its thread notices even the briefest pause
     * @param version the table's. Whoever resumed it has accepted the restores up to this one
     * @param badRecords those that no longer count against its limit
     */
    record Resumed(long times, long version, long badRecords) {}

    boolean isPaused() {
        return pause != null;
    }

    StreamDefinition pausedBy(Pause why) {
        return new StreamDefinition(id, name, tableId, options, start, owner, resumed, why);
    }

    StreamDefinition resumedAs(Identity user, Resumed now) {
        return new StreamDefinition(id, name, tableId, options, start, user, now, null);
    }
}
