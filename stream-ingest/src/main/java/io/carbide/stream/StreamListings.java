package io.carbide.stream;

import com.google.common.base.Strings;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.SystemTable;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.Viewer;
import io.carbide.store.Pins;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.stream.kafka.Offsets;
import java.time.Instant;
import java.util.Optional;

/** {@code SHOW STREAMS} and {@code system.stream_bad_records}. */
public record StreamListings(Streams streams) {
    public SystemTable badRecords() {
        return SystemTable.quotingTables("stream_bad_records", this::listBadRecords);
    }

    private Result listBadRecords(Viewer viewer, StatementContext context) {
        Pins pins = streams.store.pins(context);
        Result.Builder result = Result.table(
                """
                stream STRING, database_name STRING, table_name STRING, topic STRING, partition INT, offset BIGINT,
                found_at TIMESTAMP, reason STRING""");
        for (StreamDefinition stream : streams.definitions.all()) {
            tableOf(stream).filter(table -> reads(table, viewer)).ifPresent(table -> {
                for (BadRecords.Entry bad : streams.badRecords.of(stream.id())) {
                    pins.listsRecordsOf(table);
                    result.row(
                            stream.name(),
                            table.name().database(),
                            table.name().table(),
                            stream.options().topic(),
                            bad.partition(),
                            bad.offset(),
                            bad.foundAt(),
                            bad.reason());
                }
            });
        }
        return result.build();
    }

    private Optional<Snapshot> tableOf(StreamDefinition stream) {
        return streams.store.peekWithId(stream.tableId());
    }

    /** Whether the user has set it going, or may read its table. */
    boolean shows(StreamDefinition stream, Viewer viewer) {
        return isOwn(stream, viewer) || readsTableOf(stream, viewer);
    }

    boolean isOwn(StreamDefinition stream, Viewer viewer) {
        // A later user of the same name is another.
        return viewer.isAdministrator()
                || (viewer.seesWorkOf(stream.owner().user()) && streams.host().accepts(stream.owner()));
    }

    private boolean readsTableOf(StreamDefinition stream, Viewer viewer) {
        return viewer.isAdministrator()
                || tableOf(stream).filter(table -> reads(table, viewer)).isPresent();
    }

    private static boolean reads(Snapshot table, Viewer viewer) {
        return viewer.isAdministrator()
                || viewer.readsTable(table.name().database(), table.name().table());
    }

    Result show(Viewer viewer, Pins pins) {
        Result.Builder result = Result.table(
                """
                name STRING, database_name STRING, table_name STRING, topic STRING, state STRING, reason STRING, lag BIGINT,
                rows BIGINT, bad_records BIGINT, committed_at TIMESTAMP, offsets STRING, user STRING, options STRING""");
        streams.definitions.all().stream()
                .filter(stream -> shows(stream, viewer))
                .forEach(stream -> addRow(stream, viewer, pins, result));
        return result.build();
    }

    private void addRow(StreamDefinition stream, Viewer viewer, Pins pins, Result.Builder result) {
        Optional<Snapshot> table = tableOf(stream);
        if (stream.isPaused() && readsTableOf(stream, viewer)) {
            // The reason may quote a value, even of a dropped table, which can still be purged.
            streams.store.history().lastOf(stream.tableId()).ifPresent(pins::listsRecordsOf);
        }
        Optional<Progress> progress = table.map(live -> Progress.of(stream, live, streams.store));
        Optional<Offsets> offsets = progress.map(Progress::offsets);
        Optional<String> reason = Optional.ofNullable(stream.pause())
                .map(pause -> readsTableOf(stream, viewer) ? pause.inFull() : pause.reason())
                .or(() -> streams.troubleOf(stream));
        result.row(
                stream.name(),
                table.map(live -> live.name().database()).orElse(null),
                table.map(live -> live.name().table()).orElse(null),
                stream.options().topic(),
                streams.stateOf(stream).name(),
                reason.orElse(null),
                streams.feedOf(stream)
                        .flatMap(Feed::ends)
                        .flatMap(ends -> offsets.map(reached -> reached.lagBehind(ends)))
                        .orElse(null),
                progress.map(Progress::records).orElse(null),
                progress.map(Progress::badRecords).orElse(null),
                progress.map(Progress::committedAt)
                        .filter(millis -> millis > 0)
                        .map(Instant::ofEpochMilli)
                        .orElse(null),
                offsets.map(Offsets::toString).orElse(null),
                Strings.emptyToNull(stream.owner().user()),
                stream.options().sql());
    }
}
