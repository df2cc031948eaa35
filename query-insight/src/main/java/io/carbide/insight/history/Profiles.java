package io.carbide.insight.history;

import io.carbide.engine.spi.Result;
import io.carbide.engine.statement.Viewer;
import io.carbide.insight.diagnosis.Profile;
import io.carbide.router.event.HistoryConfig;
import io.carbide.state.Json;
import io.carbide.state.database.StateDatabase;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.RowFactory;
import org.jdbi.v3.core.Handle;

/** {@code system.query_profiles}: the plans and stages of the latest statements that Spark ran. */
final class Profiles {
    private static final int MAX_PROFILES = 2000;
    private static final int MAX_STAGES = 200;
    private static final String COLUMNS =
            """
            id STRING, started_at TIMESTAMP, `user` STRING, planning_ms BIGINT,
            plan ARRAY<STRUCT<depth: INT, operator: STRING, detail: STRING, row_count: BIGINT>>,
            stages ARRAY<STRUCT<work: STRING, start_ms: BIGINT, elapsed_ms: BIGINT, tasks: INT, task_ms: BIGINT,
                cpu_ms: BIGINT, longest_task_ms: BIGINT, shuffled_rows: BIGINT, most_rows: BIGINT, spilled_bytes: BIGINT>>""";

    /** The names of the components are part of the stored format. */
    record Stored(String id, long startedAt, String user, Profile profile) {
        /** A plan takes the rights that EXPLAIN takes. */
        boolean isShownTo(Viewer viewer) {
            return viewer.seesWorkOf(user)
                    && profile.tables().stream().allMatch(table -> viewer.readsTable(table.database(), table.table()));
        }
    }

    private Profiles() {}

    static void append(Handle handle, List<Stored> profiles, HistoryConfig config) {
        if (profiles.isEmpty()) {
            return;
        }
        profiles.forEach(stored -> handle.execute(
                "INSERT INTO statement_profile VALUES (?, ?, ?)", stored.id(), stored.startedAt(), Json.write(stored)));
        handle.select(
                        "SELECT started_at FROM statement_profile ORDER BY started_at DESC LIMIT 1 OFFSET ?",
                        Math.min(MAX_PROFILES, config.maxStatements()))
                .mapTo(Long.class)
                .findOne()
                .ifPresent(surplus -> expire(handle, surplus + 1));
    }

    static void expire(Handle handle, long oldestKept) {
        handle.execute("DELETE FROM statement_profile WHERE started_at < ?", oldestKept);
    }

    static Stream<Stored> newestFirst(StateDatabase state) {
        return state
                .read(handle -> handle.select("SELECT profile FROM statement_profile ORDER BY started_at DESC")
                        .mapTo(String.class)
                        .list())
                .stream()
                .map(json -> Json.read(json, Stored.class));
    }

    static Result tableOf(Stream<Stored> profiles) {
        Result.Builder table = Result.table(COLUMNS);
        profiles.forEach(stored -> table.row(
                stored.id(),
                Instant.ofEpochMilli(stored.startedAt()),
                stored.user(),
                stored.profile().planningMs(),
                stored.profile().plan().stream()
                        .map(line -> RowFactory.create(line.depth(), line.name(), line.detail(), line.rows()))
                        .toArray(),
                stored.profile().stages().stream()
                        .limit(MAX_STAGES)
                        .map(stage -> RowFactory.create(
                                stage.work(),
                                stage.startMs(),
                                stage.elapsedMs(),
                                stage.tasks(),
                                stage.taskMs(),
                                stage.cpuMs(),
                                stage.longestTaskMs(),
                                stage.rows(),
                                stage.mostRows(),
                                stage.spilledBytes()))
                        .toArray()));
        return table.build();
    }
}
