package io.carbide.table;

import static io.carbide.testing.OnObjectStore.prefixOf;
import static io.carbide.testing.OnObjectStore.store;
import static io.carbide.testing.TestWarehouse.sql;
import static io.carbide.testing.TestWarehouse.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.MoreCollectors;
import io.carbide.engine.EngineConfig;
import io.carbide.objects.Call;
import io.carbide.objects.Fault;
import io.carbide.objects.ObjectStore;
import io.carbide.objects.Relay;
import io.carbide.router.Request;
import io.carbide.router.Warehouse;
import io.carbide.router.result.Reply;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.Location;
import io.carbide.store.Backups;
import io.carbide.testing.OnObjectStore;
import io.carbide.testing.Running;
import io.carbide.testing.TableFiles;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.function.Failable;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Tables on MinIO: which requests statements make, and what becomes of them when the store or the cache fails. The tests that
 * count requests come first, while there is no other table whose upkeep makes some.
 */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@ExtendWith(OnObjectStore.class)
class ObjectStoreTest {
    private static final String ROWS =
            "SELECT id % 50000 AS k, md5(string(id)) AS a, sha1(string(id)) AS b, id AS n, int(id / 50000) AS c FROM range(200000)";
    private static final String LOOKUP = "SELECT n, a, b FROM far WHERE k = %d";

    @BeforeAll
    static void load() {
        sql("CREATE TABLE far PARTITIONED BY (c) TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='1, 2, 3',"
                + " 'SORT_COLUMNS'='k', 'INDEX.by_a'='a', 'TEXT_INDEX.in_b'='b') AS " + ROWS);
        sql("ANALYZE TABLE far COMPUTE STATISTICS FOR ALL COLUMNS");
    }

    @AfterEach
    void heal() {
        relay().heal();
    }

    private static Relay relay() {
        return store().relay();
    }

