package io.carbide.stream;

import static io.carbide.stream.TestStream.eventually;
import static io.carbide.testing.TestWarehouse.sql;
import static io.carbide.testing.TestWarehouse.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.carbide.broker.Broker;
import io.carbide.engine.EngineConfig;
import io.carbide.engine.sql.SqlText;
import io.carbide.engine.statement.Identity;
import io.carbide.presto.ChosenDialect;
import io.carbide.router.Request;
import io.carbide.router.RouterConfig;
import io.carbide.router.result.Reply;
import io.carbide.service.wiring.WiredWarehouse;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.Location;
import io.carbide.store.Backups;
import io.carbide.store.RetainedResults;
import io.carbide.stream.kafka.Cluster;
import io.carbide.stream.kafka.Clusters;
import io.carbide.testing.Ports;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Streams from a real broker. Kills are left to {@code StreamCrashTest}. */
@Tag("slow")
class StreamsTest {
    private static final Identity ANN = new Identity("streamer", false, "");
    private static final Identity BOB = new Identity("onlooker", false, "");

    private static Broker broker;
    private static WiredWarehouse wired;

    @BeforeAll
    static void start() throws IOException {
        // These tests name their tables after their topics, and others have left tables of such names.
        TestWarehouse.discard();
        broker = new Broker(TestWarehouse.newFolder(), Ports.reserve(), Ports.reserve());
        restartWithBroker();
    }

    private static void restartWithBroker() {
        wired = TestWarehouse.restart(RouterConfig.DEFAULT, TestWarehouse.GOVERNANCE, clusters());
    }

    private static Clusters clusters() {
        return new Clusters(List.of(new Cluster("test", List.of(broker.address()), List.of("shared_*"), Map.of())));
    }

    @AfterEach
    void dropStreams() {
        sql("SHOW STREAMS").forEach(row -> sql("DROP STREAM " + row.get(0)));
    }

    @AfterAll
    static void stop() {
        TestWarehouse.discard();
        broker.close();
    }

    private static TestStream named(String name) {
        return new TestStream(broker, name);
    }

    private static List<List<Object>> as(Identity user, String sql) {
        return TestWarehouse.rows(Request.of(sql).withIdentity(user));
    }

    private static List<List<Object>> badRecords(Identity user, TestStream stream) {
        return as(
                user,
                "SELECT partition, offset, reason FROM system.stream_bad_records WHERE stream = '" + stream.name()
                        + "'");
    }

    @Test
    void loadsEachRecordOnceThroughAPauseARestartAndANewPartition() throws Exception {
        TestStream feed = named("calls").withTopic(2).withTable("id INT");
        feed.sendIds(0, 1, 2);
        feed.start("'format'='jsonl'").sendIds(1, 3);
        feed.awaitIds(1, 2, 3);
        assertThat(sql("SHOW VERSIONS FOR TABLE calls").get(0)).contains("STREAM");
        assertThat(sql("SELECT * FROM system.table_lineage").toString()).contains("kafka://test/calls");

        sql("PAUSE STREAM calls");
        feed.sendIds(0, 4, 5);
        feed.awaitShown("lag", 2L);
        assertThat(wired.streams().lag()).isEqualTo(2);
        restartWithBroker();
        feed.awaitShown("lag", 2L);
        assertThat(feed.shown()).containsEntry("state", "PAUSED").containsEntry("rows", 3L);
        assertThat(feed.ids()).hasSize(3);

        sql("RESUME STREAM calls");
        feed.awaitIds(1, 2, 3, 4, 5);
        try (Admin admin = broker.admin()) {
            admin.createPartitions(Map.of("calls", NewPartitions.increaseTo(3)))
                    .all()
                    .get();
        }
        feed.sendIds(2, 6);
        feed.awaitIds(1, 2, 3, 4, 5, 6);
        assertThat(feed.shown()).containsEntry("offsets", "0:4,1:1,2:1").containsEntry("state", "RUNNING");

        sql("DROP STREAM calls");
        assertThat(feed.shown()).isEmpty();
        eventually(() -> assertThat(Thread.getAllStackTraces().keySet()).noneMatch(thread -> thread.getName()
                .matches("carbide-stream-.*|kafka-admin-client-thread \\| carbide")));
    }

