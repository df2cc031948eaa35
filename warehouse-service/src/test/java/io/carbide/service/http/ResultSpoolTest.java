package io.carbide.service.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultSpoolTest {
    @Test
    void aFullSpoolTakesAWritesReceiptButNoLargerResult(@TempDir Path folder) throws IOException {
        ResultSpool spool = new ResultSpool(folder, 100_000);
        fill(spool.newEntry(), 100_000);
        ResultSpool.Entry receipt = spool.newEntry();

        fill(receipt, 300);

        assertThat(receipt.size()).isEqualTo(300);
        assertThatThrownBy(() -> fill(spool.newEntry(), 10_000)).hasMessageContaining("results.max-megabytes");
    }

    private static void fill(ResultSpool.Entry entry, int bytes) throws IOException {
        try (OutputStream out = entry.write()) {
            out.write(new byte[bytes]);
        }
    }
}
