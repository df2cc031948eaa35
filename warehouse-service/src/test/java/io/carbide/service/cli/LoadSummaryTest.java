package io.carbide.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.ingest.LoadReport;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoadSummaryTest {
    private static String summaryOf(long rows, long elapsedMs) {
        return LoadSummary.of(new LoadReport(
                "id", "t", null, false, false, 1, 9, rows, 0, 0, null, 0, 0, elapsedMs, null, List.of(), List.of(),
                List.of(), null));
    }

    @Test
    void aRateOfOneRowIsInTheSingular() {
        assertThat(summaryOf(1, 900)).isEqualTo("Loaded 1 row from 1 file into t in 0.9 s (1 row/s).\n");
        assertThat(summaryOf(1, 500)).isEqualTo("Loaded 1 row from 1 file into t in 0.5 s (2 rows/s).\n");
    }
}
