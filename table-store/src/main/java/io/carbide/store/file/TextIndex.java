package io.carbide.store.file;

import com.google.common.primitives.Ints;
import io.carbide.state.storage.Location;
import io.carbide.store.remote.Range;
import io.carbide.store.remote.SideBySide;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Index;
import io.carbide.store.text.CaseFolding;
import io.carbide.store.text.Grams;
import io.carbide.store.values.Constraint.Mentions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * A side file that tells which pages may hold a word. Each span of rows, which is usually a page, has a Bloom filter of its
 * {@link Grams}, so the index can name too many pages but never too few. Filters of one size are stored slot by slot, so a search
 * reads one short run of bits for each hash and size, however large the file is.
 *
 * <pre>
 * int    the version of the case folding
 * int    the number of spans
 * int    two for each span: the row at which it ends, and the slots of its filter
 * bits   for each size of filter, ascending, and each of its slots: one for each span of that size, lowest bit first
 * </pre>
 */
final class TextIndex {
    /** More of a long word's hashes would rule out hardly any more pages. */
    private static final int MAX_HASHES = 32;

    private static final int FILES_AT_ONCE = 16;

    private record Search(Set<Mentions> words) {}

    /** For each word the pages, numbered through the file. */
    private record Found(Map<Mentions, BitSet> pages) {
        int weight() {
            return pages.entrySet().stream()
                    .mapToInt(each -> 100
                            + 2 * each.getKey().word().length()
                            + each.getValue().size() / Byte.SIZE)
                    .sum();
        }
    }

    /** The filters of one size, and where they begin. */
    private record Filters(int bits, List<Integer> spans, long offset) {
        long firstBitOf(int hash) {
            return offset * Byte.SIZE + (long) slotOf(hash, bits) * spans.size();
        }

        int bytesOf(int hash) {
            return (int) ((firstBitOf(hash) % Byte.SIZE + spans.size() + Byte.SIZE - 1) / Byte.SIZE);
        }
    }

    private final Location.Reader stored;
    private final boolean foldsAlike;
    private final int[] endRows;
    private final List<Filters> sizes = new ArrayList<>();

    TextIndex(Location.Reader stored) throws IOException {
        this.stored = stored;
        ByteBuffer start = stored.read(0, (int) headerBytes(0));
        foldsAlike = start.getInt() == CaseFolding.VERSION;
        endRows = new int[start.getInt()];
        ByteBuffer spans = stored.read(headerBytes(0), 2 * Integer.BYTES * endRows.length);
        SortedMap<Integer, List<Integer>> bySize = new TreeMap<>();
        for (int span = 0; span < endRows.length; span++) {
            endRows[span] = spans.getInt();
            bySize.computeIfAbsent(spans.getInt(), bits -> new ArrayList<>()).add(span);
        }
        long offset = headerBytes(endRows.length);
        for (Map.Entry<Integer, List<Integer>> size : bySize.entrySet()) {
            sizes.add(new Filters(size.getKey(), size.getValue(), offset));
            offset += (long) size.getKey() / Byte.SIZE * size.getValue().size();
        }
    }

    static long headerBytes(int spans) {
        return 2L * Integer.BYTES * (1 + spans);
    }

    static int slotOf(int hash, int bits) {
        return (int) (Integer.toUnsignedLong(hash) * bits >>> Integer.SIZE);
    }

    /** For each file and word, the pages that may hold it, numbered through the file. A word is left out where no index can tell. */
    static Map<DataFile, Map<Mentions, BitSet>> search(List<DataFile> files, Set<Mentions> words, FileCache cache) {
        Map<Integer, Set<Mentions>> byColumn =
                words.stream().collect(Collectors.groupingBy(Mentions::column, Collectors.toSet()));
        Map<DataFile, Map<Mentions, BitSet>> found = new ConcurrentHashMap<>();
        boolean areRemote =
                files.stream().anyMatch(file -> !file.folder().root().isLocal());
        try {
            SideBySide.run(files, areRemote ? FILES_AT_ONCE : 1, file -> {
                Map<Mentions, BitSet> pages = new HashMap<>();
                byColumn.forEach((column, some) ->
                        search(file, column, some, cache).ifPresent(result -> pages.putAll(result.pages())));
                found.put(file, pages);
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return found;
    }

    /** The result is kept, since the planning of one statement asks several times. */
    private static Optional<Found> search(DataFile file, int column, Set<Mentions> words, FileCache cache) {
        String kind = new IndexKind(Index.Kind.TEXT, column).name();
        int[] pageRows = Ints.concat(FileIndex.of(file, cache).rowsOfPages().toArray(int[][]::new));
        return SideFiles.readPartsCached(
                file,
                kind,
                cache,
                new Search(words),
                Found.class,
                reader -> {
                    TextIndex index = new TextIndex(reader);
                    if (StoredBytes.areCached(file)) {
                        Range whole = StoredBytes.sideOf(file, file.side(kind).orElseThrow())
                                .range();
                        cache.blocks().fetch(index.rangesFor(words, whole));
                    }
                    Map<Mentions, BitSet> pages = new HashMap<>();
                    for (Mentions word : words) {
                        pages.put(word, index.pagesWith(word.word(), pageRows));
                    }
                    return new Found(pages);
                },
                Found::weight);
    }

    private static int[] hashesOf(String word) {
        // In the order of their values they come from all over the word.
        return Arrays.stream(Grams.of(word)).sorted().limit(MAX_HASHES).toArray();
    }

    private List<Range> rangesFor(Set<Mentions> words, Range whole) {
        return words.stream()
                .flatMap(word -> Arrays.stream(hashesOf(word.word())).boxed())
                .flatMap(hash ->
                        sizes.stream().map(size -> whole.part(size.firstBitOf(hash) / Byte.SIZE, size.bytesOf(hash))))
                .toList();
    }

    /** @param pageRows how many rows each page of the file holds */
    BitSet pagesWith(String word, int[] pageRows) throws IOException {
        BitSet spans = spansWith(foldsAlike ? hashesOf(word) : new int[0]);
        BitSet pages = new BitSet();
        int span = spans.nextSetBit(0);
        int firstRow = 0;
        for (int page = 0; page < pageRows.length; firstRow += pageRows[page++]) {
            while (span >= 0 && endRows[span] <= firstRow) {
                span = spans.nextSetBit(span + 1);
            }
            pages.set(page, span == 0 || (span > 0 && endRows[span - 1] < firstRow + pageRows[page]));
        }
        return pages;
    }

    private BitSet spansWith(int[] hashes) throws IOException {
        BitSet spans = new BitSet();
        for (Filters size : sizes) {
            int count = size.spans().size();
            BitSet left = new BitSet();
            left.set(0, count);
            for (int i = 0; i < hashes.length && !left.isEmpty(); i++) {
                long first = size.firstBitOf(hashes[i]);
                int skipped = (int) (first % Byte.SIZE);
                left.and(BitSet.valueOf(stored.read(first / Byte.SIZE, size.bytesOf(hashes[i])))
                        .get(skipped, skipped + count));
            }
            left.stream().map(size.spans()::get).forEach(spans::set);
        }
        return spans;
    }
}
