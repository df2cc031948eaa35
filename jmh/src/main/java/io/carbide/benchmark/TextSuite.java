package io.carbide.benchmark;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;
import org.openjdk.jmh.util.ListStatistics;

/** Searches log messages for a rare word. No copy is asked for a word twice, so nothing that it remembers of a search helps it. */
final class TextSuite {
    private static final String TABLE = "logs";
    private static final String COLUMNS = " (id BIGINT, message STRING)";
    private static final String DROP_INDEX = "DROP INDEX IF EXISTS words ON " + TABLE;
    private static final double LARGEST_SHARE = 0.2;

    /** A scan takes so long that a few words must do. */
    private static final int WORDS_OF_A_SCAN = 12;

    /** @param answers to each word that was asked for, in order */
    private record Searches(Figure median, List<List<List<String>>> answers) {}

    private TextSuite() {}

    static void rareWord(Bench bench) {
        LogMessages logs = new LogMessages(bench.data().calls());
        Supplier<Path> file = () -> bench.tables().files().logs(logs);
        ServerPeer carbide = bench.peers().carbide();
        carbide.ensure(TABLE, () -> {
            carbide.query("CREATE TABLE " + TABLE + COLUMNS + " TBLPROPERTIES ('SORT_COLUMNS'='id')");
            carbide.load(TABLE, file.get());
            // Upkeep would otherwise do both while the searches are timed.
            carbide.query("ALTER TABLE " + TABLE + " COMPACT 'major'");
            carbide.query("ANALYZE TABLE " + TABLE + " COMPUTE STATISTICS FOR ALL COLUMNS");
        });
        carbide.query(DROP_INDEX);
        Searches scanned = search(carbide, logs, WORDS_OF_A_SCAN);
        List<Searches> duckDb = bench.on(Rival.DUCKDB, () -> search(duckDb(bench, file), logs, WORDS_OF_A_SCAN));
        bench.report()
                .single(
                        "CREATE INDEX AS 'text'",
                        Stopwatch.once(() -> carbide.query("CREATE INDEX words ON " + TABLE + " (message) AS 'text'")));
        Searches indexed = search(carbide, logs, LogMessages.RARE_WORDS);
        String title = "Search for a word in " + logs.rowsPerRareWord() + " rows (" + carbide.lastRoute() + ")";
        compare(bench, title, indexed, "no index", scanned, 20);
        duckDb.forEach(theirs -> compare(bench, title, indexed, Copy.DUCKDB, theirs, 1));
        reportSize(bench, carbide);
    }

    private static Peer duckDb(Bench bench, Supplier<Path> file) {
        Peer duckDb = bench.peers().duckDb();
        duckDb.ensure(TABLE, () -> {
            duckDb.query("CREATE TABLE " + TABLE + COLUMNS);
            duckDb.query("INSERT INTO " + TABLE + " SELECT * FROM read_csv('"
                    + file.get().toString().replace("'", "''") + "', header = true)");
            duckDb.query("CHECKPOINT");
        });
        return duckDb;
    }

    /** The first half of the words warms the peer up. */
    private static Searches search(Peer peer, LogMessages logs, int words) {
        List<List<List<String>>> answers = new ArrayList<>();
        ListStatistics millis = new ListStatistics();
        for (String word : logs.rareWords().subList(0, words)) {
            Figure time = Stopwatch.once(() -> answers.add(
                    peer.query("SELECT id, message FROM " + TABLE + " WHERE message LIKE '%" + word + "%'")));
            int found = answers.get(answers.size() - 1).size();
            if (found != logs.rowsPerRareWord()) {
                throw new IllegalStateException("The search for " + word + " found " + found + " rows");
            }
            if (answers.size() > words / 2) {
                millis.addValue(time.millis());
            }
        }
        return new Searches(Figure.medianOf(millis), answers);
    }

    private static void compare(
            Bench bench, String title, Searches ours, String other, Searches theirs, double target) {
        for (int word = 0; word < theirs.answers().size(); word++) {
            Answers.requireSame(
                    Copy.CARBIDE,
                    ours.answers().get(word),
                    other,
                    theirs.answers().get(word));
        }
        bench.report().compare(title, ours.median(), other, theirs.median(), target);
    }

    private static void reportSize(Bench bench, ServerPeer carbide) {
        long text = Long.parseLong(carbide.query("SELECT sum(octet_length(message)) FROM " + TABLE)
                .get(0)
                .get(0));
        long index = FileUtils.listFiles(carbide.folder().toFile(), new String[] {"text"}, true).stream()
                .mapToLong(File::length)
                .sum();
        double share = (double) index / text;
        bench.report()
                .note("The index has %s MB, %s%% of the text. At most %s%%: %s"
                        .formatted(
                                Figure.rounded(index / 1e6),
                                Figure.rounded(100 * share),
                                Figure.rounded(100 * LARGEST_SHARE),
                                index > 0 && share <= LARGEST_SHARE ? "met" : "MISSED"));
    }
}
