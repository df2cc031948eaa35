package io.carbide.stream.kafka;

import io.carbide.engine.statement.StatementControl;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads all partitions of a topic from given offsets. It joins no group, and tells the brokers nothing of how far it is. */
public final class TopicReader implements AutoCloseable {
    static final int RECORDS_PER_POLL = 5000;

    /** With one more poll, a batch is still small enough to be written with no Spark job. */
    private static final int ENOUGH_RECORDS = 90_000;

    private static final int ENOUGH_BYTES = 16 << 20;
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    /** For a stream whose commits take all the interval. */
    private static final Duration SHORTEST_READ = Duration.ofMillis(250);

    private static final Duration POLL = Duration.ofMillis(50);

    private final Topic topic;
    private final StatementControl control;
    private final Consumer<byte[], byte[]> consumer;
    private Offsets reached;
    private long lastBatch = System.nanoTime() - INTERVAL.toNanos();

    TopicReader(Topic topic, Cluster cluster, Offsets start, StatementControl control) {
        this.topic = topic;
        this.control = control;
        this.reached = start;
        this.consumer = cluster.connect(
                settings -> new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    }

    /**
     * What has arrived since the last call, a second after that or as soon as it is enough. After a failure the reader is
     * of no more use.
     *
     * @throws BrokenTopic if going on would lose records unnoticed
     */
    public Fetched next() {
        try {
            if (consumer.assignment().isEmpty()) {
                follow(topic.describe());
            }
            Fetched fetched = fetch();
            reached = fetched.to();
            // Afterwards, so that the records are known to be this topic's and no successor's.
            follow(topic.describe());
            return fetched;
        } catch (OffsetOutOfRangeException e) {
            throw explain(e);
        } catch (KafkaException e) {
            throw topic.explain(e);
        }
    }

    private void follow(Topic.Description now) {
        if (!now.id().equals(reached.topicId())) {
            throw BrokenTopic.recreated(topic.name());
        }
        Set<TopicPartition> known = Set.copyOf(consumer.assignment());
        if (now.partitions() > known.size()) {
            List<TopicPartition> all = topic.partitionsOf(now);
            consumer.assign(all);
            all.stream().filter(partition -> !known.contains(partition)).forEach(partition -> {
                Offsets.Next next = reached.next(partition.partition());
                consumer.seek(partition, new OffsetAndMetadata(next.offset(), Optional.ofNullable(next.epoch()), ""));
            });
        }
    }

    private Fetched fetch() {
        long start = System.nanoTime();
        long time = Math.max(SHORTEST_READ.toNanos(), lastBatch + INTERVAL.toNanos() - start);
        List<Fetched.Entry> entries = new ArrayList<>();
        Map<Integer, Offsets.Next> moved = new HashMap<>();
        long bytes = 0;
        while (System.nanoTime() - start < time && entries.size() < ENOUGH_RECORDS && bytes < ENOUGH_BYTES) {
            control.checkCancelled();
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                moved.put(
                        record.partition(),
                        new Offsets.Next(
                                record.offset() + 1, record.leaderEpoch().orElse(null)));
                if (record.value() != null) {
                    entries.add(new Fetched.Entry(record.partition(), record.offset(), record.value()));
                    bytes += record.value().length;
                }
            }
        }
        lastBatch = System.nanoTime();
        return new Fetched(reached, pastMarkers(reached.with(moved)), entries);
    }

    /** The ends of transactions, and aborted records, take offsets too. */
    private Offsets pastMarkers(Offsets afterRecords) {
        Map<Integer, Offsets.Next> moved = new HashMap<>();
        for (TopicPartition partition : consumer.assignment()) {
            positionIn(partition)
                    .filter(position ->
                            position > afterRecords.next(partition.partition()).offset())
                    .ifPresent(position -> moved.put(partition.partition(), Offsets.Next.at(position)));
        }
        return afterRecords.with(moved);
    }

    private Optional<Long> positionIn(TopicPartition partition) {
        try {
            return Optional.of(consumer.position(partition, Duration.ZERO));
        } catch (TimeoutException hasNoLeader) {
            return Optional.empty();
        }
    }

    private RuntimeException explain(OffsetOutOfRangeException failure) {
        Extent extent = topic.extent();
        if (!extent.topicId().equals(reached.topicId())) {
            return BrokenTopic.recreated(topic.name());
        }
        for (Map.Entry<TopicPartition, Long> refused :
                failure.offsetOutOfRangePartitions().entrySet()) {
            int partition = refused.getKey().partition();
            long wanted = refused.getValue();
            if (wanted < extent.first(partition)) {
                return BrokenTopic.expired(topic.name(), partition, wanted, extent.first(partition));
            }
            OffsetAndMetadata divergence = failure instanceof LogTruncationException truncation
                    ? truncation.divergentOffsets().get(refused.getKey())
                    : null;
            long cut = divergence == null ? extent.end(partition) : divergence.offset();
            if (cut < wanted || failure instanceof LogTruncationException) {
                return BrokenTopic.truncated(topic.name(), partition, wanted, cut);
            }
        }
        return topic.explain(failure);
    }

    @Override
    public void close() {
        consumer.close(Duration.ZERO);
    }
}
