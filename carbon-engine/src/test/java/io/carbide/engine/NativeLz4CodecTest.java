package io.carbide.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.io.LZ4CompressionCodec;
import org.junit.jupiter.api.Test;

class NativeLz4CodecTest {
    private static final SparkConf CONF = new SparkConf(false);

    @Test
    void readsSparksStreamsEndToEndAndRefusesDamage() throws IOException {
        List<String> texts = List.of("a row, ".repeat(20_000), "", "x");
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        for (String text : texts) {
            try (OutputStream out = new LZ4CompressionCodec(CONF).compressedOutputStream(stored)) {
                out.write(text.getBytes(UTF_8));
            }
        }
        byte[] bytes = stored.toByteArray();
        assertThat(read(bytes)).isEqualTo(String.join("", texts));

        bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("row")]++;
        assertThatIOException().isThrownBy(() -> read(bytes)).withMessage("Stream is corrupted");
    }

    private static String read(byte[] stored) throws IOException {
        try (InputStream in = new NativeLz4Codec(CONF).compressedInputStream(new ByteArrayInputStream(stored))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
