package io.carbide.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.carbide.sample.SampleData;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FairnessTest {
    @TempDir
    private Path folder;

    private static List<Figure> millis(double... values) {
        return Arrays.stream(values)
                .mapToObj(value -> Figure.ofMillis(value, 1))
                .toList();
    }

    /** As a run of its own on the folder would. */
    private void report(String title, List<String> names, List<Figure> figures) {
        SampleData data = SampleData.of(1000);
        try (Peers peers = new Peers(folder)) {
            List<CallTables> builds = List.of(new CallTables(data, peers, new CsvFiles(folder)));
            new Bench(data, builds, Set.of(), new Stopwatch(1), Report.start(data, folder))
                    .report(title, names, figures, Map.of(Copy.STOCK, 50.0));
        }
    }

    private Plot plot() throws IOException {
        return Plot.of(Result.readAll(Report.resultsIn(folder)));
    }

    @Test
    void onlyAPeersBestLayoutIsAHeadlineAndHasTheTarget() throws IOException {
        report("Lookup", List.of("Carbide", "stock, by month", "stock, by caller", "Trino"), millis(2, 400, 60, 10));

        assertThat(Files.readString(folder.resolve("results.md")).replaceAll(" +", " "))
                .contains("| stock, by month | 400 ms (n=1) | 200x faster | |")
                .contains("| stock, by caller: its best | 60 ms (n=1) | 30x faster | 50x faster: MISSED |");
        assertThat(plot().rows().get("Lookup").values())
                .extracting(Result::other, Result::speedUp)
                .containsExactly(tuple("stock, by caller: its best", 30.0), tuple("Trino", 5.0));
    }

    @Test
    void thePlotTakesTheLatestOfSeveralRunsForEachPeer() throws IOException {
        report("Lookup (spark)", List.of("Carbide", "stock", "Trino"), millis(2, 400, 10));
        report("Lookup (lookup)", List.of("Carbide", "stock"), millis(1, 300));
        report("Growth", List.of("Carbide", "the main table"), millis(2, 1));

        assertThat(plot().rows()).containsOnlyKeys("Lookup");
        assertThat(plot().rows().get("Lookup").values())
                .extracting(Result::speedUp)
                .containsExactly(300.0, 5.0);
    }

    @Test
    void eachPeerGoesFirstInTurnFromQueryToQueryAndPassToPass() {
        StringBuilder order = new StringBuilder();
        List<List<Supplier<Figure>>> queries = Stream.of("a b c", "A B C")
                .map(peers -> Stream.of(peers.split(" "))
                        .<Supplier<Figure>>map(
                                peer -> () -> Figure.ofMillis(order.append(peer).length(), 1))
                        .toList())
                .toList();

        List<List<Figure>> times = new Stopwatch(1, 2).mediansInPasses(queries);

        assertThat(order).hasToString("abcCBAcbaABC");
        assertThat(times.get(0))
                .extracting(Figure::text)
                .containsExactly("5 ms (1–9, n=2)", "5 ms (2–8, n=2)", "5 ms (3–7, n=2)");
    }

    @Test
    void aGeometricMeanHasARange() {
        Figure mean = Figure.geometricMeanOf(List.of(Figure.ranging(2, 1, 4, 3), Figure.ranging(200, 100, 900, 3)));

        assertThat(mean.text()).isEqualTo("20 ms (10–60, n=2)");
    }

    @Test
    void theWorstQueryIsByRatioAndForEachPeer() {
        List<List<Figure>> times = List.of(millis(1000, 900, 5000), millis(10, 5, 40), millis(100, 200, 100));

        assertThat(TpchSuites.worstAgainst(1, times)).isEqualTo(1);
        assertThat(TpchSuites.worstAgainst(2, times)).isEqualTo(2);
    }

    @Test
    void plainSparkHasNoClassOfCarbidesButItsServer() {
        List<String> entries = List.of(Program.spark().classPath().split(File.pathSeparator));

        assertThat(entries.get(0)).endsWith("stock-carbon/target/classes");
        assertThat(entries.subList(1, entries.size()))
                .anyMatch(entry -> entry.contains("spark-sql_"))
                .noneMatch(entry -> entry.matches(".*(/target/|/io/carbide/|/carbondata-).*"));
    }

    @Test
    void aMissingInstallerIsNamedWithWhatToDo() throws IOException {
        TrinoPackage trino = new TrinoPackage(
                folder.resolve("trino"), folder.resolve("absent").toString());

        assertThatThrownBy(trino::install)
                .hasMessageContainingAll("Cannot install Trino 434", "absent", "Put micromamba on the PATH");
        Files.createDirectories(trino.home());
        trino.install();
    }
}
