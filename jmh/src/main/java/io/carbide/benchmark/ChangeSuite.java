package io.carbide.benchmark;

import static com.google.common.base.Preconditions.checkState;

import io.carbide.benchmark.Stopwatch.Pace;
import io.carbide.sample.SampleData;
import io.carbide.sample.SampleSelects;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Small changes to a large table: marked rows, MERGE, UPDATE and INSERT. It works on copies of the main table, and drops them. */
final class ChangeSuite {
    private static final String CHANGED = "cdr_changed";
    private static final String MARKED = "cdr_marked";
    private static final String CORRECTIONS = "cdr_corrections";

    /** The rows that are deleted first. MERGE and UPDATE then take keys with other remainders. */
    private static final String ONE_IN_100 = "call_id % 100 = 0";

    private static final String TOTALS = "SELECT count(*), sum(call_id), sum(duration), sum(charge) FROM $calls";
    private static final int KEYS = 1000;
    private static final int MERGE_TURNS = 3;
    private static final int CLIENTS = 16;
    private static final Pace WRITE = new Pace(2, 4000, 3, 3000);

    private final Bench bench;
    private final SampleData data;
    private final String calls;

    private ChangeSuite(Bench bench) {
        this.bench = bench;
        this.data = bench.data();
        this.calls = new SampleSelects(data).calls();
    }

    static void all(Bench bench) {
        ChangeSuite suite = new ChangeSuite(bench);
        suite.dropCopies();
        try {
            suite.run();
        } finally {
            suite.dropCopies();
        }
    }

    private void run() {
        Copy marked = build(bench.tables(), MARKED, calls);
        List<Copy> copies =
                bench.each(build -> build(build, CHANGED, "SELECT * FROM (" + calls + ") WHERE NOT " + ONE_IN_100));
        marked.query("DELETE FROM $calls WHERE " + ONE_IN_100);
        BackgroundCompaction.awaitSettled(bench.peers().carbide(), MARKED);
        reads(marked, copies.get(0));
        merges(copies.get(0), marked);
        marked.query("DROP TABLE $calls PURGE");
        updates(copies);
        inserts(copies);
    }

    private static Copy build(CallTables build, String table, String rows) {
        Copy copy = build.peers().copy(table);
        Progress.step("Building " + table + " on " + copy.name(), () -> {
            build.createOnCarbide(table);
            copy.query("INSERT INTO $calls " + rows);
            BackgroundCompaction.awaitSettled(build.peers().carbide(), table);
        });
        return copy;
    }

    private void dropCopies() {
        for (String table : List.of(CHANGED, MARKED, CORRECTIONS)) {
            bench.builds().forEach(build -> build.peers().carbide().query("DROP TABLE IF EXISTS " + table + " PURGE"));
        }
    }

    private void reads(Copy marked, Copy unmarked) {
        read("Lookup", Workload.lookup("msisdn", data), Pace.COLD_LOOKUP, marked, unmarked);
        read("Full report", Workload.of(ReportSuites.FULL), Pace.REPORT, marked, unmarked);
        read("Report on a month", Workload.of(ReportSuites.MONTH), Pace.REPORT, marked, unmarked);
        read("Report on a day", Workload.of(ReportSuites.DAY), Pace.REPORT, marked, unmarked);
    }

    private void read(String title, Workload work, Pace pace, Copy marked, Copy unmarked) {
        work.requireSameAnswers(List.of(marked, unmarked));
        List<Figure> medians =
                Timing.medians(bench.stopwatch().inTurns(pace, List.of(work.on(marked), work.on(unmarked))));
        bench.report()
                .compare(
                        title + " with 1% of the rows marked",
                        medians.get(0),
                        "with no marks",
                        medians.get(1),
                        1 / 1.2);
    }

    /** Each turn has keys of its own, so no MERGE finds its rows in the small files of the one before. */
    private void merges(Copy merged, Copy overwritten) {
        String batches = IntStream.rangeClosed(0, MERGE_TURNS)
                .mapToObj(turn -> "SELECT *, " + turn + " AS turn FROM (" + corrections(turn) + ")")
                .collect(Collectors.joining(" UNION ALL "));
        merged.query("CREATE TABLE " + CORRECTIONS + " AS " + batches);
        // The first turn can be repeated, and so warms the JVM up.
        IntStream.range(0, 5).forEach(repeat -> merged.query(merge(0)));
        overwritten.query(overwrite(0));
        Workload.of(TOTALS).requireSameAnswers(List.of(merged, overwritten));
        List<Figure> medians = Stopwatch.mediansInTurns(
                MERGE_TURNS,
                List.of(turnsOf(merged, ChangeSuite::merge), turnsOf(overwritten, ChangeSuite::overwrite)));
        Workload.of(TOTALS).requireSameAnswers(List.of(merged, overwritten));
        bench.report()
                .compare(
                        "MERGE of " + keyCount() + " scattered keys",
                        medians.get(0),
                        "INSERT OVERWRITE",
                        medians.get(1),
                        10.0);
    }

    private static Supplier<Figure> turnsOf(Copy copy, IntFunction<String> statement) {
        AtomicInteger turn = new AtomicInteger();
        return () -> Stopwatch.once(() -> copy.query(statement.apply(turn.incrementAndGet())));
    }

    /** Calls from all over the year, with another charge. One in ten is new. */
    private String corrections(int turn) {
        return "SELECT IF(call_id DIV %d %% 10 = 0, -call_id, call_id) AS call_id, msisdn, peer, cell_id, region, call_type, start_time, duration,"
                        .formatted(stride())
                + " CAST(charge + 1 AS DECIMAL(10,2)) AS charge, call_day FROM (" + scattered(1 + turn) + ")";
    }

