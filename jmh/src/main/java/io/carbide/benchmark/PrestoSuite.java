package io.carbide.benchmark;

import io.carbide.benchmark.Stopwatch.Pace;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** What the Presto protocol and its dialect add to a lookup. */
final class PrestoSuite {
    private PrestoSuite() {}

    static void preparedLookup(Bench bench) {
        String sql = Workload.lookupText("msisdn", "?")
                .replace("$calls", bench.tables().carbide().table());
        ServerPeer carbide = bench.peers().carbide();
        Supplier<String> key = () -> Workload.randomNumber(bench.data(), ThreadLocalRandom.current());
        String url = "jdbc:presto://" + carbide.url().getAuthority()
                + "/carbide/default?sessionProperties=carbide.result_cache:false";
        try (Connection connection = DriverManager.getConnection(url, "benchmark", null);
                PreparedStatement statement = connection.prepareStatement(sql)) {
            String caller = bench.data().call(0).msisdn();
            Answers.requireSame("presto-jdbc", lookUp(statement, caller), "HTTP", carbide.query(sql, List.of(caller)));

            Timing jdbc = bench.stopwatch().time(Pace.COLD_LOOKUP, () -> lookUp(statement, key.get()));
            Timing http = bench.stopwatch().time(Pace.LOOKUP, () -> carbide.query(sql, List.of(key.get())));
            bench.report()
                    .compare("Prepared lookup through presto-jdbc", jdbc.median(), "the HTTP API", http.median(), 0.5);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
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
