package io.carbide.store.file;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimap;
import com.google.common.collect.Sets;
import io.carbide.state.error.CarbideException;
import io.carbide.store.remote.Range;
import io.carbide.store.remote.SideBySide;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Index;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * Fetches from an object store what a {@link BatchReader} is about to read, for many blocklets and columns at once. A page is
 * found through its column's header, so that takes rounds of requests:
 *
 * <ol>
 *   <li>the checksums, and the headers of the filter's columns;
 *   <li>those columns' pages, where their bounds allow a match;
 *   <li>the other columns' headers, in the blocklets with a match;
 *   <li>their pages.
 * </ol>
 *
 * A scan takes every page whose bounds allow a match for one that has it. This only fills the cache, so it changes no answer.
 */
final class FetchPages {
    private static final int PARTS_AT_ONCE = 64;

    /** Bounds what a scan fetches in vain if it stops early. */
    private static final long ROWS_OF_A_SCAN = 1 << 20;

    private final ReadRequest request;
    private final List<FilePart> parts;
    private final PartReader.Keeps keeps;
    private final long rowLimit;

    /** The parts before this one have had their turn. */
    private int end;

    FetchPages(ReadRequest request, List<FilePart> parts, PartReader.Keeps keeps, long rowLimit) {
        this.request = request;
        this.parts = parts;
        this.keeps = keeps;
        this.rowLimit = rowLimit;
    }

    /** Fetches for a part and some that follow it, unless that has been done. */
    void from(int first) {
        if (first < end) {
            return;
        }
        end = first;
        long rows = 0;
        while (end < Math.min(parts.size(), first + PARTS_AT_ONCE) && (isLookup() || rows < ROWS_OF_A_SCAN)) {
            rows += parts.get(end++).rows();
        }
        try {
            fetchFor(parts.subList(first, end).stream()
                    .filter(part -> StoredBytes.areCached(part.file()))
                    .toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (CarbideException damaged) {
            // The reader reports it, if it gets that far.
            LoggerFactory.getLogger(FetchPages.class).debug("Cannot fetch ahead", damaged);
        }
    }

    private boolean isLookup() {
        return keeps == PartReader.Keeps.PAGES;
    }

    private void fetchFor(List<FilePart> some) throws IOException {
        Set<Integer> filtered = request.constraint().columns();
        Set<Integer> given = request.columns().stream().map(Column::id).collect(Collectors.toSet());
        Set<Integer> first = isLookup() ? filtered : Sets.union(filtered, given);
        // An executor has yet to read the indexes.
        FileCache indexes = FetchTogether.indexes(Lists.transform(some, FilePart::file), request.cache());
        some.forEach(part -> FileIndex.of(part.file(), indexes));

        // They hold no file open, and so need no closing.
        List<PartReader> readers = some.stream()
                .map(part -> new PartReader(part, request.indexes(), request.cache(), keeps))
                .collect(Collectors.toCollection(ArrayList::new));
        if (request.indexes().stream()
                .anyMatch(index -> index.kind() == Index.Kind.ROWS && filtered.contains(index.column()))) {
            SideBySide.run(readers, PARTS_AT_ONCE, reader -> reader.skipUnless(request.constraint()));
            readers.removeIf(PartReader::isAtEnd);
        }
        fetch(readers.stream()
                .flatMap(reader -> Stream.concat(checksumsOf(reader.part().file()), reader.headersOf(first))));
        fetch(candidatesOf(readers, first).stream());
        if (isLookup()) {
            Multimap<FilePart, Integer> matches = matchesIn(readers);
            readers.removeIf(reader -> !matches.containsKey(reader.part()));
            fetch(readers.stream().flatMap(reader -> reader.headersOf(given)));
            fetch(readers.stream().flatMap(reader -> matches.get(reader.part()).stream()
                    .flatMap(page -> reader.bytesOf(given, page))));
        }
    }

    private static Stream<Range> checksumsOf(DataFile file) {
        return file.side(CheckedReader.CHECKSUMS).stream()
                .map(side -> StoredBytes.sideOf(file, side).range());
    }

    private Set<Range> candidatesOf(List<PartReader> readers, Set<Integer> columns) {
        Set<Range> ranges = new LinkedHashSet<>();
        long rows = 0;
        for (PartReader reader : readers) {
            while (rows <= rowLimit && reader.nextPage(request.constraint())) {
                rows += reader.rowsInPage();
                reader.bytesOf(columns, reader.page()).forEach(ranges::add);
            }
        }
        return ranges;
    }

    /** The pages that have a row for the lookup. */
    private Multimap<FilePart, Integer> matchesIn(List<PartReader> readers) {
        Multimap<FilePart, Integer> matches = ArrayListMultimap.create();
        try (BatchReader filter =
                BatchReader.forMatches(request, Lists.transform(readers, PartReader::part), rowLimit)) {
            filter.forEachRemaining(batch ->
                    matches.put(filter.position().part(), filter.position().page()));
        }
        return matches;
    }

    private void fetch(Stream<Range> ranges) throws IOException {
        request.cache().blocks().fetch(ranges.toList());
    }
}
