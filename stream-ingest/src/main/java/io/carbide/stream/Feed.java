package io.carbide.stream;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import io.carbide.engine.failure.Failures;
import io.carbide.engine.spi.Command;
import io.carbide.engine.statement.StatementControl;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.TableName;
import io.carbide.stream.kafka.BrokenTopic;
import io.carbide.stream.kafka.Cluster;
import io.carbide.stream.kafka.Fetched;
import io.carbide.stream.kafka.Offsets;
import io.carbide.stream.kafka.Topic;
import io.carbide.stream.kafka.TopicReader;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread of one stream. It does what the stream's definition says, and begins anew from the table's progress after any failure. */
final class Feed {
    private static final Logger LOG = LoggerFactory.getLogger(Feed.class);
    private static final Duration FIRST_DELAY = Duration.ofSeconds(1);
    private static final Duration LONGEST_DELAY = Duration.ofSeconds(8);

    private final String id;
    private final Cluster cluster;
    private final Streams streams;
    private final StatementControl control = StatementControl.unmanaged();
    private final Thread thread = new Thread(this::run);
    private final Semaphore wakeUps = new Semaphore(0);

    /** Held while a batch is written. */
    private final Semaphore turn = new Semaphore(1, true);

    private volatile Runnable cancelBatch = () -> {};
    private volatile Optional<String> trouble = Optional.empty();
    private volatile Optional<Offsets> committed = Optional.empty();
    private volatile Optional<Map<Integer, Long>> ends = Optional.empty();
    private CompletableFuture<?> askingForEnds = CompletableFuture.completedFuture(true);
    private Duration delay = FIRST_DELAY;

