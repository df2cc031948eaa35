package io.carbide.presto.dialect;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.presto.dialect.Lexeme.Kind;
import io.carbide.presto.dialect.TypeGrammar.Declared;
import io.carbide.presto.function.Flavor;
import io.carbide.presto.function.SqlTypes;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Translates what operators work on: literals, names, subqueries and the forms with keywords of their own. */
final class PrimaryGrammar {
    private static final Set<String> EXTRACTED = Set.of(("YEAR QUARTER MONTH WEEK DAY DAY_OF_MONTH DAY_OF_WEEK DOW "
                    + "DAY_OF_YEAR DOY YEAR_OF_WEEK YOW HOUR MINUTE SECOND TIMEZONE_HOUR TIMEZONE_MINUTE")
            .split(" "));

    private final Cursor in;
    private final Environment environment;
    private final ExpressionGrammar expressions;
    private final QueryGrammar queries;
    private final CallGrammar calls;
    // What a translated text does not show: the fields of a row, and the precision that a timestamp was given.
    private final Map<String, List<String>> rowFields = new HashMap<>();
    private final Map<String, Integer> precisions = new HashMap<>();

    /** For each parameter, and each timestamp literal of more than three digits, its text as a {@code TIMESTAMP(6)}. */
    private final BiMap<String, String> precise = HashBiMap.create();

    PrimaryGrammar(Cursor in, Environment environment, ExpressionGrammar expressions, QueryGrammar queries) {
        this.in = in;
        this.environment = environment;
        this.expressions = expressions;
        this.queries = queries;
        this.calls = new CallGrammar(in, environment, expressions);
    }

    CallGrammar calls() {
        return calls;
    }

    /** The form that Spark wants before {@code IN (subquery)}: a row's bare fields, any other value as it is. */
    String asTuple(String value) {
        List<String> fields = rowFields.get(value);
        return fields == null ? value : "(" + SparkText.commas(fields) + ")";
    }

    String primary() {
        Lexeme at = in.peek();
        if (Literals.length(in) > 0) {
            return literal(at);
        }
        if (in.isAt("?")) {
            String mark = expressions.parameter(SparkText.PARAMETER);
            return constant(mark, mark.replace(SparkText.PARAMETER, SparkText.PRECISE_PARAMETER));
        }
        if (queries.isAtSubquery()) {
            return "(" + in.parenthesized(queries::query) + ")";
        }
        if (in.isAt("(")) {
            List<String> items = in.parenthesized(() -> in.list(expressions::expression));
            return items.size() == 1 ? "(" + items.get(0) + ")" : row(items);
        }
        if (at.is("INTERVAL")
                && in.peek(in.peek(1).is("-") || in.peek(1).is("+") ? 2 : 1).kind() == Kind.STRING) {
            in.take();
            return Literals.interval(in, environment.flavor());
        }
        if (at.kind() == Kind.WORD && Cursor.isName(at) && in.peek(1).kind() == Kind.STRING) {
            return typedLiteral(at);
        }
        if (in.accept("CASE")) {
            return caseExpression(at);
        }
        if (in.accept("ARRAY", "[")) {
            return expressions.call(at, "array", in.listUntil("]", expressions::expression));
        }
        if (in.accept("EXISTS")) {
            return "(EXISTS (" + in.parenthesized(queries::query) + "))";
        }
        if (in.peek(1).is("(") && (Cursor.isName(at) || at.is("CAST") || at.is("EXTRACT") || at.is("GROUPING"))) {
            in.take();
            return withArguments(at);
        }
        return nameOrSessionValue(at);
    }

    private String literal(Lexeme at) {
        int digits = Literals.digitsOfSecond(in);
        Object value = Literals.value(in);
        String text = Literals.text(value, digits, environment.flavor());
        if (at.is("TIMESTAMP")) {
            text = SparkText.origin(at) + text;
            if (value instanceof LocalDateTime && digits > MicroTimestamp.PLAIN_DIGITS) {
                text = constant(text, SparkText.withMicros(text));
            }
            precisions.put(text, digits);
        }
        return text;
    }

