package io.carbide.differential;

import java.util.Random;

/** Trees of joins, groups, windows and unions on {@link JoinTables}. Each part has two keys of one type, a and b, and a number v. */
final class RandomJoins {
    private final Random random;
    private final String key;

    RandomJoins(Random random) {
        this.random = random;
        this.key = oneOf("k", "k", "far", "label", "dated");
    }

    String query() {
        return "SELECT v % 3, count(*), count(a), min(a), max(b), sum(v) FROM " + join(2 + random.nextInt(2))
                + " t GROUP BY 1";
    }

    private String rows(int depth) {
        if (depth <= 0) {
            return table(oneOf("jn_facts", "jn_more"), oneOf("true", "true", "v < 5", "id > 50000"));
        }
        return switch (random.nextInt(7)) {
            case 0 -> groups(depth);
            case 1 ->
                "(SELECT a, b, count(*) OVER (PARTITION BY %s) v FROM %s t)"
                        .formatted(oneOf("a", "b"), rows(depth - 1));
            case 2 ->
                "(SELECT a, b, v FROM %s t UNION ALL SELECT b, a, v FROM %s u)".formatted(rows(depth - 1), few(0));
            case 3 -> rows(0);
            default -> join(depth);
        };
    }

    /** Rows with few of each a, so that joins do not multiply. */
    private String few(int depth) {
        return switch (random.nextInt(depth <= 0 ? 2 : 4)) {
            case 0 -> table("jn_names", oneOf("true", "v = 1", "id < 30", "id < 30", "id % 400 = 2", "id < 0"));
            case 1 -> table("jn_more", oneOf("id < 3000", "id % 1000 = 3", "id BETWEEN 31000 AND 31500"));
            default -> groups(depth);
        };
    }

    private String groups(int depth) {
        return "(SELECT a, min(b) b, count(*) v FROM %s t GROUP BY a %s)"
                .formatted(rows(depth - 1), oneOf("", "HAVING sum(v) % 11 = 0", "HAVING min(v) > 4"));
    }

    private String join(int depth) {
        boolean isLeftSmall = random.nextBoolean();
        String left = isLeftSmall ? few(depth - 1) : rows(depth - 1);
        String right = isLeftSmall ? rows(depth - 1) : few(depth - 1);
        String large = oneOf("a", "a", "b");
        String on = (isLeftSmall ? "l.a = r." + large : "l." + large + " = r.a")
                + oneOf("", "", " AND l.v <= r.v", " AND l.b = r.b");
        if (random.nextInt(3) == 0) {
            String test = oneOf(
                    "EXISTS (SELECT 1 FROM %s r WHERE %s)",
                    "NOT EXISTS (SELECT 1 FROM %s r WHERE %s)", "l.v = 0 OR EXISTS (SELECT 1 FROM %s r WHERE %s)");
            return "(SELECT a, b, v FROM %s l WHERE %s)".formatted(left, test.formatted(right, on));
        }
        return "(SELECT %s.a, %s b, %s.v FROM %s l %s JOIN %s r ON %s)"
                .formatted(
                        isLeftSmall ? "r" : "l",
                        oneOf("l.a", "r.a", "l.b", "r.b"),
                        oneOf("l", "r"),
                        left,
                        oneOf("INNER", "INNER", "LEFT", "RIGHT", "FULL"),
                        right,
                        on);
    }

    private String table(String name, String filter) {
        String second = key.equals("k") ? oneOf("id", "k") : oneOf(key, "CASE WHEN v < 6 THEN " + key + " END");
        return "(SELECT %s a, %s b, v FROM %s WHERE %s)".formatted(key, second, name, filter);
    }

    private String oneOf(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
