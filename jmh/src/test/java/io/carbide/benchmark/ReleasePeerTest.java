package io.carbide.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.benchmark.Bench.Against;
import io.carbide.sample.SampleData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ReleasePeerTest {
    @TempDir
    private Path folder;

    @Test
    void buildsTakeTurnsAndNoneIsAlwaysFirst() {
        StringBuilder order = new StringBuilder();
        // Each piece of work takes longer than the one before, as on a host that is slowing down.
        List<Supplier<Figure>> work = Stream.of("a", "b")
                .<Supplier<Figure>>map(
                        name -> () -> Figure.ofMillis(order.append(name).length(), 1))
                .toList();

        List<Figure> medians = Stopwatch.mediansInTurns(4, work);

        assertThat(order).hasToString("abbaabba");
        assertThat(medians).extracting(Figure::millis).containsExactly(4.5, 4.5);
    }

    @Test
    void theReportSaysWhatIsMoreThan10PercentSlowerThanTheRelease() throws IOException {
        SampleData data = SampleData.of(1000);
        Path file = folder.resolve("results.md");
        try (Peers peers = new Peers(folder)) {
            List<CallTables> builds = Stream.of(peers, peers.with(Build.release("old", Program.carbide())))
                    .map(build -> new CallTables(data, build, new CsvFiles(folder)))
                    .toList();
            Bench bench = new Bench(data, builds, Set.of(Rival.PARQUET), new Stopwatch(1), Report.start(data, folder));
            for (int millis : List.of(109, 111)) {
                bench.report(
                        "work",
                        List.of(Figure.ofMillis(millis, 1), Figure.ofMillis(100, 1)),
                        bench.on(Rival.PARQUET, () -> new Against(Copy.SPARK, Figure.ofMillis(1, 1), null)));
            }
        }

        assertThat(Files.readString(file).replaceAll(" +", " "))
                .contains("| release old | 100 ms (n=1) | 1.09x slower | 1.1x slower: met |")
                .contains("| release old | 100 ms (n=1) | 1.11x slower | 1.1x slower: MISSED |")
                .doesNotContain(Copy.SPARK);
    }

    @Test
    void aPackageRunsOnItsOwnLibrariesInTheirOrder() throws IOException {
        Path home = Files.createDirectories(folder.resolve("carbide-1")).toRealPath();
        Files.createFile(Files.createDirectories(home.resolve("bin")).resolve("carbide"));
        Files.writeString(Files.createDirectories(home.resolve("lib")).resolve("classpath"), "lib/z.jar:lib/a.jar\n");

        Build release = new Releases(folder, folder).find(home.toString());

        assertThat(release.folder()).isEqualTo("release-carbide-1");
        assertThat(release.program().classPath().split(":"))
                .containsExactly(home + "/lib/carbide/*", home + "/lib/z.jar", home + "/lib/a.jar");
    }

    @Test
    void anUnknownReleaseIsRefusedByName() {
        assertThatThrownBy(() -> new Releases(folder, folder).find("no-such-release"))
                .hasMessageContaining("no-such-release is neither a folder with bin/carbide nor a git revision");
    }
}
