package io.carbide.stream;

import io.carbide.state.database.StateDatabase;
import java.time.Instant;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jdbi.v3.core.Handle;

/** The latest records that each stream could not load, in the state database. */
record BadRecords(StateDatabase state) {
    static final int KEPT = 1000;

    private static final int LONGEST_REASON = 1000;

    /** One of them. Its reason may quote a value. */
    record Entry(int partition, long offset, Instant foundAt, String reason) {}

    /** One that is found again, as after a failed commit, is listed once. */
    void add(String streamId, List<Entry> found) {
        if (found.isEmpty()) {
            return;
        }
        state.write(handle -> {
            long arrival = handle.select(
                            "SELECT coalesce(max(arrival), 0) FROM stream_bad_record WHERE stream_id = ?", streamId)
                    .mapTo(Long.class)
                    .one();
            for (Entry entry : found.subList(Math.max(0, found.size() - KEPT), found.size())) {
                handle.execute(
                        "DELETE FROM stream_bad_record WHERE stream_id = ? AND topic_partition = ? AND record_offset = ?",
                        streamId,
                        entry.partition(),
                        entry.offset());
                handle.execute(
                        "INSERT INTO stream_bad_record VALUES (?, ?, ?, ?, ?, ?)",
                        streamId,
                        entry.partition(),
                        entry.offset(),
                        ++arrival,
                        entry.foundAt().toEpochMilli(),
                        // PostgreSQL's text cannot hold a zero byte.
                        StringUtils.abbreviate(entry.reason().replace('\0', ' '), LONGEST_REASON));
            }
            handle.execute(
                    """
                    DELETE FROM stream_bad_record WHERE stream_id = ? AND arrival <= (
                        SELECT arrival FROM stream_bad_record WHERE stream_id = ? ORDER BY arrival DESC LIMIT 1 OFFSET ?)""",
                    streamId,
                    streamId,
                    KEPT);
        });
    }

    /** Oldest first. */
    List<Entry> of(String streamId) {
        return state.read(handle -> handle.select(
                        "SELECT topic_partition, record_offset, found_at, reason FROM stream_bad_record WHERE stream_id = ? ORDER BY arrival",
                        streamId)
                .map((row, context) -> new Entry(
                        row.getInt(1), row.getLong(2), Instant.ofEpochMilli(row.getLong(3)), row.getString(4)))
                .list());
    }

    void erase(String streamId) {
        if (!of(streamId).isEmpty()) {
            state.write(handle -> erase(handle, streamId));
        }
    }

    static void erase(Handle handle, String streamId) {
        handle.execute("DELETE FROM stream_bad_record WHERE stream_id = ?", streamId);
    }
}
