package io.carbide.ingest.file;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Parquet's codecs, with Zstandard taken from the library that Spark ships: Parquet's own needs Hadoop's native code. */
final class ParquetCodecs implements CompressionCodecFactory {
    private final CodecFactory stock;

    ParquetCodecs(Configuration settings) {
        stock = new CodecFactory(settings, 0);
    }

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName codec) {
        return stock.getCompressor(codec);
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
        return codec == CompressionCodecName.ZSTD ? new Zstandard() : stock.getDecompressor(codec);
    }

    @Override
    public void release() {
        stock.release();
    }

    private static final class Zstandard implements BytesInputDecompressor {
        @Override
        public BytesInput decompress(BytesInput bytes, int size) throws IOException {
            return BytesInput.from(Zstd.decompress(bytes.toByteArray(), size));
        }

        @Override
        public void decompress(ByteBuffer input, int compressedSize, ByteBuffer output, int size) throws IOException {
            output.put(decompress(BytesInput.from(input.slice(input.position(), compressedSize)), size)
                    .toByteArray());
        }

        @Override
        public void release() {}
    }
}
