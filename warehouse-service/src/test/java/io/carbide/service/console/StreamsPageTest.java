package io.carbide.service.console;

import static io.carbide.service.console.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.openqa.selenium.Keys;

/** Streams from a real broker, as the console shows them. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class StreamsPageTest extends PagesCase {
    private static void createStream(String table) {
        broker.createTopic(table, 1);
        sql("CREATE TABLE " + table + " (n INT)");
        sql("CREATE STREAM feed INTO %s FROM KAFKA OPTIONS ('bootstrap.servers'='%s', 'topic'='%1$s', 'format'='csv')"
                .formatted(table, broker.address()));
    }

    private static void produce(String topic, String... records) {
        try (Producer<String, String> producer = broker.producer(Map.of())) {
            for (String record : records) {
                producer.send(new ProducerRecord<>(topic, record));
            }
        }
    }

    private static void awaitRefreshes() {
        intercept("SHOW STREAMS", "return pass();");
        eventually(() -> assertThat(intercepted()).isGreaterThan(1));
    }

    @AfterEach
    void dropStream() {
        sql("DROP STREAM IF EXISTS feed");
    }

    @Test
    void followsAStreamAndPausesItWithoutLosingTheFocus() throws IOException {
        createStream("readings");
        open(ROOT, "streams");
        browser.sees(".stream", "feed", "running", "default.readings");

        produce("readings", "1", MARKUP, "2");
        browser.sees(".stream", "Lag\n0", "Records loaded\n2", "Bad records\n1");

        pressByKeyboard("Pause");
        browser.sees(".stream", "paused", "PAUSE STREAM by root");
        produce("readings", "3", "4", "5");
        browser.sees(".stream", "Lag\n3", "Records loaded\n2");
        assertThat(focusedText()).isEqualTo("Resume");
        photograph("streams");
        browser.press(Keys.ENTER);
        browser.sees(".stream", "running", "Lag\n0", "Records loaded\n5");

        browser.click("feed");
        browser.sees(".list", MARKUP, "column n");
        photograph("stream");

        intercept("SHOW STREAMS", "throw new TypeError('Failed to fetch');");
        browser.sees(".stale", "running");
        stopIntercepting();
        eventually(() -> assertThat(browser.all(".stale, .failure")).isEmpty());
    }

    @Test
    void aReaderOfTheTableSeesItsStreamButMayNotPauseIt() {
        createStream("meters");
        sql("GRANT SELECT ON meters TO USER ann");
        produce("meters", "secret");
        eventually(() ->
                assertThat(sql("SELECT reason FROM system.stream_bad_records")).contains("secret"));

        open(GUEST, "streams");
        browser.sees("main", "No streams that you may see");
        go("streams/feed");
        browser.sees("main", "No stream of this name that you may see", "None that you may see");

        open(ANN, "streams/feed");
        browser.sees(".list", "secret");
        pressByKeyboard("Pause");
        browser.sees(".stream", "PERMISSION_DENIED");
        awaitRefreshes();
        assertThat(page()).contains("PERMISSION_DENIED", "running");
    }

    /** It comes last, since it leaves no broker. */
    @Test
    @Order(Integer.MAX_VALUE)
    void tellsWhyAStreamIsRetrying() {
        createStream("gauges");
        open(ROOT, "streams");
        browser.sees(".stream", "running");

        broker.kill();

        browser.sees(".stream", "retrying", "Last error");
    }
}
