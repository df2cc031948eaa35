package io.carbide.benchmark;

import com.google.common.base.Preconditions;
import com.google.common.collect.Lists;
import io.carbide.state.database.StateDatabase;
import io.carbide.state.storage.Location;
import io.carbide.store.file.DataFileWriter;
import io.carbide.store.manifest.Change;
import io.carbide.store.manifest.Manifest;
import io.carbide.store.manifest.SqlManifest;
import io.carbide.store.manifest.Version;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Seal;
import io.carbide.store.table.SideFile;
import io.carbide.store.table.TableFolder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;

/**
 * A table with a file for each 10 of the run's rows, against one with a thousand files. Two days of each are real. The other
 * files exist only in the manifest, so the export for stock readers is off.
 */
final class ManifestSuite {
    private static final int FILES_PER_DAY = 1000;
    private static final int DAYS_PER_COMMIT = 25;
    private static final int STARTS = 3;
    private static final String HEAP = "4g";
    private static final long RESERVE_MEGABYTES = 4096 / 6;
    private static final String LOOKUP = "SELECT * FROM calls WHERE day = 0 AND msisdn = 77";
    private static final String INSERT = "INSERT INTO calls VALUES (1, 1, 1)";
    private static final double AT_MOST_TWICE = 0.5;

    private ManifestSuite() {}

    static void manyFiles(Bench bench) {
        Path parent = bench.peers().folder();
        bench.peers().stopAll();
        int days = (int) Math.max(1, bench.data().calls() / 10 / FILES_PER_DAY);
        List<Build> builds = List.of(prepared("many-files", days, parent), prepared("few-files", 1, parent));
        String many = String.format(Locale.ROOT, "%,d files", days * FILES_PER_DAY);
        String few = "1,000 files";

        List<Figure> starts = Stopwatch.mediansInTurns(
                STARTS,
                builds.stream()
                        .<Supplier<Figure>>map(build -> () -> firstLookup(build, parent))
                        .toList());
        bench.report().compare("Start to a first lookup, " + many, starts.get(0), few, starts.get(1), null);
        try (ServerPeer large = serve(builds.get(0), parent);
                ServerPeer small = serve(builds.get(1), parent)) {
            for (Map.Entry<String, String> work :
                    List.of(Map.entry("Pruned lookup", LOOKUP), Map.entry("One-row INSERT", INSERT))) {
                List<Supplier<?>> calls =
                        List.of(() -> large.query(work.getValue()), () -> small.query(work.getValue()));
                List<Timing> times = bench.stopwatch().inTurns(Stopwatch.Pace.COLD_LOOKUP, calls);
                bench.report()
                        .compare(
                                work.getKey() + ", " + many,
                                times.get(0).median(),
                                few,
                                times.get(1).median(),
                                AT_MOST_TWICE);
            }
            bench.report()
                    .note("Live heap: %s with %s, and %s with %s".formatted(heapOf(large), many, heapOf(small), few));
        } finally {
            builds.forEach(build ->
                    FileUtils.deleteQuietly(parent.resolve(build.folder()).toFile()));
        }
    }

    /** Any server sets a reserve aside once a third of its heap has been in use, garbage included. */
    private static String heapOf(ServerPeer server) {
        ServerJvm.LiveHeap heap = server.jvm().liveHeap();
        return heap.hasReserve()
                ? "%d MB beside the reserve of %d MB".formatted(heap.megabytes() - RESERVE_MEGABYTES, RESERVE_MEGABYTES)
                : heap.megabytes() + " MB";
    }

    private static ServerPeer serve(Build build, Path parent) {
        return new ServerPeer(build.serve(parent, HEAP, ""), Map.of("carbide.result_cache", "false"));
    }

    private static Figure firstLookup(Build build, Path parent) {
        List<ServerPeer> started = new ArrayList<>();
        try {
            return Stopwatch.once(() -> {
                started.add(serve(build, parent));
                Preconditions.checkState(started.get(0).query(LOOKUP).size() == 1, "The lookup must find its row");
            });
        } finally {
            started.forEach(ServerPeer::close);
        }
    }

    private static Build prepared(String name, int days, Path parent) {
        Build build = new Build(name, name, Program.carbide(), "");
        Path data = parent.resolve(name);
        FileUtils.deleteQuietly(data.toFile());
        try (ServerPeer server = serve(build, parent)) {
            server.query(
                    "CREATE TABLE calls (msisdn BIGINT, charge INT) PARTITIONED BY (day INT) TBLPROPERTIES ('PARTITION_INTERVAL'='1',"
                            + " 'SORT_COLUMNS'='msisdn', 'STOCK_EXPORT'='false', 'RANGE_INFO'='"
                            + IntStream.rangeClosed(1, days + 2)
                                    .mapToObj(String::valueOf)
                                    .collect(Collectors.joining(", "))
                            + "')");
            server.query("INSERT INTO calls SELECT id, id % 100, 0 FROM range(100000)");
        }
        Progress.step("Listing " + days * FILES_PER_DAY + " files", () -> addFiles(days, data));
        return build;
    }

    /** Each is as a full file is: large, checked and analyzed, so that upkeep has nothing to do about it. */
    private static void addFiles(int days, Path data) {
        try (StateDatabase state = new StateDatabase(data.resolve("state"))) {
            Manifest manifest = new SqlManifest(state, Location.of(data.resolve("warehouse")));
            Manifest.Entry table = manifest.tables().get(0);
            long version = table.head().orElseThrow().version();
            // The partitions 1 and 2 are the real days.
            for (List<Integer> partitions :
                    Lists.partition(IntStream.range(3, days + 3).boxed().toList(), DAYS_PER_COMMIT)) {
                long segment = ++version;
                List<DataFile> files = partitions.stream()
                        .flatMap(partition -> IntStream.range(0, FILES_PER_DAY)
                                .mapToObj(serial -> fileOf(table.folder(), segment, partition, serial)))
                        .toList();
                Version commit = new Version(segment, Instant.now(), Version.Kind.LOAD, "", FileSet.rowsOf(files), 0);
                manifest.commit(
                        new Change.NewVersion(
                                table.id(),
                                commit,
                                Optional.empty(),
                                files,
                                List.of(),
                                List.of(),
                                List.of(),
                                List.of(),
                                OptionalLong.empty()),
                        () -> {});
            }
        }
    }

    private static DataFile fileOf(TableFolder folder, long segment, int partition, int serial) {
        long stamp = System.currentTimeMillis();
        long number = partition * 1_000_000L + serial;
        long checksum = Integer.toUnsignedLong(Long.hashCode(number * 0x9E3779B97F4A7C15L));
        return new DataFile(
                folder,
                DataFile.nameWith(number + "_batchno0-0-" + segment + "-" + stamp),
                segment,
                partition,
                0,
                DataFileWriter.FILE_ROWS,
                new Seal(130_000_000, checksum),
                new Seal(18_000, checksum),
                List.of(
                        new SideFile("checksums", 0, new Seal(127_000, checksum)),
                        new SideFile("statistics", stamp, new Seal(103_000, checksum))));
    }
}
