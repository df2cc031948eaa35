package io.carbide.presto.dialect;

import io.carbide.presto.dialect.ExpressionGrammar.SortKey;
import io.carbide.presto.dialect.Lexeme.Kind;
import io.carbide.presto.function.Flavor;
import io.carbide.presto.function.KeepValuesApart;
import io.carbide.presto.function.ResolveCalls;
import io.carbide.state.error.ErrorCode;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates queries clause by clause. Unnamed columns get Presto's names, {@code _col0} and so on. */
final class QueryGrammar {
    private static final Set<String> QUERY_STARTS = Set.of("SELECT", "WITH", "VALUES", "TABLE");
    private static final Set<String> AFTER_QUERY_TERM =
            Set.of("UNION", "INTERSECT", "EXCEPT", "ORDER", "LIMIT", "OFFSET", "FETCH");

    private final Cursor in;
    private final ExpressionGrammar expressions;
    private final RelationGrammar relations;

    /** The index of the first token of the rows that an INSERT lists. */
    private int insertedRows = -1;

    QueryGrammar(Cursor in, Environment environment) {
        this.in = in;
        this.expressions = new ExpressionGrammar(in, environment, this);
        this.relations = new RelationGrammar(in, environment, expressions, this);
    }

    ExpressionGrammar expressions() {
        return expressions;
    }

    RelationGrammar relations() {
        return relations;
    }

    boolean isAtQuery() {
        return QUERY_STARTS.contains(in.peek().keyword()) || isAtSubquery();
    }

    /** Whether the parenthesis at the cursor holds a query, and not an expression or join that begins with one. */
    boolean isAtSubquery() {
        int opening = 0;
        while (in.peek(opening).is("(")) {
            in.checkDepth(++opening);
        }
        if (opening == 0 || !QUERY_STARTS.contains(in.peek(opening).keyword())) {
            return false;
        }
        int depth = opening;
        for (int ahead = opening; opening > 1 && in.peek(ahead).kind() != Kind.END; ahead++) {
            depth += in.peek(ahead).is("(") ? 1 : in.peek(ahead).is(")") ? -1 : 0;
            if (depth < opening) {
                opening = depth;
                Lexeme next = in.peek(ahead + 1);
                if (!next.is(")") && !AFTER_QUERY_TERM.contains(next.keyword())) {
                    return false;
                }
            }
        }
        return true;
    }

    String query() {
        return in.nestedQuery(() -> {
            String with = in.accept("WITH") ? "WITH " + SparkText.commas(in.list(this::namedQuery)) + " " : "";
            List<String> distinctColumns = new ArrayList<>();
            StringBuilder body = new StringBuilder(term(distinctColumns));
            for (String operator = setOperator(); !operator.isEmpty(); operator = setOperator()) {
                body.append(' ').append(operator).append(' ').append(term(new ArrayList<>()));
                distinctColumns.clear();
            }
            if (in.accept("ORDER", "BY")) {
                body.append(SortKey.clause(expressions.sortKeys().stream()
                        .map(key -> byPosition(key, distinctColumns))
                        .toList()));
            }
            return with + sliced(body.toString());
        });
    }

    /** The query of an INSERT. If it is a VALUES and no more, its rows get no common type. */
    String insertedQuery() {
        int opening = 0;
        while (in.peek(opening).is("(")) {
            opening++;
        }
        boolean isOnlyValues = in.peek(opening).is("VALUES");
        int depth = opening;
        for (int ahead = opening; isOnlyValues && in.peek(ahead).kind() != Kind.END; ahead++) {
            depth += in.peek(ahead).is("(") ? 1 : in.peek(ahead).is(")") ? -1 : 0;
            isOnlyValues =
                    depth > opening || !AFTER_QUERY_TERM.contains(in.peek(ahead).keyword());
        }
        insertedRows = isOnlyValues ? in.index() + opening + 1 : -1;
        return query();
    }

