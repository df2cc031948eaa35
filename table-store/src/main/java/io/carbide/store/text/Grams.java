package io.carbide.store.text;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * The hashes that stand for a text in a text index: one for each run of three, four and five characters, whatever their case. Short
 * runs serve short words, and long ones tell apart the numbers and ids of which a page has every short run. In Chinese, Japanese
 * and Korean one or two characters are a word, so those have runs of one to three, and several hashes for the shortest.
 *
 * <p>A hash depends only on its run, so a text has all the hashes of any part of it. They are stored, and must never change.
 */
public final class Grams {
    private static final char FIRST_IDEOGRAPH = '\u2E80';
    private static final long STEP = 0x9E3779B97F4A7C15L;
    private static final long MIX = 0xD6E8FEB86659FD93L;

    private Grams() {}

    public static void forEach(String text, IntConsumer hashes) {
        String folded = CaseFolding.fold(text);
        // The runs of each length that end at the character.
        long one = 0;
        long two = 0;
        long three = 0;
        long four = 0;
        for (int at = 0; at < folded.length(); at++) {
            char last = folded.charAt(at);
            long five = (four + last) * STEP;
            four = (three + last) * STEP;
            three = (two + last) * STEP;
            two = (one + last) * STEP;
            one = (1L + last) * STEP;
            if (at >= 2) {
                hashes.accept(hash(three));
            }
            if (last >= FIRST_IDEOGRAPH) {
                several(one, 4, hashes);
                several(two, at >= 1 ? 2 : 0, hashes);
            } else if (at >= 3) {
                hashes.accept(hash(four));
                if (at >= 4) {
                    hashes.accept(hash(five));
                }
            }
        }
    }

    private static void several(long run, int count, IntConsumer hashes) {
        for (int i = 0; i < count; i++) {
            hashes.accept(hash(run + i * MIX));
        }
    }

    private static int hash(long run) {
        return (int) ((run ^ run >>> Integer.SIZE) * MIX >>> Integer.SIZE);
    }

    /** Each once. A word that is too short has none. */
    public static int[] of(String word) {
        IntStream.Builder hashes = IntStream.builder();
        forEach(word, hashes);
        return hashes.build().distinct().toArray();
    }
}
