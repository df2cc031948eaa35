package io.carbide.ingest;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a load did. It is the HTTP call's reply and is stored with the commit, so its component names are public.
 *
 * @param repeat whether the label had been committed before, and this is the report of that load
 * @param rowsRemoved how many rows {@code --overwrite-where} replaced
 * @param merged what {@code --merge-on} made of the rows; null for a load without it
 * @param partitions how many of the table's partitions got rows; 0 for a table with none
 * @param cutTimestamps how many timestamps had digits finer than their column holds
 * @param ddl the statement that created the table, if this load did
 * @param addedColumns the name and type of each column that {@code --add-columns} added
 * @param rejects the text of the file of bad rows, if it was asked for; never stored
 */
public record LoadReport(
        String id,
        String table,
        @Nullable String label,
        boolean repeat,
        boolean dryRun,
        int files,
        long bytes,
        long rows,
        long badRows,
        long rowsRemoved,
        @Nullable MergeCounts merged,
        int partitions,
        long cutTimestamps,
        long elapsedMs,
        @Nullable String ddl,
        List<String> addedColumns,
        List<String> warnings,
        List<String> badRowExamples,
        @Nullable String rejects) {
    private static final String ERASED =
            "A PURGE of the table has erased this load's warnings and examples of bad rows";

    public LoadReport {
        // Reports that earlier releases stored have none.
        addedColumns = List.copyOf(Objects.requireNonNullElse(addedColumns, List.of()));
        warnings = List.copyOf(warnings);
        badRowExamples = List.copyOf(badRowExamples);
    }

    LoadReport repeated(boolean inDryRun) {
        return with(true, inDryRun, ddl, warnings, badRowExamples, rejects);
    }

    /** Without the texts that can quote a value. The statement that created the table is one of them. */
    LoadReport withoutValues() {
        List<String> notice = warnings.isEmpty() && badRowExamples.isEmpty() ? List.of() : List.of(ERASED);
        return with(repeat, dryRun, null, notice, List.of(), null);
    }

    LoadReport withRejects(String text) {
        return with(repeat, dryRun, ddl, warnings, badRowExamples, text);
    }

    /** The same load with the same counts. */
    private LoadReport with(
            boolean repeat,
            boolean dryRun,
            @Nullable String ddl,
            List<String> warnings,
            List<String> badRowExamples,
            @Nullable String rejects) {
        return new LoadReport(
                id,
                table,
                label,
                repeat,
                dryRun,
                files,
                bytes,
                rows,
                badRows,
                rowsRemoved,
                merged,
                partitions,
                cutTimestamps,
                elapsedMs,
                ddl,
                addedColumns,
                warnings,
                badRowExamples,
                rejects);
    }
}