    /** After DISTINCT, Spark can sort by a computed column's position but not by its expression. */
    private static SortKey byPosition(SortKey key, List<String> columns) {
        int index = key.expression().endsWith(")") ? columns.indexOf(SparkText.withoutOrigins(key.expression())) : -1;
        return index < 0 ? key : new SortKey(Integer.toString(index + 1), key.descending(), key.nullsFirst());
    }

    private String namedQuery() {
        in.refuse("RECURSIVE");
        if (in.isAt("FUNCTION") && Cursor.isName(in.peek(1))) {
            throw in.unsupported("WITH FUNCTION");
        }
        String name = SparkText.name(in.name());
        String columns = relations.columnList();
        in.expect("AS");
        return name + columns + " AS (" + in.parenthesized(this::query) + ")";
    }

    private String setOperator() {
        String operator = in.acceptAny("UNION", "INTERSECT", "EXCEPT");
        return operator.isEmpty() || !in.acceptAny("ALL", "DISTINCT").equals("ALL") ? operator : operator + " ALL";
    }

    private String sliced(String body) {
        String offset = offset();
        String limit = limit();
        if (offset == null) {
            offset = offset();
        }
        if (offset == null) {
            return limit == null ? body : body + " LIMIT " + limit;
        }
        // Spark refuses a limit and an offset whose sum is too large for an INT.
        String limited = limit == null ? "" : " LIMIT least(%s, %d - %s)".formatted(limit, Integer.MAX_VALUE, offset);
        return body + limited + " OFFSET " + offset;
    }

    private @Nullable String offset() {
        if (!in.accept("OFFSET")) {
            return null;
        }
        String count = rowCount();
        in.acceptAny("ROW", "ROWS");
        return count;
    }

    private @Nullable String limit() {
        if (in.accept("LIMIT")) {
            return in.accept("ALL") ? null : rowCount();
        }
        if (!in.accept("FETCH")) {
            return null;
        }
        in.expectAny("FIRST", "NEXT");
        String count = in.isAt("ROW") || in.isAt("ROWS") ? "1" : rowCount();
        in.expectAny("ROW", "ROWS");
        in.refuse("WITH", "TIES");
        in.expect("ONLY");
        return count;
    }

    private String rowCount() {
        if (in.isAt("?")) {
            return expressions.parameter(SparkText.ROW_COUNT);
        }
        if (!in.isAt(Kind.NUMBER) || !in.peek().text().matches("\\d{1,19}")) {
            throw in.unexpected("a number of rows");
        }
        return new BigInteger(in.take().text())
                .min(BigInteger.valueOf(Integer.MAX_VALUE))
                .toString();
    }

    /** @param distinctColumns receives the expressions of a SELECT DISTINCT, as far as their positions are known */
    private String term(List<String> distinctColumns) {
        if (in.isAt("(")) {
            return "(" + in.parenthesized(this::query) + ")";
        }
        if (in.accept("TABLE")) {
            return "SELECT * FROM " + relations.table();
        }
        if (in.accept("VALUES")) {
            return values();
        }
        in.expect("SELECT");
        StringBuilder text = new StringBuilder("SELECT ");
        boolean distinct = in.acceptAny("DISTINCT", "ALL").equals("DISTINCT");
        text.append(distinct ? "DISTINCT " : "").append(selectList(distinct ? distinctColumns : new ArrayList<>()));
        if (in.accept("FROM")) {
            text.append(" FROM ").append(relations.from());
        }
        if (in.accept("WHERE")) {
            text.append(" WHERE ").append(expressions.expression());
        }
        if (in.accept("GROUP", "BY")) {
            text.append(new GroupingGrammar(in, expressions).clause());
        }
        if (in.accept("HAVING")) {
            text.append(" HAVING ").append(expressions.expression());
        }
        if (in.accept("WINDOW")) {
            text.append(" WINDOW ").append(SparkText.commas(in.list(this::namedWindow)));
        }
        return text.toString();
    }

