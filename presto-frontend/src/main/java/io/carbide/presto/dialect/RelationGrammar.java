package io.carbide.presto.dialect;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.carbide.engine.sql.CutOffStatements;
import io.carbide.engine.sql.NamedFiles;
import io.carbide.presto.function.JoinToGenerate;
import io.carbide.state.error.ErrorCode;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Translates FROM: tables, metadata tables, subqueries, joins, LATERAL, UNNEST and files. */
final class RelationGrammar {
    private static final Set<String> BY_VERSION = Set.of("VERSION", "SYSTEM_VERSION");
    private static final Set<String> BY_TIME = Set.of("TIMESTAMP", "SYSTEM_TIME");

    private final Cursor in;
    private final Environment environment;
    private final ExpressionGrammar expressions;
    private final QueryGrammar queries;

    private record Unnest(String call, String alias, List<String> columns) {}

    RelationGrammar(Cursor in, Environment environment, ExpressionGrammar expressions, QueryGrammar queries) {
        this.in = in;
        this.environment = environment;
        this.expressions = expressions;
        this.queries = queries;
    }

    String from() {
        StringBuilder text = new StringBuilder(joins(relation()));
        while (in.accept(",")) {
            if (in.isAt("UNNEST")) {
                text.append(joins(lateral("JOIN", unnest())));
                continue;
            }
            // A comma binds more loosely than JOIN, which shows only when the right side's rows are all kept.
            int start = in.index();
            String item = joins(relation());
            List<Lexeme> tokens = in.since(start);
            boolean bindsFirst =
                    tokens.stream().anyMatch(token -> token.is("RIGHT") || token.is("FULL") || token.is("USING"));
            text.append(" CROSS JOIN ").append(bindsFirst ? "(" + item + ")" : item);
        }
        return text.toString();
    }

    /** One item of FROM. */
    String joinedRelation() {
        return joins(relation());
    }

    private String joins(String left) {
        StringBuilder text = new StringBuilder(left);
        for (String type = joinType(); !type.isEmpty(); type = joinType()) {
            if (in.isAt("UNNEST")) {
                text.append(joinedUnnest(type));
            } else {
                text.append(' ').append(type).append(' ').append(relation());
                text.append(type.equals("CROSS JOIN") ? "" : criteria());
            }
        }
        return text.toString();
    }

    private String joinType() {
        in.refuse("NATURAL");
        String side = in.acceptAny("CROSS", "INNER", "LEFT", "RIGHT", "FULL");
        if (side.isEmpty()) {
            return in.accept("JOIN") ? "INNER JOIN" : "";
        }
        in.accept("OUTER");
        in.expect("JOIN");
        return side + " JOIN";
    }

    private String criteria() {
        if (!joinType().isEmpty()) {
            throw in.unsupported("A join inside another without parentheses");
        }
        return in.expectAny("ON", "USING").equals("ON")
                ? " ON " + expressions.expression()
                : " USING (" + SparkText.names(in.parenthesized(() -> in.list(in::name))) + ")";
    }

    private String joinedUnnest(String type) {
        Unnest unnest = unnest();
        if (type.equals("CROSS JOIN")) {
            return lateral("JOIN", unnest);
        }
        if (type.equals("RIGHT JOIN") || type.equals("FULL JOIN") || !in.accept("ON", "TRUE")) {
            throw in.unsupported("A join with UNNEST other than CROSS JOIN, or INNER or LEFT JOIN with ON TRUE,");
        }
        return lateral(type, unnest);
    }

    /** The stand-in that {@link JoinToGenerate} replaces. Its names are marked, so that the arguments cannot see them. */
    private String lateral(String type, Unnest unnest) {
        if (in.isAt("TABLESAMPLE")) {
            throw in.unsupported("TABLESAMPLE of UNNEST in a join");
        }
        return " %s (SELECT %s) %s ON %s"
                .formatted(
                        type,
                        unnest.columns.stream()
                                .map(column -> "NULL AS " + SparkText.name(JoinToGenerate.MARK + column))
                                .collect(Collectors.joining(", ")),
                        SparkText.name(JoinToGenerate.MARK + unnest.alias),
                        unnest.call);
    }

