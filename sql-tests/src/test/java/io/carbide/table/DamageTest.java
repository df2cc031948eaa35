package io.carbide.table;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import io.carbide.router.Request;
import io.carbide.router.result.Reply;
import io.carbide.state.Health;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.file.IndexKind;
import io.carbide.store.file.ValueSummary;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Index;
import io.carbide.store.values.Key;
import io.carbide.testing.TableFiles;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Damages a table's files from outside. {@code -Dflips=N} and {@code -Dseed=N} make other runs. */
@Tag("random")
class DamageTest {
    private static final int ROWS = 9000;
    private static final List<String> ENDINGS = List.of(
            ".carbondata",
            ".carbondata",
            ".carbonindex",
            ".rows",
            ".values",
            ".text",
            ".statistics",
            ".summary",
            ".checksums",
            ".segment",
            "tablestatus",
            "schema");

    private final Random random = new Random(Long.getLong("seed", 1));
    private final Map<String, Integer> outcomes = new TreeMap<>();

    /** Partition 1 has a file with a list of checksums, and partition 2 one that is too small for that. */
    private static void create(String table) {
        sql(
                ("CREATE TABLE %s PARTITIONED BY (c) TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='8500, 9000', 'SORT_COLUMNS'='k',"
                                + " 'LEARNED_MAPPINGS'='cell', 'INDEX.peers'='peer', 'TEXT_INDEX.words'='noise') AS SELECT id AS k, id AS c, id DIV 500 AS cell,"
                                + " concat('p', id) AS peer, md5(string(id)) AS noise, id * 7 AS amount FROM range(%d)")
                        .formatted(table, ROWS));
        sql("ANALYZE TABLE " + table + " COMPUTE STATISTICS");
    }

    private static void forgetWhatWasRead(String table) {
        TestWarehouse.shared().store().cache().forget(TableFiles.snapshot(table).files());
    }

    private static Path fileOf(String table, int partition, String ending) {
        return Iterables.getOnlyElement(
                TableFiles.under(TableFiles.folder(table).resolve("carbide_partition=" + partition), ending));
    }

    @Test
    void noDamageGivesAWrongAnswerOrCostsAnIntactFile() throws IOException {
        create("flipped");
        sql("CREATE MATERIALIZED VIEW flipped_cells AS SELECT cell, sum(amount) FROM flipped GROUP BY cell");
        Path folder = TableFiles.folder("flipped");
        Map<Path, byte[]> intact = new HashMap<>();
        for (Path file : TableFiles.under(folder, ".carbondata")) {
            intact.put(file, Files.readAllBytes(file));
        }
        int flips = Integer.getInteger("flips", 24);
        for (int round = 0; round < flips; round++) {
            String ending = ENDINGS.get(round % ENDINGS.size());
            List<Path> files =
                    TableFiles.under(folder, ending).stream().sorted().toList();
            Path file = files.get(random.nextInt(files.size()));
            String damage = damage(file);
            if (round % 100 == 99) {
                TestWarehouse.restart();
            }
            forgetWhatWasRead("flipped");
            String what = "round %d: %s %s".formatted(round, damage, file);
            boolean isAnswered = answersRightOrRefuses(ending, what);
            outcomes.merge(ending + (isAnswered ? " answered" : " refused"), 1, Integer::sum);

            List<List<Object>> found = sql("CHECK TABLE flipped");
            if (ending.startsWith(".carbon") || ending.equals(".segment") || ending.equals("schema")) {
                assertThat(found).as(what).singleElement().satisfies(row -> assertThat(file.toString())
                        .endsWith((String) row.get(0)));
            }
            if (intact.containsKey(file)) {
                Files.write(file, intact.get(file));
            }
            assertThat(sql("CHECK TABLE flipped REPAIR")).as(what).allMatch(row -> row.get(4)
                    .equals("rebuilt"));
            assertThat(sql("CHECK TABLE flipped")).as(what).isEmpty();
            intact.forEach((path, bytes) -> assertThat(path).as(what).hasBinaryContent(bytes));
            // The side file that a repair replaces must be gone before the next round picks one.
            await().pollDelay(Duration.ZERO)
                    .until(() -> TableFiles.under(folder.resolve("writes"), "").isEmpty());
        }
        assertThat(answersRightOrRefuses("", "at the end")).isTrue();
        assertThat(sql("SHOW VERSIONS FOR TABLE flipped")).hasSize(2);
        System.out.println("Damage, by file and outcome: " + outcomes);
    }

