package io.carbide.store.summary;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbide.engine.sql.Clock;
import io.carbide.store.file.FileCache;
import io.carbide.store.file.PageBatch;
import io.carbide.store.file.SideFiles;
import io.carbide.store.file.SideKind;
import io.carbide.store.rollup.Effort;
import io.carbide.store.rollup.Groups;
import io.carbide.store.rollup.PageFeed;
import io.carbide.store.rollup.Rollup;
import io.carbide.store.rollup.StoredGroups;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collector;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The side files of a summary: each has the groups of one data file. A file is not summarized if it has too many, or if an
 * expression fails on one of its rows. Its side file then says only that, and queries read its rows.
 *
 * @param schema of the view's rows
 * @param checkedRollup fails on a text that may name the clock, as do the conditions
 */
public record SummaryKind(Summary summary, StructType schema, Rollup checkedRollup, List<Expression> checkedConditions)
        implements SideKind {
    static final int NOT_SUMMARIZED_BYTES = 1;

    /** Up to so many groups are kept however few rows they have. */
    private static final int FEW_GROUPS = 1000;

    private static final long MAX_BYTES = 32 << 20;

    private static final Cache<Summary, SummaryKind> COMPILED =
            Caffeine.newBuilder().executor(Runnable::run).maximumSize(1000).build();

    /** Refuses a summary that cannot be kept. */
    public static SummaryKind of(Summary summary, SparkSession session) {
        SummaryKind kind = COMPILED.getIfPresent(summary);
        if (kind == null) {
            kind = SummaryQuery.compile(summary, session);
            COMPILED.put(summary, kind);
        }
        return kind;
    }

    public Rollup rollup() {
        return checkedRollup.map(Clock::withoutChecks);
    }

    /** What a row must pass to be in the summary. */
    public List<Expression> conditions() {
        return checkedConditions.stream().map(Clock::withoutChecks).toList();
    }

    @Override
    public String name() {
        return summary.kind();
    }

    @Override
    public List<Column> sources(TableDefinition table) {
        return PageFeed.columnsFor(checkedRollup, checkedConditions, table.columns());
    }

    /** Empty if the file is not summarized, or its side file is missing or damaged. */
    public Optional<StoredGroups> read(DataFile file, FileCache cache) {
        return summary.bytesFor(file).isEmpty()
                ? Optional.empty()
                : SideFiles.readForReports(
                        file,
                        name(),
                        cache,
                        StoredGroups.class,
                        contents -> new StoredGroups(checkedRollup, contents),
                        StoredGroups::weight);
    }

    @Override
    public Collector newCollector(List<Column> columns, long maxRows) {
        return new GroupCollector(this, columns);
    }

    private static final class GroupCollector implements Collector {
        private final SQLConf conf;
        private final int[] positions;
        private final PageBatch pages;

        /** Both null once the file has been given up. */
        private @Nullable Groups groups;

        private @Nullable PageFeed feed;
        private long rows;

        GroupCollector(SummaryKind kind, List<Column> columns) {
            List<Column> sources = PageFeed.columnsFor(kind.checkedRollup, kind.checkedConditions, columns);
            Groups fresh = new Groups(kind.checkedRollup);
            conf = kind.summary.newConf();
            positions = sources.stream().mapToInt(columns::indexOf).toArray();
            pages = PageBatch.forGathering(sources);
            groups = fresh;
            feed = SQLConf.withExistingConf(
                    conf, () -> new PageFeed(fresh, kind.checkedConditions, sources, Effort.UNWATCHED));
        }

        @Override
        public void add(InternalRow row) {
            rows++;
            if (feed != null) {
                pages.gather(row, positions);
                if (pages.isFull()) {
                    addGathered();
                }
            }
        }

        private void addGathered() {
            pages.selectGathered();
            if (!SQLConf.withExistingConf(conf, this::tryAdd)
                    || requireNonNull(groups).bytes() > MAX_BYTES) {
                groups = null;
                feed = null;
            }
        }

        private boolean tryAdd() {
            try {
                requireNonNull(feed).add(pages);
                return true;
            } catch (Exception failsInQueriesToo) {
                // Spark throws checked exceptions that it does not declare. The write must not fail for a summary's
                // sake.
                return false;
            }
        }

        @Override
        public byte[] toBytes() throws IOException {
            if (feed != null) {
                addGathered();
            }
            return groups == null || groups.size() > Math.max(FEW_GROUPS, rows / 2)
                    ? new byte[NOT_SUMMARIZED_BYTES]
                    : StoredGroups.toBytes(groups);
        }
    }
}
