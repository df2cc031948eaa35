package io.carbide.benchmark;

import com.google.common.collect.Lists;
import io.carbide.sample.SampleData;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Joins on the TPC-H tables. */
final class TpchSuites {
    /** As many call records as make TPC-H's scale 1. */
    private static final double ROWS_PER_SCALE = 10_000_000;

    private static final Map<String, Double> EACH_QUERY = Map.of(Copy.SPARK, 1 / 1.2, Copy.TRINO, 1 / 1.2);

    private TpchSuites() {}

    static void tpch(Bench bench) {
        compare(bench, "TPC-H", Query.tpch(), Map.of(Copy.SPARK, 2.0, Copy.TRINO, 1.5), EACH_QUERY);
    }

    static void snowflake(Bench bench) {
        compare(bench, "Snowflake", Query.snowflake(), Map.of(Copy.SPARK, 1.0), Map.of());
    }

    static TpchFiles files(SampleData data, Peers peers) {
        Peer duckDb = peers.duckDb();
        return new TpchFiles(data.calls() / ROWS_PER_SCALE, duckDb.folder().resolve("tpch"), duckDb);
    }

    private static void compare(
            Bench bench, String set, List<Query> queries, Map<String, Double> ofMean, Map<String, Double> ofEach) {
        TpchFiles files = files(bench.data(), bench.peers());
        TpchTables reference = TpchTables.onDuckDb(files);
        List<TpchTables> peers = peers(bench, files);
        peers.addAll(bench.on(Rival.DUCKDB, () -> reference));
        // Checking a query's answer also warms it up.
        for (Query query : queries) {
            List<List<String>> expected = reference.run(query);
            peers.forEach(peer -> peer.requireAnswer(query, expected));
        }
        List<List<Figure>> times = bench.stopwatch().mediansInPasses(Lists.transform(queries, query -> peers.stream()
                .<Supplier<Figure>>map(peer -> () -> Stopwatch.once(() -> peer.run(query)))
                .toList()));

        List<String> names = peers.stream().map(TpchTables::name).toList();
        for (int query = 0; query < queries.size(); query++) {
            bench.reportPart(set + " " + queries.get(query).name(), names, times.get(query), ofEach);
        }
        for (int peer = 1; peer < names.size(); peer++) {
            int worst = worstAgainst(peer, times);
            bench.report()
                    .compare(
                            set + ", the worst query (" + queries.get(worst).name() + ")",
                            times.get(worst).get(0),
                            names.get(peer),
                            times.get(worst).get(peer),
                            ofEach.get(names.get(peer)));
        }
        List<Figure> means = IntStream.range(0, names.size())
                .mapToObj(peer -> Figure.geometricMeanOf(Lists.transform(times, query -> query.get(peer))))
                .toList();
        bench.report(set + " at scale " + Figure.rounded(files.scale()) + ", geometric mean", names, means, ofMean);
    }

    private static List<TpchTables> peers(Bench bench, TpchFiles files) {
        List<TpchTables> peers = new ArrayList<>(bench.each(build ->
                TpchTables.onCarbonData(build.peers().name(), build.peers().carbide(), files)));
        peers.addAll(bench.on(
                Rival.STOCK,
                () -> TpchTables.onCarbonData(Copy.STOCK, bench.peers().stock(), files)));
        peers.addAll(
                bench.on(Rival.PARQUET, () -> TpchTables.onSpark(bench.peers().spark(), files)));
        peers.addAll(
                bench.on(Rival.TRINO, () -> TpchTables.onTrino(bench.peers().trino(), files)));
        return peers;
    }

    /**
     * The query on which Carbide does worst against a peer.
     *
     * @param times by query and then by peer, with Carbide first
     */
    static int worstAgainst(int peer, List<List<Figure>> times) {
        return times.indexOf(Collections.min(
                times,
                Comparator.comparingDouble(
                        query -> query.get(peer).millis() / query.get(0).millis())));
    }
}
