package io.carbide.engine;

import java.io.InputStream;
import net.jpountz.lz4.LZ4BlockInputStream;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.xxhash.XXHashFactory;
import org.apache.spark.SparkConf;
import org.apache.spark.io.LZ4CompressionCodec;

/**
 * Reads Spark's shuffles and spills with the native decompressor that checks its bounds. Spark asks for one that does not, in whose
 * place the mended lz4-java gives slow Java code.
 */
public final class NativeLz4Codec extends LZ4CompressionCodec {
    /** The one with which Spark writes. */
    private static final int CHECKSUM_SEED = 0x9747b28c;

    private final LZ4Factory codecs = LZ4Factory.fastestInstance();
    private final XXHashFactory checksums = XXHashFactory.fastestInstance();

    public NativeLz4Codec(SparkConf conf) {
        super(conf);
    }

    @Override
    public InputStream compressedInputStream(InputStream stored) {
        return LZ4BlockInputStream.newBuilder()
                .withDecompressor(codecs.safeDecompressor())
                .withChecksum(checksums.newStreamingHash32(CHECKSUM_SEED).asChecksum())
                // Spark joins streams end to end.
                .withStopOnEmptyBlock(false)
                .build(stored);
    }
}