    @Test
    void aRestoredBackupReadsOnFromItsOwnRows() {
        TestStream feed = named("saved").withTopic(1).withTable("id INT");
        feed.start("'format'='jsonl'").sendIds(0, 1, 2);
        feed.awaitIds(1, 2);
        Path folder = TestWarehouse.newFolder();
        sql("BACKUP TO " + SqlText.string(folder.resolve("backup").toString()));
        feed.sendIds(0, 3);
        feed.awaitIds(1, 2, 3);

        TestWarehouse.whileStopped(() -> {
            EngineConfig config = TestWarehouse.config(folder.resolve("restored"));
            Backups.restore(Location.of(folder.resolve("backup")), config);
            try (WiredWarehouse restored =
                    WiredWarehouse.open(config, RouterConfig.DEFAULT, TestWarehouse.GOVERNANCE, clusters())) {
                eventually(() -> {
                    try (Reply ids = restored.warehouse().execute(Request.of("SELECT id FROM saved ORDER BY id"))) {
                        assertThat(ids.rows()).toIterable().containsExactly(List.of(1), List.of(2), List.of(3));
                    }
                });
            }
        });
        restartWithBroker();
    }

    @Test
    void readsCsvWithALoadsValueRulesFromWhereItIsTold() {
        TestStream feed = named("cells").withTopic(1).withTable("id INT, day DATE, note STRING");
        feed.send(0, "1;01/02/2025;old");
        feed.start(
                "'format'='csv', 'columns'='id,day,note', 'delimiter'=';', 'date-format'='dd/MM/yyyy', 'null'='NA', 'start'='latest'");
        feed.send(0, "2;03/04/2025;NA", null, "3;05/06/2025;\"a;b\"");

        feed.awaitIds(2, 3);
        assertThat(sql("SELECT string(day), note FROM cells ORDER BY id"))
                .containsExactly(Arrays.asList("2025-04-03", null), List.of("2025-06-05", "a;b"));
    }

    @Test
    void mergesChangesAndAddsColumns() {
        TestStream feed = named("changes").withTopic(1).withTable("id INT, seq INT, op STRING");
        feed.start(
                "'format'='jsonl', 'merge-on'='id', 'latest-by'='seq', 'delete-when'=\"op = 'D'\", 'add-columns'='true'");
        feed.send(
                0,
                "{\"id\":1,\"seq\":5,\"op\":\"I\"}",
                "{\"id\":2,\"seq\":1,\"op\":\"I\"}",
                "{\"id\":3,\"seq\":1,\"op\":\"I\"}");
        feed.awaitIds(1, 2, 3);

        feed.send(
                0,
                "{\"id\":1,\"seq\":4,\"op\":\"U\"}",
                "{\"id\":3,\"seq\":2,\"op\":\"U\",\"plan\":\"gold\"}",
                "{\"id\":2,\"seq\":2,\"op\":\"D\"}");

        feed.awaitIds(1, 3);
        assertThat(sql("SELECT seq, plan FROM changes ORDER BY id"))
                .containsExactly(Arrays.asList(5, null), List.of(2, "gold"));
    }

    @Test
    void leavesOutAbortedTransactionsAndCatchesUpWithTheirMarkers() {
        TestStream feed = named("ledger").startPlain();
        try (Producer<String, String> producer = broker.producer(Map.of("transactional.id", "ledger"))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>("ledger", "{\"id\": 1}"));
            producer.commitTransaction();
            feed.awaitIds(1);
            producer.beginTransaction();
            producer.send(new ProducerRecord<>("ledger", "{\"id\": 2}"));
            producer.flush();
            producer.abortTransaction();
        }

