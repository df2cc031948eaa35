package io.carbide.benchmark;

import com.google.common.util.concurrent.Uninterruptibles;
import io.carbide.service.client.RemoteResult;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Waits for Carbide to finish merging and analyzing a table's files, which would otherwise take CPU from whoever is timed next. */
final class BackgroundCompaction {
    /** Merging starts once a table has been quiet for 30 seconds, and a round shows only when it commits. */
    private static final Duration SETTLED_AFTER = Duration.ofSeconds(75);

    private BackgroundCompaction() {}

    /** Returns when no partition has more than one file, or the counts have stopped changing. */
    static void awaitSettled(ServerPeer carbide, String table) {
        List<Long> files = filesByPartition(carbide, table);
        Instant changed = Instant.now();
        while (Collections.max(files) > 1 && Instant.now().isBefore(changed.plus(SETTLED_AFTER))) {
            Uninterruptibles.sleepUninterruptibly(1, TimeUnit.SECONDS);
            List<Long> now = filesByPartition(carbide, table);
            if (!now.equals(files)) {
                files = now;
                changed = Instant.now();
            }
        }
        // Does at once what would otherwise be done in the background.
        carbide.query("ANALYZE TABLE " + table + " COMPUTE STATISTICS FOR ALL COLUMNS");
        Progress.say(table + " has settled with "
                + files.stream().mapToLong(Long::longValue).sum() + " files");
    }

    private static List<Long> filesByPartition(ServerPeer carbide, String table) {
        try (RemoteResult partitions = carbide.stream("SHOW PARTITIONS " + table, List.of())) {
            int column = partitions.columnNames().indexOf("files");
            return partitions.toList().stream()
                    .map(row -> row.required(column).asLong())
                    .toList();
        }
    }
}
