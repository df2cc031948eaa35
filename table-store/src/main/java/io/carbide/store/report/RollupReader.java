package io.carbide.store.report;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.carbide.store.file.BatchReader;
import io.carbide.store.file.FetchTogether;
import io.carbide.store.file.FileBounds;
import io.carbide.store.file.FileCache;
import io.carbide.store.file.FilePart;
import io.carbide.store.file.ReadRequest;
import io.carbide.store.rollup.Effort;
import io.carbide.store.rollup.Groups;
import io.carbide.store.rollup.PageFeed;
import io.carbide.store.rollup.Regrouping;
import io.carbide.store.rollup.SummaryFeed;
import io.carbide.store.table.DataFile;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Does a rollup's work and gives its groups. Once they are many it passes them on and starts again, so its memory is bounded. */
public final class RollupReader extends com.google.common.collect.AbstractIterator<InternalRow>
        implements AutoCloseable {
    private static final int MAX_GROUPS = 100_000;
    private static final long MAX_BYTES = 16 << 20;

    private final RollupWork work;
    private final BiFunction<ReadRequest, List<FilePart>, BatchReader> open;
    private final Effort effort;
    private final FileCache summaries;
    private final Iterator<RollupWork.Summarized> summarized;
    private final Map<DataFile, List<FilePart>> unread = new LinkedHashMap<>();
    private Iterator<InternalRow> ready;
    private @Nullable BatchReader pages;
    private long rowsInPages;

    /** @param open gives a reader of one file's parts */
    public RollupReader(RollupWork work, BiFunction<ReadRequest, List<FilePart>, BatchReader> open, Effort effort) {
        this.work = work;
        this.open = open;
        this.effort = effort;
        this.summarized = work.summarized().iterator();
        Set<String> kinds =
                work.summarized().stream().map(each -> each.kind().name()).collect(Collectors.toSet());
        this.summaries = FetchTogether.sideFiles(
                Lists.transform(work.summarized(), RollupWork.Summarized::file),
                kinds::contains,
                work.request().cache());
        this.ready = work.known().iterator();
        work.parts().forEach(this::readLater);
    }

    private void readLater(FilePart part) {
        unread.computeIfAbsent(part.file(), file -> new ArrayList<>()).add(part);
    }

    @Override
    protected @Nullable InternalRow computeNext() {
        while (!ready.hasNext() && hasWork()) {
            ready = nextGroups().iterator();
        }
        return ready.hasNext() ? ready.next() : endOfData();
    }

    /** Of the pages that have been opened so far; a summary has none. */
    public long rowsInPages() {
        return rowsInPages;
    }

    private boolean hasWork() {
        return summarized.hasNext() || pages != null || !unread.isEmpty();
    }

    private Groups nextGroups() {
        Groups groups = new Groups(work.rollup());
        Map<Regrouping, SummaryFeed> feeds = new IdentityHashMap<>();
        PageFeed feed = new PageFeed(groups, work.conditions(), work.request().columns(), effort);
        while (hasWork() && groups.size() < MAX_GROUPS && groups.bytes() < MAX_BYTES) {
            if (summarized.hasNext()) {
                RollupWork.Summarized next = summarized.next();
                addSummary(next, feeds.computeIfAbsent(next.regrouping(), way -> new SummaryFeed(groups, way, effort)));
            } else if (pages == null) {
                openNextFile();
            } else {
                addPage(pages, feed);
            }
        }
        return groups;
    }

    /** A side file that cannot be read costs only time. */
    private void addSummary(RollupWork.Summarized next, SummaryFeed feed) {
        ReadRequest request = work.request();
        next.kind().read(next.file(), summaries).ifPresentOrElse(feed::add, () -> FilePart.matching(
                        List.of(next.file()), request.constraint(), request.cache())
                .forEach(this::readLater));
    }

    private void openNextFile() {
        DataFile file = unread.keySet().iterator().next();
        ReadRequest request = work.request();
        pages = open.apply(
                request.with(new FileBounds(file, request.cache()).simplify(request.constraint())),
                requireNonNull(unread.remove(file)));
    }

    private void addPage(BatchReader reader, PageFeed feed) {
        long before = reader.rowsRead();
        boolean hasPage = reader.hasNext();
        rowsInPages += reader.rowsRead() - before;
        effort.read(reader.rowsRead() - before);
        if (hasPage) {
            reader.next();
            feed.add(reader.pages());
        } else {
            close();
        }
    }

    @Override
    public void close() {
        if (pages != null) {
            pages.close();
            pages = null;
        }
    }
}
