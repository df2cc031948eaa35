package io.carbide.store.file;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.carbide.store.table.DataFile;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.Constraint.Mentions;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * One blocklet of a file: the unit in which a scan is divided among tasks.
 *
 * @param rows those of its pages that no text index has ruled out
 * @param words for those that a text index has looked up, the blocklet's pages that may hold them
 */
public record FilePart(DataFile file, int blocklet, int rows, Map<Mentions, BitSet> words) implements Serializable {
    public FilePart(DataFile file, int blocklet, int rows) {
        this(file, blocklet, rows, Map.of());
    }

    /** The parts of these files whose bounds and text indexes allow a row that satisfies the constraint. */
    public static List<FilePart> matching(List<DataFile> files, Constraint constraint, FileCache cache) {
        List<FilePart> parts = new ArrayList<>();
        FileCache indexes = FetchTogether.indexes(files, cache);
        files.forEach(file -> parts.addAll(FileIndex.of(file, indexes).partsMatching(file, constraint)));
        Set<Mentions> words = constraint.mentions();
        if (!words.isEmpty()) {
            Map<DataFile, Map<Mentions, BitSet>> found = TextIndex.search(
                    parts.stream().map(FilePart::file).distinct().toList(), words, cache);
            parts.replaceAll(part -> part.narrowedTo(
                    requireNonNull(found.get(part.file())), constraint, FileIndex.of(part.file(), cache)));
            parts.removeIf(part -> part.rows() == 0);
        }
        return parts;
    }

    private FilePart narrowedTo(Map<Mentions, BitSet> pagesOfFile, Constraint constraint, FileIndex index) {
        int[] pageRows = index.blocklet(blocklet).info().getNumberOfRowsPerPage();
        int first = IntStream.range(0, blocklet)
                .map(earlier -> index.blocklet(earlier).info().getNumberOfRowsPerPage().length)
                .sum();
        Map<Mentions, BitSet> own =
                Map.copyOf(Maps.transformValues(pagesOfFile, pages -> pages.get(first, first + pageRows.length)));
        FilePart whole = new FilePart(file, blocklet, rows, own);
        int left = IntStream.range(0, pageRows.length)
                .filter(page -> constraint.mayHold(
                        leaf -> index.mayHold(index.blocklet(blocklet), leaf), word -> whole.mayMention(word, page)))
                .map(page -> pageRows[page])
                .sum();
        return new FilePart(file, blocklet, left, own);
    }

    boolean mayMention(Mentions word, int page) {
        BitSet pages = words.get(word);
        return pages == null || pages.get(page);
    }

    /** About what its rows take of the file. */
    public long bytes() {
        return file.bytes() * rows / file.rows();
    }
}
