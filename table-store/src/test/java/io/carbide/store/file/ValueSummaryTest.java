package io.carbide.store.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ValueSummaryTest {
    private static ValueSet summaryOf(List<? extends Key> keys) throws IOException {
        ValueSummary.Builder builder = new ValueSummary.Builder();
        keys.forEach(builder::add);
        return ValueSummary.fromBytes(builder.toBytes());
    }

    @Test
    void isExactUpToTheLimit() throws IOException {
        List<Key.Whole> keys = LongStream.range(0, ValueSummary.MAX_RANGES)
                .mapToObj(n -> new Key.Whole(n * 2))
                .toList();
        assertThat(summaryOf(keys)).isEqualTo(ValueSet.ofKeys(keys));
        assertThat(summaryOf(Collections.singletonList(null))).isEqualTo(ValueSet.NULL);
    }

    @Test
    @Tag("random")
    void pastTheLimitItJoinsTheNearestValuesAndLosesNone() throws IOException {
        Random random = new Random(Long.getLong("seed", 1));
        List<Key.Whole> keys = Stream.generate(
                        () -> new Key.Whole(random.nextInt(10_000_000) + (random.nextBoolean() ? 0 : 1_000_000_000L)))
                .limit(200_000)
                .toList();
        ValueSet summary = summaryOf(keys);
        assertThat(summary.ranges()).hasSizeLessThanOrEqualTo(ValueSummary.MAX_RANGES);
        assertThat(keys).allMatch(summary::contains);
        assertThat(Stream.of(-1L, 500_000_000L, 2_000_000_000L).map(Key.Whole::new))
                .noneMatch(summary::contains);
    }

    @Test
    void aLongStringIsKeptByItsStart() throws IOException {
        Key text = new Key.Text("x".repeat(1000).getBytes(UTF_8));
        ValueSet summary = summaryOf(List.of(text));
        assertThat(summary.contains(text)).isTrue();
        assertThat(summary.contains(new Key.Text("x".getBytes(UTF_8)))).isFalse();
        assertThat(summary.toString()).hasSizeLessThan(200);
    }
}
