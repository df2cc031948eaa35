package io.carbide.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Damages a file in each of its bytes. */
final class Damage {
    private Damage() {}

    /** Without checksums a changed value cannot be noticed. But whatever is noticed must be named as the file's fault. */
    static void isRefusedOrHarmless(Path file, String table, String format) throws IOException {
        byte[] sound = Files.readAllBytes(file);
        int refused = 0;
        for (int i = 0; i < sound.length; i++) {
            byte[] bytes = sound.clone();
            bytes[i] ^= 0x7f;
            Files.write(file, bytes);
            try {
                Reading.of(List.of(file), table, format);
            } catch (CarbideException e) {
                assertThat(e.code())
                        .as("byte %d", i)
                        .isIn(ErrorCode.INVALID_FILE, ErrorCode.BAD_ROW, ErrorCode.COLUMN_NOT_FOUND);
                assertThat(Throwables.getRootCause(e)).as("byte %d", i).isNotInstanceOf(Error.class);
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }
}