    private String namedWindow() {
        String name = SparkText.name(in.name());
        in.expect("AS");
        return name + " AS " + expressions.windowSpecification();
    }

    private String selectList(List<String> leadingValues) {
        List<String> items = new ArrayList<>();
        boolean afterStar = false;
        do {
            if (isAtStar()) {
                afterStar = true;
                items.add(star());
            } else {
                int start = in.index();
                String value = expressions.expression();
                items.add(value
                        + alias(in.since(start), afterStar ? Translation.UNNUMBERED_COLUMN : "_col" + items.size()));
                if (!afterStar) {
                    leadingValues.add(SparkText.withoutOrigins(value));
                }
            }
        } while (in.accept(","));
        return SparkText.commas(items);
    }

    private boolean isAtStar() {
        int ahead = 0;
        while (Cursor.isName(in.peek(ahead)) && in.peek(ahead + 1).is(".")) {
            ahead += 2;
        }
        return in.peek(ahead).is("*");
    }

    private String star() {
        if (in.accept("*")) {
            return "*";
        }
        String qualifier = SparkText.qualified(in.qualifiedName());
        in.expect(".", "*");
        if (in.isAt("AS", "(")) {
            throw in.unsupported("Naming the columns of *");
        }
        return qualifier + ".*";
    }

    private String alias(List<Lexeme> tokens, String defaultName) {
        String alias = relations.columnAlias();
        if (alias != null) {
            return " AS " + SparkText.name(alias);
        }
        boolean isColumn = IntStream.range(0, tokens.size())
                .allMatch(i -> i % 2 == 0
                        ? Cursor.isName(tokens.get(i))
                        : tokens.get(i).is("."));
        return isColumn ? "" : " AS " + SparkText.name(defaultName);
    }

    /** Spark's VALUES takes only constants, so rows with anything more are built as an array and spread out. */
    private String values() {
        int start = in.index();
        List<List<String>> rows = in.list(this::valuesRow);
        int width = rows.get(0).size();
        if (rows.stream().anyMatch(row -> row.size() != width)) {
            throw in.error(
                    ErrorCode.INVALID_STATEMENT,
                    "The rows of VALUES differ in length",
                    in.since(start).get(0));
        }
        String columns = IntStream.range(0, width).mapToObj(i -> "_col" + i).collect(Collectors.joining(", "));
        boolean constant =
                rows.stream().flatMap(List::stream).map(expressions::bare).noneMatch(value -> value.endsWith(")"));
        boolean staysApart = start == insertedRows && rows.size() > 1;
        if (constant) {
            List<String> mark = List.of(Flavor.PRESTO.sparkName(ResolveCalls.OPERAND) + "(NULL)");
            // Without the outer brackets, VALUES struct(NULL) would be a table with an alias and a column.
            return Stream.concat(rows.stream(), staysApart ? Stream.of(mark) : Stream.empty())
                    .map(row -> "(struct(" + SparkText.commas(row) + "))")
                    .collect(Collectors.joining(", ", "SELECT * FROM VALUES ", " AS `values` (" + columns + ")"));
        }
        List<String> structs = rows.stream()
                .map(row -> IntStream.range(0, width)
                        .mapToObj(i -> "'_col" + i + "', " + row.get(i))
                        .collect(Collectors.joining(", ", "named_struct(", ")")))
                .toList();
        return "SELECT inline("
                + expressions.call(in.since(start).get(0), staysApart ? KeepValuesApart.ROWS : "array", structs) + ")";
    }

    private List<String> valuesRow() {
        boolean enclosed = in.accept("ROW", "(") || (!isAtSubquery() && in.accept("("));
        if (!enclosed) {
            return List.of(expressions.expression());
        }
        List<String> row = in.list(expressions::expression);
        in.expect(")");
        return row;
    }
}
