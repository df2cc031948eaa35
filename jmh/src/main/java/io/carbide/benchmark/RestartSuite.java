package io.carbide.benchmark;

import io.carbide.engine.sql.SqlText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** From the start of a server's process to its first answer. */
final class RestartSuite {
    private RestartSuite() {}

    static void firstAnswer(Bench bench) {
        String lookup = Workload.lookupText(
                "msisdn", SqlText.string(bench.data().call(0).msisdn()));
        Stream.of(lookup, ReportSuites.FULL).forEach(bench.tables().carbide()::query);
        bench.peers().carbide().jvm().awaitClassArchive();
        if (bench.has(Rival.STOCK)) {
            archiveStock(bench, lookup);
        }
        compare(bench, "lookup", lookup, Layout.BY_CALLER, 3);
        compare(bench, "report", ReportSuites.FULL, Layout.BY_TIME, 2);
    }

    /** Carbide keeps an archive of its classes by itself. A user of stock could make one like this. */
    private static void archiveStock(Bench bench, String lookup) {
        bench.peers().stopAll();
        FileUtils.deleteQuietly(archiveOfStock(bench).toFile());
        bench.peers().stockFromJars("-XX:ArchiveClassesAtExit=" + archiveOfStock(bench));
        Stream.of(lookup, ReportSuites.FULL).forEach(bench.tables().stock(Layout.BY_MONTH)::query);
        bench.peers().stopAll();
        if (Files.notExists(archiveOfStock(bench))) {
            throw new IllegalStateException("Stock has not written " + archiveOfStock(bench));
        }
    }

    private static Path archiveOfStock(Bench bench) {
        return bench.peers().folder().resolve("stock/classes.jsa");
    }

    /** @param best stock's layout for the query */
    private static void compare(Bench bench, String work, String query, Layout best, double target) {
        List<Supplier<Copy>> starts = new ArrayList<>(bench.<Supplier<Copy>>each(build -> build::carbide));
        Layout layout = bench.has(Rival.FLAT) ? best : Layout.BY_MONTH;
        starts.addAll(bench.on(Rival.STOCK, () -> () -> bench.tables().stock(layout)));
        starts.addAll(bench.on(Rival.STOCK, () -> () -> {
            bench.peers().stockFromJars("-XX:SharedArchiveFile=" + archiveOfStock(bench));
            Copy table = bench.tables().stock(layout);
            return new Copy(table.name() + ", with a class archive", table.peer(), table.table(), table.help());
        }));
        List<Copy> copies = starts.stream().map(Supplier::get).toList();
        Workload.of(query).requireSameAnswers(copies);

        List<Figure> times = bench.stopwatch()
                .mediansInTurns(starts.stream()
                        .map(start -> restart(bench, start, query))
                        .toList());
        bench.report("Restart to a first " + work, Copy.namesOf(copies), times, Map.of(Copy.STOCK, target));
    }

    private static Supplier<Figure> restart(Bench bench, Supplier<Copy> start, String query) {
        return () -> {
            bench.peers().stopAll();
            return Stopwatch.once(() -> start.get().query(query));
        };
    }
}
