package io.carbide.ingest.columnar;

import com.google.common.io.LittleEndianDataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.commons.codec.digest.XXHash32;

/**
 * Unpacks one frame of LZ4, which is Feather's usual compression. pyarrow's blocks refer to those before them. lz4-java refuses
 * that, and Commons Compress takes several times as long as all the rest of a load.
 */
final class Lz4Frame extends InputStream {
    private static final int MARK = 0x184D2204;
    private static final int HAS_BLOCK_CHECKSUMS = 0x10;
    private static final int HAS_SIZE = 0x08;
    private static final int HAS_CHECKSUM = 0x04;
    /** How far back a match can reach. */
    private static final int HISTORY_BYTES = 64 * 1024;

    private static final int SHORTEST_MATCH = 4;
    private static final int LONGER = 15;

    private final LittleEndianDataInputStream in;
    private final int flags;
    private final int blockBytes;
    private final XXHash32 checksum = new XXHash32();
    private final byte[] window;
    private int position;
    private int end;
    private boolean ended;

    /** @param size what the frame is said to hold */
    Lz4Frame(InputStream packed, int size) throws IOException {
        this.in = new LittleEndianDataInputStream(packed);
        if (in.readInt() != MARK) {
            throw damaged();
        }
        this.flags = in.readUnsignedByte();
        this.blockBytes = 1 << (8 + 2 * (in.readUnsignedByte() >> 4 & 7));
        this.window = new byte[Math.min(size, HISTORY_BYTES + blockBytes)];
        in.skipNBytes((has(HAS_SIZE) ? Long.BYTES : 0) + 1);
    }

    private boolean has(int flag) {
        return (flags & flag) != 0;
    }

    @Override
    public int read() throws IOException {
        return fill() ? window[position++] & 0xff : -1;
    }

    @Override
    public int read(byte[] target, int offset, int most) throws IOException {
        if (!fill()) {
            return -1;
        }
        int count = Math.min(most, end - position);
        System.arraycopy(window, position, target, offset, count);
        position += count;
        return count;
    }

    private boolean fill() throws IOException {
        while (position == end && !ended) {
            int head = in.readInt();
            ended = head == 0;
            if (!ended) {
                nextBlock(head);
            } else if (has(HAS_CHECKSUM) && in.readInt() != (int) checksum.getValue()) {
                throw Unreadable.damaged("a buffer does not match its checksum");
            }
        }
        return position < end;
    }

    /** @param head the block's length, with the top bit set if it is not packed */
    private void nextBlock(int head) throws IOException {
        int length = head & Integer.MAX_VALUE;
        if (length > blockBytes) {
            throw damaged();
        }
        byte[] block = new byte[length];
        in.readFully(block);
        in.skipNBytes(has(HAS_BLOCK_CHECKSUMS) ? Integer.BYTES : 0);
        position = Math.min(end, HISTORY_BYTES);
        System.arraycopy(window, end - position, window, 0, position);
        end = position;
        ByteBuffer packed = ByteBuffer.wrap(block).order(ByteOrder.LITTLE_ENDIAN);
        if (head < 0) {
            copyLiterals(packed, length);
        }
        while (packed.hasRemaining()) {
            int token = packed.get() & 0xff;
            copyLiterals(packed, lengthOf(token >> 4, packed));
            if (packed.hasRemaining()) {
                copyMatch(packed.getShort() & 0xffff, lengthOf(token & LONGER, packed) + SHORTEST_MATCH);
            }
        }
        if (has(HAS_CHECKSUM)) {
            checksum.update(window, position, end - position);
        }
    }

    private static int lengthOf(int first, ByteBuffer packed) {
        int length = first;
        for (boolean goesOn = first == LONGER; goesOn; ) {
            int more = packed.get() & 0xff;
            length += more;
            goesOn = more == 0xff;
        }
        return length;
    }

    private void copyLiterals(ByteBuffer packed, int length) {
        if (length > Math.min(packed.remaining(), window.length - end)) {
            throw damaged();
        }
        packed.get(window, end, length);
        end += length;
    }

    /** Byte by byte, since a match may overlap what it writes. */
    private void copyMatch(int distance, int length) {
        if (distance == 0 || distance > end || length > window.length - end) {
            throw damaged();
        }
        for (int stop = end + length; end < stop; end++) {
            window[end] = window[end - distance];
        }
    }

    private static Unreadable damaged() {
        return Unreadable.damaged("a buffer cannot be unpacked as LZ4");
    }
}
