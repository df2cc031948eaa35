package io.carbide.store.file;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The strings of a page, of which any can be read alone. What they all begin with is held once.
 *
 * @param width that of each string's rest if all have the same, or else the greatest
 * @param starts where each rest begins and the last one ends, unless all have the same width
 * @param halves whether each byte of the rests is held in four bits, as its distance above the least, as digits can be
 */
record PackedTexts(byte[] prefix, int width, @Nullable PackedNumbers starts, byte[] rests, boolean halves, int least) {
    private static final int OVERHEAD = 80;
    private static final int HALF = 4;

    static PackedTexts of(PageValues page, int rows) {
        byte[] prefix = prefixOf(page, rows);
        long[] starts = new long[rows + 1];
        boolean hasNulls = !page.nulls.isEmpty();
        int width = 0;
        for (int row = 0; row < rows; row++) {
            int length = hasNulls && page.nulls.get(row) ? 0 : page.lengthAt(row) - prefix.length;
            starts[row + 1] = starts[row] + length;
            width = Math.max(width, length);
        }
        byte[] rests = new byte[(int) starts[rows]];
        byte[] text = page.text;
        int least = Byte.MAX_VALUE;
        int greatest = Byte.MIN_VALUE;
        for (int row = 0, to = 0; row < rows; row++) {
            for (int from = page.offsetAt(row) + prefix.length, end = (int) starts[row + 1]; to < end; to++) {
                byte each = text[from++];
                rests[to] = each;
                least = Math.min(least, each);
                greatest = Math.max(greatest, each);
            }
        }
        boolean halves = greatest - least < 1 << HALF;
        return new PackedTexts(
                prefix,
                width,
                rests.length == width * rows ? null : PackedNumbers.of(starts, rows + 1),
                halves ? halved(rests, least) : rests,
                halves,
                least);
    }

    private static byte[] prefixOf(PageValues page, int rows) {
        int first = page.nulls.nextClearBit(0);
        if (first >= rows) {
            return new byte[0];
        }
        int start = page.offsetAt(first);
        int length = page.lengthAt(first);
        byte[] text = page.text;
        for (int row = first; row < rows && length > 0; row++) {
            if (!page.nulls.get(row)) {
                int most = Math.min(length, page.lengthAt(row));
                int other = page.offsetAt(row);
                length = 0;
                while (length < most && text[start + length] == text[other + length]) {
                    length++;
                }
            }
        }
        return Arrays.copyOfRange(page.text, start, start + length);
    }

    private static byte[] halved(byte[] bytes, int least) {
        byte[] pairs = new byte[(bytes.length + 1) / 2];
        for (int i = 0; i < bytes.length; i++) {
            pairs[i >> 1] |= (byte) (bytes[i] - least << (i & 1) * HALF);
        }
        return pairs;
    }

    /** No string is longer. */
    int longest() {
        return prefix.length + width;
    }

    /** Gives the string's length. */
    int copy(int row, byte[] target, int at) {
        int start = starts == null ? row * width : (int) starts.get(row);
        int length = starts == null ? width : (int) starts.get(row + 1) - start;
        System.arraycopy(prefix, 0, target, at, prefix.length);
        if (halves) {
            for (int i = start, to = at + prefix.length; i < start + length; i++) {
                target[to++] = (byte) (least + (rests[i >> 1] >> (i & 1) * HALF & (1 << HALF) - 1));
            }
        } else {
            System.arraycopy(rests, start, target, at + prefix.length, length);
        }
        return prefix.length + length;
    }

    int weight() {
        return OVERHEAD + prefix.length + rests.length + (starts == null ? 0 : starts.weight());
    }
}
