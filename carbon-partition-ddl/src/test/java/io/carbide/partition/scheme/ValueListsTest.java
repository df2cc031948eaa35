package io.carbide.partition.scheme;

import static io.carbide.partition.scheme.Schemes.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValueListsTest {
    @Test
    void readsValuesAndGroupsWithoutTheSpaceAroundThem() {
        assertThat(ValueLists.parse(" x ,( p , New York,r ), (y)"))
                .containsExactly(List.of("x"), List.of("p", "New York", "r"), List.of("y"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", "(p, q)", "x, (p, q), (r, s, t), y", "2025-01-01 10:00:00, -1.5", "é, 100%"})
    void formatsWhatItHasRead(String text) {
        assertThat(ValueLists.format(ValueLists.parse(text))).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ",
                "x,",
                ",x",
                "x,,y",
                "()",
                "(",
                ")",
                "(x, )",
                "(x, y",
                "x, y)",
                "((x))",
                "(x, (y, z))",
                "(x)(y)",
                "f(x)",
                "(%s"
            })
    void refusesEmptyValuesAndUnpairedParentheses(String text) {
        assertRefused(
                () -> ValueLists.parse(text),
                "Cannot read the partition values '" + text
                        + "': one is empty, or the parentheses do not pair up on one level");
    }
}