        feed.awaitShown("offsets", "0:4");
        assertThat(feed.ids()).containsExactly(1);
        assertThat(feed.shown()).containsEntry("lag", 0L);
    }

    @Test
    void listsBadRecordsAndPausesAtTheFirstBeyondTheLimit() {
        TestStream feed = named("dirty").withTopic(1).withTable("id INT");
        feed.send(0, "{\"id\": 1}", "{\"id\": \"one\"}", "{\"id\": 2}", "{broken", "{\"id\": 3}", "{\"id\": 1.5}");
        feed.start("'format'='jsonl', 'max-bad-records'='1'");

        assertThat(feed.awaitPause()).contains("offset 3 of partition 0", "'max-bad-records' is 1");
        assertThat(feed.ids()).containsExactlyInAnyOrder(1, 2);
        assertThat(badRecords(Identity.OWNER, feed))
                .extracting(row -> row.get(1))
                .containsExactlyInAnyOrder(1L, 3L);
        assertThat(badRecords(Identity.OWNER, feed).toString()).contains("'one'");

        feed.resumeAsTold();
        feed.awaitShown("offsets", "0:6");
        assertThat(feed.ids()).containsExactlyInAnyOrder(1, 2, 3);
        assertThat(feed.shown()).containsEntry("bad_records", 2L).containsEntry("state", "RUNNING");

        assertThat(badRecords(BOB, feed)).isEmpty();
        sql("GRANT SELECT ON dirty TO onlooker");
        assertThat(badRecords(BOB, feed)).hasSize(3);
        sql("PURGE TABLE dirty");
        assertThat(badRecords(Identity.OWNER, feed)).isEmpty();
    }

    @Test
    void aPurgeThatChangesNoRowErasesTheResultsThatQuoteBadRecords() {
        TestStream feed = named("cited").withTopic(1).withTable("id INT");
        feed.send(0, "{\"id\": \"ann\"}");
        feed.start("'format'='jsonl', 'max-bad-records'='0'").awaitPause();
        sql("CREATE TABLE cited_other AS SELECT 1 AS id");
        // With a stored table in it, the query could be one for the result cache.
        String joined = "SELECT reason FROM system.stream_bad_records, cited_other WHERE table_name = 'cited'";
        assertThat(sql(joined).toString()).contains("'ann'");
        List<CarbideException> erasures = new ArrayList<>();
        try (Reply records = TestWarehouse.shared().execute(Request.of("SELECT * FROM system.stream_bad_records"));
                Reply streams = TestWarehouse.shared().execute(Request.of("SHOW STREAMS"))) {
            List<RetainedResults.Handle> kept = Stream.of(records, streams)
                    .map(reply -> reply.retain(erasures::add).orElseThrow())
                    .toList();
            sql("PURGE TABLE cited_other");
            assertThat(erasures).isEmpty();

            sql("PURGE TABLE cited");
            assertThat(erasures)
                    .extracting(CarbideException::code)
                    .containsExactly(ErrorCode.RESULT_PURGED, ErrorCode.RESULT_PURGED);
            kept.forEach(RetainedResults.Handle::forget);
        }
        assertThat(sql(joined)).isEmpty();
        assertThat(feed.shown()).containsEntry("state", "PAUSED");
    }

    @Test
    void keepsOnlyTheLatestBadRecords() {
        TestStream feed =
                named("noise").withTopic(1).withTable("id INT").start("'format'='jsonl', 'max-bad-records'='5000'");
        feed.send(0, Collections.nCopies(800, "noise").toArray(String[]::new));
        feed.awaitShown("bad_records", 800L);
        feed.send(0, Collections.nCopies(700, "noise").toArray(String[]::new));
        feed.awaitShown("bad_records", 1500L);

        assertThat(sql("SELECT count(*), min(offset), max(offset) FROM system.stream_bad_records"))
                .containsExactly(List.of(1000L, 500L, 1499L));
    }

    @Test
    void aRestoreOrAReplacementPausesItAndTakesItsOffsetsBack() {
        TestStream feed = named("undone").startPlain();
        feed.sendIds(0, 1);
        feed.awaitIds(1);
        Object version = value("SHOW VERSIONS FOR TABLE undone");
        feed.sendIds(0, 2);
        feed.awaitIds(1, 2);

        sql("RESTORE TABLE undone TO VERSION AS OF " + version);
        assertThat(feed.awaitPause()).contains("restored");
        assertThat(feed.shown()).containsEntry("offsets", "0:1").containsEntry("rows", 1L);
        assertThat(feed.ids()).containsExactly(1);
        sql("RESUME STREAM undone");
        feed.awaitIds(1, 2);

        sql("CREATE OR REPLACE TABLE undone (id INT, more STRING)");
        assertThat(feed.awaitPause()).contains("replaced");
        assertThat(feed.shown()).containsEntry("offsets", "0:0");
        feed.resumeAsTold();
        feed.sendIds(0, 3);
        feed.awaitIds(3);
    }

    @Test
    void takesWhatItsTableHasComeToAllow() {
        TestStream feed = named("growing")
                .withTopic(1)
                .withTable("id INT, s STRUCT<a: INT> NOT NULL, note STRING")
                .start("'format'='jsonl'");
        feed.send(0, "{\"id\": 1, \"s\": {\"a\": 1}}");
        feed.awaitIds(1);

        sql("ALTER TABLE growing ADD COLUMN s.b INT FIRST");
        sql("ALTER TABLE growing ALTER COLUMN s DROP NOT NULL");
        sql("ALTER TABLE growing SET TBLPROPERTIES ('LONG_STRING_COLUMNS'='note')");
        feed.send(
                0,
                "{\"id\": 2, \"s\": {\"a\": 2, \"b\": 3}}",
                "{\"id\": 3, \"s\": {\"a\": 4}}",
                "{\"id\": 4, \"note\": \"" + "x".repeat(40_000) + "\"}");
        feed.awaitIds(1, 2, 3, 4);
        assertThat(sql("SELECT sum(s.a), sum(s.b), max(length(note)) FROM growing"))
                .containsExactly(List.of(7L, 3L, 40_000));
    }

    @Test
    void followsItsTableThroughARenameADropAndAnUndropAndEndsWithIt() {
        TestStream feed = named("moving").startPlain();
        sql("ALTER TABLE moving RENAME TO moved");
        sql("CREATE TABLE moving (id INT)");
        feed.send(0, "noise", "{\"id\": 1}");
        feed.awaitIds(1);
        assertThat(badRecords(Identity.OWNER, feed)).hasSize(1);

        sql("DROP TABLE moved");
        assertThat(feed.awaitPause()).contains("dropped");
        feed.sendIds(0, 2);
        assertThatThrownBy(() -> sql("RESUME STREAM moving")).hasMessageContaining("UNDROP TABLE");
        sql("UNDROP TABLE moved");
        feed.resumeAsTold();
        feed.awaitIds(1, 2);
        assertThat(badRecords(Identity.OWNER, feed)).isEmpty();
        assertThat(sql("SELECT * FROM moving")).isEmpty();

        sql("DROP TABLE moved PURGE");
        eventually(() -> assertThat(feed.shown()).isEmpty());
    }

    @Test
    void pausesWhenOffsetsAreLostOrTheTopicIsMadeAnew() throws Exception {
        TestStream feed = named("lossy").startPlain();
        sql("PAUSE STREAM lossy");
        feed.sendIds(0, 1, 2, 3);
        try (Admin admin = broker.admin()) {
            admin.deleteRecords(Map.of(new TopicPartition("lossy", 0), RecordsToDelete.beforeOffset(2)))
                    .all()
                    .get();
            sql("RESUME STREAM lossy");
            assertThat(feed.awaitPause()).contains("offsets 0 to 1 of partition 0", "retention");
            feed.resumeAsTold();
            feed.awaitIds(3);

            admin.deleteTopics(List.of("lossy")).all().get();
        }
        feed.withTopic(1).sendIds(0, 4, 5, 6, 7);
        assertThat(feed.awaitPause()).contains("deleted and created again");
        assertThat(feed.ids()).containsExactly(3);
        feed.resumeAsTold();
        feed.awaitIds(3, 4, 5, 6, 7);
    }

    @Test
    void pausesWhenABrokerComesBackWithLessThanItHad() throws IOException {
        TestStream feed = named("shortened").startPlain();
        feed.sendIds(0, 1);
        Path log = broker.folderOf("shortened", 0).resolve("00000000000000000000.log");
        byte[] earlier = Files.readAllBytes(log);
        feed.sendIds(0, 2, 3);
        feed.awaitIds(1, 2, 3);

        broker.kill();
        try {
            Files.write(log, earlier);
            feed.awaitShown("state", "RETRYING");
            assertThat(feed.shown().get("reason")).asString().contains("do not answer");
        } finally {
            broker.start();
        }

        assertThat(feed.awaitPause()).contains("truncated to offset 1, after it had been read up to 3");
        feed.sendIds(0, 4);
        feed.resumeAsTold();
        feed.awaitIds(1, 2, 3, 4);
    }

    @Test
    void runsWithItsCreatorsGrants() {
        TestStream feed = named("shared_calls").withTopic(1).withTable("id INT");
        String create = feed.statement("'format'='jsonl'");
        assertThatThrownBy(() -> as(ANN, create)).hasMessageContaining("lacks INSERT");
        sql("GRANT INSERT ON shared_calls TO streamer");
        assertThatThrownBy(() -> as(ANN, feed.statement("'format'='jsonl', 'merge-on'='id'")))
                .hasMessageContaining("Permission denied");
        assertThatThrownBy(() -> as(ANN, create.replace("'topic'='shared_calls'", "'topic'='payroll'")))
                .hasMessageContaining("kafka.test.shared-topics");
        as(ANN, create);
        feed.sendIds(0, 1);
        feed.awaitIds(1);
        assertThat(sql("SHOW VERSIONS FOR TABLE shared_calls").get(0)).contains("streamer");

        assertThat(feed.shownTo(BOB)).isEmpty();
        assertThatThrownBy(() -> as(BOB, "PAUSE STREAM shared_calls")).hasMessageContaining("There is no stream");
        sql("GRANT SELECT ON shared_calls TO onlooker");
        assertThat(feed.shownTo(BOB)).containsEntry("user", "streamer");
        assertThatThrownBy(() -> as(BOB, "DROP STREAM shared_calls")).hasMessageContaining("lacks ALTER");

        sql("REVOKE INSERT ON shared_calls FROM streamer");
        feed.sendIds(0, 2);
        assertThat(feed.awaitPause()).contains("PERMISSION_DENIED");
        sql("RESUME STREAM shared_calls");
        assertThat(feed.awaitPause()).contains("streamer lacks INSERT");
        sql("GRANT INSERT ON shared_calls TO streamer");
        as(ANN, "RESUME STREAM shared_calls");
        feed.awaitIds(1, 2);
    }

    @Test
    void refusesMistakesByName() {
        TestStream feed = named("picky").withTable("id INT");
        assertThatThrownBy(() -> feed.start("'format'='jsonl'")).hasMessage("The cluster test has no topic picky");
        feed.withTopic(1);
        assertThatThrownBy(() -> feed.start("'format'='jsonl', 'merge-on'='nope'"))
                .hasMessageContaining("nope");
        assertThatThrownBy(() -> feed.start("'format'='jsonl', 'timezone'='Mars'"))
                .hasMessageContaining("timezone 'Mars'");
        assertThatThrownBy(() -> feed.start("'format'='jsonl', 'start'='0:9'")).hasMessageContaining("no offset 9");
        assertThat(feed.shown()).isEmpty();

        feed.start("'format'='jsonl'");
        assertThatThrownBy(() -> feed.start("'format'='jsonl'")).hasMessage("The stream picky already exists");
        sql(feed.statement("'format'='csv'").replace("CREATE STREAM", "CREATE STREAM IF NOT EXISTS"));
        assertThat(feed.shown().get("options")).asString().contains("jsonl");
        assertThatThrownBy(() -> sql("RESUME STREAM picky FROM 'latest'")).hasMessageContaining("not paused");
    }

    @ParameterizedTest
    @ValueSource(strings = {"presto", "trino"})
    void takesEachStatementInTheOtherDialects(String dialect) {
        TestStream feed = named("in_" + dialect).withTopic(1).withTable("id INT");
        Function<String, List<List<Object>>> run = text -> {
            Request request = Request.of(text.replace("$", '"' + feed.name() + '"'))
                    .withSettings(Map.of("carbide.dialect", dialect));
            try (Reply reply =
                    new ChosenDialect(TestWarehouse.shared()).newQuery(request).run()) {
                return Lists.newArrayList(reply.rows());
            }
        };

        run.apply(feed.statement("'format'='csv', 'columns'='id', 'null'='it''s \\N'")
                .replace("INTO " + feed.name(), "INTO carbide.default.$"));
        run.apply("PAUSE STREAM $");
        feed.send(0, "1", "it's \\N");
        run.apply("RESUME STREAM $ FROM '0:1'");
        feed.awaitIds((Integer) null);
        assertThat(run.apply("SHOW STREAMS").get(0)).contains(feed.name(), "RUNNING");
        run.apply("DROP STREAM $");
        assertThat(feed.shown()).isEmpty();
    }
}
