package io.carbide.stream;

import static io.carbide.testing.TestWarehouse.sql;
import static io.carbide.testing.TestWarehouse.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Futures;
import io.carbide.broker.Broker;
import io.carbide.engine.statement.Identity;
import io.carbide.router.Request;
import io.carbide.router.result.Reply;
import io.carbide.testing.TestWarehouse;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A topic, a table and a stream of one name. */
record TestStream(Broker broker, String name) {
    TestStream withTopic(int partitions) {
        broker.createTopic(name, partitions);
        return this;
    }

    TestStream withTable(String columns) {
        sql("CREATE TABLE " + name + " (" + columns + ")");
        return this;
    }

    /** @param options with the format */
    String statement(String options) {
        return "CREATE STREAM %s INTO %1$s FROM KAFKA OPTIONS ('bootstrap.servers'='%s', 'topic'='%1$s', %s)"
                .formatted(name, broker.address(), options);
    }

    TestStream start(String options) {
        sql(statement(options));
        return this;
    }

    /** With one partition, and records that {@link #sendIds} writes. */
    TestStream startPlain() {
        return withTopic(1).withTable("id INT").start("'format'='jsonl'");
    }

    void send(int partition, String... values) {
        try (Producer<String, String> producer = broker.producer(Map.of("retry.backoff.ms", "20"))) {
            Arrays.stream(values)
                    .map(value -> producer.send(new ProducerRecord<>(name, partition, null, value)))
                    .toList()
                    .forEach(Futures::getUnchecked);
        }
    }

    void sendIds(int partition, int... ids) {
        send(partition, IntStream.of(ids).mapToObj(id -> "{\"id\": " + id + "}").toArray(String[]::new));
    }

    /** Its row in SHOW STREAMS, by column. It is empty if there is none. */
    Map<String, Object> shownTo(Identity user) {
        Map<String, Object> shown = new HashMap<>();
        try (Reply reply =
                TestWarehouse.shared().execute(Request.of("SHOW STREAMS").withIdentity(user))) {
            reply.rows().forEachRemaining(row -> {
                for (int i = 0; row.get(0).equals(name) && i < row.size(); i++) {
                    shown.put(reply.columns().get(i).name(), row.get(i));
                }
            });
        }
        return shown;
    }

    Map<String, Object> shown() {
        return shownTo(Identity.OWNER);
    }

    void awaitShown(String column, Object value) {
        eventually(() -> assertThat(shown()).containsEntry(column, value));
    }

    /** Gives the reason. */
    String awaitPause() {
        awaitShown("state", "PAUSED");
        return (String) shown().get("reason");
    }

    /** Runs the statement that the reason for its pause gives, the last if there are several. */
    void resumeAsTold() {
        sql(Pattern.compile("RESUME STREAM \\w+( FROM '.*?')?")
                .matcher(awaitPause())
                .results()
                .reduce((earlier, later) -> later)
                .orElseThrow()
                .group());
    }

    List<Object> ids() {
        return sql("SELECT id FROM " + shown().get("table_name")).stream()
                .map(row -> row.get(0))
                .toList();
    }

    void awaitIds(Integer... ids) {
        eventually(() -> assertThat(ids()).as(() -> shown().toString()).containsExactlyInAnyOrder((Object[]) ids));
    }

    static void eventually(Runnable check) {
        await().atMost(Duration.ofSeconds(40))
                .pollInterval(Duration.ofMillis(200))
                .untilAsserted(check::run);
    }
}
