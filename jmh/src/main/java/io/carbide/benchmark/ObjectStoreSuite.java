package io.carbide.benchmark;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.carbide.benchmark.Stopwatch.Pace;
import io.carbide.objects.Call;
import io.carbide.objects.ObjectStore;
import io.carbide.sample.SampleData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** The main table on MinIO, with a delay on every request, beside the same on the local disk. */
final class ObjectStoreSuite {
    private static final Duration DELAY = Duration.ofMillis(20);
    private static final double AT_MOST_HALF_SLOWER = 1 / 1.5;
    private static final String TINY = "cdr_tiny";
    private static final int TINY_LOOKUPS = 500;
    private static final int STARTS = 3;

    private final Bench bench;
    private final ObjectStore store;
    private final CallTables far;
    private final CallTables near;

    private ObjectStoreSuite(Bench bench, ObjectStore store, Peers onS3, Peers onDisk) {
        this.bench = bench;
        this.store = store;
        this.far = new CallTables(bench.data(), onS3, bench.tables().files());
        this.near = new CallTables(bench.data(), onDisk, bench.tables().files());
    }

    static void lookups(Bench bench) {
        Path folder = bench.peers().folder().resolve("s3");
        FileUtils.deleteQuietly(folder.toFile());
        bench.peers().stopAll();
        try (ObjectStore store = new ObjectStore(folder.resolve("minio"));
                Peers onDisk = new Peers(folder.resolve("disk"));
                Peers onS3 = new Peers(folder)
                        .with(Build.current()
                                .configured("storage.warehouse = " + store.url("warehouse") + "\n"
                                        + store.configuration()))) {
            store.relay().delay(DELAY);
            new ObjectStoreSuite(bench, store, onS3, onDisk).run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }

    private void run() {
        for (CallTables tables : List.of(near, far)) {
            tables.carbide();
            tables.loadCarbide(TINY, fewest());
            tables.peers().stopAll();
        }
        Workload lookup = Workload.lookup("msisdn", bench.data());
        Supplier<Figure> first = () -> {
            Supplier<?> cold = lookup.on(restarted(far));
            return Stopwatch.once(cold::get);
        };
        bench.report()
                .single(
                        "Cold lookup on S3",
                        Stopwatch.mediansInTurns(STARTS, List.of(first)).get(0));
        List<List<Call>> rounds = store.relay().roundsOf(lookup.on(restarted(far))::get);
        bench.report()
                .note("Requests in each round of a cold lookup: "
                        + Lists.transform(rounds, ObjectStoreSuite::summaryOf));

        Copy onS3 = restarted(far);
        bench.report().single("Cold full report on S3", Stopwatch.once(() -> onS3.query(ReportSuites.FULL)));
        List<Copy> copies = List.of(onS3, restarted(near));
        // This brings every page onto the local disk.
        Workload.of("SELECT max(hash(*)) FROM $calls").requireSameAnswers(copies);
        compare("Warm lookup on S3", lookup, Pace.COLD_LOOKUP, copies, AT_MOST_HALF_SLOWER);
        compare("Warm full report on S3", Workload.of(ReportSuites.FULL), Pace.REPORT, copies, null);
    }

    /** A server whose caches have nothing of the main table, but whose JVM has made lookups. */
    private Copy restarted(CallTables tables) {
        tables.peers().stopAll();
        Supplier<?> tiny = Workload.lookup("msisdn", fewest()).on(tables.peers().copy(TINY));
        for (int i = 0; i < TINY_LOOKUPS; i++) {
            tiny.get();
        }
        return tables.carbide();
    }

    private void compare(String title, Workload workload, Pace pace, List<Copy> copies, @Nullable Double target) {
        workload.requireSameAnswers(copies);
        List<Timing> times = bench.stopwatch()
                .inTurns(pace, copies.stream().map(workload::on).toList());
        bench.report()
                .compare(
                        title,
                        times.get(0).median(),
                        "the local disk",
                        times.get(1).median(),
                        target);
    }

    private SampleData fewest() {
        return new SampleData(bench.data().seed(), Bench.FEWEST_ROWS);
    }

    /** Such as "[GET carbonindex x 12]". */
    private static Multiset<String> summaryOf(List<Call> round) {
        return round.stream()
                .map(call -> call.isListing()
                        ? "LIST"
                        : call.method() + " " + call.target().replaceFirst(".*[./]", ""))
                .collect(ImmutableMultiset.toImmutableMultiset());
    }
}
