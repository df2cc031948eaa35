package io.carbide.insight.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class DiagnosisTest {
    private static Stage.Task task(long runMs, long rows) {
        return new Stage.Task(0, runMs, runMs, OptionalLong.of(runMs), rows, 0, 0);
    }

    private static List<Finding> findings(Stage.Task... tasks) {
        return new Diagnosis(List.of(Stage.of("join on k", List.of(tasks), 0)), 0, 0, 1000, 1000, 2).findings();
    }

    private static List<Finding.Kind> kinds(Stage.Task... tasks) {
        return findings(tasks).stream().map(Finding::kind).toList();
    }

    @Test
    void skewNeedsManyRowsAndFarMoreThanTheOtherTasks() {
        assertThat(findings(task(10, 100_000), task(10, 20_000)))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.message())
                            .isEqualTo(
                                    "Stage 1 (join on k): one task read 100,000 of 120,000 rows, and a typical task 20,000.");
                    assertThat(finding.remedy()).contains("broadcast");
                });
        assertThat(kinds(task(10, 99_999), task(10, 10))).isEmpty();
        assertThat(kinds(task(10, 100_000), task(10, 20_001))).isEmpty();
        assertThat(kinds(task(10, 500_000), task(10, 400_000), task(10, 10))).isEmpty();
    }

    @Test
    void emptyTasksAreNoMeasure() {
        assertThat(kinds(task(6000, 500_000), task(5000, 500_000), task(1, 0), task(1, 0), task(1, 0)))
                .isEmpty();
    }

    @Test
    void aSlowTaskIsReportedUnlessSkewExplainsIt() {
        assertThat(kinds(task(5000, 0), task(100, 0), task(120, 0))).containsExactly(Finding.Kind.SLOW_TASK);
        assertThat(kinds(task(4999, 0), task(100, 0))).isEmpty();
        assertThat(kinds(task(5000, 900_000), task(100, 10))).containsExactly(Finding.Kind.SKEW);
    }

    @Test
    void findsCoresAndPlacesThatAreHeldInVain() {
        assertThat(findings(task(10_000, 50)))
                .singleElement()
                .extracting(Finding::message)
                .asString()
                .contains("used 1 of 2 cores");
        assertThat(kinds(task(10_000, 50), task(9000, 50))).isEmpty();

        Stage.Task killed = Stage.Task.unreported(0, 6000);
        assertThat(kinds(killed, killed)).isEmpty();

        Stage.Task waiting = new Stage.Task(0, 6000, 6000, OptionalLong.of(100), 0, 0, 0);
        assertThat(findings(waiting, waiting))
                .singleElement()
                .extracting(Finding::message)
                .asString()
                .contains("computed for only 200 ms");

        assertThat(new Diagnosis(List.of(), 0, 0, 12_000, 500, 2).findings())
                .singleElement()
                .extracting(Finding::message)
                .asString()
                .contains("Held a place");
        assertThat(new Diagnosis(List.of(), 0, 0, 100_000, 80_000, 2).findings())
                .isEmpty();
    }

    @Test
    void filesMustBeBothManyAndSmall() {
        assertThat(new Diagnosis(List.of(), 20, 40_960, 10, 10, 2).findings())
                .extracting(Finding::message)
                .containsExactly("Wrote 20 files of 2 KB on average.");
        assertThat(new Diagnosis(List.of(), 19, 40_960, 10, 10, 2).findings()).isEmpty();
        assertThat(new Diagnosis(List.of(), 20, 20 << 20, 10, 10, 2).findings()).isEmpty();
    }

    @Test
    void partitionsAreKeptAsRuns() {
        assertThat(TableUse.runsOf(List.of(7L, 0L, 3L, 4L, 5L, 9L, 10L))).isEqualTo("0,3-5,7,9-10");
        assertThat(TableUse.runsOf(List.of())).isEmpty();
    }
}
