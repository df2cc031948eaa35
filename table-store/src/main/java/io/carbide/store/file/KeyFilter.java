package io.carbide.store.file;

import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Marks;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.Key;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * A Bloom filter of one column of one file, with all bits of a key in one word. It is only ever in memory, and is built once
 * lookups have read as many pages of the file in vain as building it reads. It covers marked rows too, so it serves every
 * version. Safe to share.
 */
final class KeyFilter {
    private static final int ROWS_PER_WORD = 4;
    private static final int BITS_OF_A_KEY = 6;
    private static final int LEAST_MISSES = 8;
    private static final int MISSES_AFTER_FAILURE = 10_000;

    /** A filter with no more bits set in a word, on average, is halved. That is so where keys repeat. */
    private static final int SPARSE_BITS = 10;

    private final AtomicLong misses = new AtomicLong();
    private final AtomicBoolean isTaken = new AtomicBoolean();
    private volatile long @Nullable [] complete;
    private volatile long @Nullable [] partial;
    private int blockletsAdded;

    static long hashOf(Key key) {
        if (key instanceof Key.Text text) {
            return XXH64.hashUnsafeBytes(text.bytes(), Platform.BYTE_ARRAY_OFFSET, text.bytes().length, 0);
        }
        return XXH64.hashLong(key instanceof Key.Whole whole ? whole.value() : key.stableHash(), 0);
    }

    /** What a key sets in its word. */
    static long bitsOf(long hash) {
        long bits = 0;
        for (int i = 0; i < BITS_OF_A_KEY; i++) {
            bits |= 1L << (hash >>> 6 * i);
        }
        return bits;
    }

    /** In half as many words, a key's place is half of this. */
    private static int placeOf(long hash, long[] words) {
        return (int) ((hash >>> Integer.SIZE) * words.length >>> Integer.SIZE);
    }

    /** @param bits as {@link #bitsOf} gives them for each hash */
    boolean mayHoldAny(long[] hashes, long[] bits) {
        long[] words = complete;
        if (words == null) {
            return true;
        }
        for (int i = 0; i < hashes.length; i++) {
            if ((words[placeOf(hashes[i], words)] & bits[i]) == bits[i]) {
                return true;
            }
        }
        return false;
    }

    /** Notes that the file was read in vain, and tells whether the filter should now be built. */
    boolean isDueAfterMiss(DataFile file) {
        return complete == null
                && misses.incrementAndGet() >= Math.max(LEAST_MISSES, file.rows() / DataFileWriter.PAGE_ROWS);
    }

    /** What the next step would add to {@link #weight}. */
    long bytesNeeded(DataFile file) {
        return partial == null ? (long) Long.BYTES * wordsFor(file) : 0;
    }

    private static int wordsFor(DataFile file) {
        int least = Math.toIntExact(file.rows() / ROWS_PER_WORD + 1);
        // A few more, so that it can be halved.
        int unit = Math.max(1, Integer.highestOneBit(least) / 16);
        return (least + unit - 1) / unit * unit;
    }

    /** Adds the next blocklet and gives its rows, unless another thread is at it. */
    long buildFurther(DataFile file, Column column, FileCache cache) {
        if (isTaken.getAndSet(true)) {
            return 0;
        }
        try {
            return complete == null ? addBlocklet(file, column, cache) : 0;
        } catch (RuntimeException e) {
            // The storage may come back, but lookups that it is not needed for must seldom wait for it.
            misses.set(-MISSES_AFTER_FAILURE);
            throw e;
        } finally {
            isTaken.set(false);
        }
    }

    private long addBlocklet(DataFile file, Column column, FileCache cache) {
        long[] begun = partial;
        long[] words = begun == null ? new long[wordsFor(file)] : begun;
        // It may have been dropped halfway.
        blockletsAdded = begun == null ? 0 : blockletsAdded;
        List<FilePart> parts = FilePart.matching(List.of(file.withMarks(Marks.NONE)), Constraint.TRUE, cache);
        FilePart part = parts.get(blockletsAdded);
        PageValues page = new PageValues(column);
        try (PartReader reader = new PartReader(part, List.of(), cache, PartReader.Keeps.NOTHING)) {
            while (reader.nextPage(Constraint.TRUE)) {
                reader.decode(page, null);
                add(page, reader.rowsInPage(), words);
            }
        }
        if (++blockletsAdded < parts.size()) {
            partial = words;
        } else {
            complete = shrunk(words);
            partial = null;
        }
        return part.rows();
    }

    private static void add(PageValues page, int rows, long[] words) {
        for (int row = 0; row < rows; row++) {
            if (!page.nulls.get(row)) {
                long hash = hashOf(page.keyAt(row));
                words[placeOf(hash, words)] |= bitsOf(hash);
            }
        }
    }

    private static long[] shrunk(long[] words) {
        long set = Arrays.stream(words).map(Long::bitCount).sum();
        if (words.length % 2 != 0 || set > (long) SPARSE_BITS * words.length) {
            return words;
        }
        long[] half = new long[words.length / 2];
        Arrays.setAll(half, i -> words[2 * i] | words[2 * i + 1]);
        return shrunk(half);
    }

    int weight() {
        long[] words = complete == null ? partial : complete;
        return words == null ? 0 : Long.BYTES * words.length;
    }

    /** Frees its memory, whoever still refers to it. */
    void drop() {
        complete = null;
        partial = null;
    }
}
