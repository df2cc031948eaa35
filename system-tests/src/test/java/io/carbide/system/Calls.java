package io.carbide.system;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** A small table of calls, and the answers to expect of it, worked out without Carbide. */
final class Calls {
    static final int ROWS = 60_000;
    static final String TOTALS = "SELECT count(*), count(DISTINCT id), sum(id) FROM calls";

    private Calls() {}

    /** Creates the table and loads two files into it, so that each partition has files to compact. */
    static void load(Server server, Path folder) throws IOException {
        create(server);
        fill(server, folder);
    }

    static void create(Server server) {
        server.sql(
                "CREATE TABLE calls (id BIGINT, caller STRING, started TIMESTAMP) PARTITIONED BY (started) TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='2025-01-21, 2025-03-01', 'SORT_COLUMNS'='caller', 'BUCKET_NUMBER'='2', 'BUCKET_COLUMNS'='caller', 'INDEX.ids'='id')");
    }

    /** The even ids, and then the odd ones. */
    static void fill(Server server, Path folder) throws IOException {
        for (int half = 0; half < 2; half++) {
            int parity = half;
            Path file = Files.writeString(
                    folder.resolve("calls.csv"),
                    LongStream.range(0, ROWS)
                            .filter(id -> id % 2 == parity)
                            .mapToObj(id -> "%d,c%d,%s\n"
                                    .formatted(
                                            id,
                                            id % 1000,
                                            Instant.parse("2025-01-01T00:00:00Z")
                                                    .plusSeconds(60 * id)))
                            .collect(Collectors.joining("", "id,caller,started\n", "")));
            Distribution.run(folder, "load", "--url", server.url(), "--table", "calls", file.toString())
                    .succeed();
        }
    }

    /** What {@link #TOTALS} gives when these rows are left. */
    static String totals(LongPredicate isLeft) {
        LongSummaryStatistics ids = LongStream.range(0, ROWS).filter(isLeft).summaryStatistics();
        return ids.getCount() + "|" + ids.getCount() + "|" + (ids.getCount() == 0 ? null : ids.getSum());
    }

    /** For a read-only server, by which rows are left. */
    static List<Onlooker.Question<LongPredicate>> questions() {
        return List.of(
                new Onlooker.Question<>(TOTALS, "spark", isLeft -> List.of(totals(isLeft))),
                new Onlooker.Question<>(
                        "SELECT id FROM calls WHERE caller IN ('c2', 'c3')", "auto", isLeft -> LongStream.range(0, ROWS)
                                .filter(isLeft.and(id -> id % 1000 == 2 || id % 1000 == 3))
                                .mapToObj(String::valueOf)
                                .toList()));
    }
}
