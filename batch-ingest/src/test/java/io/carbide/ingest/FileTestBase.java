package io.carbide.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.state.error.CarbideException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.io.TempDir;

/** Writes the files of a test and reads them back. */
public abstract class FileTestBase {
    @TempDir
    protected Path folder;

    protected Path write(String name, byte[] bytes) {
        try {
            return Files.write(folder.resolve(name), bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    protected Path write(String name, String text) {
        return write(name, text.getBytes(UTF_8));
    }

    protected static byte[] gzip(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    protected Reading read(String text, String table, String... options) {
        return Reading.of(List.of(write("in.csv", text)), table, options);
    }

    protected AbstractThrowableAssert<?, ?> refusal(String text, String table, String... options) {
        return refusal(write("in.csv", text), table, options);
    }

    protected AbstractThrowableAssert<?, ?> refusal(Path file, String table, String... options) {
        return assertThatThrownBy(() -> Reading.of(List.of(file), table, options))
                .isInstanceOf(CarbideException.class);
    }
}
