package io.carbide.benchmark;

import io.carbide.benchmark.Bench.Against;
import io.carbide.benchmark.Stopwatch.Pace;
import io.carbide.engine.sql.SqlText;
import io.carbide.governance.signin.Account;
import io.carbide.governance.signin.UsersFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What sign-in, grants and lineage add to a lookup. Both sides read the same files, each in a JVM that has just started. */
final class SecureSuite {
    private static final double AT_MOST_A_FIFTH_SLOWER = 1 / 1.2;
    private static final String USER = "analyst";

    private SecureSuite() {}

    private record Lookups(Figure open, Figure guarded, String route) {}

    static void lookup(Bench bench) {
        List<Lookups> times = bench.each(build -> time(bench, build));
        bench.report(
                "Lookup with sign-in, grants and lineage (" + times.get(0).route() + ")",
                times.stream().map(Lookups::guarded).toList(),
                new Against("none of them", times.get(0).open(), AT_MOST_A_FIFTH_SLOWER));
    }

    private static Lookups time(Bench bench, CallTables build) {
        Copy main = build.carbide();
        Workload lookup = Workload.lookup("msisdn", bench.data());
        String known = Workload.lookupText(
                "msisdn", SqlText.string(bench.data().call(0).msisdn()));
        List<List<String>> expected;
        Timing open;
        try (ServerPeer server = build.peers().carbideConfigured("lineage.max-statements = 0\n")) {
            Copy copy = new Copy("open", server, main.table());
            expected = copy.query(known);
            open = bench.stopwatch().time(Pace.COLD_LOOKUP, lookup.on(copy));
        }
        Path folder = main.peer().folder();
        try (ServerPeer server = build.peers().carbideConfigured("")) {
            ServerPeer administrator =
                    server.signedIn(addWithToken(Account.named("root").asAdministrator(), folder));
            ServerPeer user = server.signedIn(addWithToken(Account.named(USER), folder));
            grant(administrator, main.table());
            Copy copy = new Copy("signed in", user, main.table());
            Answers.requireSame("open", expected, copy.name(), copy.query(known));
            Timing guarded = bench.stopwatch().time(Pace.COLD_LOOKUP, lookup.on(copy));
            String route = user.lastRoute();
            if (user.query("SELECT 1 FROM system.lineage WHERE user = '" + USER + "' LIMIT 1")
                    .isEmpty()) {
                throw new IllegalStateException("The lookups left no lineage, so its cost was not measured");
            }
            return new Lookups(open.median(), guarded.median(), route);
        } finally {
            removeUsers(folder);
        }
    }

    private static String addWithToken(Account account, Path folder) {
        String token = Account.Token.newSecret();
        UsersFile.in(folder).add(account.withToken(Account.Token.of("benchmark", token, Optional.empty())));
        return token;
    }

    private static void grant(ServerPeer administrator, String table) {
        if (administrator.query("SHOW ROLES").isEmpty()) {
            administrator.query("CREATE ROLE analysts");
        }
        administrator.query("GRANT SELECT (" + CallTables.COLUMNS + ") ON " + table + " TO ROLE analysts");
        administrator.query("GRANT ROLE analysts TO " + USER);
    }

    /** The other suites do not sign in. */
    static void removeUsers(Path dataFolder) {
        UsersFile users = UsersFile.in(dataFolder);
        users.read().keySet().forEach(users::remove);
    }
}
