package io.carbide.ingest.columnar;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.format.Encoding;

/**
 * Checks the counts inside a page against the number of values that the page has. The library's decoders allocate what they
 * claim. Only the heads of runs and blocks are looked at.
 */
record ParquetCounts(int values) {
    /** Writers fill up their last run or block, which is far smaller than this. */
    private static final int PADDING = 1 << 16;

    /** Passes over the levels that start a page of the first version. */
    void checkLevels(ByteBuffer page, Encoding encoding, int highest) {
        int width = Integer.SIZE - Integer.numberOfLeadingZeros(highest);
        if (width > 0 && encoding == Encoding.RLE) {
            checkRuns(prefixed(page), width);
        } else {
            skip(page, ((long) values * width + Byte.SIZE - 1) / Byte.SIZE);
        }
    }

    void checkBareLevels(ByteBuffer levels, int highest) {
        if (highest > 0) {
            checkRuns(levels, Integer.SIZE - Integer.numberOfLeadingZeros(highest));
        }
    }

    void checkValues(ByteBuffer page, Encoding encoding) {
        if (!page.hasRemaining()) {
            return;
        }
        switch (encoding) {
            case PLAIN_DICTIONARY, RLE_DICTIONARY -> checkRuns(page, Byte.toUnsignedInt(page.get()));
            case RLE -> checkRuns(prefixed(page), 1);
            case DELTA_BINARY_PACKED, DELTA_LENGTH_BYTE_ARRAY -> checkDeltas(page);
            case DELTA_BYTE_ARRAY -> {
                checkDeltas(page);
                checkDeltas(page);
            }
            default -> {
                // The others count nothing.
            }
        }
    }

    private void checkRuns(ByteBuffer runs, int width) {
        for (long seen = 0; seen < values && runs.hasRemaining(); ) {
            long head = varint(runs);
            long count = head >>> 1;
            boolean isPacked = (head & 1) == 1;
            seen += isPacked ? requirePlausible(requirePlausible(count) * Byte.SIZE) : count;
            skip(runs, isPacked ? count * width : (width + Byte.SIZE - 1) / Byte.SIZE);
        }
    }

    private void checkDeltas(ByteBuffer page) {
        long block = requirePlausible(varint(page));
        long parts = requirePlausible(varint(page));
        long left = requirePlausible(varint(page)) - 1;
        if (parts == 0 || block < parts) {
            throw Unreadable.damaged("a page has blocks of no values");
        }
        varint(page);
        while (left > 0) {
            varint(page);
            int widths = page.position();
            skip(page, parts);
            for (int i = 0; i < parts && left > 0; i++, left -= block / parts) {
                skip(page, block / parts * Byte.toUnsignedInt(page.get(widths + i)) / Byte.SIZE);
            }
        }
    }

    private long requirePlausible(long count) {
        if (count < 0 || count > (long) values + PADDING) {
            throw Unreadable.damaged("a page of %,d values has a run of %,d".formatted(values, count));
        }
        return count;
    }

    private static ByteBuffer prefixed(ByteBuffer page) {
        int length = page.order(ByteOrder.LITTLE_ENDIAN).getInt();
        ByteBuffer part = page.slice(page.position(), length);
        skip(page, length);
        return part;
    }

    private static void skip(ByteBuffer bytes, long count) {
        bytes.position(bytes.position() + (int) Math.min(count, bytes.remaining()));
    }

    private static long varint(ByteBuffer bytes) {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes.get();
            value |= (long) (next & 0x7f) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }
}
