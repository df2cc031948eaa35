package io.carbide.store.file;

import com.google.common.math.LongMath;

/** Numbers of which any can be read alone. Each is a count of steps above the least, in as few bits as the greatest needs. */
record PackedNumbers(long least, long step, int bits, long[] words) {
    private static final int OVERHEAD = 56;

    /** @param count at least one */
    static PackedNumbers of(long[] numbers, int count) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            least = Math.min(least, numbers[i]);
            greatest = Math.max(greatest, numbers[i]);
        }
        // A span that overflows is right if taken without a sign, and cannot be divided.
        long span = greatest - least;
        long step = Math.max(1, span);
        for (int i = 0; i < count && step > 1; i++) {
            long rest = (numbers[i] - least) % step;
            step = rest == 0 ? step : LongMath.gcd(step, rest);
        }
        int bits = Long.SIZE - Long.numberOfLeadingZeros(span / step);
        long[] words = new long[(int) ((long) count * bits / Long.SIZE) + 2];
        for (int i = 0, at = 0; i < count; i++, at += bits) {
            long steps = step == 1 ? numbers[i] - least : (numbers[i] - least) / step;
            words[at >>> 6] |= steps << at;
            words[(at >>> 6) + 1] |= steps >>> 1 >>> ~at;
        }
        return new PackedNumbers(least, step, bits, words);
    }

    long get(int index) {
        int at = index * bits;
        long steps = words[at >>> 6] >>> at | words[(at >>> 6) + 1] << 1 << ~at;
        return least + step * (bits == Long.SIZE ? steps : steps & (1L << bits) - 1);
    }

    int weight() {
        return OVERHEAD + Long.BYTES * words.length;
    }
}
