package io.carbide.presto.dialect;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Translates GROUP BY. ROLLUP and CUBE are spelled out as sets, since Spark has no GROUP BY DISTINCT. */
final class GroupingGrammar {
    private static final int MAX_SETS = 2048;

    private final Cursor in;
    private final ExpressionGrammar expressions;

    GroupingGrammar(Cursor in, ExpressionGrammar expressions) {
        this.in = in;
        this.expressions = expressions;
    }

    String clause() {
        boolean distinct = in.acceptAny("DISTINCT", "ALL").equals("DISTINCT");
        List<List<List<String>>> elements = in.list(this::element);
        checkCount(elements.stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b));
        List<List<String>> sets = Lists.cartesianProduct(elements).stream()
                .map(parts -> parts.stream().flatMap(List::stream).toList())
                .toList();
        if (sets.size() == 1 && !sets.get(0).isEmpty()) {
            return " GROUP BY " + SparkText.commas(sets.get(0));
        }
        Stream<Set<String>> keys = sets.stream().map(set -> set.stream()
                .map(SparkText::withoutOrigins)
                .collect(Collectors.toCollection(LinkedHashSet::new)));
        return (distinct ? keys.distinct() : keys)
                .map(set -> "(" + String.join(", ", set) + ")")
                .collect(Collectors.joining(", ", " GROUP BY GROUPING SETS (", ")"));
    }

    private List<List<String>> element() {
        if (in.accept("GROUPING", "SETS")) {
            return in.parenthesized(() -> in.list(this::set));
        }
        String kind = in.acceptAny("ROLLUP", "CUBE");
        if (kind.isEmpty()) {
            return List.of(isAtSet() ? set() : List.of(expressions.groupingOrSortKey()));
        }
        List<String> columns = in.parenthesized(() -> in.list(expressions::groupingOrSortKey));
        if (kind.equals("ROLLUP")) {
            return IntStream.rangeClosed(0, columns.size())
                    .mapToObj(dropped -> columns.subList(0, columns.size() - dropped))
                    .toList();
        }
        checkCount(Math.pow(2, columns.size()));
        return Sets.powerSet(new LinkedHashSet<>(columns)).stream()
                .map(List::copyOf)
                .toList();
    }

    /** Whether a parenthesis is empty or holds a list, and so does not begin an expression. */
    private boolean isAtSet() {
        int depth = 0;
        for (int ahead = 0; in.isAt("(") && in.peek(ahead).kind() != Lexeme.Kind.END; ahead++) {
            Lexeme token = in.peek(ahead);
            depth += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
            if (depth == 0 || (depth == 1 && token.is(","))) {
                return depth == 1 || ahead == 1;
            }
        }
        return false;
    }

    private List<String> set() {
        return in.accept("(")
                ? in.listUntil(")", expressions::groupingOrSortKey)
                : List.of(expressions.groupingOrSortKey());
    }

    private void checkCount(double sets) {
        if (sets > MAX_SETS) {
            throw in.unsupported("A GROUP BY of more than " + MAX_SETS + " grouping sets");
        }
    }
}
