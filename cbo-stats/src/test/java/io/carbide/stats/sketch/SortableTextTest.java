package io.carbide.stats.sketch;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;

class SortableTextTest {
    private static final Domain STRINGS = new Domain(DataTypes.StringType);

    private static Key text(String value) {
        return STRINGS.keyOf(UTF8String.fromString(value));
    }

    private static void assertKeptInOrder(Domain domain, List<? extends Key> ascending) {
        List<String> texts = ascending.stream().map(SortableText::of).toList();
        assertThat(texts).isSorted().doesNotHaveDuplicates();
        assertThat(texts.stream().map(text -> SortableText.keyOf(text, domain)).toList())
                .isEqualTo(ascending);
    }

    @Test
    void longsKeepTheirOrderAcrossSignsAndBytes() {
        assertKeptInOrder(
                new Domain(DataTypes.LongType),
                LongStream.of(Long.MIN_VALUE, -257, -256, -1, 0, 127, 128, 255, 256, Long.MAX_VALUE)
                        .mapToObj(Key.Whole::new)
                        .toList());
    }

    @Test
    void wideDecimalsKeepTheirOrderUpToThirtyEightDigits() {
        String nines = "9".repeat(38);
        assertKeptInOrder(
                new Domain(new DecimalType(38, 0)),
                Stream.of("-" + nines, "-9223372036854775809", "-1", "0", "128", "9223372036854775808", nines)
                        .map(BigInteger::new)
                        .map(Key.Wide::new)
                        .toList());
    }

    @Test
    void stringsKeepTheOrderOfTheirBytes() {
        // In Java's own order the last two are the other way round.
        assertKeptInOrder(
                STRINGS,
                Stream.of("", "Z", "a", "a\0", "ab", "é", "ｚ", "😀")
                        .map(SortableTextTest::text)
                        .toList());
    }

    @Test
    void stringsAreToldApartBySixtyFourBytes() {
        String start = "x".repeat(63);
        assertThat(SortableText.of(text(start + "a"))).isLessThan(SortableText.of(text(start + "b")));
        assertThat(SortableText.of(text(start + "ab"))).isEqualTo(start + "a");
        assertThat(SortableText.shortened(text(start + "ab"))).isEqualTo(text(start + "a"));
        assertThat(SortableText.shortened(text("ab"))).isEqualTo(text("ab"));
    }

    @Test
    void aStringCutInsideACharacterIsReadBackAsItWasCut() {
        Key key = text("x".repeat(63) + "é");
        assertThat(SortableText.keyOf(SortableText.of(key), STRINGS))
                .isEqualTo(SortableText.shortened(key))
                .isLessThan(key);
    }
}
