package io.carbide.store.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.store.values.Key;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SortPrefixTest {
    @Test
    @Tag("random")
    void neverDecreasesAndFitsItsBits() {
        Random random = new Random(Long.getLong("seed", 1));
        List<Key> texts = Stream.<Key>generate(() -> new Key.Text(random.ints(random.nextInt(16), 0, 7)
                        .mapToObj(
                                i -> List.of("0", "9", "5", "/", ":", "\0", "é").get(i))
                        .collect(Collectors.joining())
                        .getBytes(UTF_8)))
                .limit(5000)
                .toList();
        List<Key> numbers = Stream.<Key>generate(() -> new Key.Whole(random.nextLong() >> random.nextInt(64)))
                .limit(5000)
                .toList();
        for (List<Key> keys : List.of(texts, numbers)) {
            assertThat(keys.stream().sorted().map(SortPrefix::abbreviate).toList())
                    .isSorted()
                    .allMatch(prefix -> prefix >>> SortPrefix.VALUE_BITS == 0);
        }
    }

    @Test
    void tellsPhoneNumbersApartAndKeepsGroupsApart() {
        SortPrefix prefix = new SortPrefix(DataTypes.StringType, 1);
        BiFunction<Integer, String, Long> of =
                (group, text) -> prefix.apply(Expressions.row(Expressions.row(group), UTF8String.fromString(text)));
        assertThat(List.of(
                        of.apply(7, "8613000000001"), of.apply(7, "8613000000002"), of.apply(3, ""), of.apply(3, "8")))
                .isSorted()
                .doesNotHaveDuplicates();

        // Past the last number, only the true keys order the rows.
        IntStream.range(10, 5000).forEach(group -> of.apply(group, ""));
        assertThat(of.apply(-1, "a")).isEqualTo(of.apply(-2, "b"));
    }
}
