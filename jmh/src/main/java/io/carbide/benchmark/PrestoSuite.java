package io.carbide.benchmark;

import com.google.common.io.Closer;
import io.carbide.benchmark.Bench.Against;
import io.carbide.benchmark.Stopwatch.Pace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** What the Presto protocol and its dialect add to a lookup. */
final class PrestoSuite {
    private PrestoSuite() {}

    static void preparedLookup(Bench bench) {
        bench.each(CallTables::carbide);
        String sql = Workload.lookupText("msisdn", "?").replace("$calls", CallTables.NAME);
        Supplier<String> key = () -> Workload.randomNumber(bench.data(), ThreadLocalRandom.current());
        String caller = bench.data().call(0).msisdn();
        ServerPeer carbide = bench.peers().carbide();
        try (Closer connections = Closer.create()) {
            List<Supplier<?>> calls = new ArrayList<>(bench.<Supplier<?>>each(build -> {
                PreparedStatement statement = prepare(build.peers().carbide(), sql, connections);
                Answers.requireSame(
                        "presto-jdbc", lookUp(statement, caller), "HTTP", carbide.query(sql, List.of(caller)));
                return () -> lookUp(statement, key.get());
            }));
            calls.add(() -> carbide.query(sql, List.of(key.get())));
            List<Figure> times = Timing.medians(bench.stopwatch().inTurns(Pace.COLD_LOOKUP, calls));
            bench.report(
                    "Prepared lookup through presto-jdbc",
                    bench.ofBuilds(times),
                    new Against("the HTTP API", times.get(times.size() - 1), 0.5));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static PreparedStatement prepare(ServerPeer server, String sql, Closer connections) {
        String url = "jdbc:presto://" + server.url().getAuthority()
                + "/carbide/default?sessionProperties=carbide.result_cache:false";
        try {
            Connection connection = DriverManager.getConnection(url, "benchmark", null);
            connections.register(() -> close(connection));
            return connection.prepareStatement(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void close(Connection connection) throws IOException {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    private static List<List<String>> lookUp(PreparedStatement statement, String caller) {
        try {
            statement.setString(1, caller);
            try (ResultSet rows = statement.executeQuery()) {
                return Answers.read(rows);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
