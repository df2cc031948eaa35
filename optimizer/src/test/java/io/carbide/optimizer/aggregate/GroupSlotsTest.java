package io.carbide.optimizer.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GroupSlotsTest {
    private final GroupSlots slots = new GroupSlots();

    private int find(int parent, Object key) {
        return key instanceof String text
                ? slots.find(parent, false, UTF8String.fromString(text))
                : slots.find(parent, false, (Long) key);
    }

    @Test
    void numbersKeysInTheOrderOfTheirFirstRow() {
        assertThat(Stream.of(7L, -7L, 7L, Long.MIN_VALUE, 0L, -7L).map(key -> find(GroupSlots.ROOT, key)))
                .containsExactly(0, 1, 0, 2, 3, 1);
        assertThat(slots.size()).isEqualTo(4);
    }

    @Test
    void nullIsOneGroupApartFromZeroAndTheEmptyText() {
        assertThat(slots.find(GroupSlots.ROOT, true, 5)).isZero();
        assertThat(slots.find(GroupSlots.ROOT, true, 6)).isZero();
        assertThat(slots.find(GroupSlots.ROOT, true, null)).isZero();
        assertThat(find(GroupSlots.ROOT, 0L)).isEqualTo(1);
        assertThat(find(GroupSlots.ROOT, "")).isEqualTo(2);
    }

    @Test
    void tellsApartTextsThatBeginAlike() {
        List<String> texts = List.of("a", "a\0", "12345678", "123456789", "12345678x", "12345678xy");
        for (int pass = 0; pass < 2; pass++) {
            assertThat(texts).map(text -> find(GroupSlots.ROOT, text)).containsExactly(0, 1, 2, 3, 4, 5);
        }
    }

    @Test
    void oneTextObjectHasASlotUnderEachParent() {
        UTF8String word = UTF8String.fromString("word");
        int first = find(GroupSlots.ROOT, 1L);
        int second = find(GroupSlots.ROOT, 2L);
        assertThat(IntStream.of(first, second, first).map(parent -> slots.find(parent, false, word)))
                .containsExactly(2, 3, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a long text 1 and more", "a long text 1"})
    void remembersALongTextFromABufferThatIsUsedAgain(String content) {
        byte[] buffer = UTF8String.fromString(content).getBytes();
        slots.find(GroupSlots.ROOT, false, UTF8String.fromBytes(buffer, 0, 13));
        buffer[12] = '2';
        assertThat(slots.find(GroupSlots.ROOT, false, UTF8String.fromBytes(buffer, 0, 13)))
                .isEqualTo(1);
        assertThat(find(GroupSlots.ROOT, "a long text 1")).isZero();
    }

    @Test
    void isFullOnlyWhenARowOfTheMostKeysMayNotFit() {
        LongStream.range(0, GroupSlots.CAPACITY - GroupSlots.MAX_KEYS).forEach(key -> find(GroupSlots.ROOT, key));
        assertThat(slots.isFull()).isFalse();
        int slot = GroupSlots.ROOT;
        for (int key = 0; key < GroupSlots.MAX_KEYS; key++) {
            slot = find(slot, -1L);
            assertThat(slots.isFull()).isTrue();
        }
        assertThat(slot).isEqualTo(GroupSlots.CAPACITY - 1);
    }

    @Test
    void clearingForgetsEvenTheTextLastSeen() {
        UTF8String word = UTF8String.fromString("word");
        find(GroupSlots.ROOT, 1L);
        slots.find(GroupSlots.ROOT, false, word);
        slots.clear();
        assertThat(slots.find(GroupSlots.ROOT, false, word)).isZero();
        assertThat(find(GroupSlots.ROOT, 1L)).isEqualTo(1);
    }

    @Test
    @Tag("random")
    void agreesWithAMapThroughManyFillings() {
        Random random = new Random(Long.getLong("seed", 1));
        Map<List<Object>, Integer> expected = new HashMap<>();
        for (int row = 0; row < 30_000; row++) {
            if (slots.isFull()) {
                slots.clear();
                expected.clear();
            }
            int slot = GroupSlots.ROOT;
            List<Object> path = new ArrayList<>();
            for (Object key : List.<Object>of(
                    (long) random.nextInt(8) << 32, "x".repeat(random.nextInt(10)) + random.nextInt(200))) {
                path.add(key);
                expected.putIfAbsent(List.copyOf(path), expected.size());
                slot = find(slot, key);
                assertThat(slot).isEqualTo(expected.get(path));
            }
        }
    }
}
