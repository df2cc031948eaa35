package io.carbide.presto.dialect;

import io.carbide.presto.dialect.ExpressionGrammar.SortKey;
import io.carbide.presto.dialect.Lexeme.Kind;
import io.carbide.presto.function.Functions;
import io.carbide.state.error.ErrorCode;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Translates function calls with their DISTINCT, ORDER BY, FILTER and OVER. An unknown function is refused. */
final class CallGrammar {
    private static final Set<String> WINDOW_STARTS = Set.of("PARTITION", "ROWS", "RANGE", "GROUPS");

    private final Cursor in;
    private final Environment environment;
    private final ExpressionGrammar expressions;

    CallGrammar(Cursor in, Environment environment, ExpressionGrammar expressions) {
        this.in = in;
        this.environment = environment;
        this.expressions = expressions;
    }

    /** Reads on from the parenthesis after the function's name. */
    String call(Lexeme at) {
        String name = at.text().toLowerCase(Locale.ROOT);
        if (!CallTemplates.exists(name) && !Functions.exists(name, environment.flavor())) {
            throw in.error(
                    ErrorCode.FUNCTION_NOT_FOUND,
                    "Function " + name + " is not supported in this dialect (SHOW FUNCTIONS lists those that are)",
                    at);
        }
        in.expect("(");
        boolean distinct = in.acceptAny("DISTINCT", "ALL").equals("DISTINCT");
        if (name.equals("listagg")) {
            return listAgg(at, distinct);
        }
        boolean empty = in.isAt(")") || (name.equals("count") && in.accept("*"));
        List<String> arguments = empty ? List.of() : in.list(this::argument);
        List<SortKey> order = in.accept("ORDER", "BY") ? expressions.sortKeys() : List.of();
        in.expect(")");
        String filter = filter();
        in.accept("RESPECT", "NULLS");
        boolean ignoreNulls = in.accept("IGNORE", "NULLS");
        if (ignoreNulls && !CallTemplates.canIgnoreNulls(name)) {
            throw in.error(ErrorCode.NOT_SUPPORTED, "This form of " + name + " is not supported", at);
        }
        String suffix = filter + (ignoreNulls ? " IGNORE NULLS" : "") + over(name);

        if (name.equals("array_agg") && arguments.size() == 1) {
            return arrayAgg(at, distinct, arguments.get(0), order, suffix);
        }
        if (!order.isEmpty()) {
            throw in.error(ErrorCode.NOT_SUPPORTED, "ORDER BY inside " + name + " is not supported", at);
        }
        String form = name + "/" + arguments.size();
        String template = CallTemplates.find(form);
        boolean modified = distinct || !suffix.isEmpty();
        if (template == null && !modified && !CallTemplates.exists(name)) {
            return expressions.call(at, name, arguments);
        }
        if (template == null || (modified && !CallTemplates.isAggregate(template))) {
            throw in.error(ErrorCode.NOT_SUPPORTED, "This form of " + name + " is not supported", at);
        }
        return SparkText.origin(at) + CallTemplates.fill(template, environment.flavor(), arguments, distinct, suffix);
    }

    private String filter() {
        if (!in.accept("FILTER", "(", "WHERE")) {
            return "";
        }
        String condition = expressions.expression();
        in.expect(")");
        return " FILTER (WHERE " + condition + ")";
    }

    private String listAgg(Lexeme at, boolean distinct) {
        String value = expressions.expression();
        String separator = SparkText.string(in.accept(",") ? in.string() : "");
        in.refuse("ON", "OVERFLOW", "TRUNCATE");
        in.accept("ON", "OVERFLOW", "ERROR");
        in.expect(")", "WITHIN", "GROUP", "(", "ORDER", "BY");
        List<SortKey> order = expressions.sortKeys();
        in.expect(")");
        String values = arrayAgg(at, distinct, value, order, filter());
        if (in.isAt("OVER", "(")) {
            throw in.unsupported("listagg over a window");
        }
        return expressions.call(at, "listed", List.of(values, separator));
    }

