package io.carbide.store.report;

import com.google.common.collect.Multimaps;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.store.file.FileBounds;
import io.carbide.store.file.FilePart;
import io.carbide.store.file.ReadRequest;
import io.carbide.store.rollup.PageFeed;
import io.carbide.store.rollup.Rollup;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.scan.SummaryUse;
import io.carbide.store.scan.TableScan;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.summary.Conditions;
import io.carbide.store.summary.SummaryKeys;
import io.carbide.store.summary.SummaryMatch;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * Decides where each file's groups come from: the smallest summary that is exact for it, or else its index, or else its rows.
 *
 * @param source says what became of each summary
 */
public record RollupPlan(ScanSource source, List<Expression> filter, RollupWork work) {
    /**
     * Empty if it would evaluate, on the rows of a file, what may fail there and the query itself might not evaluate.
     *
     * @param filter that of the aggregation, with its values
     */
    public static Optional<RollupPlan> of(Aggregation aggregation, ScanSource pruned, List<Expression> filter) {
        TableScan scan = new TableScan(pruned, aggregation.columns());
        return new Planner(
                        aggregation,
                        pruned,
                        new Conditions(
                                filter.stream().map(scan::byColumnId).toList(),
                                pruned.snapshot().definition()))
                .plan();
    }

    private static final class Planner {
        private final Aggregation aggregation;
        private final ScanSource source;
        private final TableDefinition table;
        private final Conditions conditions;
        private final List<SummaryMatch> matches = new ArrayList<>();

        /** By the summary's name, why it does not serve some file. */
        private final Map<String, String> reasons = new HashMap<>();

        private final List<InternalRow> known = new ArrayList<>();
        private final List<RollupWork.Summarized> summarized = new ArrayList<>();
        private final List<FilePart> parts = new ArrayList<>();
        private int files;

        Planner(Aggregation aggregation, ScanSource source, Conditions conditions) {
            this.aggregation = aggregation;
            this.source = source.withConstraint(source.constraint().and(conditions.exact()));
            this.table = source.snapshot().definition();
            this.conditions = conditions;
        }

        Optional<RollupPlan> plan() {
            Rollup rollup = aggregation.rollup();
            if (onlyCountsRows()) {
                long rows = FileSet.rowsOf(source.files());
                // A group has at least one row, or a constant's max would not be NULL.
                known.addAll(rows == 0 ? List.of() : List.of(Expressions.row(rows)));
                aggregation.summaries().forEach(summary -> reasons.put(summary.name(), "the manifest has the count"));
            } else if (!placeFiles()) {
                return Optional.empty();
            }
            List<Expression> rest = conditions.rest();
            ReadRequest request = source.requestFor(PageFeed.columnsFor(rollup, rest, table.columns()));
            return Optional.of(new RollupPlan(
                    source.with(aggregation
                            .use()
                            .after(aggregation.summaries().stream()
                                    .map(this::verdictOn)
                                    .toList())),
                    aggregation.filter(),
                    new RollupWork(request, rollup, rest, known, summarized, parts)));
        }

        /** The manifest's count for a file without checksums has not been compared with its index. */
        private boolean onlyCountsRows() {
            return aggregation.onlyCountsRows()
                    && source.files().stream().allMatch(file -> file.data().isChecked());
        }

        private boolean placeFiles() {
            for (SummaryKeys summary : aggregation.summaries()) {
                try {
                    matches.add(new SummaryMatch(summary, aggregation.rollup(), conditions, table));
                } catch (SummaryMatch.Mismatch mismatch) {
                    reasons.put(summary.name(), mismatch.reason());
                }
            }
            Optional<IndexedGroup> indexed = conditions.rest().isEmpty() && IndexedGroup.mayGive(aggregation.rollup())
                    ? Optional.of(new IndexedGroup(aggregation.rollup(), table))
                    : Optional.empty();
            for (Map.Entry<DataFile, Collection<FilePart>> each :
                    Multimaps.index(source.parts(), FilePart::file).asMap().entrySet()) {
                files++;
                FileBounds file =
                        new FileBounds(each.getKey(), source.snapshot().cache());
                if (takesSummary(file)
                        || indexed.filter(index -> takesIndex(index, file)).isPresent()) {
                    continue;
                }
                if (aggregation.mayFailEarly() && matches.stream().noneMatch(match -> match.vouchesFor(file))) {
                    return false;
                }
                parts.addAll(each.getValue());
            }
            return true;
        }

        private boolean takesSummary(FileBounds file) {
            Optional<SummaryMatch> smallest = matches.stream()
                    .filter(match -> {
                        Optional<String> obstacle = match.obstacleIn(file);
                        obstacle.ifPresent(
                                reason -> reasons.putIfAbsent(match.keys().name(), reason));
                        return obstacle.isEmpty();
                    })
                    .min(Comparator.comparingLong(match ->
                            match.keys().kind().summary().bytesFor(file.file()).orElseThrow()));
            smallest.ifPresent(match -> summarized.add(
                    new RollupWork.Summarized(file.file(), match.keys().kind(), match.regrouping())));
            return smallest.isPresent();
        }

        private boolean takesIndex(IndexedGroup index, FileBounds file) {
            Optional<InternalRow> group = file.file().data().isChecked()
                            && file.file().marks().isEmpty()
                            && file.allSatisfy(conditions.exact())
                    ? index.of(file)
                    : Optional.empty();
            group.ifPresent(known::add);
            return group.isPresent();
        }

        private SummaryUse.Verdict verdictOn(SummaryKeys summary) {
            long served = summarized.stream()
                    .filter(each -> each.kind() == summary.kind())
                    .count();
            Optional<String> reason = Optional.ofNullable(reasons.get(summary.name()));
            if (served == 0 && (files > 0 || matches.isEmpty() || matches.get(0).keys() != summary)) {
                return SummaryUse.Verdict.unused(summary.name(), reason.orElse("a smaller one serves"));
            }
            return new SummaryUse.Verdict(
                    summary.name(),
                    true,
                    served + " of " + files + " files"
                            + reason.map(why -> "; for the others, " + why).orElse(""));
        }
    }

    @Override
    public String toString() {
        return source + ", Files: " + source.files().size() + ", From summaries: "
                + work.summarized().size()
                + ", From the index: " + work.known().size() + ", From rows: "
                + work.parts().stream().map(FilePart::file).distinct().count()
                + (filter.isEmpty() ? "" : ", Filter: " + filter);
    }
}
