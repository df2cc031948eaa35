package io.carbide.store.file;

import io.carbide.state.error.CarbideException;
import io.carbide.store.file.CheckedReader.Window;
import io.carbide.store.remote.Range;
import io.carbide.store.table.Column;
import io.carbide.store.table.Index;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.Constraint.Within;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.FailableFunction;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;

/** A cursor over the pages of one blocklet. It opens the file only when something is not cached. */
final class PartReader implements AutoCloseable {
    /** A scan reads this much of a column at a time, since each read from HDFS is a request. */
    private static final int READ_AHEAD = 256 << 10;

    /** Where a text index leaves less than one row in so many, only the wanted pages are read. */
    private static final int SPARSE = 4;

    /** What a reader keeps for later ones. */
    enum Keeps {
        NOTHING,
        /** Each page that it reads, as a {@link KeptPage}. */
        PAGES,
        /** The numbers of each column that it reads, for the whole blocklet. */
        COLUMNS
    }

    private record ChunkName(int blocklet, int position) {}

    private record PageName(int blocklet, int page) {}

    private record DecodedColumn(List<DecodedPage> pages) {
        int weight() {
            return pages.stream().mapToInt(DecodedPage::weight).sum();
        }
    }

    private final FilePart part;
    private final FileIndex index;
    private final List<Index> indexes;
    private final FileCache cache;
    private final Keeps keeps;
    private final boolean isSparse;
    private final int[] pageRows;
    private final PeekableIntIterator marked;
    private final @Nullable ColumnChunk[] chunks;
    private final @Nullable Window[] windows;
    private final @Nullable DecodedColumn[] decoded;
    private final Map<Within, Optional<int[]>> indexedRows = new IdentityHashMap<>(2);

    private @Nullable StoredBytes stored;
    private @Nullable CheckedReader channel;

    /** What the cache has of the current page, by the columns' positions. It is copied before it is changed. */
    private @Nullable KeptPage @Nullable [] kept;

    private boolean isKeptChanged;
    private int page = -1;
    private long firstRow;

    PartReader(FilePart part, List<Index> indexes, FileCache cache, Keeps keeps) {
        this.cache = cache;
        this.part = part;
        this.index = FileIndex.of(part.file(), cache);
        this.indexes = indexes;
        this.isSparse = part.rows() < index.blocklet(part.blocklet()).info().getNumberOfRows() / SPARSE;
        // A file without checksums may yet be replaced by a sound copy.
        this.keeps = keeps == Keeps.COLUMNS && (isSparse || !part.file().data().isChecked()) ? Keeps.NOTHING : keeps;
        this.pageRows = index.blocklet(part.blocklet()).info().getNumberOfRowsPerPage();
        this.firstRow = index.blocklet(part.blocklet()).firstRow();
        this.marked = part.file().marks().iterator();
        this.chunks = new ColumnChunk[index.columnIds().size()];
        this.windows = new Window[chunks.length];
        this.decoded = new DecodedColumn[chunks.length];
    }

    /** Moves to the end if the row indexes rule out the whole blocklet. */
    void skipUnless(Constraint constraint) {
        int rows = index.blocklet(part.blocklet()).info().getNumberOfRows();
        if (!constraint.mayHold(leaf -> rowIndexAllows(leaf, rows))) {
            page = pageRows.length;
        }
    }

    /** Moves to the next page that may hold a row which satisfies the constraint. */
    boolean nextPage(Constraint constraint) {
        moveTo(page + 1);
        while (page < pageRows.length && !constraint.mayHold(this::pageMayHold, this::pageMayMention)) {
            int next = page + 1;
            for (Constraint conjunct :
                    constraint instanceof Constraint.AllOf ? constraint.parts() : List.of(constraint)) {
                if (conjunct instanceof Within leaf && index.positionOf(leaf.column()) >= 0) {
                    next = Math.max(next, chunk(index.positionOf(leaf.column())).skipTo(page, leaf.values()));
                }
            }
            moveTo(next);
        }
        return page < pageRows.length;
    }

    private void moveTo(int later) {
        leavePage();
        for (; page < Math.min(later, pageRows.length); page++) {
            firstRow += page < 0 ? 0 : pageRows[page];
        }
    }

    private void leavePage() {
        if (kept != null && isKeptChanged) {
            cache.keepPages(part.file(), new PageName(part.blocklet(), page), kept);
        }
        kept = null;
        isKeptChanged = false;
    }

    private @Nullable KeptPage[] kept() {
        if (kept == null) {
            @Nullable KeptPage[] cached = cache.pages(part.file(), new PageName(part.blocklet(), page));
            kept = cached == null ? new KeptPage[chunks.length] : cached;
        }
        return kept;
    }

