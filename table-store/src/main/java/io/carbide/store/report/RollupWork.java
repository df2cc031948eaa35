package io.carbide.store.report;

import com.google.common.collect.Lists;
import io.carbide.store.file.FilePart;
import io.carbide.store.file.ReadRequest;
import io.carbide.store.rollup.Regrouping;
import io.carbide.store.rollup.Rollup;
import io.carbide.store.scan.ScanTasks;
import io.carbide.store.summary.SummaryKind;
import io.carbide.store.table.DataFile;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * A rollup of some files, or one task's part of that, with where each file's groups come from.
 *
 * @param conditions what a row must pass besides the request's constraint
 * @param known the groups that the manifest and the index have given
 * @param parts those whose rows are read
 */
public record RollupWork(
        ReadRequest request,
        Rollup rollup,
        List<Expression> conditions,
        List<InternalRow> known,
        List<Summarized> summarized,
        List<FilePart> parts)
        implements Serializable {
    /** A byte of a summary counts as a row. */
    private static final long ROWS_PER_TASK = 2_000_000;

    /** A file whose groups come from a summary. */
    public record Summarized(DataFile file, SummaryKind kind, Regrouping regrouping) implements Serializable {}

    public long rows() {
        return parts.stream().mapToLong(FilePart::rows).sum();
    }

    public long summaryBytes() {
        return summarized.stream()
                .mapToLong(each -> each.kind().summary().bytesFor(each.file()).orElse(0))
                .sum();
    }

    /** Whether one task does it in less time than a shuffle would take. */
    boolean isSmall() {
        return rows() + summaryBytes() <= ROWS_PER_TASK;
    }

    List<RollupWork> divide(int cores) {
        if (isSmall()) {
            return List.of(this);
        }
        List<RollupWork> tasks = new ArrayList<>();
        tasks.add(new RollupWork(request, rollup, conditions, known, List.of(), List.of()));
        ScanTasks.bySize(parts, cores)
                .forEach(some -> tasks.add(new RollupWork(request, rollup, conditions, List.of(), List.of(), some)));
        long summaryTasks =
                Math.min(cores * (1 + summaryBytes() / (ROWS_PER_TASK * cores)), 1 + summaryBytes() / ROWS_PER_TASK);
        Lists.partition(summarized, (int) (1 + summarized.size() / summaryTasks))
                .forEach(some -> tasks.add(
                        new RollupWork(request, rollup, conditions, List.of(), List.copyOf(some), List.of())));
        tasks.removeIf(task -> task.known.isEmpty() && task.summarized.isEmpty() && task.parts.isEmpty());
        return tasks;
    }
}
