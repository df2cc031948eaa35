package io.carbide.benchmark;

import io.carbide.sample.SampleData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Prints each result as a row of a Markdown table as soon as it is known, and appends it to a file. */
final class Report {
    private static final String ROW = "| %-62s | %-30s | %-22s | %-30s | %-14s | %-22s |";

    private final Path file;

    private Report(Path file) {
        this.file = file;
    }

    static Report start(SampleData data, Path file) {
        Report report = new Report(file);
        report.print(String.format(
                Locale.ROOT,
                "%n%,d rows, %d cores, %s on %s, Java %s, %s%n",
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

    /** @param target how many times faster Carbide is meant to be; below 1 it may be that much slower */
    void compare(String benchmark, Figure carbide, String other, Figure theirs, @Nullable Double target) {
        double speedUp = theirs.millis() / carbide.millis();
        String verdict = target == null ? "" : ratio(target) + (speedUp >= target ? ": met" : ": MISSED");
        print(ROW.formatted(benchmark, carbide.text(), other, theirs.text(), ratio(speedUp), verdict));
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
            Files.writeString(file, line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