    private static void assertFinds(long key) {
        assertThat(sql(LOOKUP.formatted(key)))
                .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 4)
                        .map(copy -> key + copy * 50_000)
                        .mapToObj(id -> List.<Object>of(id, DigestUtils.md5Hex("" + id), DigestUtils.sha1Hex("" + id)))
                        .toList());
    }

    private static void assertUnavailable(String statement) {
        assertThatThrownBy(() -> sql(statement))
                .isInstanceOfSatisfying(
                        CarbideException.class,
                        e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(ErrorCode.UNAVAILABLE))
                .hasMessageNotContaining(ObjectStore.SECRET_KEY);
    }

    /** Leaves out upkeep's, which looks at each table's writes after a start. */
    private static List<List<Call>> roundsOf(Runnable work) {
        return relay().roundsOf(work).stream()
                .map(round -> round.stream()
                        .filter(call -> !call.target().contains("writes"))
                        .toList())
                .filter(round -> !round.isEmpty())
                .toList();
    }

    /** Also the one that a lookup has repeated in the background. */
    private static List<Call> withoutChecks(List<Call> calls) {
        return calls.stream()
                .filter(call ->
                        !call.is("HEAD", "/tablestatus") && !call.target().contains("writes"))
                .toList();
    }

    @Test
    @Order(1)
    void aColdLookupTakesFewRoundsAndAWarmOneNone() {
        TestWarehouse.restart();
        sql("SELECT 1 FROM far WHERE false");
        List<List<Call>> rounds = roundsOf(() -> assertFinds(31_000));
        assertThat(rounds).hasSizeBetween(3, 5);
        assertThat(rounds.get(0))
                .filteredOn(call -> call.is("GET", ".carbonindex"))
                .hasSize(4);
        assertThat(withoutChecks(relay().callsOf(() -> assertFinds(31_000)))).isEmpty();
        assertThat(diskCache().mapToLong(file -> file.toFile().length()).sum())
                .as("the bytes that were fetched")
                .isBetween(1L, TableFiles.snapshot("far").files().bytes() / 3);
    }

    @Test
    @Order(1)
    void aColdLookupBySecondKeyAddsTheRoundsOfItsIndex() {
        TestWarehouse.restart();
        sql("SELECT 1 FROM far WHERE false");
        assertThat(roundsOf(
                        () -> assertThat(value("SELECT n FROM far WHERE a = '" + DigestUtils.md5Hex("123456") + "'"))
                                .isEqualTo(123_456L)))
                .hasSizeBetween(3, 8);
    }

    @Test
    @Order(1)
    void aColdSearchFetchesItsIndexAndItsPagesInFewRounds() {
        TestWarehouse.restart();
        sql("SELECT 1 FROM far WHERE false");
        String search = LongStream.range(0, 20)
                .mapToObj(row ->
                        "b LIKE '%" + DigestUtils.sha1Hex("" + row * 9973).substring(5) + "%'")
                .collect(Collectors.joining(" OR ", "SELECT n FROM far WHERE ", ""));

        assertThat(roundsOf(() -> assertThat(sql(search)).hasSize(20))).hasSizeBetween(3, 10);
    }

    @Test
    @Order(1)
    void aScanMergesItsReadsAndKeepsThem() {
        TestWarehouse.restart();
        String report = "SELECT sum(length(a) + length(b)), sum(n) FROM far";
        List<Call> calls = relay().callsOf(
                        () -> assertThat(sql(report)).containsExactly(List.of(200_000L * 72, 199_999L * 100_000)));
        assertThat(calls).filteredOn(call -> call.is("GET", ".carbondata")).hasSizeBetween(4, 32);
        assertThat(withoutChecks(relay().callsOf(() -> sql(report)))).isEmpty();
    }

    @Test
    void writesNeitherListNorCopy() {
        sql("CREATE TABLE unlisted (k INT, v INT) TBLPROPERTIES ('SORT_COLUMNS'='k')");
        sql("INSERT INTO unlisted SELECT id, 0 FROM range(100)");
        List<Call> calls = relay().callsOf(() -> {
            sql("INSERT INTO unlisted VALUES (100, 0)");
            sql("INSERT INTO unlisted SELECT id, 0 FROM range(101, 30000)");
            sql("UPDATE unlisted SET v = 1 WHERE k = 5");
            sql("DELETE FROM unlisted WHERE k = 100");
            sql("MERGE INTO unlisted t USING (SELECT 7 AS k) s ON t.k = s.k WHEN MATCHED THEN UPDATE SET v = 2");
            sql("ALTER TABLE unlisted COMPACT 'major'");
            assertThat(sql("SELECT count(*), sum(v) FROM unlisted")).containsExactly(List.of(29_999L, 3L));
        });
        assertThat(calls)
                .filteredOn(call ->
                        call.target().contains("unlisted") && !call.target().contains("writes%2F"))
                .isNotEmpty()
                .noneMatch(Call::isListing)
                .noneMatch(call -> call.target().contains(".next"));
        assertThat(store().keys(prefixOf("unlisted") + "Metadata/segments/")).hasSize(1);
    }

    @Test
    void aStoreThatOftenFailsLosesNothing() {
        sql("CREATE TABLE shaky (k BIGINT, a STRING) TBLPROPERTIES ('SORT_COLUMNS'='k')");
        Set<Call> seen = ConcurrentHashMap.newKeySet();
        AtomicInteger turn = new AtomicInteger();
        List<Fault> faults = List.of(Fault.THROTTLE, Fault.CUT, Fault.CUT_ANSWER);
        relay().disturb(call -> seen.add(call) ? faults.get(turn.getAndIncrement() % faults.size()) : Fault.NONE);
        for (int round = 0; round < 3; round++) {
            sql("INSERT INTO shaky SELECT id, md5(string(id)) FROM range(20000)");
            seen.clear();
            assertThat(value("SELECT sum(length(a)) FROM shaky")).isEqualTo(640_000L * (round + 1));
            seen.clear();
            assertThat(sql("CHECK TABLE shaky")).isEmpty();
        }
        assertThat(turn).hasValueGreaterThan(20);
    }

    @Test
    void aRequestThatIsNeverAnsweredIsMadeAgain() {
        sql("CREATE TABLE silent AS SELECT 7 AS k");
        AtomicInteger asked = new AtomicInteger();
        relay().disturb(call ->
                call.is("GET", ".carbondata") && asked.incrementAndGet() == 1 ? Fault.HANG : Fault.NONE);
        assertThat(value("SELECT k FROM silent")).isEqualTo(7);
        assertThat(asked).hasValueGreaterThan(1);
    }

    @Test
    void aSilentStoreHoldsNoStatementPastItsTimeLimit() {
        sql("CREATE TABLE unheard TBLPROPERTIES ('SORT_COLUMNS'='k') AS SELECT id AS k FROM range(0, 4, 1, 1)");
        sql("INSERT INTO unheard VALUES (1)");
        sql("SELECT 1 FROM unheard WHERE false");
        Semaphore silence = new Semaphore(0);
        relay().disturb(call -> {
            silence.acquireUninterruptibly();
            return Fault.CUT;
        });
        try {
            for (String statement : List.of(
                    "SELECT k FROM unheard WHERE k = 1", "INSERT INTO unheard VALUES (9)", "CHECK TABLE unheard")) {
                Request request = Request.of(statement).withSettings(Map.of("carbide.timeout_seconds", "1"));
                assertThat(Running.start(TestWarehouse.shared().newQuery(request))
                                .failure())
                        .as(statement)
                        .isEqualTo(ErrorCode.TIMED_OUT);
            }
        } finally {
            relay().heal();
            silence.release(1000);
        }
        assertThat(value("SELECT sum(k) FROM unheard")).isEqualTo(7L);
    }

    @Test
    void anUploadThatKeepsFailingLeavesNoFileAndNoPart() {
        sql("CREATE TABLE unsent (k BIGINT, a STRING)");
        AtomicInteger parts = new AtomicInteger();
        relay().disturb(call ->
                call.target().contains("partNumber=2") && parts.incrementAndGet() > 0 ? Fault.CUT : Fault.NONE);
        assertUnavailable("INSERT INTO unsent SELECT id, sha2(string(id), 512) FROM range(0, 60000, 1, 1)");
        assertThat(parts).hasValueGreaterThan(1);
        relay().disturb(call -> call.is("PUT", ".carbonindex") ? Fault.THROTTLE : Fault.NONE);
        assertUnavailable("INSERT INTO unsent VALUES (1, 'a')");

        assertThat(value("SELECT count(*) FROM unsent")).isEqualTo(0L);
        assertThat(store().unfinishedUploads()).noneMatch(key -> key.contains("unsent"));
        Running.until(() -> store().keys(prefixOf("unsent")).stream().allMatch(key -> key.contains("/Metadata/")));
    }

    @Test
    void aStartAbortsTheUploadsInItsOwnWarehouse() {
        String another = TestWarehouse.shared().engine().warehouse().name() + "2/file";
        store().beginUpload(another);
        store().beginUpload(prefixOf("far") + "left");
        TestWarehouse.restart();
        assertThat(store().unfinishedUploads()).containsExactly(another);
    }

    @Test
    void withoutTheStoreOnlyWhatIsCachedIsAnsweredAndNothingPassesForDamage() {
        TestWarehouse.restart();
        assertFinds(7);
        relay().disturb(call ->
                call.method().equals("GET") && !call.target().contains("/Metadata/") ? Fault.CUT : Fault.NONE);
        assertUnavailable(LOOKUP.formatted(45_000));
        assertThat(sql("CHECK TABLE far REPAIR")).isNotEmpty().allMatch(row -> row.toString()
                .contains("cannot be read"));
        relay().cutOff();
        assertFinds(7);
        assertUnavailable("INSERT INTO far VALUES (1, 'a', 'b', 1, 1)");
        assertUnavailable("SELECT * FROM parquet.`" + store().url("allowed/files") + "`");
        assertUnavailable("BACKUP TO '" + store().url("backups/never") + "'");
        assertUnavailable("CREATE DATABASE unreached");
        relay().heal();
        assertThatThrownBy(() -> sql("BACKUP TO 's3a://no-such-bucket/b'"))
                .isInstanceOfSatisfying(
                        CarbideException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INVALID_FILE))
                .hasMessageContaining("bucket does not exist");
        assertFinds(45_000);
        assertThat(value("SELECT count(*) FROM far")).isEqualTo(200_000L);
    }

    /** The blocks, which have numbers for names. */
    private static Stream<Path> diskCache() {
        return TableFiles.under(TestWarehouse.shared().engine().folder().temporary(), "").stream()
                .filter(file -> file.getFileName().toString().matches("\\d+")
                        && file.getParent().getFileName().toString().startsWith("temp_local"));
    }

    @Test
    void damageToTheCacheCostsOnlyTime() throws IOException {
        TestWarehouse.restart();
        String report = "SELECT sum(length(a)) FROM far";
        sql(report);
        List<Path> blocks = diskCache().toList();
        assertThat(blocks).hasSizeGreaterThan(20);
        for (int i = 0; i < blocks.size(); i++) {
            if (i % 2 == 0) {
                Files.delete(blocks.get(i));
            } else {
                Files.write(blocks.get(i), new byte[(int) Files.size(blocks.get(i))]);
            }
        }
        assertThat(value(report)).isEqualTo(200_000L * 32);
        assertFinds(12_345);
    }

    @Test
    void damageInTheStoreIsRefusedUntilTheObjectIsPutBack() {
        sql("CREATE TABLE dented AS SELECT id, md5(string(id)) AS a FROM range(0, 20000, 1, 1)");
        String key = store().keys(prefixOf("dented")).stream()
                .filter(each -> each.endsWith(".carbondata"))
                .collect(MoreCollectors.onlyElement());
        byte[] sound = store().get(key);
        byte[] flipped = sound.clone();
        flipped[sound.length / 2] ^= 1;
        String report = "SELECT sum(length(a)), sum(id) FROM dented";
        for (Runnable damage : List.<Runnable>of(
                () -> store().delete(key),
                () -> store().put(key, Arrays.copyOf(sound, sound.length / 3)),
                () -> store().put(key, flipped))) {
            damage.run();
            assertThatThrownBy(() -> sql(report))
                    .isInstanceOfSatisfying(
                            CarbideException.class,
                            e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(ErrorCode.DATA_CORRUPT));
            assertThat(sql("CHECK TABLE dented")).hasSize(1);
        }
        store().put(key, sound);
        assertThat(sql(report)).containsExactly(List.of(640_000L, 19_999L * 10_000));
    }

    @Test
    void purgeErasesTheCacheToo() {
        String secret = DigestUtils.sha256Hex("erase me");
        sql("CREATE TABLE erased (k INT, v STRING) TBLPROPERTIES ('SORT_COLUMNS'='k')");
        sql("INSERT INTO erased VALUES (1, '" + secret + "'), (2, 'kept')");
        assertThat(value("SELECT v FROM erased WHERE k = 1")).isEqualTo(secret);
        Supplier<List<Path>> holders = () -> diskCache()
                .filter(file -> new String(Failable.apply(Files::readAllBytes, file), StandardCharsets.ISO_8859_1)
                        .contains(secret))
                .toList();
        assertThat(holders.get()).isNotEmpty();
        sql("DELETE FROM erased WHERE k = 1");
        sql("PURGE TABLE erased");
        assertThat(holders.get()).isEmpty();
    }

    @Test
    void aWriteFromOutsideIsNoticed() {
        sql("CREATE TABLE visited AS SELECT 1 AS k");
        assertThat(value("SELECT k FROM visited")).isEqualTo(1);
        store().put(prefixOf("visited") + "Metadata/tablestatus", "[]".getBytes(StandardCharsets.UTF_8));
        assertThatThrownBy(() -> sql("INSERT INTO visited VALUES (2)")).hasMessageContaining("other than Carbide");
        Running.until(() -> Assertions.catchThrowable(() -> sql("SELECT k FROM visited")) != null);
        sql("CHECK TABLE visited REPAIR");
        assertThat(value("SELECT k FROM visited")).isEqualTo(1);
    }

    @Test
    void aBackupGoesToTheStoreAndComesBack() {
        sql("CREATE TABLE other_format USING parquet AS SELECT 5 AS k");
        sql("CREATE TABLE other_empty (k INT) USING parquet");
        String backup = store().url("backups/first");
        sql("BACKUP TO '" + backup + "'");
        assertThatThrownBy(() -> sql("BACKUP TO '" + backup + "'")).hasMessageContaining("already exists");
        TestWarehouse.whileStopped(() -> {
            EngineConfig config = TestWarehouse.config(TestWarehouse.newFolder());
            Backups.restore(Location.of(backup), config);
            try (Warehouse restored = TestWarehouse.open(config);
                    Reply reply = restored.execute(
                            Request.of(
                                    "SELECT sum(n + length(a)), (SELECT sum(k) FROM other_format), (SELECT count(*) FROM other_empty) FROM far"))) {
                assertThat(reply.rows().next()).containsExactly(199_999L * 100_000 + 6_400_000, 5L, 0L);
            }
        });
    }

    @Test
    void noClientOrLogSeesTheKeys() throws IOException {
        List<String> seen = new ArrayList<>();
        for (String statement : List.of(
                "SET",
                "SET -v",
                "SET spark.hadoop.fs.s3a.secret.key",
                "SET fs.s3a.secret.key",
                "SELECT '${spark.hadoop.fs.s3a.secret.key}'",
                "DESCRIBE FORMATTED far",
                "EXPLAIN EXTENDED SELECT * FROM far",
                "BACKUP TO 's3a://" + ObjectStore.ACCESS_KEY + ":" + ObjectStore.SECRET_KEY + "@bucket/b'")) {
            try {
                seen.add(sql(statement).toString());
            } catch (CarbideException refused) {
                seen.add(refused.getMessage());
            }
        }
        for (Path log :
                TableFiles.under(TestWarehouse.shared().engine().folder().logs(), "")) {
            seen.add(Files.readString(log));
        }
        assertThat(seen)
                .noneMatch(text -> text.contains(ObjectStore.SECRET_KEY) || text.contains(ObjectStore.ACCESS_KEY));
    }
}
