package io.carbide.store.manifest;

import io.carbide.state.Json;
import io.carbide.state.database.StateDatabase;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;

/** The last check of each table. It is kept by the table's id, and no restore changes it. */
public record LastChecks(StateDatabase state) {
    /**
     * What a check found. Its component names are stored.
     *
     * @param version the one that was read; a repair that takes files out makes the next
     * @param problemsLeft those that the check did not repair
     */
    public record Outcome(
            String user, long version, long problems, boolean repaired, long problemsLeft, long rowsLost) {}

    /** One check that came to its end. */
    public record Check(Instant began, Outcome outcome) {}

    /** A slow check does not replace one that began after it, which may have repaired what it found. */
    public void record(String table, Check check) {
        long began = check.began().toEpochMilli();
        state.write(handle -> handle.execute(
                "UPDATE stored_table SET checked_at = ?, check_outcome = ? WHERE id = ? AND coalesce(checked_at, 0) <= ?",
                began,
                Json.write(check.outcome()),
                table,
                began));
    }

    public Map<String, Check> byTableId() {
        return state.read(handle -> handle.select(
                        "SELECT id, checked_at, check_outcome FROM stored_table WHERE checked_at IS NOT NULL")
                .map((row, context) -> Map.entry(
                        row.getString(1),
                        new Check(Instant.ofEpochMilli(row.getLong(2)), Json.read(row.getString(3), Outcome.class))))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }
}