    private void keep(int position, KeptPage form) {
        @Nullable KeptPage[] own = isKeptChanged ? kept() : kept().clone();
        own[position] = form;
        kept = own;
        isKeptChanged = true;
    }

    /** The page's rows that pass a leaf, if they can be found without decoding it. That overwrites the values. */
    @Nullable
    BitSet search(Within leaf, PageValues values) {
        int position = index.positionOf(leaf.column());
        if (keeps == Keeps.PAGES
                && position >= 0
                && kept()[position] instanceof KeptPage.Packed packed
                && packed.canSearch(leaf.values())) {
            prepare(values, position, packed);
            return packed.search(leaf.values(), values);
        }
        return null;
    }

    private void prepare(PageValues values, int position, KeptPage.Packed packed) {
        values.prepare(packed.rows(), packed.hasDictionary() ? chunk(position).dictionary() : null);
    }

    boolean isAtEnd() {
        return page >= pageRows.length;
    }

    int rowsInPage() {
        return pageRows[page];
    }

    /** Takes the page's marked rows out of a selection. */
    void dropMarked(BitSet selected) {
        marked.advanceIfNeeded((int) firstRow);
        while (marked.hasNext() && marked.peekNext() < firstRow + rowsInPage()) {
            selected.clear(marked.next() - (int) firstRow);
        }
    }

    boolean pageMayHold(Within leaf) {
        int position = index.positionOf(leaf.column());
        if (position < 0) {
            return leaf.values().hasNull();
        }
        return rowIndexAllows(leaf, rowsInPage()) && chunk(position).mayHold(page, leaf.values());
    }

    boolean pageMayMention(Constraint.Mentions word) {
        return part.mayMention(word, page);
    }

    private boolean rowIndexAllows(Within leaf, int rowCount) {
        if (indexes.isEmpty()) {
            return true;
        }
        Optional<int[]> rows = indexedRows.computeIfAbsent(leaf, this::findRows);
        if (rows.isEmpty()) {
            return true;
        }
        int found = Arrays.binarySearch(rows.get(), (int) firstRow);
        int next = found >= 0 ? found : -found - 1;
        return next < rows.get().length && rows.get()[next] < firstRow + rowCount;
    }

    private Optional<int[]> findRows(Within leaf) {
        boolean isIndexed =
                indexes.stream().anyMatch(each -> each.kind() == Index.Kind.ROWS && each.column() == leaf.column());
        return isIndexed ? RowIndex.find(part.file(), leaf.column(), leaf.values(), cache) : Optional.empty();
    }

    /** @param wanted the rows to fill in at least, or null for all */
    void decode(PageValues values, @Nullable Selection wanted) {
        try {
            decodeOrFail(values, wanted);
        } catch (IOException | RuntimeException e) {
            throw failure(e);
        }
    }

    private RuntimeException failure(Exception cause) {
        if (cause instanceof RuntimeException unchecked
                && (part.file().data().isChecked() || cause instanceof CarbideException)) {
            return unchecked;
        }
        IOException problem = cause instanceof IOException read ? read : new Flaw.Undecodable(cause);
        return Flaw.failure(cache.table(), part.file(), Flaw.Part.DATA, problem);
    }

    private void decodeOrFail(PageValues values, @Nullable Selection wanted) throws IOException {
        if (values.column().id() == Column.FILE.id()) {
            values.fillWith(UTF8String.fromString(part.file().name()), rowsInPage());
            return;
        }
        if (values.column().id() == Column.ROW.id()) {
            values.fillCountingFrom(firstRow, rowsInPage());
            return;
        }
        int position = index.positionOf(values.column().id());
        if (position < 0) {
            values.fillWithNulls(rowsInPage());
            return;
        }
        if (keeps == Keeps.COLUMNS) {
            values.prepare(rowsInPage(), chunk(position).dictionary());
            if (values.isNumbered()) {
                decodedColumn(position, values.column()).pages().get(page).read(wanted, values);
                return;
            }
        }
        int from = wanted == null ? 0 : wanted.rows[0];
        int to = wanted == null ? rowsInPage() : wanted.rows[wanted.count - 1] + 1;
        if (keeps != Keeps.PAGES) {
            decodeStored(position, page, from, to, values);
        } else if (kept()[position] instanceof KeptPage.Packed packed) {
            prepare(values, position, packed);
            packed.read(wanted, values);
        } else {
            decodeAndKeep(position, from, to, values);
        }
    }