    /** Presto's drivers would get a {@code TIMESTAMP(6)} as text, so there it takes a cast to make one. */
    private String constant(String bare, String withMicros) {
        precise.put(bare, withMicros);
        return environment.flavor() == Flavor.TRINO ? withMicros : bare;
    }

    String bare(String value) {
        return precise.inverse().getOrDefault(value, value);
    }

    private String typedLiteral(Lexeme at) {
        Declared type = new TypeGrammar(in).type();
        if (at.is("TIME") && in.peek().text().matches("[\\d:.]+ *[-+A-Za-z].*")) {
            throw in.unsupported("The type TIME WITH TIME ZONE");
        }
        String text = in.string();
        if (at.is("JSON")) {
            return expressions.call(at, "json_parse", List.of(SparkText.string(text)));
        }
        int digits = StringUtils.substringAfter(text, '.').length();
        return cast(at, "cast", SparkText.string(text), at.is("TIME") ? new Declared(type.type(), digits) : type);
    }

    /** {@code localtime}, or one of the three words for the present with a precision. */
    private String present(Lexeme at) {
        in.take();
        int digits = in.isAt("(") ? in.parenthesized(in::integer) : MicroTimestamp.PLAIN_DIGITS;
        DataType type =
                at.is("LOCALTIME") ? SqlTypes.TIME : at.is("LOCALTIMESTAMP") ? DataTypes.TimestampType : SqlTypes.ZONED;
        return cast(at, "cast", "date_trunc('millisecond', current_timestamp())", new Declared(type, digits));
    }

    private String nameOrSessionValue(Lexeme at) {
        in.refuse("CURRENT_TIME");
        if (at.is("LOCALTIME") || (in.peek(1).is("(") && (at.is("CURRENT_TIMESTAMP") || at.is("LOCALTIMESTAMP")))) {
            return present(at);
        }
        String value =
                switch (at.keyword()) {
                    case "CURRENT_DATE" -> "current_date()";
                    case "CURRENT_TIMESTAMP" -> expressions.call(at, "now", List.of());
                    case "LOCALTIMESTAMP" -> "date_trunc('millisecond', current_timestamp())";
                    case "CURRENT_USER" -> SparkText.string(environment.user());
                    case "CURRENT_CATALOG" -> SparkText.string(MetadataTable.CATALOG);
                    case "CURRENT_SCHEMA" -> "current_database()";
                    default -> "";
                };
        if (!value.isEmpty()) {
            in.take();
            return value;
        }
        if (!Cursor.isName(at)) {
            throw in.unexpected("an expression");
        }
        List<String> parts = in.qualifiedName();
        boolean withCatalog = parts.size() >= 4 && parts.get(0).equalsIgnoreCase(MetadataTable.CATALOG);
        return SparkText.origin(at) + SparkText.qualified(parts.subList(withCatalog ? 1 : 0, parts.size()));
    }

    private String withArguments(Lexeme name) {
        if (environment.flavor() == Flavor.TRINO && JsonGrammar.FUNCTIONS.contains(name.keyword())) {
            return in.parenthesized(() -> new JsonGrammar(in, expressions).call(name));
        }
        return switch (name.keyword()) {
            case "CAST", "TRY_CAST" ->
                in.parenthesized(() -> {
                    String value = expressions.expression();
                    in.expect("AS");
                    return cast(name, name.text().toLowerCase(Locale.ROOT), value, new TypeGrammar(in).type());
                });
            case "ROW" -> row(in.parenthesized(() -> in.list(expressions::expression)));
            case "EXTRACT" -> in.parenthesized(() -> extract(name));
            case "POSITION" ->
                in.parenthesized(() -> {
                    String sought = expressions.value();
                    in.expect("IN");
                    return expressions.call(name, "strpos", List.of(expressions.value(), sought));
                });
            case "SUBSTRING" -> in.parenthesized(() -> substring(name));
            case "TRIM" -> in.parenthesized(() -> trim(name));
            case "GROUPING" ->
                in.parenthesized(() -> in.list(expressions::expression)).stream()
                        .map(column -> "CAST(grouping(" + column + ") AS INT)")
                        .reduce((high, low) -> "(" + high + " * 2 + " + low + ")")
                        .orElseThrow();
            case "VERSION" ->
                in.parenthesized(() -> SparkText.string(environment.flavor().version()));
            default -> calls.call(name);
        };
    }

