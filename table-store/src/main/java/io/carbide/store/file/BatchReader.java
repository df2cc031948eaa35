package io.carbide.store.file;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.carbide.store.table.Column;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.Constraint.Within;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Reads parts of files a page at a time, for Spark's scans and for lookups alike. It skips pages by their bounds and by
 * indexes, decodes the constraint's columns first, and decodes the others only where a row is left.
 * It never gives a marked row. A batch is valid until the next one is taken.
 */
public final class BatchReader extends com.google.common.collect.AbstractIterator<ColumnarBatch>
        implements AutoCloseable {
    private final ReadRequest request;
    private final List<FilePart> parts;
    private final FileCache cache;
    private final long rowLimit;
    private final Map<Integer, PageValues> values = new HashMap<>();
    private final Map<Within, RowSelector> selectors = new IdentityHashMap<>();
    private final Map<Constraint.Mentions, WordSelector> words = new HashMap<>();
    private final Set<Integer> decoded = new HashSet<>();
    private final List<PartnerFilter.Use> partners = new ArrayList<>();
    private final PartReader.Keeps keeps;
    private final PageBatch pages;

    private @Nullable PartReader part;
    private Consumer<FilePart> onMiss = missed -> {};
    private boolean hasPartGivenRows;
    private int nextPart;
    private long rowsRead;

    private BatchReader(ReadRequest request, List<FilePart> parts, PartReader.Keeps keeps, long rowLimit) {
        this(
                request,
                parts,
                keeps,
                rowLimit,
                !parts.isEmpty() && parts.get(0).file().folder().root().isObjectStore());
    }

    private BatchReader(
            ReadRequest request, List<FilePart> parts, PartReader.Keeps keeps, long rowLimit, boolean fetchesAhead) {
        this.request = request;
        this.keeps = keeps;
        this.parts = parts;
        if (fetchesAhead) {
            FetchPages ahead = new FetchPages(request, parts, keeps, rowLimit);
            cache = request.cache().fetchingAhead(file -> ahead.from(nextPart - 1));
        } else {
            cache = request.cache();
        }
        this.rowLimit = rowLimit;
        pages = new PageBatch(
                request.columns().stream().map(column -> valuesOf(column.id())).toList());
    }

    /** Reads to the end, and leaves the page cache to lookups. */
    public static BatchReader forScan(ReadRequest request, List<FilePart> parts) {
        return new BatchReader(request, parts, PartReader.Keeps.NOTHING, Long.MAX_VALUE);
    }

    /** Reads to the end, through the cache of decoded columns. */
    public static BatchReader forReport(ReadRequest request, List<FilePart> parts) {
        return new BatchReader(request, parts, PartReader.Keeps.COLUMNS, Long.MAX_VALUE);
    }

    /** Reads through the page cache, and stops early if the pages that it needs have more rows than the limit. */
    public static BatchReader forLookup(ReadRequest request, List<FilePart> parts, long rowLimit) {
        return new BatchReader(request, parts, PartReader.Keeps.PAGES, rowLimit);
    }

    /** @param listener is told of each part that turns out to have no row */
    public BatchReader onMiss(Consumer<FilePart> listener) {
        onMiss = listener;
        return this;
    }

    /** Stops at the pages where a lookup would find rows, and reads only its filter's columns. */
    static BatchReader forMatches(ReadRequest lookup, List<FilePart> parts, long rowLimit) {
        ReadRequest filter = new ReadRequest(
                lookup.tableColumns(), lookup.indexes(), List.of(), lookup.constraint(), lookup.cache());
        return new BatchReader(filter, parts, PartReader.Keeps.PAGES, rowLimit, false);
    }

    /** The filter is tried after the constraint, and before the other columns are decoded. */
    public void dropRowsBy(PartnerFilter filter) {
        partners.add(filter.new Use());
    }

    /** Is at the page of the batch that was taken last. */
    PartReader position() {
        return requireNonNull(part);
    }

    /** The batch that was taken last, by column. */
    public Batch pages() {
        return pages;
    }

    /** The rows in the pages that have been opened so far. */
    public long rowsRead() {
        return rowsRead;
    }

    public boolean hasStoppedEarly() {
        return rowsRead > rowLimit;
    }

    @Override
    protected @Nullable ColumnarBatch computeNext() {
        while (!hasStoppedEarly()) {
            if (part != null && part.nextPage(request.constraint())) {
                if (readPage(part)) {
                    hasPartGivenRows = true;
                    return pages.vectors();
                }
            } else if (part != null) {
                if (!hasPartGivenRows) {
                    onMiss.accept(part.part());
                }
                close();
            } else if (nextPart < parts.size()) {
                hasPartGivenRows = false;
                part = new PartReader(parts.get(nextPart++), request.indexes(), cache, keeps);
                part.skipUnless(request.constraint());
            } else {
                break;
            }
        }
        close();
        return endOfData();
    }

    private boolean readPage(PartReader reader) {
        rowsRead += reader.rowsInPage();
        decoded.clear();
        Selection selected = pages.selection();
        BitSet chosen = select(reader, request.constraint());
        reader.dropMarked(chosen);
        selected.set(chosen, reader.rowsInPage());
        for (PartnerFilter.Use filter : partners) {
            if (selected.count > 0 && filter.testsNextPage()) {
                filter.retain(decode(reader, filter.column(), selected), selected);
            }
        }
        if (selected.count == 0) {
            return false;
        }
        for (Column column : request.columns()) {
            decode(reader, column.id(), selected);
        }
        pages.vectors().setNumRows(selected.count);
        return true;
    }

    private BitSet select(PartReader reader, Constraint constraint) {
        int rows = reader.rowsInPage();
        if (constraint instanceof Within leaf) {
            if (!reader.pageMayHold(leaf)) {
                return new BitSet();
            }
            BitSet found = decoded.contains(leaf.column()) ? null : reader.search(leaf, valuesOf(leaf.column()));
            return found != null
                    ? found
                    : selectors
                            .computeIfAbsent(leaf, key -> new RowSelector(key.values()))
                            .select(decode(reader, leaf.column(), null), rows);
        }
        if (constraint instanceof Constraint.Mentions word) {
            return reader.pageMayMention(word)
                    ? words.computeIfAbsent(word, WordSelector::new).select(decode(reader, word.column(), null), rows)
                    : new BitSet();
        }
        boolean needsAll = constraint instanceof Constraint.AllOf;
        BitSet result = new BitSet(rows);
        result.set(0, rows, needsAll);
        for (Constraint inner : constraint.parts()) {
            if (!needsAll) {
                result.or(select(reader, inner));
            } else if (!result.isEmpty()) {
                result.and(select(reader, inner));
            }
        }
        return result;
    }

    private PageValues decode(PartReader reader, int columnId, @Nullable Selection wanted) {
        PageValues page = valuesOf(columnId);
        if (decoded.add(columnId)) {
            reader.decode(page, wanted);
        }
        return page;
    }

    private PageValues valuesOf(int columnId) {
        PageValues known = values.get(columnId);
        if (known == null) {
            known = new PageValues(requireNonNull(Iterables.find(
                    Iterables.concat(request.tableColumns(), request.columns()), column -> column.id() == columnId)));
            values.put(columnId, known);
        }
        return known;
    }

    @Override
    public void close() {
        if (part != null) {
            part.close();
            part = null;
        }
    }
}
