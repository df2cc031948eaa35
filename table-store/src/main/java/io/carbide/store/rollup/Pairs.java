package io.carbide.store.rollup;

import java.util.Arrays;

/** Numbers the distinct pairs of two numbers in the order in which they come. */
final class Pairs {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private long[] pairs = new long[16];

    /** A hash table of the pairs' numbers plus one, at most a quarter full. */
    private int[] slots = new int[64];

    private int size;

    /** Puts the number of each pair in place of its first part. */
    void number(int[] firsts, int[] seconds, int count) {
        for (int i = 0; i < count; i++) {
            long pair = (long) firsts[i] << Integer.SIZE | seconds[i];
            int slot = slotOf(pair);
            firsts[i] = slots[slot] == 0 ? add(pair, slot) : slots[slot] - 1;
        }
    }

    private int slotOf(long pair) {
        int mask = slots.length - 1;
        int slot = (int) (pair * GOLDEN_RATIO >>> Long.numberOfLeadingZeros(mask));
        while (slots[slot] != 0 && pairs[slots[slot] - 1] != pair) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private int add(long pair, int slot) {
        pairs[size] = pair;
        slots[slot] = ++size;
        if (size == pairs.length) {
            pairs = Arrays.copyOf(pairs, 2 * size);
            slots = new int[2 * slots.length];
            for (int number = 0; number < size; number++) {
                slots[slotOf(pairs[number])] = number + 1;
            }
        }
        return size - 1;
    }

    int size() {
        return size;
    }

    int first(int number) {
        return (int) (pairs[number] >>> Integer.SIZE);
    }

    int second(int number) {
        return (int) pairs[number];
    }
}