    private String cast(Lexeme at, String function, String value, Declared target) {
        if (MicroTimestamp.isIn(target.type())) {
            throw in.unsupported("A length or precision inside an array, map or row type");
        }
        String witness = target.witness();
        Integer precision = precisions.get(value);
        if (precision != null
                && environment.flavor() == Flavor.TRINO
                && target.type().equals(DataTypes.StringType)) {
            value = expressions.call(at, "timestamp_text", List.of(value, precision.toString()));
        }
        if (target.limit() == TypeGrammar.UNLIMITED) {
            // A plain timestamp is rounded only if it is known to have more digits.
            boolean rounds = target.type().equals(DataTypes.TimestampType);
            return expressions.call(
                    at, function, List.of(rounds ? precise.getOrDefault(value, value) : value, witness));
        }
        String cast = expressions.call(at, function, List.of(value, witness, Integer.toString(target.limit())));
        if (!target.type().equals(DataTypes.StringType)) {
            precisions.put(cast, target.limit());
        }
        return cast;
    }

    private String row(List<String> fields) {
        String text = IntStream.range(0, fields.size())
                .mapToObj(i -> SparkText.string(SqlTypes.unnamedField(i)) + ", " + fields.get(i))
                .collect(Collectors.joining(", ", "named_struct(", ")"));
        rowFields.put(text, fields);
        return text;
    }

    private String caseExpression(Lexeme at) {
        boolean hasOperand = !in.isAt("WHEN");
        List<String> arguments = new ArrayList<>(hasOperand ? List.of(expressions.expression()) : List.of());
        do {
            in.expect("WHEN");
            arguments.add(expressions.expression());
            in.expect("THEN");
            arguments.add(expressions.expression());
        } while (in.isAt("WHEN"));
        if (in.accept("ELSE")) {
            arguments.add(expressions.expression());
        }
        in.expect("END");
        return expressions.call(at, hasOperand ? "case_of" : "case", arguments);
    }

    private String extract(Lexeme at) {
        if (!EXTRACTED.contains(in.peek().keyword())) {
            throw in.unexpected("a field such as YEAR, DOW or HOUR");
        }
        String field = in.take().text().toLowerCase(Locale.ROOT);
        in.expect("FROM");
        return expressions.call(at, field, List.of(expressions.value()));
    }

    private String substring(Lexeme at) {
        List<String> arguments = new ArrayList<>(in.list(expressions::expression));
        if (arguments.size() == 1 && in.accept("FROM")) {
            arguments.add(expressions.value());
            if (in.accept("FOR")) {
                arguments.add(expressions.value());
            }
        }
        return expressions.call(at, "substr", arguments);
    }

    private String trim(Lexeme at) {
        String function =
                switch (in.acceptAny("BOTH", "LEADING", "TRAILING")) {
                    case "LEADING" -> "ltrim";
                    case "TRAILING" -> "rtrim";
                    default -> "trim";
                };
        List<String> arguments = new ArrayList<>(in.isAt("FROM") ? List.of() : in.list(expressions::expression));
        if (in.accept("FROM")) {
            arguments.add(0, expressions.value());
        }
        return expressions.call(at, function, arguments);
    }
}
