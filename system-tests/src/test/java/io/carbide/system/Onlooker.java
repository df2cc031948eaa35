package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.function.FailableRunnable;

/**
 * Keeps asking a read-only server, on a thread of its own. Each answer must be that of the last state which was
 * acknowledged before the question, or of a later one.
 *
 * @param <M> what a test knows of the warehouse
 */
final class Onlooker<M> implements AutoCloseable {
    private static final Duration PAUSE = Duration.ofMillis(250);

    /** @param rows in any order */
    record Question<M>(String sql, String route, Function<M, List<String>> rows) {}

    private final Server server;
    private final List<Question<M>> questions;
    private final List<M> states = new CopyOnWriteArrayList<>();
    private final List<String> faults = new CopyOnWriteArrayList<>();
    private final AtomicInteger answers = new AtomicInteger();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();

    /** Odd during an outage. */
    private final AtomicInteger outages = new AtomicInteger();

    private volatile int acknowledged;
    private int asked;

    Onlooker(Server server, M first, List<Question<M>> questions) {
        this.server = server;
        this.questions = questions;
        states.add(first);
        thread.scheduleWithFixedDelay(this::askNext, 0, PAUSE.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Comes before a write. */
    void mayBecome(M next) {
        states.add(next);
    }

    /** Comes once the outcome of a write is known. */
    void is(M present) {
        states.add(present);
        acknowledged = states.size() - 1;
    }

    /** Meanwhile a statement may fail, but may still give no wrong answer. */
    void during(FailableRunnable<IOException> outage) throws IOException {
        outages.incrementAndGet();
        outage.run();
        outages.incrementAndGet();
    }

    private void askNext() {
        Question<M> question = questions.get(asked++ % questions.size());
        int oldest = acknowledged;
        int outagesBefore = outages.get();
        try {
            HttpResponse<String> reply = server.post(
                            "/api/v1/sql", Server.statement(question.sql(), Map.of("carbide.route", question.route())))
                    .join();
            if (reply.statusCode() >= 500 && (outagesBefore % 2 == 1 || outages.get() != outagesBefore)) {
                return;
            }
            List<String> rows = sorted(Server.rowsOf(Server.json(reply)));
            if (states.stream()
                    .skip(oldest)
                    .map(question.rows())
                    .map(Onlooker::sorted)
                    .noneMatch(rows::equals)) {
                faults.add(question.sql() + " gave " + StringUtils.abbreviate(rows.toString(), 300) + " in "
                        + states.get(oldest));
            }
        } catch (RuntimeException | AssertionError e) {
            faults.add(question.sql() + " failed: " + e);
        }
        answers.incrementAndGet();
    }

    private static List<String> sorted(List<String> rows) {
        return rows.stream().sorted().toList();
    }

    /** Waits until each question has been asked anew, and checks all answers so far. */
    void assertAnswers() {
        int enough = answers.get() + questions.size() + 1;
        await().atMost(Daemon.PATIENCE).until(() -> answers.get() >= enough);
        assertThat(faults).as("the read-only server's faults").isEmpty();
    }

    int answers() {
        return answers.get();
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
