package io.carbide.service.cli;

import io.carbide.ingest.LoadReport;
import io.carbide.ingest.MergeCounts;
import java.util.Locale;

/** Puts a load's report into words. */
final class LoadSummary {
    private LoadSummary() {}

    static String of(LoadReport report) {
        StringBuilder text = new StringBuilder();
        if (report.repeat()) {
            text.append("The label '")
                    .append(report.label())
                    .append("' is already committed, so nothing was loaded again. The first result:\n");
        }
        if (report.ddl() != null) {
            text.append(report.ddl()).append(";\n");
        }
        boolean wouldOnly = report.dryRun() && !report.repeat();
        if (!report.addedColumns().isEmpty()) {
            text.append(wouldOnly ? "Would add " : "Added ")
                    .append(count(report.addedColumns().size(), "column"))
                    .append(": ")
                    .append(String.join(", ", report.addedColumns()))
                    .append(".\n");
        }
        text.append(wouldOnly ? "Dry run: would load " : "Loaded ")
                .append(count(report.rows(), "row"))
                .append(" from ")
                .append(count(report.files(), "file"))
                .append(" into ");
        if (report.partitions() > 0) {
            text.append(count(report.partitions(), "partition")).append(" of ");
        }
        double seconds = Math.max(report.elapsedMs(), 1) / 1000.0;
        text.append(String.format(
                Locale.ROOT,
                "%s in %.1f s (%s/s).\n",
                report.table(),
                seconds,
                count(Math.round(report.rows() / seconds), "row")));
        MergeCounts merged = report.merged();
        if (merged != null) {
            String form = wouldOnly
                    ? "Would insert %d, update %d, delete %d and skip %d.\n"
                    : "Inserted %d, updated %d, deleted %d and skipped %d.\n";
            text.append(String.format(
                    Locale.ROOT, form, merged.inserted(), merged.updated(), merged.deleted(), merged.skipped()));
        }
        if (report.rowsRemoved() > 0) {
            text.append(wouldOnly ? "Would remove " : "Removed ")
                    .append(count(report.rowsRemoved(), "row"))
                    .append(" that the files replace.\n");
        }
        if (report.badRows() > 0) {
            text.append(wouldOnly ? "Would leave out " : "Left out ")
                    .append(count(report.badRows(), "bad row"))
                    .append(".\n");
        }
        return text.toString();
    }

    private static String count(long number, String thing) {
        return number + " " + thing + (number == 1 ? "" : "s");
    }
}
