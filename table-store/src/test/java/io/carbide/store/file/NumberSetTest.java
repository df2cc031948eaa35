package io.carbide.store.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NumberSetTest {
    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, -70, 0, Long.MAX_VALUE - 128})
    void closeNumbersAreHeldExactly(long least) {
        long[] numbers = {least, least + 63, least + 64, least + 128};
        NumberSet set = NumberSet.of(numbers);

        long[] passing = LongStream.concat(
                        LongStream.range(-200, 400).map(step -> least + step), LongStream.of(least ^ Long.MIN_VALUE))
                .filter(number -> set.mayHold(number) == 1)
                .toArray();

        assertThat(passing).containsExactly(numbers);
    }

    @Test
    void scatteredNumbersAllPassAndFewOthersDo() {
        Random random = new Random(1);
        long[] numbers = LongStream.concat(random.longs(5000), LongStream.of(Long.MIN_VALUE, Long.MAX_VALUE))
                .toArray();
        NumberSet set = NumberSet.of(numbers);

        assertThat(Arrays.stream(numbers).map(set::mayHold).sum()).isEqualTo(numbers.length);
        assertThat(random.longs(100_000).map(set::mayHold).sum()).isLessThan(1000);
    }
}