    private String damage(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int at = random.nextInt(bytes.length);
        switch (random.nextInt(5)) {
            case 0 -> {
                Files.delete(file);
                return "deleted";
            }
            case 1 -> {
                Files.write(file, Arrays.copyOf(bytes, at));
                return "cut to " + at;
            }
            default -> {
                bytes[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
                Files.write(file, bytes);
                return "flipped at " + at;
            }
        }
    }

    /** Tells whether every query was answered. Only damage to a data file, its index or the status may refuse one. */
    private boolean answersRightOrRefuses(String ending, String what) {
        long k = random.nextBoolean() ? random.nextInt(ROWS) : ROWS - 1 - random.nextInt(500);
        long sum = (long) ROWS * (ROWS - 1) / 2;
        Map<String, List<Object>> queries = Map.of(
                "SELECT count(*), sum(k + c + amount), count_if(noise = md5(string(k)) AND peer = concat('p', k) AND cell = k DIV 500) FROM flipped",
                List.of((long) ROWS, 9 * sum, (long) ROWS),
                "SELECT count(*), sum(amount) FROM flipped WHERE cell >= 0",
                List.of((long) ROWS, 7 * sum),
                "SELECT amount, noise FROM flipped WHERE k = " + k,
                List.of(7 * k, DigestUtils.md5Hex(String.valueOf(k))),
                "SELECT amount FROM flipped WHERE peer = 'p" + k + "'",
                List.of(7 * k),
                "SELECT amount FROM flipped WHERE noise LIKE '%"
                        + DigestUtils.md5Hex(String.valueOf(k)).substring(9) + "%'",
                List.of(7 * k),
                "SELECT amount FROM flipped WHERE cell = " + k / 500 + " AND k = " + k,
                List.of(7 * k));
        boolean isAnswered = true;
        for (Map.Entry<String, List<Object>> query : queries.entrySet()) {
            try {
                assertThat(sql(query.getKey()))
                        .as("%s; %s", what, query.getKey())
                        .containsExactly(query.getValue());
            } catch (CarbideException e) {
                assertThat(ending).as("%s: %s", what, e).isIn(".carbondata", ".carbonindex", "tablestatus");
                assertThat(e.code())
                        .as("%s: %s", what, e)
                        .isEqualTo(
                                ending.equals("tablestatus")
                                        ? ErrorCode.TABLE_CHANGED_OUTSIDE
                                        : ErrorCode.DATA_CORRUPT);
                isAnswered = false;
            }
        }
        return isAnswered;
    }

    @Test
    void aRepairTakesALostFileOutInANewVersionThatCanBeUndone() throws IOException {
        create("holed");
        Path file = fileOf("holed", 2, ".carbondata");
        byte[] bytes = Files.readAllBytes(file);
        Files.delete(file);
        forgetWhatWasRead("holed");

        assertThatThrownBy(() -> sql("SELECT sum(amount) FROM holed"))
                .hasMessageContainingAll(
                        "default.holed", "partition 2", file.getFileName().toString(), "is missing");
        assertThat(sql("SELECT count(amount) FROM holed WHERE c < 8500")).containsExactly(List.of(8500L));
        String lastCheck =
                "SELECT version, problems, repaired, problems_left, rows_lost FROM system.table_checks WHERE table_name = 'holed'";
        sql("CHECK TABLE holed");
        assertThat(sql(lastCheck)).containsExactly(List.of(1L, 1L, false, 1L, 0L));
        try (Reply reply = TestWarehouse.shared().execute(Request.of("CHECK TABLE holed REPAIR"))) {
            assertThat(reply.rows()).toIterable().singleElement().satisfies(row -> assertThat(row)
                    .endsWith(2L, "data", "is missing", "taken out", 500L));
            assertThat(reply.warnings()).singleElement().asString().contains("took 500 rows out", "restore version 1");
        }
        assertThat(sql("SELECT count(amount) FROM holed")).containsExactly(List.of(8500L));
        assertThat(sql("SHOW VERSIONS FOR TABLE holed").get(0)).endsWith("REPAIR", null, 0L, 500L);
        assertThat(sql(lastCheck)).containsExactly(List.of(1L, 1L, true, 0L, 500L));

        Files.write(file, bytes);
        sql("RESTORE TABLE holed TO VERSION AS OF 1");
        assertThat(sql("SELECT count(amount) FROM holed")).containsExactly(List.of((long) ROWS));
    }

    @Test
    void upkeepPassesADamagedFileByAndTheHealthSaysSo() throws IOException {
        sql("CREATE TABLE passed_by AS SELECT 0 AS n");
        Files.delete(
                TableFiles.under(TableFiles.folder("passed_by"), ".carbondata").get(0));
        IntStream.rangeClosed(1, 9).forEach(n -> sql("INSERT INTO passed_by VALUES (" + n + ")"));
        Health health = TestWarehouse.shared().engine().health();

        await().atMost(Duration.ofMinutes(1))
                .until(() -> TableFiles.snapshot("passed_by").files().size() == 2);
        assertThat(health.problems()).extracting(Health.Problem::name).contains("damage");
        assertThatThrownBy(() -> sql("SELECT sum(n) FROM passed_by")).hasMessageContaining("is missing");
        sql("CHECK TABLE passed_by REPAIR");
        assertThat(sql("SELECT sum(n) FROM passed_by")).containsExactly(List.of(45L));
        assertThatThrownBy(() -> sql("RESTORE TABLE passed_by TO VERSION AS OF 1"))
                .hasMessageContaining("is missing");
    }

    @Test
    void aZeroedIndexLosesNoRowOfADeleteAndIsRebuiltUnasked() throws IOException {
        create("zeroed");
        for (int partition : List.of(1, 2)) {
            Path index = fileOf("zeroed", partition, ".rows");
            Files.write(index, new byte[(int) Files.size(index)]);
        }
        forgetWhatWasRead("zeroed");
        long known = TestWarehouse.shared().store().sideFiles().damagedCount();

        assertThat(sql("DELETE FROM zeroed WHERE peer = 'p8777'")).containsExactly(List.of(1L));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> sql("CHECK TABLE zeroed").isEmpty());
        assertThat(TestWarehouse.shared().store().sideFiles().damagedCount()).isGreaterThan(known);
        assertThat(fileOf("zeroed", 1, ".rows")).isNotEmptyFile();
    }

    @Test
    void aStatementUnderWayReadsTheSideFileThatHasReplacedItsOwn() {
        create("replaced");
        Snapshot pinned = TableFiles.snapshot("replaced");
        int cell = pinned.definition().columns().get(2).id();
        IndexKind mapping = new IndexKind(Index.Kind.VALUES, cell);
        DataFile file = Iterables.getOnlyElement(pinned.files().in(2));
        Path first = fileOf("replaced", 2, ".values");

        TestWarehouse.shared().store().sideFiles().build(pinned, mapping, List.of(file));
        forgetWhatWasRead("replaced");

        assertThat(first).doesNotExist();
        assertThat(ValueSummary.of(file, cell, pinned.cache()).keys(2)).contains(List.of(new Key.Whole(17)));
    }
}
