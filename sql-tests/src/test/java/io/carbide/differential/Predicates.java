package io.carbide.differential;

import io.carbide.engine.sql.SqlText;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Seeded random conditions on {@link TestColumn}s. */
public final class Predicates {
    private static final List<String> OPERATORS = List.of("=", "<", "<=", ">", ">=", "<>", "<=>");
    private static final List<String> OF_TIME = List.of(
            "to_date(%s)",
            "year(%s)",
            "date_trunc('hour', %s)",
            "date_trunc('day', %s)",
            "date_format(%s, 'yyyy-MM-dd HH:mm')",
            "date_format(%s, 'HH')",
            "CAST(%s AS STRING)",
            "month(%s)");
    private static final List<String> OF_TEXT =
            List.of("substring(%s, 1, 1)", "left(%s, 2)", "substring(%s, 2, 1)", "upper(%s)");
    private static final List<String> OF_NUMBER = List.of(
            "(%s div 100)",
            "(%s div -100)", "(%s / 2)", "(%s %% 3)", "CAST(%s AS SMALLINT)", "CAST(%s AS DECIMAL(12,1))");

    private final Random random;

    public Predicates(Random random) {
        this.random = random;
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** One comparison of the bare column. */
    public String simple(TestColumn column) {
        return comparison(column.name(), () -> column.literal(pick(column.oddPositions())));
    }

    /** Any nesting of comparisons, mostly on one column, bare or under a function. */
    public String any(TestColumn favourite, int depth) {
        if (depth > 0 && random.nextInt(4) > 0) {
            String joined =
                    "(" + any(favourite, depth - 1) + pick(List.of(" AND ", " OR ")) + any(favourite, depth - 1) + ")";
            return random.nextInt(3) == 0 ? "NOT " + joined : joined;
        }
        TestColumn column = random.nextInt(4) == 0 ? pick(TestColumn.ALL) : favourite;
        if (column == TestColumn.TEXT && random.nextInt(3) == 0) {
            return "s " + pick(List.of("", "NOT ")) + "LIKE "
                    + SqlText.string(pick(column.values()) + pick(List.of("%", "_", "%c", "")));
        }
        List<String> functions = column.isTime()
                ? OF_TIME
                : column == TestColumn.TEXT ? OF_TEXT : column == TestColumn.NUMBER ? OF_NUMBER : List.of();
        String function = functions.isEmpty() || random.nextInt(3) == 0 ? "%s" : pick(functions);
        return comparison(
                function.formatted(column.name()),
                () -> random.nextInt(12) == 0 ? "NULL" : function.formatted(anyLiteral(comparedWith(column))));
    }

    /** A timestamp meets the values of both precisions. */
    private TestColumn comparedWith(TestColumn column) {
        return column.isTime() ? pick(List.of(column, TestColumn.TIME, TestColumn.MICROS)) : column;
    }

    public String anyLiteral(TestColumn column) {
        return column.literal(random.nextInt(column.values().size()));
    }

    private String comparison(String subject, Supplier<String> literal) {
        String not = pick(List.of("", "NOT "));
        return switch (random.nextInt(8)) {
            case 0 -> subject + " IS " + not + "NULL";
            case 1 -> subject + " " + not + "BETWEEN " + literal.get() + " AND " + literal.get();
            // Spark turns a list of more than ten into a set.
            case 2 ->
                subject + " " + not
                        + Stream.generate(literal)
                                .limit(pick(List.of(1, 2, 3, 30)))
                                .collect(Collectors.joining(", ", "IN (", ")"));
            case 3 -> not + "(" + literal.get() + " " + pick(OPERATORS) + " " + subject + ")";
            default -> subject + " " + pick(OPERATORS) + " " + literal.get();
        };
    }
}
