package io.carbide.stream.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.state.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OffsetsTest {
    private static final Extent TOPIC = new Extent("id", Map.of(0, 10L, 1, 0L, 2, 5L), Map.of(0, 50L, 1, 20L, 2, 5L));
    private static final Offsets READ = new Offsets("id", Map.of(0, Offsets.Next.at(3), 1, new Offsets.Next(7, 2)));

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    earliest    | 0:10,1:0,2:5  | 0:10,1:7,2:5
                    LATEST      | 0:50,1:20,2:5 | 0:50,1:20,2:5
                    1:2         | 0:10,1:2,2:5  | 0:3,1:2
                    0 : 50, 2:5 | 0:50,1:0,2:5  | 0:50,1:7,2:5
                    """)
    void aPositionMovesNoPartitionBackUnlessItNamesIt(String text, String atFirst, String afterReading) {
        StartAt start = StartAt.parse(text);

        assertThat(start.in(TOPIC, Optional.empty())).hasToString(atFirst);
        assertThat(start.in(TOPIC, Optional.of(READ))).hasToString(afterReading);
        assertThat(start.in(TOPIC, Optional.of(new Offsets("an earlier topic", READ.partitions()))))
                .isEqualTo(start.in(TOPIC, Optional.empty()));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    soon                   | Invalid position 'soon'
                    0:1,0:2                | Invalid position
                    0:-1                   | Invalid position
                    0:99999999999999999999 | Invalid position
                    3:0                    | no partition 3. Its partitions are 0 to 2
                    0:9                    | Partition 0 has no offset 9. Use one from 10 to 50
                    0:51                   | Partition 0 has no offset 51
                    """)
    void refusesAPositionThatTheTopicDoesNotHave(String text, String message) {
        assertThatThrownBy(() -> StartAt.parse(text).in(TOPIC, Optional.empty()))
                .hasMessageContaining(message);
    }

    @Test
    void lagCountsANewPartitionFromItsStart() {
        assertThat(READ.lagBehind(TOPIC.ends())).isEqualTo(47 + 13 + 5);
        assertThat(READ.lagBehind(Map.of(1, 6L))).isZero();
    }

    @Test
    void aCutBatchEndsInEachPartitionAtItsFirstRecordLeftOut() {
        Fetched all = new Fetched(
                READ,
                READ.with(Map.of(0, Offsets.Next.at(9), 1, Offsets.Next.at(12))),
                List.of(entry(0, 3), entry(1, 7), entry(0, 6), entry(1, 11)));

        assertThat(all.before(3).to()).hasToString("0:9,1:11");
        assertThat(all.before(1).to()).hasToString("0:6,1:7");
        assertThat(all.before(1).entries()).containsExactly(all.entries().get(0));
        assertThat(all.before(1).hasMoved()).isTrue();
        assertThat(all.before(0).hasMoved()).isFalse();
    }

    private static Fetched.Entry entry(int partition, long offset) {
        return new Fetched.Entry(partition, offset, new byte[0]);
    }

    @Test
    void theStoredFormStaysReadable() {
        String stored =
                "{\"topicId\":\"id\",\"partitions\":{\"0\":{\"offset\":3,\"epoch\":null},\"1\":{\"offset\":7,\"epoch\":2}}}";

        assertThat(Json.read(stored, Offsets.class)).isEqualTo(READ);
        assertThat(Json.write(READ)).isEqualTo(stored);
    }
}
