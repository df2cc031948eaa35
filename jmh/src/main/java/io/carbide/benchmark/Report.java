package io.carbide.benchmark;

import io.carbide.sample.SampleData;
import io.carbide.state.Release;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Prints each result as a row of a Markdown table as soon as it is known, and keeps it in the data folder. */
final class Report {
    private static final String ROW = "| %-62s | %-30s | %-30s | %-30s | %-14s | %-22s |";

    private final Path folder;

    private Report(Path folder) {
        this.folder = folder;
    }

    static Report start(SampleData data, Path folder) {
        Report report = new Report(folder);
        report.print(String.format(
                Locale.ROOT,
                "%nCarbide %s, %,d rows, %d cores, %s on %s, Java %s, %s%n",
                Release.version(),
                data.calls(),
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Runtime.version(),
                Instant.now().truncatedTo(ChronoUnit.MINUTES)));
        report.print(ROW.formatted("Benchmark", "Carbide", "Compared with", "Its figure", "Carbide is", "Target"));
        report.print("|---|---|---|---|---|---|");
        return report;
    }

    /** The file of {@link Result}s. */
    static Path resultsIn(Path folder) {
        return folder.resolve("results.jsonl");
    }

    /** @param target how many times faster Carbide is meant to be; below 1 it may be that much slower */
    void compare(String benchmark, Figure carbide, String other, Figure theirs, @Nullable Double target) {
        add(new Result(benchmark, carbide, other, theirs, false), target);
    }

    void add(Result result, @Nullable Double target) {
        double speedUp = result.speedUp();
        String verdict = target == null ? "" : ratio(target) + (speedUp >= target ? ": met" : ": MISSED");
        print(ROW.formatted(
                result.work(),
                result.carbide().text(),
                result.other(),
                result.theirs().text(),
                ratio(speedUp),
                verdict));
        try {
            result.appendTo(resultsIn(folder));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void single(String benchmark, Figure carbide) {
        print(ROW.formatted(benchmark, carbide.text(), "", "", "", ""));
    }

    /** @param most the percentage that Carbide is meant not to exceed */
    void share(String benchmark, double percent, @Nullable Double most) {
        String verdict =
                most == null ? "" : "at most " + Figure.rounded(most) + "%" + (percent <= most ? ": met" : ": MISSED");
        print(ROW.formatted(benchmark, Figure.rounded(percent) + "%", "", "", "", verdict));
    }

    void memory(String peer, long peakMegabytes) {
        print(ROW.formatted("Peak resident memory of " + peer, peakMegabytes + " MB", "", "", "", ""));
    }

    void note(String text) {
        print(ROW.formatted(text.replace('\n', ' ').replace('|', '/'), "", "", "", "", ""));
    }

    private static String ratio(double speedUp) {
        return speedUp >= 1 ? Figure.rounded(speedUp) + "x faster" : Figure.rounded(1 / speedUp) + "x slower";
    }

    private void print(String line) {
        System.out.println(line);
        try {
            Files.writeString(
                    folder.resolve("results.md"), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
