package io.carbide.presto.dialect;

import static java.util.Objects.requireNonNull;

import io.carbide.presto.dialect.Lexeme.Kind;
import io.carbide.presto.function.ResolveCalls;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Translates operators. Most become calls, because their meaning depends on types that only Spark's analysis knows:
 * {@code a / 2 > b[1]} becomes {@code presto_greater(presto_divide(`a`, 2), presto_subscript(`b`, 1))}.
 */
final class ExpressionGrammar {
    private static final int MAX_LENGTH = 16 << 20;
    private static final Set<String> CONSTANT_WORDS = Set.of("?", "-", "DATE", "TIMESTAMP", "BIGINT", "DECIMAL", "AND");
    private static final Map<String, String> OPERATORS = Map.ofEntries(
            Map.entry("=", "equal"),
            Map.entry("<>", "unequal"),
            Map.entry("!=", "unequal"),
            Map.entry("<", "less"),
            Map.entry("<=", "at_most"),
            Map.entry(">", "greater"),
            Map.entry(">=", "at_least"),
            Map.entry("+", "add"),
            Map.entry("-", "subtract"),
            Map.entry("*", "multiply"),
            Map.entry("/", "divide"),
            Map.entry("%", "mod"));

    private final Cursor in;
    private final Environment environment;
    private final QueryGrammar queries;
    private final PrimaryGrammar primaries;
    private int parameterCount;

    ExpressionGrammar(Cursor in, Environment environment, QueryGrammar queries) {
        this.in = in;
        this.environment = environment;
        this.queries = queries;
        this.primaries = new PrimaryGrammar(in, environment, this, queries);
    }

    int parameterCount() {
        return parameterCount;
    }

    /** Passes a {@code ?} and returns its mark. */
    String parameter(char kind) {
        in.expect("?");
        return SparkText.mark(kind, parameterCount++);
    }

    String expression() {
        return in.nested(() -> joined("OR", () -> joined("AND", this::negation)));
    }

    /** {@code column = value}, after SET. */
    String assignment() {
        String column = SparkText.origin(in.peek()) + SparkText.name(in.name());
        in.expect("=");
        return column + " = " + storedValue();
    }

    /** One that is about to go into a column. The word DEFAULT must reach the write bare. */
    String storedValue() {
        boolean isDefault = in.isAt("DEFAULT")
                && (in.peek(1).kind() == Kind.END
                        || Stream.of(",", ")", "WHEN", "WHERE").anyMatch(in.peek(1)::is));
        return isDefault ? in.take().text() : call(in.peek(), "assigned", List.of(expression()));
    }

    /** A constant without the cast that gives it six digits. A comparison needs none, and the lookup lane takes none. */
    String bare(String value) {
        return primaries.bare(value);
    }

    String windowSpecification() {
        return primaries.calls().windowSpecification();
    }

    /** A call of one of the functions that {@link Functions} gives to Spark. */
    String call(Lexeme origin, String function, List<String> arguments) {
        String call = SparkText.origin(origin) + environment.flavor().sparkName(function) + "("
                + SparkText.commas(arguments) + ")";
        if (call.length() > MAX_LENGTH) {
            throw in.unsupported("An expression this large");
        }
        return call;
    }

    private String joined(String operator, Supplier<String> operand) {
        StringBuilder text = new StringBuilder(operand.get());
        while (in.accept(operator)) {
            text.append(' ').append(operator).append(' ').append(operand.get());
        }
        return text.toString();
    }

    private String negation() {
        return in.accept("NOT") ? "NOT " + in.nested(this::negation) : predicate();
    }

    private String predicate() {
        String left = value();
        Lexeme at = in.peek();
        String comparison = in.acceptAny("=", "<>", "!=", "<", "<=", ">", ">=");
        if (!comparison.isEmpty()) {
            return comparison(at, left, comparison);
        }
        if (in.accept("IS")) {
            String not = in.accept("NOT") ? "NOT " : "";
            if (in.accept("DISTINCT", "FROM")) {
                return not + call(at, "distinct", List.of(left, value()));
            }
            in.expect("NULL");
            return left + " IS " + not + "NULL";
        }
        String not = in.accept("NOT") ? "NOT " : "";
        if (in.accept("BETWEEN")) {
            int start = in.index();
            String low = value();
            in.expect("AND");
            String high = value();
            return isConstantSince(start)
                    ? operand(at, left) + " " + not + "BETWEEN " + bare(low) + " AND " + bare(high)
                    : not + call(at, "between", List.of(left, low, high));
        }
        if (in.accept("LIKE")) {
            String pattern = value();
            return in.accept("ESCAPE")
                    ? not + call(at, "like", List.of(left, pattern, value()))
                    : operand(at, left) + " " + not + "LIKE " + pattern;
        }
        if (in.accept("IN")) {
            return not + membership(at, left);
        }
        if (!not.isEmpty()) {
            throw in.unexpected("BETWEEN, IN or LIKE");
        }
        return left;
    }

