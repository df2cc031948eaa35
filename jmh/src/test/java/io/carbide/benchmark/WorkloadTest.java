package io.carbide.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.sample.SampleData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openjdk.jmh.util.ListStatistics;

class WorkloadTest {
    @TempDir
    private Path folder;

    private DuckDbPeer peer;

    @BeforeEach
    void open() {
        peer = new DuckDbPeer(folder, "1g");
    }

    @AfterEach
    void close() {
        peer.close();
    }

    private Copy copy(String name, String rows) {
        peer.query("CREATE TABLE " + name + " AS SELECT * FROM (VALUES " + rows + ") t(n)");
        return new Copy(name, peer, name);
    }

    @Test
    void answersMayDifferInOrderButNotInHowOftenARowOccurs() {
        Copy first = copy("a", "(1), (2), (2)");
        List<Copy> copies = List.of(first, copy("b", "(2), (1), (2)"), copy("c", "(1), (1), (2)"));

        assertThatThrownBy(() -> Workload.of("SELECT n FROM $calls").requireSameAnswers(copies))
                .hasMessage("The answers differ. Only a has [[2]]; only c has [[1]]");
    }

    @Test
    void agreeingOnNothingIsNotEnough() {
        List<Copy> copies = List.of(copy("a", "(1)"), copy("b", "(2)"));

        assertThatThrownBy(() -> Workload.of("SELECT n FROM $calls WHERE n > 5").requireSameAnswers(copies))
                .hasMessageContaining("finds no rows");
    }

    @Test
    void aTableIsBuiltOnceButAnInterruptedBuildIsRepeated() {
        assertThatThrownBy(() -> peer.ensure("t", () -> {
                    copy("t", "(1)");
                    peer.query("SELECT * FROM missing");
                }))
                .hasMessageContaining("missing");
        peer.ensure("t", () -> copy("t", "(2)"));
        peer.ensure("t", () -> copy("t", "(3)"));

        assertThat(peer.query("SELECT n FROM t")).containsExactly(List.of("2"));
    }

    private static Figure rate(double... perSecond) {
        return Figure.medianRateOf(new ListStatistics(perSecond));
    }

    @Test
    void aPreparedLookupFindsTheRowsOfEachKey() {
        copy("a", "('x'), ('y'), ('y')");

        assertThat(peer.lookUp("SELECT n FROM a WHERE n = ", "x")).containsExactly(List.of("x"));
        assertThat(peer.lookUp("SELECT n FROM a WHERE n = ", "y")).containsExactly(List.of("y"), List.of("y"));
    }

    @Test
    void theReportShowsLossesAndMissedTargets() throws IOException {
        Path file = folder.resolve("results.md");
        Report report = Report.start(SampleData.of(1000), folder);

        report.compare("won", rate(100, 400, 500), "stock", rate(8, 8, 9), 40.0);
        report.compare("lost", Figure.ofMillis(3000, 5), "stock", Figure.ofMillis(2000, 5), Bench.NOT_SLOWER);

        assertThat(Files.readString(file).replaceAll(" +", " "))
                .contains(
                        "| won | 400 a second (100–500, n=3) | stock | 8 a second (8–9, n=3) | 50x faster | 40x faster: met |")
                .contains("| lost | 3 s (n=5) | stock | 2 s (n=5) | 1.5x slower | 1.1x slower: MISSED |");
    }
}
