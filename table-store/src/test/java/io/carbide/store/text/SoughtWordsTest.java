package io.carbide.store.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.store.values.Constraint;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("random")
class SoughtWordsTest {
    private static final SearchedColumn COLUMN = new SearchedColumn(1, false);

    private static String textOf(Constraint constraint) {
        if (constraint instanceof Constraint.Mentions word) {
            return word.word() + (word.ignoresCase() ? "~" : "");
        }
        return constraint.parts().stream()
                .map(SoughtWordsTest::textOf)
                .collect(Collectors.joining(constraint instanceof Constraint.AllOf ? "&" : "|", "(", ")"));
    }

    @Test
    void aRegularExpressionNeedsItsLiteralParts() {
        Map.ofEntries(
                        Map.entry("^(read|write) failed: \\d+ bytes?$", "((read|write)& failed: & byte)"),
                        Map.entry("(?i)disk[^\\]x]{2,}full", "(disk~&full~)"),
                        Map.entry("10\\.0\\.\\Q1.*\\E", "10.0.1.*"),
                        Map.entry("abcd{0,2}(efg)*(?!hij)klm+n", "(abc&klm)"),
                        Map.entry("超时😀?|错", "(超时|错)"),
                        Map.entry("disk|ab", "()"),
                        Map.entry("(?x)d i s k", "()"),
                        Map.entry("[a[b]disk]", "()"),
                        Map.entry("\\x41bcd", "()"),
                        Map.entry("disk(", "()"))
                .forEach((regex, words) -> assertThat(textOf(RegexWords.of(COLUMN, regex)))
                        .as(regex)
                        .isEqualTo(words));
    }

    @Test
    void aPatternNeedsItsLiteralParts() {
        assertThat(textOf(COLUMN.like("%disk_is%100\\%%ab", '\\'))).isEqualTo("(disk&100%)");
        assertThat(textOf(COLUMN.like("a\\b!!c!_", '!'))).isEqualTo("a\\b!c_");
        assertThat(textOf(COLUMN.like("disk\uFFFDfull", '\\'))).isEqualTo("(disk&full)");
        assertThat(textOf(COLUMN.like("disk\\x", '\\'))).isEqualTo("()");
    }

    @Test
    void aTextInWhichARandomExpressionIsFoundHasItsWords() {
        List<String> letters = List.of("中", "文", "😀", "abc", "ABC", "a", "]", "ſ", "s", " ");
        List<String> syntax = List.of(
                ("( ( ) ) | | ? * + {0} {2} {0,1} {1,} [ [^ ] ] && - \\ \\Q \\E . ^ $ (?i) (?iu) (?x) (?: (?i: (?= (?! (?<= (?<! (?>"
                                + " \\b \\w \\1 \\p{L} # }")
                        .split(" "));
        Random random = new Random(Long.getLong("seed", 1));
        int narrowed = 0;
        for (int round = 0; round < Integer.getInteger("rounds", 10_000); round++) {
            String regex = draw(random, () -> random.nextBoolean() ? letters : syntax);
            Constraint words = RegexWords.of(COLUMN, regex);
            for (int trial = 0; trial < 20 && !words.equals(Constraint.TRUE); trial++) {
                String text = draw(random, () -> letters);
                if (Pattern.compile(regex).matcher(text).find()) {
                    narrowed++;
                    assertThat(words.mayHold(
                                    leaf -> true,
                                    word -> word.ignoresCase()
                                            ? CaseFolding.fold(text).contains(CaseFolding.fold(word.word()))
                                            : text.contains(word.word())))
                            .as("%s in %s needs %s", regex, text, words)
                            .isTrue();
                }
            }
        }
        assertThat(narrowed).isGreaterThan(500);
    }

    private static String draw(Random random, Supplier<List<String>> choices) {
        return Stream.generate(choices)
                .limit(1 + random.nextInt(9))
                .map(some -> some.get(random.nextInt(some.size())))
                .collect(Collectors.joining());
    }
}
