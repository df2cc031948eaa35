package io.carbide.stream.kafka;

import com.google.common.base.Splitter;
import io.carbide.state.error.ErrorCode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a stream is told to begin or to go on: {@code earliest}, {@code latest}, or offsets such as {@code 0:15,1:20}.
 *
 * @param offsets a partition that is not named stays where it is, or begins at its earliest record
 */
public record StartAt(boolean isLatest, Map<Integer, Long> offsets) {
    public static final StartAt EARLIEST = new StartAt(false, Map.of());

    private static final Pattern OFFSET = Pattern.compile("(\\d{1,9}) *: *(\\d{1,18})");

    public StartAt {
        offsets = Map.copyOf(offsets);
    }

    public static StartAt parse(String text) {
        if (text.equalsIgnoreCase("earliest") || text.equalsIgnoreCase("latest")) {
            return new StartAt(text.equalsIgnoreCase("latest"), Map.of());
        }
        Map<Integer, Long> offsets = new HashMap<>();
        for (String part : Splitter.on(',').trimResults().split(text)) {
            Matcher offset = OFFSET.matcher(part);
            if (!offset.matches()
                    || offsets.put(Integer.valueOf(offset.group(1)), Long.valueOf(offset.group(2))) != null) {
                throw ErrorCode.INVALID_STATEMENT.error(
                        "Invalid position '%s': use 'earliest', 'latest', or one offset for each of some partitions, as in '0:15,1:20'",
                        text);
            }
        }
        return new StartAt(false, offsets);
    }

    /** @param reached how far the stream has read, which says nothing of a topic that has been made anew */
    public Offsets in(Extent topic, Optional<Offsets> reached) {
        offsets.forEach((partition, offset) -> requireIn(topic, partition, offset));
        Optional<Offsets> inThisTopic = reached.filter(place -> place.topicId().equals(topic.topicId()));
        boolean movesAll = offsets.isEmpty() || inThisTopic.isEmpty();
        Offsets read = inThisTopic.orElse(new Offsets(topic.topicId(), Map.of()));
        Map<Integer, Offsets.Next> moved = new HashMap<>();
        topic.ends().forEach((partition, end) -> {
            long first = topic.first(partition);
            if (isLatest || offsets.containsKey(partition)) {
                moved.put(partition, Offsets.Next.at(offsets.getOrDefault(partition, end)));
            } else if (movesAll && read.next(partition).offset() <= first) {
                moved.put(partition, Offsets.Next.at(first));
            }
        });
        return read.with(moved);
    }

    private static void requireIn(Extent topic, int partition, long offset) {
        if (!topic.ends().containsKey(partition)) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "The topic has no partition %d. Its partitions are 0 to %d",
                    partition, topic.ends().size() - 1);
        }
        if (offset < topic.first(partition) || offset > topic.end(partition)) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "Partition %d has no offset %d. Use one from %d to %d",
                    partition, offset, topic.first(partition), topic.end(partition));
        }
    }
}