    private String scattered(int remainder) {
        return "SELECT * FROM (" + calls + ") WHERE call_id % " + stride() + " = " + remainder + " AND call_id < "
                + stride() * keyCount();
    }

    /** A multiple of 100, so that a remainder below that avoids the deleted rows. */
    private long stride() {
        return Math.max(1, data.calls() / KEYS / 100) * 100;
    }

    private long keyCount() {
        return Math.min(KEYS, data.calls() / stride());
    }

    private static String batch(int turn) {
        return "(SELECT " + CallTables.COLUMNS + " FROM " + CORRECTIONS + " WHERE turn = " + turn + ")";
    }

    private static String merge(int turn) {
        return "MERGE INTO $calls t USING " + batch(turn) + " s ON t.msisdn = s.msisdn AND t.call_id = s.call_id"
                + " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";
    }

    private static String overwrite(int turn) {
        return "INSERT OVERWRITE TABLE $calls SELECT t.* FROM $calls t LEFT ANTI JOIN " + batch(turn)
                + " s ON t.msisdn = s.msisdn AND t.call_id = s.call_id UNION ALL SELECT * FROM " + batch(turn);
    }

    private void updates(List<Copy> copies) {
        List<String> keys = copies.get(0).query("SELECT msisdn, call_id FROM (" + scattered(50) + ")").stream()
                .map(key -> " WHERE msisdn = '" + key.get(0) + "' AND call_id = " + key.get(1))
                .toList();
        String update = "UPDATE $calls SET duration = duration + 1";
        copies.forEach(copy -> copy.query(update + keys.get(0)));
        Workload.of("SELECT " + CallTables.COLUMNS + " FROM $calls" + keys.get(0))
                .requireSameAnswers(copies);
        // A row that was changed before lies in a small file, so each is taken as seldom as can be.
        List<Writes> writes = copies.stream()
                .map(copy ->
                        new Writes(copy, "sum(duration)", done -> update + keys.get((int) ((done + 1) % keys.size()))))
                .toList();
        List<Figure> medians = Timing.medians(bench.stopwatch().inTurns(WRITE, writes));
        writes.forEach(Writes::requireEachCounted);
        againstRelease("One-row UPDATE by the sort key", medians, 20.0);
    }

    private void inserts(List<Copy> copies) {
        Workload lookup = Workload.lookup("msisdn", data);
        List<Supplier<?>> lookups = copies.stream().<Supplier<?>>map(lookup::on).toList();
        Timing idle = bench.stopwatch().inTurns(Pace.LOOKUP, lookups).get(0);
        List<Writes> writes = copies.stream()
                .map(copy -> new Writes(copy, "count(*)", this::insert))
                .toList();
        List<Figure> rates = bench.stopwatch().throughputInTurns(CLIENTS, WRITE, writes);
        List<Timing> meanwhile = bench.stopwatch()
                .disturbedInTurns(
                        Pace.LOOKUP,
                        lookups,
                        writes.stream()
                                .<Runnable>map(each -> each::forASecondFromAllClients)
                                .toList());
        writes.forEach(Writes::requireEachCounted);
        againstRelease("One-row INSERTs from " + CLIENTS + " clients", rates, 30.0);
        againstRelease("Lookup meanwhile", Timing.medians(meanwhile), null);
        bench.report().compare("Lookup meanwhile", meanwhile.get(0).median(), "with no INSERTs", idle.median(), null);
    }

    /** A call of the year's last day, as a live feed would bring it. */
    private String insert(long number) {
        return "INSERT INTO $calls VALUES (%d, '%s', '%s', 1, 'north', 'voice', TIMESTAMP '2025-12-31 12:00:00', 60, 0.15, DATE '2025-12-31')"
                .formatted(
                        data.calls() + 1 + number,
                        Workload.randomNumber(data, ThreadLocalRandom.current()),
                        Workload.randomNumber(data, ThreadLocalRandom.current()));
    }

    private void againstRelease(String title, List<Figure> figures, @Nullable Double target) {
        if (figures.size() == 1) {
            bench.report().single(title, figures.get(0));
        }
        for (int i = 1; i < figures.size(); i++) {
            bench.report()
                    .compare(
                            title, figures.get(0), bench.builds().get(i).peers().name(), figures.get(i), target);
        }
    }

    /** Numbered statements on one copy, each of which must add 1 to a total. */
    private static final class Writes implements Supplier<Object> {
        private final Copy copy;
        private final String total;
        private final LongFunction<String> statement;
        private final long before;
        private final AtomicLong done = new AtomicLong();

        Writes(Copy copy, String total, LongFunction<String> statement) {
            this.copy = copy;
            this.total = total;
            this.statement = statement;
            this.before = totalNow();
        }

        private long totalNow() {
            return Long.parseLong(
                    copy.query("SELECT " + total + " FROM $calls").get(0).get(0));
        }

        @Override
        public Object get() {
            return copy.query(statement.apply(done.getAndIncrement()));
        }

        void forASecondFromAllClients() {
            Instant end = Instant.now().plusSeconds(1);
            Runnable client = () -> {
                do {
                    get();
                } while (Instant.now().isBefore(end));
            };
            CompletableFuture.allOf(
                            Stream.generate(() -> CompletableFuture.runAsync(client, work -> new Thread(work).start()))
                                    .limit(CLIENTS)
                                    .toArray(CompletableFuture[]::new))
                    .join();
        }

        void requireEachCounted() {
            long growth = totalNow() - before;
            checkState(growth == done.get(), "%s statements raised %s on %s by %s", done, total, copy.name(), growth);
        }
    }
}
