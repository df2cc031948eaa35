package io.carbide.store.write;

import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.UnsafeAlignedOffset;

/** Rows that lie one after another in an array, each after its length. */
final class RowBuffer {
    private static final int LENGTH_BYTES = UnsafeAlignedOffset.getUaoSize();

    private final byte[] bytes;
    private int end;

    RowBuffer(int capacity) {
        bytes = new byte[capacity];
    }

    /** The room that a row takes. */
    static int bytesOf(UnsafeRow row) {
        return LENGTH_BYTES + row.getSizeInBytes();
    }

    /** Makes a row stand for the one at an offset of some such array, and tells the offset of the next. */
    static int point(UnsafeRow row, byte[] bytes, int offset) {
        long address = (long) Platform.BYTE_ARRAY_OFFSET + offset;
        int length = UnsafeAlignedOffset.getSize(bytes, address);
        row.pointTo(bytes, address + LENGTH_BYTES, length);
        return offset + LENGTH_BYTES + length;
    }

    boolean hasRoomFor(UnsafeRow row) {
        return bytesOf(row) <= bytes.length - end;
    }

    /** Adds a row for which there is room, and tells its offset. */
    int add(UnsafeRow row) {
        int offset = end;
        Objects.checkFromIndexSize(offset, bytesOf(row), bytes.length);
        long address = (long) Platform.BYTE_ARRAY_OFFSET + offset;
        UnsafeAlignedOffset.putSize(bytes, address, row.getSizeInBytes());
        row.writeToMemory(bytes, address + LENGTH_BYTES);
        end += bytesOf(row);
        return offset;
    }

    byte[] bytes() {
        return bytes;
    }

    int end() {
        return end;
    }

    void clear() {
        end = 0;
    }
}