    private String comparison(Lexeme at, String left, String operator) {
        String function = requireNonNull(OPERATORS.get(operator));
        String quantifier = in.peek(1).is("(") ? in.acceptAny("ALL", "ANY", "SOME") : "";
        if (quantifier.isEmpty()) {
            int start = in.index();
            String right = value();
            return isConstantSince(start)
                    ? operand(at, left) + " " + operator + " " + bare(right)
                    : call(at, function, List.of(left, right));
        }
        if (!function.equals(quantifier.equals("ALL") ? "unequal" : "equal")) {
            throw in.unsupported(operator + " " + quantifier);
        }
        return (quantifier.equals("ALL") ? "NOT " : "") + membership(at, left);
    }

    private String membership(Lexeme at, String left) {
        if (queries.isAtSubquery()) {
            return primaries.asTuple(left) + " IN (" + in.parenthesized(queries::query) + ")";
        }
        return operand(at, left) + " IN (" + SparkText.commas(in.parenthesized(() -> in.list(() -> bare(expression()))))
                + ")";
    }

    /** Marks the left side of an operator that stays in the text; see {@link ResolveCalls}. */
    private String operand(Lexeme at, String left) {
        return call(at, ResolveCalls.OPERAND, List.of(left));
    }

    /** Whether only parameters and literals other than NULL were read. */
    private boolean isConstantSince(int start) {
        return in.since(start).stream()
                .allMatch(token -> token.kind() == Kind.STRING
                        || token.kind() == Kind.NUMBER
                        || CONSTANT_WORDS.contains(token.keyword()));
    }

    /** An expression without comparisons and logic. */
    String value() {
        List<String> parts = new ArrayList<>(List.of(sum()));
        Lexeme at = in.peek();
        while (in.accept("||")) {
            parts.add(sum());
        }
        return parts.size() == 1 ? parts.get(0) : call(at, "concat", parts);
    }

    private String sum() {
        return leftToRight(() -> leftToRight(this::signed, "*", "/", "%"), "+", "-");
    }

    private String leftToRight(Supplier<String> operand, String... operators) {
        String left = operand.get();
        for (int depth = 0; ; depth++) {
            Lexeme at = in.peek();
            String operator = in.acceptAny(operators);
            if (operator.isEmpty()) {
                return left;
            }
            in.checkDepth(depth);
            left = call(at, requireNonNull(OPERATORS.get(operator)), List.of(left, operand.get()));
        }
    }

    private String signed() {
        Lexeme at = in.peek();
        if (Literals.length(in) == 0 && !in.acceptAny("+", "-").isEmpty()) {
            String operand = in.nested(this::signed);
            return at.is("+") ? operand : call(at, "negate", List.of(operand));
        }
        String value = primaries.primary();
        for (int depth = 0; ; depth++) {
            in.checkDepth(depth);
            at = in.peek();
            if (in.accept("[")) {
                boolean constant = in.isAt(Kind.NUMBER) && in.peek(1).is("]");
                value = call(at, constant ? "field_or_subscript" : "subscript", List.of(value, value()));
                in.expect("]");
            } else if (in.isAt(".", "*")) {
                throw in.unsupported(".* after an expression");
            } else if (in.accept(".")) {
                value = value + "." + SparkText.name(in.name());
            } else if (in.accept("AT", "TIME", "ZONE")) {
                value = call(at, "at_zone", List.of(value, primaries.primary()));
            } else {
                return value;
            }
        }
    }

    /** {@code ORDER BY}'s items. Presto puts NULL last in either direction. */
    List<SortKey> sortKeys() {
        return in.list(() -> new SortKey(
                groupingOrSortKey(),
                in.acceptAny("ASC", "DESC").equals("DESC"),
                in.accept("NULLS") && in.expectAny("FIRST", "LAST").equals("FIRST")));
    }

    /** A number here names a column by its position, which a parameter must never do. */
    String groupingOrSortKey() {
        int start = in.index();
        String key = expression();
        boolean bare = in.since(start).stream().allMatch(token -> token.is("?") || token.is("(") || token.is(")"));
        return bare ? "coalesce(" + key + ")" : key;
    }

    record SortKey(String expression, boolean descending, boolean nullsFirst) {
        static String clause(List<SortKey> keys) {
            return keys.stream()
                    .map(key -> key.expression
                            + (key.descending ? " DESC" : "")
                            + (key.nullsFirst ? " NULLS FIRST" : " NULLS LAST"))
                    .collect(Collectors.joining(", ", " ORDER BY ", ""));
        }
    }
}