    private Unnest unnest() {
        Lexeme at = in.take();
        List<String> arguments = in.parenthesized(() -> in.list(expressions::expression));
        String function = in.accept("WITH", "ORDINALITY") ? "unnest_numbered" : "unnest";
        String alias = alias();
        if (alias == null || !in.isAt("(")) {
            throw in.unsupported("UNNEST without names for its columns, as in AS t (x),");
        }
        return new Unnest(expressions.call(at, function, arguments), alias, in.parenthesized(() -> in.list(in::name)));
    }

    private String relation() {
        boolean lateral = in.peek(1).is("(") && in.accept("LATERAL");
        if (in.isAt("UNNEST")) {
            Unnest unnest = unnest();
            return aliased(
                    sampled("(SELECT inline(" + unnest.call + "))"),
                    unnest.alias,
                    " (" + SparkText.names(unnest.columns) + ")");
        }
        in.refuse("JSON_TABLE", "(");
        boolean isFunction = in.isAt("TABLE", "(") || in.isAt("READ_FILES", "(");
        String source;
        String implicitAlias = null;
        if (lateral || queries.isAtSubquery()) {
            source = (lateral ? "LATERAL (" : "(") + in.parenthesized(queries::query) + ")";
        } else if (in.accept("TABLE", "(")) {
            source = files();
            in.expect(")");
        } else if (in.isAt("READ_FILES", "(")) {
            source = files();
        } else if (in.isAt("(")) {
            source = "(" + in.nested(() -> in.parenthesized(() -> joins(relation()))) + ")";
        } else {
            Lexeme at = in.peek();
            List<String> name = name();
            Optional<MetadataTable> metadata = metadataTable(name);
            implicitAlias = metadata.isPresent() ? Iterables.getLast(name) : null;
            source = metadata.map(MetadataTable::query).orElseGet(() -> stored(at, name));
            if (metadata.isEmpty() && isAtAsOf(in.isAt("FOR") ? 1 : 0)) {
                in.accept("FOR");
                source += " " + asOf();
            }
        }
        in.refuse("FOR");
        String given = alias();
        String alias = given == null ? implicitAlias : given;
        String columns = alias == null ? "" : columnList();
        in.refuse("MATCH_RECOGNIZE");
        if (lateral && in.isAt("TABLESAMPLE")) {
            throw in.unsupported("TABLESAMPLE of LATERAL");
        }
        String rows = sampled(isFunction && in.isAt("TABLESAMPLE") ? "(SELECT * FROM " + source + ")" : source);
        return alias == null ? rows : aliased(rows, alias, columns);
    }

    /** Both methods choose row by row, which SYSTEM allows. Spark's clause stands before the alias. */
    private String sampled(String source) {
        if (!in.accept("TABLESAMPLE")) {
            return source;
        }
        in.expectAny("BERNOULLI", "SYSTEM");
        in.expect("(");
        Lexeme at = in.peek();
        Object percent = Literals.length(in) > 0 ? Literals.value(in) : null;
        if (!(percent instanceof Number number) || !in.accept(")")) {
            throw in.error(ErrorCode.NOT_SUPPORTED, "TABLESAMPLE takes only a number that is written out", at);
        }
        if (!(number.doubleValue() >= 0 && number.doubleValue() <= 100)) {
            throw in.error(ErrorCode.INVALID_VALUE, "TABLESAMPLE takes a percentage from 0 to 100", at);
        }
        return source + " TABLESAMPLE ("
                + BigDecimal.valueOf(number.doubleValue()).toPlainString() + " PERCENT)";
    }

    /** A call of {@code read_files}, which is the only table function. */
    private String files() {
        Lexeme at = in.peek();
        if (!in.accept("READ_FILES", "(")) {
            throw in.unsupported("A table function other than " + NamedFiles.FUNCTION);
        }
        return SparkText.origin(at) + NamedFiles.FUNCTION + "(" + SparkText.commas(in.listUntil(")", this::argument))
                + ")";
    }

    private String argument() {
        String name = "";
        if (in.peek(1).is("=>")) {
            name = SparkText.name(in.accept("NULL") ? "null" : in.accept("ESCAPE") ? "escape" : in.name()) + " => ";
            in.take();
        }
        return name + expressions.expression();
    }

