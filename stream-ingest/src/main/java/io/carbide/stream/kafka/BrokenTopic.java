package io.carbide.stream.kafka;

/** A topic no longer follows on from what has been read of it. */
public final class BrokenTopic extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String wayOn;

    private BrokenTopic(String message, String wayOn) {
        super(message, null, false, false);
        this.wayOn = wayOn;
    }

    static BrokenTopic recreated(String topic) {
        return new BrokenTopic("The topic %s was deleted and created again".formatted(topic), "earliest");
    }

    static BrokenTopic expired(String topic, int partition, long wanted, long first) {
        return new BrokenTopic(
                "The offsets %d to %d of partition %d of the topic %s were lost to its retention before they were read"
                        .formatted(wanted, first - 1, partition, topic),
                "earliest");
    }

    static BrokenTopic truncated(String topic, int partition, long wanted, long cut) {
        return new BrokenTopic(
                "Partition %d of the topic %s was truncated to offset %d, after it had been read up to %d"
                        .formatted(partition, topic, cut, wanted),
                partition + ":" + cut);
    }

    /** Where reading can go on, as {@link StartAt} reads it. */
    public String wayOn() {
        return wayOn;
    }
}