    /** Spark's collect_list drops NULL and has no order, so it collects each value in a row with its sort keys. */
    private String arrayAgg(Lexeme at, boolean distinct, String value, List<SortKey> order, String suffix) {
        StringBuilder fields = new StringBuilder("'value', " + value);
        for (int i = 0; i < order.size(); i++) {
            SortKey key = order.get(i);
            fields.append(", '%d %s %s', %s"
                    .formatted(
                            i,
                            key.descending() ? "desc" : "asc",
                            key.nullsFirst() ? "first" : "last",
                            key.expression()));
        }
        String collected = "collect_list(" + (distinct ? "DISTINCT " : "") + "named_struct(" + fields + "))" + suffix;
        String values = expressions.call(at, "collected", List.of(collected));
        return distinct ? expressions.call(at, "each_instant_once", List.of(values)) : values;
    }

    private String argument() {
        if (Cursor.isName(in.peek()) && in.peek(1).is("->")) {
            return lambda(SparkText.name(in.name()));
        }
        int ahead = 1;
        while (in.isAt("(") && Cursor.isName(in.peek(ahead))) {
            if (in.isAhead(ahead + 1, ")", "->")) {
                List<String> names = in.parenthesized(() -> in.list(in::name));
                return lambda(names.size() == 1 ? SparkText.names(names) : "(" + SparkText.names(names) + ")");
            }
            if (!in.peek(ahead + 1).is(",")) {
                break;
            }
            ahead += 2;
        }
        return expressions.expression();
    }

    private String lambda(String parameters) {
        in.expect("->");
        return parameters + " -> " + expressions.expression();
    }

    private String over(String function) {
        if (!in.isAt("OVER") || !(in.peek(1).is("(") || Cursor.isName(in.peek(1)))) {
            return "";
        }
        in.take();
        return " OVER " + (in.isAt("(") ? window(CallTemplates.needsOrder(function)) : SparkText.name(in.name()));
    }

    String windowSpecification() {
        return window(false);
    }

    /** Spark refuses to rank without an order; sorting by a constant makes all rows peers, as Presto does. */
    private String window(boolean needsOrder) {
        return in.parenthesized(() -> {
            in.refuse("MEASURES");
            if (Cursor.isName(in.peek()) && !WINDOW_STARTS.contains(in.peek().keyword())) {
                throw in.unsupported("A window that extends a named window");
            }
            StringBuilder text = new StringBuilder("(");
            if (in.accept("PARTITION", "BY")) {
                text.append("PARTITION BY ").append(SparkText.commas(in.list(expressions::expression)));
            }
            if (in.accept("ORDER", "BY")) {
                text.append(SortKey.clause(expressions.sortKeys()));
            } else if (needsOrder) {
                text.append(" ORDER BY true");
            }
            in.refuse("GROUPS");
            in.refuse("MEASURES");
            String unit = in.acceptAny("ROWS", "RANGE");
            if (!unit.isEmpty()) {
                boolean between = in.accept("BETWEEN");
                text.append(' ')
                        .append(unit)
                        .append(" BETWEEN ")
                        .append(bound())
                        .append(" AND ");
                if (between) {
                    in.expect("AND");
                }
                text.append(between ? bound() : "CURRENT ROW");
            }
            Stream.of("AFTER", "INITIAL", "SEEK", "PATTERN", "EXCLUDE").forEach(in::refuse);
            return text + ")";
        });
    }

    private String bound() {
        if (in.accept("CURRENT", "ROW")) {
            return "CURRENT ROW";
        }
        if (!in.isAt("UNBOUNDED") && !in.isAt(Kind.NUMBER)) {
            throw in.unsupported("A window frame whose bound is not a number");
        }
        String distance = in.accept("UNBOUNDED") ? "UNBOUNDED" : Integer.toString(in.integer());
        return distance + " " + in.expectAny("PRECEDING", "FOLLOWING");
    }
}