    private boolean isAtAsOf(int ahead) {
        return Sets.union(BY_VERSION, BY_TIME).contains(in.peek(ahead).keyword())
                && in.peek(ahead + 1).is("AS")
                && in.peek(ahead + 2).is("OF");
    }

    /** {@code VERSION AS OF number} or {@code TIMESTAMP AS OF time}, in Presto's words too. */
    String asOf() {
        if (!isAtAsOf(0)) {
            throw in.unexpected("VERSION AS OF or TIMESTAMP AS OF");
        }
        Lexeme at = in.take();
        in.expect("AS", "OF");
        if (BY_TIME.contains(at.keyword())) {
            return "TIMESTAMP AS OF " + expressions.call(at, "stored", List.of(expressions.expression()));
        }
        if (!in.isAt(Lexeme.Kind.NUMBER) && !in.isAt(Lexeme.Kind.STRING)) {
            throw in.unexpected("the number of a version");
        }
        return "VERSION AS OF " + SparkText.string(in.take().text());
    }

    private static String aliased(String source, String alias, String columns) {
        return source + " AS " + SparkText.name(alias) + columns;
    }

    private Optional<MetadataTable> metadataTable(List<String> name) {
        List<String> full = name.size() == 1 ? List.of(environment.schema(), name.get(0)) : name;
        return MetadataTable.named(
                full.stream().map(part -> part.toLowerCase(Locale.ROOT)).toList());
    }

    /** The name of a stored table or view. */
    String table() {
        Lexeme at = in.peek();
        return stored(at, name());
    }

    private String stored(Lexeme at, List<String> name) {
        if (name.size() > 2) {
            throw in.error(
                    ErrorCode.TABLE_NOT_FOUND,
                    "Table '" + String.join(".", name) + "' does not exist: the only catalog is "
                            + MetadataTable.CATALOG,
                    at);
        }
        return SparkText.origin(at) + SparkText.qualified(name);
    }

    /** A table's name without Carbide's catalog. */
    List<String> name() {
        List<String> parts = in.qualifiedName();
        return parts.size() == 3 && parts.get(0).equalsIgnoreCase(MetadataTable.CATALOG) ? parts.subList(1, 3) : parts;
    }

    /** Of a table. */
    @Nullable
    String alias() {
        return alias(() -> (in.peek(1).kind() == Lexeme.Kind.END || in.peek(1).is(")")) && in.count("LIMIT", ".") == 0);
    }

    @Nullable
    String columnAlias() {
        return alias(() -> in.peek(1).kind() == Lexeme.Kind.END && in.count("LIMIT") == 1);
    }

    /** Of the words that {@link CutOffStatements} refuses, only LIMIT can be a name in this dialect. */
    private @Nullable String alias(BooleanSupplier isLastAndUnused) {
        if (in.accept("AS")) {
            return in.name();
        }
        Lexeme word = in.peek();
        if (!Cursor.isName(word) || isAtClause()) {
            return null;
        }
        if (word.is("LIMIT") && isLastAndUnused.getAsBoolean()) {
            throw in.error(
                    ErrorCode.SYNTAX_ERROR, CutOffStatements.describe(word.keyword(), '"' + word.text() + '"'), word);
        }
        return in.name();
    }

    /** Whether a word that could be an alias starts a clause instead. */
    private boolean isAtClause() {
        Lexeme next = in.peek(1);
        return switch (in.peek().keyword()) {
            case "LIMIT", "OFFSET" ->
                next.kind() == Lexeme.Kind.NUMBER || next.is("?") || next.is("ALL") || next.is("-");
            case "FETCH" -> next.is("FIRST") || next.is("NEXT");
            case "WINDOW" -> in.peek(2).is("AS");
            case "TABLESAMPLE", "MATCH_RECOGNIZE" -> true;
            default -> false;
        };
    }

    /** {@code (a, b)}, if it comes next. */
    String columnList() {
        return in.isAt("(") && !queries.isAtSubquery()
                ? " (" + SparkText.names(in.parenthesized(() -> in.list(in::name))) + ")"
                : "";
    }
}
