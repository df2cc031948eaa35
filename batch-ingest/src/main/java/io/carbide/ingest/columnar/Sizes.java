package io.carbide.ingest.columnar;

/** The stated limits of what a file may claim. They keep a reader's memory bounded. */
final class Sizes {
    static final int FOOTER_BYTES = 256 << 20;
    static final int PAGE_BYTES = 256 << 20;
    static final int BATCH_BYTES = 1 << 30;
    private static final int DEPTH = 100;

    private Sizes() {}

    /** @param what as in "a page" */
    static int require(String what, long claimed, int most) {
        if (claimed < 0) {
            throw Unreadable.damaged(what + " has a negative size");
        }
        if (claimed > most) {
            throw new Unreadable(
                    "%s claims %,d bytes, and the limit is %,d MiB. The file is damaged, or must be written in smaller pieces"
                            .formatted(what, claimed, most >> 20));
        }
        return (int) claimed;
    }

    static void requireDepth(int depth) {
        if (depth > DEPTH) {
            throw new Unreadable("its types are nested more than " + DEPTH + " deep");
        }
    }
}
