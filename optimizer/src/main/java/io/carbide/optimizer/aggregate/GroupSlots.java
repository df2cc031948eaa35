package io.carbide.optimizer.aggregate;

import java.util.Arrays;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the groups of a {@link FewGroupsExec}, for its generated code. Each key of a row is one step down a tree, from
 * {@link #ROOT}, and the slot reached by the last is the row's group.
 */
public final class GroupSlots {
    public static final int ROOT = -1;
    public static final int CAPACITY = 4096;
    static final int MAX_KEYS = 8;

    /** Stand in for the length of a key that is no text. */
    private static final int NUMBER = -1;

    private static final int NULL = -2;
    private static final int TABLE_BITS = 14;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** One more than a slot's number, or 0 where there is none. */
    private final short[] table = new short[1 << TABLE_BITS];
    /** A number, or the first bytes of a text. */
    private final long[] heads = new long[CAPACITY];
    /** The slot above, and the key's length. */
    private final long[] shapes = new long[CAPACITY];

    private final @Nullable UTF8String[] texts = new UTF8String[CAPACITY];
    private final @Nullable UTF8String[] recentTexts = new UTF8String[CAPACITY];
    private final int[] recentParents = new int[CAPACITY];
    private final int[] recentSlots = new int[CAPACITY];
    private int size;

    public int find(int parent, boolean isNull, long number) {
        return find(parent, isNull ? NULL : NUMBER, isNull ? 0 : number, null);
    }

    public int find(int parent, boolean isNull, UTF8String text) {
        if (isNull) {
            return find(parent, NULL, 0, null);
        }
        // A scan gives the same object for each row that holds a word of a dictionary, which spares reading the bytes.
        int at = System.identityHashCode(text.getBaseObject()) + parent & recentTexts.length - 1;
        if (recentTexts[at] != text || recentParents[at] != parent) {
            recentTexts[at] = text;
            recentParents[at] = parent;
            recentSlots[at] =
                    find(parent, text.numBytes(), text.getPrefix(), text.numBytes() > Long.BYTES ? text : null);
        }
        return recentSlots[at];
    }

    private int find(int parent, int length, long head, @Nullable UTF8String longText) {
        long shape = (long) length << Integer.SIZE | parent + 1;
        long mixed =
                (head ^ head >>> Integer.SIZE) * GOLDEN_RATIO + shape + (longText == null ? 0 : longText.hashCode());
        for (int at = (int) (mixed * GOLDEN_RATIO >>> Long.SIZE - TABLE_BITS); ; at = at + 1 & table.length - 1) {
            int slot = table[at] - 1;
            if (slot < 0) {
                heads[size] = head;
                shapes[size] = shape;
                // Not clone(), which shares a buffer that the text fills.
                texts[size] = longText == null ? null : longText.copy();
                table[at] = (short) (size + 1);
                return size++;
            }
            if (heads[slot] == head && shapes[slot] == shape && (longText == null || longText.equals(texts[slot]))) {
                return slot;
            }
        }
    }

    public int size() {
        return size;
    }

    /** Whether another row may need more slots than are left. */
    public boolean isFull() {
        return size > CAPACITY - MAX_KEYS;
    }

    public void clear() {
        Arrays.fill(table, (short) 0);
        Arrays.fill(recentTexts, null);
        size = 0;
    }
}
