package io.carbide.hive.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowDifferenceTest {
    private static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    @Test
    void orderScaleAndLastDigitsDoNotCount() {
        assertThat(RowDifference.of(
                                List.of(
                                        row(0.1 + 0.2, "a"),
                                        row(0.3, "b"),
                                        row(new BigDecimal("1.50"), null),
                                        row(Double.NaN, "c")),
                                List.of(
                                        row(Double.NaN, "c"),
                                        row(new BigDecimal("1.5"), null),
                                        row(0.1 + 0.2, "b"),
                                        row(0.3, "a")))
                        .isEmpty())
                .isTrue();
    }

    @Test
    void allElseDoes() {
        List<List<Object>> left = List.of(
                row((Object) null),
                row(1.00001),
                row(Double.POSITIVE_INFINITY),
                row(new BigDecimal("9007199254740993")),
                row("1"),
                row("twice"),
                row("twice"));
        List<List<Object>> right = List.of(
                row(1.0), row(new BigDecimal("9007199254740992")), row(Double.MAX_VALUE), row("null"), row("twice"));
        RowDifference difference = RowDifference.of(left, right);
        assertThat(difference.onlyLeft()).containsExactlyInAnyOrderElementsOf(left.subList(0, 6));
        assertThat(difference.onlyRight()).containsExactlyInAnyOrderElementsOf(right.subList(0, 4));
    }
}
