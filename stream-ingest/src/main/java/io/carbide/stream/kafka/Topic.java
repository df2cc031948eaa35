package io.carbide.stream.kafka;

import com.google.common.collect.Maps;
import io.carbide.engine.statement.StatementControl;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Asks the brokers about one topic. */
public final class Topic implements AutoCloseable {
    private static final int PATIENCE_MILLIS = 10_000;

    /** Which topic has the name now. */
    record Description(String id, int partitions) {}

    private final Cluster cluster;
    private final String name;
    private final StatementControl control;
    private final Admin admin;

    /** @param control ends the waits for an answer */
    public Topic(Cluster cluster, String name, StatementControl control) {
        this.cluster = cluster;
        this.name = name;
        this.control = control;
        this.admin = cluster.connect(settings -> {
            settings.put("default.api.timeout.ms", PATIENCE_MILLIS);
            settings.put("request.timeout.ms", PATIENCE_MILLIS);
            return Admin.create(settings);
        });
    }

    String name() {
        return name;
    }

    public TopicReader readFrom(Offsets start) {
        return new TopicReader(this, cluster, start, control);
    }

    Description describe() {
        return await(askForDescription());
    }

    private CompletableFuture<Description> askForDescription() {
        return standard(admin.describeTopics(List.of(name)).allTopicNames())
                .thenApply(topics -> Objects.requireNonNull(topics.get(name)))
                .thenApply(topic -> new Description(
                        topic.topicId().toString(), topic.partitions().size()));
    }

    public Extent extent() {
        Description topic = describe();
        return new Extent(
                topic.id(),
                await(askForOffsets(topic, OffsetSpec.earliest())),
                await(askForOffsets(topic, OffsetSpec.latest())));
    }

    /** The end of each partition. Nothing should wait for this, since one partition without a leader holds it up. */
    public CompletableFuture<Map<Integer, Long>> askForEnds() {
        return askForDescription().thenCompose(topic -> askForOffsets(topic, OffsetSpec.latest()));
    }

    private CompletableFuture<Map<Integer, Long>> askForOffsets(Description topic, OffsetSpec which) {
        Map<TopicPartition, OffsetSpec> questions = Maps.toMap(partitionsOf(topic), partition -> which);
        ListOffsetsOptions options = new ListOffsetsOptions(IsolationLevel.READ_COMMITTED);
        return standard(admin.listOffsets(questions, options).all()).thenApply(answers -> answers.entrySet().stream()
                .collect(Collectors.toMap(answer -> answer.getKey().partition(), answer -> answer.getValue()
                        .offset())));
    }

    List<TopicPartition> partitionsOf(Description topic) {
        return IntStream.range(0, topic.partitions())
                .mapToObj(partition -> new TopicPartition(name, partition))
                .toList();
    }

    private static <T> CompletableFuture<T> standard(KafkaFuture<T> answer) {
        return answer.toCompletionStage().toCompletableFuture();
    }

    private <T> T await(CompletableFuture<T> answer) {
        CountDownLatch answered = new CountDownLatch(1);
        answer.whenComplete((value, failure) -> answered.countDown());
        control.awaitWithoutSlot("Kafka", answered::await);
        try {
            return answer.join();
        } catch (CompletionException e) {
            throw explain(Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    /** Kafka's own words stay out, since they may quote the client's settings. */
    CarbideException explain(Throwable failure) {
        if (failure instanceof UnknownTopicOrPartitionException) {
            return ErrorCode.INVALID_STATEMENT.error("The cluster %s has no topic %s", cluster, name);
        }
        String cause = failure.getClass().getSimpleName();
        if (failure instanceof AuthenticationException || failure instanceof AuthorizationException) {
            return ErrorCode.UNAVAILABLE.error(
                    "The cluster %s does not let the server read the topic %s (%s)", cluster, name, cause);
        }
        return failure instanceof RetriableException
                ? ErrorCode.UNAVAILABLE.error("The brokers of the cluster %s do not answer (%s)", cluster, cause)
                : ErrorCode.UNAVAILABLE.error("Cannot read the topic %s of the cluster %s (%s)", name, cluster, cause);
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