    Feed(StreamDefinition stream, Cluster cluster, Streams streams) {
        this.id = stream.id();
        this.cluster = cluster;
        this.streams = streams;
        thread.setName("carbide-stream-" + stream.name());
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    /** Why the last attempt failed, if it did. */
    Optional<String> trouble() {
        return trouble;
    }

    /** The end of each partition, as last heard. */
    Optional<Map<Integer, Long>> ends() {
        return ends;
    }

    long lag() {
        return committed.flatMap(offsets -> ends.map(offsets::lagBehind)).orElse(0L);
    }

    /** Comes after a change to the definition. When it returns, no batch of the earlier one can commit. */
    void follow(StatementControl statement) {
        wakeUps.release();
        cancelBatch.run();
        if (!turn.tryAcquire()) {
            statement.forNextStep().awaitWithoutSlot("the stream's batch", turn::acquire);
        }
        turn.release();
    }

    void wakeUp() {
        trouble = Optional.empty();
        wakeUps.release();
    }

    /** Never by an interrupt, which could close the state database's file under it. */
    void stop() {
        control.cancellation().cancel(ErrorCode.CANCELLED.error("The stream is stopping"));
        cancelBatch.run();
    }

    void awaitEnd(Duration limit) {
        Uninterruptibles.joinUninterruptibly(thread, limit);
    }

    private boolean isStopped() {
        return control.cancellation().reason().isPresent();
    }

    private void run() {
        for (Optional<StreamDefinition> stream = streams.definitions.withId(id);
                stream.isPresent() && !isStopped();
                stream = streams.definitions.withId(id)) {
            try {
                serve(stream.get());
            } catch (Exception | Error e) {
                // Spark throws checked exceptions that it does not declare.
                retryLater(stream.get(), e);
            }
        }
        streams.forget(id);
    }

    /** Returns when the definition has changed. */
    private void serve(StreamDefinition stream) {
        try {
            if (stream.isPaused()) {
                watchLag(stream);
            } else {
                read(stream);
            }
        } catch (MustPause e) {
            pause(stream, Pause.because("%s", String.valueOf(e.getMessage())));
        } catch (BrokenTopic e) {
            pause(
                    stream,
                    Pause.because(
                            "%s. RESUME STREAM %s FROM '%s' goes on with what the topic has",
                            String.valueOf(e.getMessage()), stream.name(), e.wayOn()));
        }
    }

    private void watchLag(StreamDefinition stream) {
        committed = streams.store.peekWithId(stream.tableId()).map(table -> Progress.of(stream, table, streams.store)
                .offsets());
        try (Topic topic = new Topic(cluster, stream.options().topic(), control)) {
            while (streams.definitions.isCurrent(stream)) {
                askForEnds(topic);
                rest(FIRST_DELAY);
            }
        }
    }

    private void read(StreamDefinition stream) {
        Target target = new Target(stream, streams.store, streams.state);
        committed = Optional.of(target.progress().offsets());
        target.check();
        try (Topic topic = new Topic(cluster, stream.options().topic(), control);
                TopicReader reader = topic.readFrom(target.progress().offsets())) {
            while (streams.definitions.isCurrent(stream)) {
                askForEnds(topic);
                write(stream, reader.next(), target);
                trouble = Optional.empty();
                delay = FIRST_DELAY;
            }
        }
    }

    private void askForEnds(Topic topic) {
        if (askingForEnds.isDone()) {
            askingForEnds = topic.askForEnds().thenAccept(answer -> ends = Optional.of(answer));
        }
    }

    /** Returns when the records are committed, or when the definition has changed. */
    private void write(StreamDefinition stream, Fetched records, Target target) {
        while (streams.definitions.isCurrent(stream)) {
            TableName table = target.check().name();
            if (!records.hasMoved()) {
                return;
            }
            WriteBatch batch = new WriteBatch(stream, cluster, table, records, target, streams);
            try {
                runInTurn(stream, batch);
            } catch (CarbideException e) {
                // What happened to the table meanwhile explains the failure better.
                if (!needsPerson(e) || !target.check().name().equals(table)) {
                    throw e;
                }
                pause(
                        stream,
                        new Pause(
                                "A batch failed with %s. Fix the cause, then RESUME STREAM %s"
                                        .formatted(e.code(), stream.name()),
                                e.getMessage()));
                return;
            }
            if (batch.committed().isPresent()) {
                streams.count(target.progress(), batch.committed().get());
                target.reach(batch.committed().get());
                committed = Optional.of(records.to());
                return;
            }
            if (batch.firstBeyondLimit().isPresent()) {
                stopAt(batch.firstBeyondLimit().getAsInt(), stream, records, target);
            }
        }
    }

    private void stopAt(int badIndex, StreamDefinition stream, Fetched records, Target target) {
        write(stream, records.before(badIndex), target);
        Fetched.Entry bad = records.entries().get(badIndex);
        throw new MustPause(
                "The record at offset %d of partition %d is bad, and '%s' is %d; see system.stream_bad_records."
                        + " RESUME STREAM %s tries it again with the count at zero, and RESUME STREAM %5$s FROM '%2$d:%6$d' leaves it out",
                bad.offset(),
                bad.partition(),
                StreamOptions.MAX_BAD_RECORDS,
                stream.options().maxBadRecords(),
                stream.name(),
                bad.offset() + 1);
    }

    private void runInTurn(StreamDefinition stream, Command batch) {
        StreamHost.Work work = streams.host().prepare(stream.owner(), "stream " + stream.name(), batch);
        turn.acquireUninterruptibly();
        try {
            cancelBatch = work.cancel();
            control.checkCancelled();
            if (streams.definitions.isCurrent(stream)) {
                work.run().run();
            }
        } finally {
            cancelBatch = () -> {};
            turn.release();
        }
    }

    private static boolean needsPerson(CarbideException failure) {
        return switch (failure.code().kind()) {
            case USER, UNAUTHENTICATED, FORBIDDEN, NOT_FOUND -> true;
            case CONFLICT, BUSY, UNAVAILABLE, INTERNAL ->
                failure.code() == ErrorCode.DATA_CORRUPT || failure.code() == ErrorCode.TABLE_CHANGED_OUTSIDE;
        };
    }

    private void pause(StreamDefinition stream, Pause why) {
        if (streams.store.peekWithId(stream.tableId()).isEmpty()) {
            streams.badRecords.erase(id);
        }
        streams.definitions.change(id, now -> now.equals(stream) ? now.pausedBy(why) : now);
        LOG.warn("The stream {} has paused: {}", stream.name(), why.reason());
    }

    private void retryLater(StreamDefinition stream, Throwable failure) {
        if (isStopped() || !streams.definitions.isCurrent(stream)) {
            return;
        }
        Optional<String> reason = Optional.ofNullable(Failures.classify(failure).getMessage());
        if (!reason.equals(trouble)) {
            LOG.warn("The stream {} has failed, and will try again", stream.name(), failure);
        }
        trouble = reason;
        try {
            rest(delay);
        } catch (CarbideException stopped) {
            return;
        }
        delay = Comparators.min(delay.multipliedBy(2), LONGEST_DELAY);
    }

    private void rest(Duration time) {
        control.await("the next attempt", () -> wakeUps.tryAcquire(time.toMillis(), TimeUnit.MILLISECONDS));
    }
}
