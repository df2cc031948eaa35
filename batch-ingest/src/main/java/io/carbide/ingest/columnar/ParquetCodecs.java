package io.carbide.ingest.columnar;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.airlift.compress.Decompressor;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.brotli.BrotliCompressorInputStream;
import org.apache.parquet.format.CompressionCodec;

/** Unpacks the pages of a Parquet file, in memory that is bounded by what they really hold. */
final class ParquetCodecs {
    /** More than a byte of Snappy, LZ4 or LZO can stand for. */
    private static final int MOST_GROWTH = 256;

    private ParquetCodecs() {}

    /** @param size what the page's header claims */
    static byte[] unpack(CompressionCodec codec, byte[] packed, int size) {
        if (size == 0) {
            return new byte[0];
        }
        try {
            InputStream in = new ByteArrayInputStream(packed);
            byte[] bytes =
                    switch (codec) {
                        case UNCOMPRESSED -> packed;
                        case SNAPPY -> block(new SnappyDecompressor(), packed, size);
                        case LZ4_RAW -> block(new Lz4Decompressor(), packed, size);
                        // Writers disagree on what this name means, which is why the one above was added.
                        case LZ4 ->
                            isFramed(packed, size)
                                    ? framed(new Lz4Decompressor(), packed, size)
                                    : block(new Lz4Decompressor(), packed, size);
                        case LZO -> framed(new LzoDecompressor(), packed, size);
                        case GZIP -> stream(new GZIPInputStream(in), size);
                        case BROTLI -> stream(new BrotliCompressorInputStream(in), size);
                        case ZSTD -> stream(new ZstdInputStreamNoFinalizer(in, RecyclingBufferPool.INSTANCE), size);
                    };
            requireSize(bytes.length, size);
            return bytes;
        } catch (IOException | MalformedInputException | IllegalArgumentException e) {
            throw Unreadable.damaged("a page cannot be unpacked as " + codec);
        }
    }

    private static byte[] stream(InputStream unpacking, int size) throws IOException {
        try (unpacking) {
            // Asking for more reaches the stream's own checksum.
            return unpacking.readNBytes(size + 1);
        }
    }

    private static byte[] block(Decompressor codec, byte[] packed, int size) {
        byte[] bytes = room(packed, size);
        requireSize(codec.decompress(packed, 0, packed.length, bytes, 0, size), size);
        return bytes;
    }

    private static boolean isFramed(byte[] packed, int size) {
        ByteBuffer frame = ByteBuffer.wrap(packed);
        return packed.length > 2 * Integer.BYTES
                && Integer.toUnsignedLong(frame.getInt()) <= size
                && Integer.toUnsignedLong(frame.getInt()) <= frame.remaining();
    }

    /** Hadoop's framing: the unpacked size of a run, then its blocks, each after its own size. */
    private static byte[] framed(Decompressor codec, byte[] packed, int size) {
        byte[] bytes = room(packed, size);
        ByteBuffer in = ByteBuffer.wrap(packed);
        int filled = 0;
        while (filled < size) {
            long end = filled + Integer.toUnsignedLong(in.getInt());
            while (filled < end) {
                int length = in.getInt();
                filled += codec.decompress(packed, in.position(), length, bytes, filled, size - filled);
                in.position(in.position() + length);
            }
        }
        return bytes;
    }

    private static byte[] room(byte[] packed, int size) {
        if (size < 0 || size > (long) packed.length * MOST_GROWTH) {
            throw Unreadable.damaged("a page of %,d bytes claims to hold %,d".formatted(packed.length, size));
        }
        return new byte[size];
    }

    private static void requireSize(int found, int claimed) {
        if (found != claimed) {
            throw Unreadable.damaged("a page does not hold the %,d bytes that it claims".formatted(claimed));
        }
    }
}
