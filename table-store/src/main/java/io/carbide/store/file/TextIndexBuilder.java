package io.carbide.store.file;

import io.carbide.store.text.CaseFolding;
import io.carbide.store.text.Grams;
import io.carbide.store.values.Key;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Builds a {@link TextIndex}. It holds the text of one span and the filters of the others. */
final class TextIndexBuilder implements IndexKind.KeyCollector {
    /** So a span is a page, unless long strings end pages early. */
    private static final int SPAN_ROWS = 1024;

    private static final int SPAN_BYTES = 1 << 20;

    /** Less than a fifth of the text. */
    private static final double BITS_PER_BYTE = 1.58;

    private static final int MIN_BITS = 256;

    /** The last span may be all of a small file, whose few rows repeat little. */
    private static final int MIN_BITS_OF_LAST = 8192;

    /** A filter with fewer than one bit set in so many is halved. */
    private static final int SPARSE = 16;

    /** Past this all filters are halved, and so skip fewer pages. Writing them takes as much memory again. */
    private static final long MAX_BYTES = 96 << 20;

    private record Span(int endRow, long[] filter) {
        int bits() {
            return filter.length * Long.SIZE;
        }
    }

    private final long maxBytes;
    private final List<Span> spans = new ArrayList<>();
    private final List<byte[]> texts = new ArrayList<>();
    private long textBytes;
    private long filterBytes;
    private int halvings;
    private int rows;

    TextIndexBuilder() {
        this(MAX_BYTES);
    }

    TextIndexBuilder(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    @Override
    public void add(@Nullable Key key) {
        if (rows > 0 && (rows % SPAN_ROWS == 0 || textBytes >= SPAN_BYTES)) {
            endSpan(MIN_BITS);
        }
        if (key instanceof Key.Text text) {
            texts.add(text.bytes());
            textBytes += text.bytes().length;
        }
        rows++;
    }

    private void endSpan(int minBits) {
        int allowed = (int) Math.max(minBits, (long) (textBytes * BITS_PER_BYTE) >> halvings);
        // Four sizes to each doubling, since a search reads the filters of each size apart.
        int bits = allowed & -(Integer.highestOneBit(allowed) >> 2);
        long[] full = new long[bits / Long.SIZE];
        IntConsumer set = hash -> {
            int slot = TextIndex.slotOf(hash, bits);
            full[slot >>> 6] |= 1L << slot;
        };
        texts.forEach(text -> Grams.forEach(new String(text, StandardCharsets.UTF_8), set));
        texts.clear();
        textBytes = 0;
        Span span = new Span(rows, full);
        long used = Arrays.stream(full).map(Long::bitCount).sum();
        while (span.bits() >= 2 * minBits && used * SPARSE < span.bits()) {
            span = halved(span);
        }
        spans.add(span);
        filterBytes += span.bits() / Byte.SIZE;
        if (filterBytes > maxBytes) {
            spans.replaceAll(each -> each.bits() >= 2 * MIN_BITS ? halved(each) : each);
            filterBytes =
                    spans.stream().mapToLong(each -> each.bits() / Byte.SIZE).sum();
            halvings = Math.min(halvings + 1, Integer.SIZE);
        }
    }

    /** Two neighbouring slots become one, which is where {@link TextIndex#slotOf} then looks. */
    private static Span halved(Span span) {
        long[] half = new long[span.filter().length / 2];
        BitSet.valueOf(span.filter()).stream().forEach(slot -> half[slot >>> 7] |= 1L << (slot >>> 1));
        return new Span(span.endRow(), half);
    }

    @Override
    public byte[] toBytes() {
        endSpan(MIN_BITS_OF_LAST);
        ByteBuffer header = ByteBuffer.allocate(Math.toIntExact(TextIndex.headerBytes(spans.size()) + filterBytes));
        header.putInt(CaseFolding.VERSION).putInt(spans.size());
        SortedMap<Integer, List<long[]>> bySize = new TreeMap<>();
        for (Span span : spans) {
            header.putInt(span.endRow()).putInt(span.bits());
            bySize.computeIfAbsent(span.bits(), bits -> new ArrayList<>()).add(span.filter());
        }
        int start = header.position();
        for (List<long[]> filters : bySize.values()) {
            start = writeBySlot(filters.toArray(long[][]::new), header.array(), start);
        }
        return header.array();
    }

    /** Takes 64 slots at a time, so that what it writes stays in the processor's cache. Tells where it ended. */
    private static int writeBySlot(long[][] filters, byte[] target, int start) {
        int at = start;
        for (int word = 0; word < filters[0].length; word++) {
            for (int span = 0; span < filters.length; span++) {
                for (long slots = filters[span][word]; slots != 0; slots &= slots - 1) {
                    int bit = Long.numberOfTrailingZeros(slots) * filters.length + span;
                    target[at + (bit >>> 3)] |= (byte) (1 << (bit & 7));
                }
            }
            at += filters.length * Long.BYTES;
        }
        return at;
    }
}
