package io.carbide.insight.diagnosis;

import io.carbide.store.scan.ScanSource;
import java.util.List;
import java.util.Optional;

/** What a statement leaves behind for history, which works it out later and on a thread of its own. */
public interface Trace {
    Trace NONE = ofScans(List.of());

    /**
     * @param isSelection whether it only took rows from one table, as a lookup does
     * @param profile present if Spark had work to do
     */
    record Report(List<TableUse> tables, boolean isSelection, List<Finding> findings, Optional<Profile> profile) {}

    /** Waits a moment for Spark's last reports on the statement's tasks, and tells whether they have come. */
    default boolean settle() {
        return true;
    }

    /** @param runningMs the statement's time, without that in the queue */
    Report report(long runningMs);

    /** For a direct report, whose snapshots must still be pinned. */
    static Trace ofReport(List<ScanSource> scans, long rowsScanned) {
        List<TableUse> uses = scans.stream()
                .map(scan -> TableUse.measured(scan, List.of(), rowsScanned))
                .toList();
        return runningMs -> new Report(uses, false, List.of(), Optional.empty());
    }

    /** For any other statement that Spark had no part in. It costs that statement nothing. */
    static Trace ofScans(List<ScanSource> scans) {
        return runningMs ->
                new Report(scans.stream().map(TableUse::brief).toList(), false, List.of(), Optional.empty());
    }
}
