package io.carbide.ingest.file;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.carbide.ingest.FileTestBase;
import io.carbide.ingest.Reading;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MeteredPartTest extends FileTestBase {
    private static final int ROWS = 100_000;

    @ParameterizedTest
    @ValueSource(strings = {"csv", "gz", "jsonl"})
    void tellsOfOneFileStepByStep(String kind) {
        String text = new Random(1)
                .longs(ROWS)
                .mapToObj(n -> kind.equals("jsonl") ? "{\"n\": " + n + "}" : Long.toString(n))
                .collect(Collectors.joining("\n", kind.equals("jsonl") ? "" : "n\n", "\n"));
        Path file = kind.equals("gz") ? write("in.gz", gzip(text)) : write("in." + kind, text);
        Part part = Iterables.getOnlyElement(Reading.partsOf(file));
        List<Long> bytes = new ArrayList<>();
        AtomicLong rows = new AtomicLong();

        try (Lines lines = new MeteredPart(part, bytes::add, rows::addAndGet).open()) {
            for (int read = 1; lines.next() != null; read++) {
                if (read == ROWS / 2) {
                    assertThat(sum(bytes)).isBetween(part.bytes() * 4 / 10, part.bytes() * 7 / 10);
                }
            }
        }

        assertThat(sum(bytes)).isEqualTo(part.bytes());
        assertThat(bytes).allMatch(step -> step >= 0 && step < part.bytes() / 3);
        assertThat(rows).hasValue(ROWS);
    }

    private static long sum(List<Long> steps) {
        return steps.stream().mapToLong(Long::longValue).sum();
    }
}
