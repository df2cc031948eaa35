package io.carbide.differential;

import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Draws MERGE statements that Carbide and DuckDB both take. Target and source have the columns id, part and v. */
record RandomMerges(Random random) {
    private static final int IDS = 60;

    /** A row whose id is NULL now and then. */
    private String row(int id) {
        return "(%s, %s, %s)".formatted(orNull(id), orNull(random.nextInt(4)), orNull(random.nextInt(10)));
    }

    String rowsOfTarget() {
        return random.ints(IDS * 2, 0, IDS).mapToObj(this::row).collect(Collectors.joining(", "));
    }

    /** No two have one id, not even NULL: DuckDB would let either change a row, where Carbide refuses. */
    String rowsOfSource() {
        Stream<String> rows = random.ints(1 + random.nextInt(20), 0, IDS + 20).distinct().boxed().toList().stream()
                .map(id -> "(%d, %s, %s)".formatted(id, orNull(random.nextInt(5)), orNull(random.nextInt(10))));
        return Stream.concat(rows, Stream.of("(NULL, 1, 5)")).collect(Collectors.joining(", "));
    }

    private String orNull(int value) {
        return random.nextInt(10) == 0 ? "NULL" : String.valueOf(value);
    }

    /** @param kinds of clause, as bits from 1 to 7: matched, not matched, and not matched by source */
    String merge(String target, String source, int kinds) {
        String on = pick(
                "t.id = s.id",
                "t.id = s.id",
                "s.id = t.id AND t.part = s.part",
                "t.id IS NOT DISTINCT FROM s.id",
                "t.id = s.id + 1 AND t.v < 7",
                "t.id = s.id AND s.v > 2",
                "t.id >= s.id AND t.id < s.id + 1");
        String from = pick(
                source,
                source,
                source,
                "(SELECT * FROM " + source + " WHERE v <> 3)",
                "(SELECT * FROM " + source + " WHERE v > 99)");
        StringBuilder merge = new StringBuilder("MERGE INTO " + target + " t USING " + from + " s ON " + on);
        if ((kinds & 1) != 0) {
            merge.append(clauses(
                    "MATCHED",
                    () -> pick("s.v > t.v", "s.v IS NULL", "t.part <> s.part", "t.v % 2 = 0 OR s.part = 1"),
                    () -> pick(
                            "DELETE",
                            "UPDATE SET *",
                            "UPDATE SET v = t.v + s.v",
                            "UPDATE SET part = s.part",
                            "UPDATE SET id = t.v, v = t.id, part = NULL")));
        }
        if ((kinds & 2) != 0) {
            merge.append(clauses(
                    "NOT MATCHED",
                    () -> pick("s.v > 4", "s.id IS NULL", "s.part IN (0, 4)"),
                    () -> pick(
                            "INSERT *",
                            "INSERT (v, id) VALUES (s.v * 2, s.id)",
                            "INSERT (id, part, v) VALUES (s.id, coalesce(s.part, 0) + 1, 0)")));
        }
        if ((kinds & 4) != 0) {
            merge.append(clauses(
                    "NOT MATCHED BY SOURCE",
                    () -> pick("t.v = 1", "t.id IS NULL", "t.part = 2 AND t.v > 6"),
                    () -> pick("DELETE", "UPDATE SET v = t.v - 1", "UPDATE SET part = (t.part + 1) % 4")));
        }
        return merge.toString();
    }

    /** Only the last may lack a condition. */
    private String clauses(String rows, Supplier<String> condition, Supplier<String> action) {
        StringBuilder clauses = new StringBuilder();
        for (int left = random.nextInt(3); left >= 0; left--) {
            boolean hasCondition = left > 0 || random.nextBoolean();
            clauses.append(
                    " WHEN " + rows + (hasCondition ? " AND (" + condition.get() + ")" : "") + " THEN " + action.get());
        }
        return clauses.toString();
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
