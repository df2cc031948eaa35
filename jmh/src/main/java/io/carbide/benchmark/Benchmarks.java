package io.carbide.benchmark;

import com.google.common.base.Throwables;
import io.carbide.sample.SampleData;
import io.carbide.service.cli.SampleSize;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs suites one after another. One that fails is reported, and the others still run. */
@Command(
        name = "benchmark",
        sortOptions = false,
        description = "Time Carbide beside its peers on the same rows, and print the ratios.")
public final class Benchmarks implements Callable<Integer> {
    @Parameters(paramLabel = "SUITE", description = "Any of ${COMPLETION-CANDIDATES} (default: all, in this order).")
    private List<Suite> suites = new ArrayList<>();

    @Option(
            names = "--rows",
            paramLabel = "N",
            converter = SampleSize.class,
            description = "How many call records (default: 10000000).")
    private SampleData data = SampleData.of(10_000_000);

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Where tables are kept from run to run (default: ${DEFAULT-VALUE}).")
    private Path folder = Path.of("benchmark-data");

    @Option(
            names = "--without",
            paramLabel = "PEER",
            split = ",",
            description = "Peers to leave out: ${COMPLETION-CANDIDATES}. Without stock, flat goes too.")
    private Set<Rival> without = new HashSet<>();

    @Option(
            names = "--release",
            paramLabel = "RELEASE",
            description =
                    "An earlier Carbide to time in turns with this one: a git revision, or the folder of a checkout or an unpacked package.")
    private Optional<String> release = Optional.empty();

    @Option(names = "--pace", paramLabel = "FACTOR", description = "Multiplies the length of every iteration.")
    private double pace = 1;

    @Option(
            names = "--turns",
            paramLabel = "N",
            description = "How often each load, start and TPC-H query is timed (default: 3 times the pace).")
    private Optional<Integer> turns = Optional.empty();

    @Option(names = "--plot", description = "Time nothing, and only draw the results of earlier runs.")
    private boolean plotOnly;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    private boolean help;

    private Benchmarks() {}

    public static void main(String[] arguments) {
        // The JDK keeps five connections to a server, and further clients would reconnect for every call.
        System.setProperty("http.maxConnections", "32");
        System.setProperty("java.awt.headless", "true");
        System.exit(new CommandLine(new Benchmarks())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        if (data.calls() < Bench.FEWEST_ROWS || !(pace >= 0.01) || turns.orElse(1) < 1) {
            System.err.println("Error: --rows must be at least " + Bench.FEWEST_ROWS
                    + ", --pace at least 0.01 and --turns at least 1");
            return ExitCode.USAGE;
        }
        Path sized = folder.resolve(data.calls() + "-rows").toAbsolutePath();
        if (plotOnly) {
            return draw(sized) ? ExitCode.OK : ExitCode.SOFTWARE;
        }
        List<Build> releases = new ArrayList<>();
        try {
            if (release.isPresent()) {
                releases.add(new Releases(Program.root(), folder.resolve("releases")).find(release.get()));
            }
        } catch (IOException e) {
            System.err.println("Error: " + e.getMessage());
            return ExitCode.USAGE;
        }
        Collection<Suite> chosen = suites.isEmpty() ? EnumSet.complementOf(EnumSet.of(Suite.PANELS, Suite.S3)) : suites;
        Report report = Report.start(data, Files.createDirectories(sized));
        if (!without.contains(Rival.TRINO) && !Collections.disjoint(chosen, Suite.WITH_TRINO)) {
            installTrino(report);
        }
        boolean complete = true;
        try (Peers peers = new Peers(sized)) {
            List<CallTables> builds = Stream.concat(
                            Stream.of(peers), releases.stream().map(peers::with))
                    .map(build -> new CallTables(data, build, new CsvFiles(sized)))
                    .toList();
            Stopwatch stopwatch = turns.map(count -> new Stopwatch(pace, count)).orElse(new Stopwatch(pace));
            Bench bench = new Bench(data, builds, without, stopwatch, report);
            for (Suite suite : chosen) {
                complete &= run(suite, bench);
            }
            peers.peakMegabytes().forEach(report::memory);
        }
        draw(sized);
        return complete ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    /** The other peers are worth timing without it. */
    private void installTrino(Report report) {
        try {
            TrinoPackage.in(folder).install();
        } catch (IOException e) {
            report.note("Trino is left out. " + e.getMessage());
            without.add(Rival.TRINO);
        }
    }

    private boolean draw(Path sized) throws IOException {
        Plot plot = Plot.of(Result.readAll(Report.resultsIn(sized)));
        if (plot.rows().isEmpty()) {
            Progress.say("There is nothing to draw: " + Report.resultsIn(sized)
                    + " has no main figure against another engine");
            return false;
        }
        Path file = sized.resolve("results.png");
        plot.draw(String.format(Locale.ROOT, "Carbide against each peer at its best, on %,d rows", data.calls()), file);
        Progress.say("The plot is " + file);
        return true;
    }

    private static boolean run(Suite suite, Bench bench) {
        try {
            Progress.step("Suite " + suite, () -> suite.run(bench));
            return true;
        } catch (RuntimeException e) {
            bench.report().note("Suite " + suite + " FAILED: " + Throwables.getRootCause(e));
            return false;
        }
    }
}
