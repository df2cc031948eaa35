package io.carbide.ingest.file;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** How a text file is packed. */
enum Compression {
    NONE,
    GZIP,
    ZSTD;

    /** A frame of data, or one to be skipped, with which the parallel compressor starts. */
    private static final Pattern ZSTD_FRAME = Pattern.compile("\\(\u00b5/\u00fd|[P-_]\\*M\u0018");

    static Compression of(String firstBytes) {
        if (firstBytes.startsWith("\u001f\u008b")) {
            return GZIP;
        }
        return ZSTD_FRAME.matcher(firstBytes).lookingAt() ? ZSTD : NONE;
    }

    /** @param stored a file's bytes from its start, or from anywhere if it is not packed */
    InputStream unpack(InputStream stored) throws IOException {
        InputStream buffered = new BufferedInputStream(stored, InputFile.BUFFER_BYTES);
        try {
            return switch (this) {
                case NONE -> buffered;
                // Unlike the JDK's, this stream fails on damage after the first member instead of ending there.
                case GZIP -> new GzipCompressorInputStream(buffered, true);
                case ZSTD -> new ZstdInputStreamNoFinalizer(buffered);
            };
        } catch (IOException e) {
            buffered.close();
            throw e;
        }
    }
}
