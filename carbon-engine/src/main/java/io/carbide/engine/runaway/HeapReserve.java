package io.carbide.engine.runaway;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A part of the heap that is set aside. The JVM clears soft references before it throws {@link OutOfMemoryError}, so
 * the loss of this one both tells that the heap is full and leaves every thread room while the cause is found.
 */
final class HeapReserve {
    static final long BYTES = Math.min(Runtime.getRuntime().maxMemory() / 6, 1L << 30);

    /** Small enough to need no region of its own. */
    private static final int CHUNK_BYTES = 64 << 10;

    private static final ReferenceQueue<List<byte[]>> LOST = new ReferenceQueue<>();

    private final SoftReference<List<byte[]>> chunks = new SoftReference<>(new ArrayList<>(), LOST);

    private HeapReserve() {}

    /** Empty if the heap has no room for so much. */
    static Optional<HeapReserve> tryTake(long bytes) {
        HeapReserve reserve = new HeapReserve();
        for (long taken = 0; taken < bytes; taken += CHUNK_BYTES) {
            if (!reserve.add(new byte[CHUNK_BYTES])) {
                return Optional.empty();
            }
        }
        return Optional.of(reserve);
    }

    /** Returns as soon as one is lost, or else after the limit. */
    static void awaitLoss(Duration limit) {
        try {
            LOST.remove(limit.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean add(byte[] chunk) {
        List<byte[]> kept = chunks.get();
        return kept != null && kept.add(chunk);
    }

    /** Asking also keeps the JVM from clearing it for lack of use. */
    boolean isLost() {
        return chunks.get() == null;
    }
}
