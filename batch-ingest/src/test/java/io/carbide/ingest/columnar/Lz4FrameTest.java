package io.carbide.ingest.columnar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Random;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream.BlockSize;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream.Parameters;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Lz4FrameTest {
    /** Stretches of noise, each followed by a repeat of earlier bytes, which often lie in the block before. */
    private static byte[] content() {
        Random random = new Random(1);
        byte[] bytes = new byte[200_000];
        random.nextBytes(bytes);
        for (int start = 70_000; start < bytes.length - 400; start += 5000) {
            int distance = random.nextBoolean() ? 3 : 60_000;
            for (int i = start; i < start + 400; i++) {
                bytes[i] = bytes[i - distance];
            }
        }
        return bytes;
    }

    private static byte[] unpack(byte[] packed, int size) throws IOException {
        try (InputStream in = new Lz4Frame(new ByteArrayInputStream(packed), size)) {
            return in.readAllBytes();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void unpacksWhatAnotherLibraryPacks(boolean linked) throws IOException {
        byte[] content = content();
        ByteArrayOutputStream frame = new ByteArrayOutputStream();
        try (OutputStream out =
                new FramedLZ4CompressorOutputStream(frame, new Parameters(BlockSize.K64, true, !linked, linked))) {
            out.write(content);
        }
        byte[] packed = frame.toByteArray();
        assertThat(unpack(packed, content.length)).isEqualTo(content);
        assertThatThrownBy(() -> unpack(packed, 1000)).hasMessageContaining("cannot be unpacked as LZ4");
        packed[1000] ^= 1;
        assertThatThrownBy(() -> unpack(packed, content.length)).hasMessageContaining("does not match its checksum");
    }
}
