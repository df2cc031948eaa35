package io.carbide.differential;

import io.carbide.engine.sql.SqlText;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Draws the texts of a column {@code note}, in which awkward words are rare, and conditions that search it for parts of them. */
final class RandomSearches {
    private static final List<String> WORDS = List.of(
            "Timeout",
            "DISK full",
            "Straße",
            "STRASSE",
            "ΟΔΟΣ",
            "οδοσα",
            "İstanbul",
            "ıslak",
            "ﬁnally",
            "\u212Aelvin",
            "连接超时",
            "错",
            "a😀b😁",
            "100%_sure",
            "c:\\temp",
            "one\ntwo",
            "Ошибка",
            "e\u0301tude");

    /** A letter between bytes that are not UTF-8, and one that is cut short. */
    private static final String INVALID = "CAST(X'626164FFE4B8AD80776F7264E4B8' AS STRING)";

    private final Random random;

    RandomSearches(Random random) {
        this.random = random;
    }

    /** Each word is in a few of 9,000 rows. The first pages have so few different texts that a file of them has a dictionary. */
    String noteSql() {
        String rare =
                WORDS.stream().map(SqlText::string).collect(Collectors.joining(", ", "array(", ", " + INVALID + ")"));
        int seed = random.nextInt();
        return ("IF(id %% 50 = 0, NULL, concat(IF(id %% 3 = 0, '', 'at '), coalesce(get(%s, pmod(hash(id, %d), 2500)), 'ok'),"
                        + " IF(id %% 3 = 0, '', concat(' #', IF(id < 3000, id %% 7, id))))) AS note")
                .formatted(rare, seed);
    }

    String condition(int depth, Supplier<String> other) {
        if (depth > 0 && random.nextInt(3) > 0) {
            String joined = "(" + condition(depth - 1, other) + pick(" AND ", " OR ", " OR ")
                    + (random.nextInt(4) == 0 ? other.get() : condition(depth - 1, other)) + ")";
            return pick("", "", "", "NOT ") + joined;
        }
        return pick("", "", "", "", "", "NOT ") + "(" + search() + ")";
    }

    private String search() {
        String function = pick("", "", "lower", "upper");
        String text = function + "(note)";
        String word = part();
        String sought = function + "(" + SqlText.string(word) + ")";
        return switch (random.nextInt(11)) {
            case 0 -> text + " LIKE " + function + "(" + pattern(word) + ")";
            case 1 -> "note " + pick("LIKE ", "ILIKE ") + pattern(word);
            case 2 -> "note ILIKE " + pattern(word.toUpperCase(Locale.ROOT));
            case 3 -> pick("contains", "startswith", "endswith") + "(" + text + ", " + sought + ")";
            case 4 -> "instr(" + text + ", " + sought + ") " + pick("> 0", "<> 0", "= 4", ">= 0", "< 2", "IN (1, 4)");
            case 5 -> "locate(" + sought + ", " + text + ", " + random.nextInt(4) + ") " + pick("> 0", "= 0");
            case 6 ->
                "note " + pick("", "NOT ") + pick("LIKE ", "ILIKE ") + pick("ANY", "ALL") + " (" + pattern(word) + ", "
                        + pattern(part()) + ")";
            case 7 -> text + pick(" = %s", " IN (%s, 'Timeout')", " <=> %s").formatted(sought);
            case 8 ->
                "contains(" + text + ", CAST(X'" + pick("626164FF", "B8AD80776F", "E4B8AD", "7264E4") + "' AS STRING))";
            default ->
                "note RLIKE "
                        + SqlText.string(pick("", "(?i)", "(?iu)") + regex(word) + pick("", "", "|" + regex(part())));
        };
    }

    private String part() {
        int[] points = (random.nextInt(12) == 0 ? "bad\uFFFD中\uFFFDword" : WORDS.get(random.nextInt(WORDS.size())))
                .codePoints()
                .toArray();
        int from = random.nextInt(1 + points.length / 3);
        int length = points.length - from - random.nextInt(1 + points.length / 3);
        return new String(points, from, length);
    }

    private String pattern(String word) {
        return SqlText.string(word.codePoints()
                .mapToObj(point -> random.nextInt(10) == 0
                        ? pick("_", "%")
                        : ("%_\\".indexOf(point) < 0 ? "" : "\\") + Character.toString(point))
                .collect(Collectors.joining("", pick("%", "%", "%", ""), pick("%", "%", "%", ""))));
    }

    private String regex(String word) {
        return word.codePoints()
                .mapToObj(point -> (point == '\\' ? "\\" : "")
                        + Character.toString(point)
                        + (random.nextInt(6) == 0 ? pick("?", "+", "x*", "(yyy)?", "[xy]{0,2}", "(?!zzz)") : ""))
                .collect(Collectors.joining());
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
