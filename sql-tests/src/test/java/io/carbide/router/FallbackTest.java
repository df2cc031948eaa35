package io.carbide.router;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import io.carbide.engine.sql.SqlDialect;
import io.carbide.engine.statement.Identity;
import io.carbide.router.fallback.Blacklist;
import io.carbide.router.fallback.Fallback;
import io.carbide.router.fallback.FallbackConfig;
import io.carbide.router.fallback.JdbcEngineConfig;
import io.carbide.router.result.Reply;
import io.carbide.scripts.SqlScript;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.testing.Running;
import io.carbide.testing.TestWarehouse;
import io.carbide.testing.ThriftServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class FallbackTest {
    private static final String FAIL = Faults.call("fail", "name");
    private static final Path FOLDER = TestWarehouse.newFolder();

    private static ThriftServer thrift;

    @BeforeAll
    static void startEngines() throws Exception {
        thrift = new ThriftServer(FOLDER);
        // The Presto engine would give away by its name any query that it was wrongly sent.
        List<JdbcEngineConfig> engines = List.of(
                engine("presto", thrift.url(), SqlDialect.PRESTO), engine("thrift", thrift.url(), SqlDialect.SPARK));
        RouterConfig defaults = RouterConfig.DEFAULT;
        TestWarehouse.restart(new RouterConfig(
                defaults.admission(),
                new FallbackConfig(engines, 3, Duration.ofDays(1)),
                defaults.history(),
                defaults.resultCacheBytes()));

        Path files = Files.createDirectory(FOLDER.resolve("rows"));
        Files.writeString(
                files.resolve("rows.txt"), "1,Zoë,12.50,2025-03-01,2025-03-01 12:00:00.123\n2,Li,\\N,\\N,\\N\n");
        // An embedded metastore cannot be shared, so both engines are told of the same files.
        List<String> schema = List.of(
                "CREATE DATABASE legacy",
                "CREATE EXTERNAL TABLE legacy.calls (k INT, name STRING, charge DECIMAL(10,2), day DATE, started TIMESTAMP)"
                        + " ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' STORED AS TEXTFILE LOCATION '" + files + "'");
        schema.forEach(TestWarehouse::sql);
        sql("CREATE TABLE legacy.own AS SELECT 1 AS k, 'Zoë' AS name");
        thrift.awaitStart();
        thrift.execute(schema);
    }

    private static JdbcEngineConfig engine(String name, String url, SqlDialect dialect) {
        return new JdbcEngineConfig(name, url, dialect, Map.of("user", "carbide"), Optional.empty());
    }

    @AfterAll
    static void stopEngine() {
        thrift.close();
    }

    private static Request request(String sql) {
        return Request.of(sql).withDatabase("legacy");
    }

    /** The route, and then the rows. */
    private static List<String> answer(Request request) {
        try (Reply reply = TestWarehouse.shared().execute(request)) {
            return Stream.concat(
                            Stream.of(reply.stats().route()),
                            Streams.stream(reply.rows()).map(SqlScript::format))
                    .toList();
        }
    }

    private static String enginesTried(Request request) {
        Query query = TestWarehouse.shared().newQuery(request);
        assertThatThrownBy(query::run).isInstanceOf(CarbideException.class);
        return enginesTried(query);
    }

    private static String enginesTried(Query query) {
        return (String)
                TestWarehouse.value("SELECT engines_tried FROM system.query_history WHERE id = '" + query.id() + "'");
    }

    @Test
    void aBroadcastThatTimesOutIsRunAgainWithout() {
        Request join = request("SELECT /*+ BROADCAST(b) */ k FROM own JOIN (SELECT "
                        + Faults.call("hangWhenBroadcasting", "name") + " AS name FROM own) b USING (name)")
                // An adaptive plan waits for its broadcasts as for any other stage.
                .withSettings(Map.of("spark.sql.broadcastTimeout", "1", "spark.sql.adaptive.enabled", "false"));

        try (Reply reply = TestWarehouse.shared().execute(join)) {
            assertThat(reply.stats().route()).isEqualTo("spark-cautious");
            assertThat(reply.rows()).toIterable().containsExactly(List.of(1));
            assertThat(reply.warnings()).anyMatch(warning -> warning.startsWith("The query failed on spark"));
        }
        Running.until(() -> Faults.HANGING.get() == 0);
        assertThat(TestWarehouse.rows(Request.of("SET spark.sql.autoBroadcastJoinThreshold"))
                        .get(0))
                .doesNotContain("-1");
    }

    @Test
    void anotherEngineGivesWhatSparkWouldHave() {
        String sql =
                "SELECT %s, k, charge, day, started, k > 1, k / 3, CAST(k / 3 AS FLOAT), CAST(k AS TINYINT), CAST(k AS SMALLINT),"
                        + " k * 3000000000, CAST(name AS BINARY), NULL, '${system:user.name}' FROM calls ORDER BY k";
        Map<String, String> zone = Map.of("spark.sql.session.timeZone", "Asia/Shanghai");
        List<String> expected =
                new ArrayList<>(answer(request(sql.formatted("name")).withSettings(zone)));
        assertThat(expected.set(0, "thrift")).isEqualTo("spark");

        assertThat(answer(request(sql.formatted(FAIL)).withSettings(zone)))
                .hasSize(3)
                .isEqualTo(expected);
    }

    @Test
    void aTranslatedQueryGoesAsItWasWrittenToAnEngineOfItsDialect() {
        Request translated =
                request("SELECT " + FAIL + " FROM calls").withOriginal("SELECT 'original'", SqlDialect.PRESTO);

        assertThat(answer(translated)).containsExactly("presto", "original");
        assertThat(enginesTried(translated.withSettings(Map.of("spark.sql.session.timeZone", "Asia/Shanghai"))))
                .isEqualTo("spark, spark-cautious");
    }

    @Test
    void anotherEngineGetsNothingThatItCouldMisread() {
        String session = TestWarehouse.shared().openSession();
        TestWarehouse.rows(request("CREATE TEMPORARY VIEW calls AS SELECT name FROM legacy.calls")
                .withSession(session));

        assertThat(Stream.of(
                                request("SELECT " + FAIL + " FROM calls WHERE k IN (SELECT k FROM own)"),
                                request("SELECT " + FAIL + " FROM calls").withSession(session),
                                request("SELECT array(" + FAIL + ") FROM calls"),
                                request("SELECT " + FAIL + " FROM calls WHERE k > ?")
                                        .withParameters(List.of(0)))
                        .map(FallbackTest::enginesTried))
                .containsOnly("spark, spark-cautious");
    }

    @Test
    void anotherEngineGetsOnlyWhatTheSenderMayRead() {
        Request query =
                request("SELECT " + FAIL + " FROM calls WHERE k = 2").withIdentity(new Identity("fay", false, ""));
        sql("GRANT SELECT (name) ON legacy.calls TO fay");
        assertThatThrownBy(() -> answer(query)).hasMessageStartingWith("Permission denied");
        assertThat(enginesTried(query)).isEmpty();
        sql("GRANT SELECT (k) ON legacy.calls TO fay");
        assertThat(answer(query)).containsExactly("thrift", "Li");

        sql("CREATE MASK unnamed ON legacy.calls (name) FOR fay AS 'nobody'");
        assertThat(enginesTried(query)).isEqualTo("spark, spark-cautious");
        sql("DROP MASK unnamed ON legacy.calls");
    }

    @Test
    void mistakesAndWritesAreNeverRetried() {
        assertThat(enginesTried(request("SELECT raise_error(name) FROM calls"))).isEqualTo("spark");
        assertThat(enginesTried(request("SELECT nothing FROM calls"))).isEmpty();
        assertThat(enginesTried(request(
                        "INSERT INTO own SELECT k, " + Faults.call("failUnlessCautious", "name") + " FROM calls")))
                .isEqualTo("spark");
        assertThat(TestWarehouse.value("SELECT count(*) FROM legacy.own")).isEqualTo(1L);
    }

    @Test
    void whenAllFailSparksErrorIsReported() {
        Query query = TestWarehouse.shared()
                .newQuery(request("SELECT " + Faults.call("failEverywhere", "name") + " FROM calls"));

        assertThatThrownBy(query::run).hasMessageContaining("Broken here");
        assertThat(enginesTried(query)).isEqualTo("spark, spark-cautious, thrift");
    }

    @Test
    void cancellingReachesTheOtherEngine() {
        Path atWork = FOLDER.resolve("at-work");
        Running query = Running.start(TestWarehouse.shared()
                .newQuery(
                        request("SELECT " + Faults.call("failHereAndHangThere", "'" + atWork + "'") + " FROM calls")));
        Running.until(() -> Files.exists(atWork));

        query.query().cancel();

        assertThat(query.failure()).isEqualTo(ErrorCode.CANCELLED);
        Running.until(() -> Files.notExists(atWork));
    }

    @Test
    void aDriverIsLoadedFromItsOwnJarOrMissedAtOnce() throws Exception {
        Path jar = Path.of(org.h2.Driver.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Blacklist blacklist =
                new Blacklist(TestWarehouse.shared().engine().state(), FallbackConfig.DEFAULT, InstantSource.system());
        Consumer<String> open = url -> new Fallback(
                        new FallbackConfig(
                                List.of(new JdbcEngineConfig(
                                        "other", url, SqlDialect.HIVE, Map.of(), Optional.of(jar))),
                                1,
                                Duration.ZERO),
                        blacklist,
                        FOLDER)
                .close();

        open.accept("jdbc:h2:mem:");
        assertThatThrownBy(() -> open.accept(thrift.url())).hasMessageContaining("Set fallback.other.driver");
    }

    /** Last, since it ends with the restart that gives other tests their usual warehouse back. */
    @Test
    @Order(Integer.MAX_VALUE)
    void aShapeThatKeepsFailingGoesStraightToTheEngineThatWorked() {
        IntFunction<Request> report = k -> request("SELECT " + FAIL + " FROM calls WHERE k IN (1, " + k + ")")
                .withApplication("nightly");
        String listed = "SELECT engine, failures, answered_by FROM system.blacklist";
        try {
            for (int i = 0; i < 3; i++) {
                assertThat(sql("SHOW BLACKLIST")).isEmpty();
                assertThat(answer(report.apply(10 + i))).containsExactly("thrift", "Zoë");
            }
            int failures = Faults.FAILURES.get();
            assertThat(answer(report.apply(2))).containsExactly("thrift", "Zoë", "Li");
            assertThat(Faults.FAILURES).hasValue(failures);

            thrift.close();
            assertThat(enginesTried(report.apply(2))).isEqualTo("thrift, spark, spark-cautious");
            assertThat(enginesTried(report.apply(2).withApplication("other")))
                    .isEqualTo("spark, spark-cautious, thrift");
        } finally {
            TestWarehouse.restart();
        }

        assertThat(sql(listed)).containsExactly(List.of("spark", 3, "thrift"), List.of("spark-cautious", 3, "thrift"));
        assertThat(List.of(entriesAfter(Duration.ofHours(23)), entriesAfter(Duration.ofHours(24))))
                .containsExactly(2, 0);
        Object fingerprint = TestWarehouse.value(
                "SELECT DISTINCT fingerprint FROM system.query_history WHERE application = 'nightly'");
        assertThat(TestWarehouse.value("CLEAR BLACKLIST 'another'")).isEqualTo(0L);
        assertThat(TestWarehouse.value("CLEAR BLACKLIST '" + fingerprint + "'")).isEqualTo(2L);
        assertThat(sql(listed)).isEmpty();
        assertThat(entriesAfter(Duration.ZERO)).isZero();
    }

    /** What a server would list that starts so much later. */
    private static int entriesAfter(Duration time) {
        Blacklist later = new Blacklist(
                TestWarehouse.shared().engine().state(),
                FallbackConfig.DEFAULT,
                InstantSource.offset(InstantSource.system(), time));
        return Iterators.size(
                later.systemTables().get(0).contents().apply(null, null).rows());
    }
}