    private void decodeAndKeep(int position, int from, int to, PageValues values) throws IOException {
        ColumnChunk chunk = chunk(position);
        KeptPage.Stored known = (KeptPage.Stored) kept()[position];
        byte[] bytes = known != null
                ? known.bytes()
                : read(file ->
                        file.read(chunk.offsetOf(page), chunk.lengthOf(page)).array());
        if (known == null ? cache.hasRoomForPages() : known.mayPack()) {
            chunk.decode(page, bytes, 0, 0, rowsInPage(), values);
            keep(
                    position,
                    KeptPage.Packed.suits(values, rowsInPage())
                            ? KeptPage.Packed.of(values, rowsInPage())
                            : new KeptPage.Stored(bytes, false));
            return;
        }
        chunk.decode(page, bytes, 0, from, to, values);
        if (known == null) {
            keep(position, new KeptPage.Stored(bytes, true));
        }
    }

    private DecodedColumn decodedColumn(int position, Column column) throws IOException {
        DecodedColumn known = decoded[position];
        if (known == null) {
            known = cache.decoded(
                    part.file(),
                    new ChunkName(part.blocklet(), position),
                    DecodedColumn.class,
                    () -> decodeAll(position, new PageValues(column)),
                    DecodedColumn::weight);
            decoded[position] = known;
        }
        return known;
    }

    private DecodedColumn decodeAll(int position, PageValues scratch) throws IOException {
        List<DecodedPage> pages = new ArrayList<>();
        for (int rows : pageRows) {
            decodeStored(position, pages.size(), 0, rows, scratch);
            pages.add(DecodedPage.of(scratch, rows));
        }
        windows[position] = null;
        return new DecodedColumn(pages);
    }

    private void decodeStored(int position, int page, int from, int to, PageValues values) throws IOException {
        ColumnChunk chunk = chunk(position);
        long offset = chunk.offsetOf(page);
        int length = chunk.lengthOf(page);
        Window window = windows[position];
        if (window == null || offset + length > window.offset() + window.bytes().length) {
            window = read(file -> file.readAround(offset, windowAt(chunk, page)));
            windows[position] = window;
        }
        chunk.decode(page, window.bytes(), (int) (offset - window.offset()), from, to, values);
    }

    ColumnChunk chunk(int position) {
        ColumnChunk chunk = chunks[position];
        if (chunk == null) {
            try {
                chunk = cache.metadata(
                        part.file(),
                        new ChunkName(part.blocklet(), position),
                        ColumnChunk.class,
                        () -> read(file -> new ColumnChunk(file, index, part.blocklet(), position)),
                        ColumnChunk::weight);
            } catch (IOException | RuntimeException e) {
                throw failure(e);
            }
            chunks[position] = chunk;
        }
        return chunk;
    }

    private int windowAt(ColumnChunk chunk, int page) {
        int ahead = isSparse ? 0 : READ_AHEAD;
        return (int) Math.min(chunk.end() - chunk.offsetOf(page), Math.max(chunk.lengthOf(page), ahead));
    }

    private <T> T read(FailableFunction<CheckedReader, T, IOException> use) throws IOException {
        if (channel == null) {
            channel = CheckedReader.open(part.file(), cache);
        }
        CheckedReader open = channel;
        return stored().unlessCopyIsDamaged(cache, () -> use.apply(open));
    }

    /** A lookup whose pages are all in memory never needs the file's path. */
    private StoredBytes stored() {
        if (stored == null) {
            stored = StoredBytes.dataOf(part.file());
        }
        return stored;
    }

    FilePart part() {
        return part;
    }

    int page() {
        return page;
    }

    /** Where the headers of those of these columns lie that the file has. */
    Stream<Range> headersOf(Set<Integer> columns) {
        FileIndex.Blocklet blocklet = index.blocklet(part.blocklet());
        Range file = stored().range();
        return positionsOf(columns)
                .map(position -> file.part(blocklet.headerOffset(position), blocklet.headerLength(position)));
    }

    /** What decoding a page of them would read. */
    Stream<Range> bytesOf(Set<Integer> columns, int wanted) {
        Range file = stored().range();
        return positionsOf(columns).map(this::chunk).map(chunk -> switch (keeps) {
            case PAGES -> file.part(chunk.offsetOf(wanted), chunk.lengthOf(wanted));
            case NOTHING -> file.part(chunk.offsetOf(wanted), windowAt(chunk, wanted));
            case COLUMNS -> file.part(chunk.offsetOf(0), chunk.end() - chunk.offsetOf(0));
        });
    }

    private Stream<Integer> positionsOf(Set<Integer> columns) {
        return columns.stream().map(index::positionOf).filter(position -> position >= 0);
    }

    @Override
    public void close() {
        leavePage();
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
