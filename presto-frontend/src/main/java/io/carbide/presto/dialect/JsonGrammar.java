package io.carbide.presto.dialect;

import io.carbide.presto.dialect.TypeGrammar.Declared;
import io.carbide.presto.function.JsonPath;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.sql.types.DataTypes;

/** Translates Trino's functions of SQL/JSON, whose clauses become arguments. */
final class JsonGrammar {
    static final Set<String> FUNCTIONS = Set.of("JSON_EXISTS", "JSON_QUERY", "JSON_VALUE", "JSON_ARRAY", "JSON_OBJECT");

    /** Inside another of these functions, their text counts as JSON. */
    private static final Set<String> GIVE_JSON = Set.of("JSON_QUERY", "JSON_ARRAY", "JSON_OBJECT");

    private static final String FAIL = "TRUE, NULL";
    private static final String GIVE = "FALSE, ";

    private final Cursor in;
    private final ExpressionGrammar expressions;

    JsonGrammar(Cursor in, ExpressionGrammar expressions) {
        this.in = in;
        this.expressions = expressions;
    }

    /** Reads what is between the parentheses. */
    String call(Lexeme at) {
        return switch (at.keyword()) {
            case "JSON_EXISTS" -> exists(at);
            case "JSON_QUERY" -> query(at);
            case "JSON_VALUE" -> value(at);
            case "JSON_ARRAY" -> built(at, "json_array", false, () -> List.of(member()));
            default -> built(at, "json_object", true, this::pair);
        };
    }

    private String documentAndPath() {
        String document = expressions.expression();
        formatJson();
        in.expect(",");
        Lexeme at = in.peek();
        String path = in.string();
        try {
            JsonPath.of(path);
        } catch (CarbideException e) {
            throw in.error(e.code(), String.valueOf(e.getMessage()), at);
        }
        in.refuse("PASSING");
        return document + ", " + SparkText.string(path);
    }

    private boolean formatJson() {
        in.refuse("FORMAT", "JSON", "ENCODING");
        return in.accept("FORMAT", "JSON");
    }

    private String exists(Lexeme at) {
        String input = documentAndPath();
        String word = in.acceptAny("TRUE", "FALSE", "UNKNOWN", "ERROR");
        if (!word.isEmpty()) {
            in.expect("ON", "ERROR");
        }
        String onError =
                switch (word) {
                    case "ERROR" -> FAIL;
                    case "UNKNOWN" -> GIVE + "NULL";
                    default -> GIVE + word.equals("TRUE");
                };
        return expressions.call(at, "json_exists", List.of(input, onError));
    }

    private String query(Lexeme at) {
        String input = documentAndPath();
        returningText();
        String wrapper = in.acceptAny("WITH", "WITHOUT");
        if (wrapper.equals("WITH")) {
            wrapper = in.acceptAny("CONDITIONAL", "UNCONDITIONAL").equals("CONDITIONAL")
                    ? "CONDITIONAL"
                    : "UNCONDITIONAL";
        }
        if (!wrapper.isEmpty()) {
            in.accept("ARRAY");
            in.expect("WRAPPER");
        }
        boolean omitsQuotes = in.accept("OMIT", "QUOTES");
        if (omitsQuotes || in.accept("KEEP", "QUOTES")) {
            in.accept("ON", "SCALAR", "STRING");
        }
        if (omitsQuotes && wrapper.endsWith("CONDITIONAL")) {
            throw in.error(ErrorCode.INVALID_STATEMENT, "OMIT QUOTES cannot go with a wrapper", at);
        }
        String behaviours = behaviours(
                () -> in.accept("EMPTY") ? in.expectAny("ARRAY", "OBJECT").equals("ARRAY") ? "'[]'" : "'{}'" : "");
        return expressions.call(
                at, "json_query", List.of(input, behaviours, SparkText.string(wrapper), String.valueOf(omitsQuotes)));
    }

    private String value(Lexeme at) {
        String input = documentAndPath();
        Declared result = in.accept("RETURNING")
                ? new TypeGrammar(in).type()
                : new Declared(DataTypes.StringType, TypeGrammar.UNLIMITED);
        if (result.limit() != TypeGrammar.UNLIMITED && !result.type().equals(DataTypes.StringType)) {
            throw in.unsupported("A precision after RETURNING");
        }
        String behaviours = behaviours(() -> in.accept("DEFAULT") ? expressions.expression() : "");
        return expressions.call(
                at, "json_value", List.of(input, behaviours, result.witness(), Integer.toString(result.limit())));
    }

    /**
     * Those ON ERROR and ON EMPTY, in this order.
     *
     * @param result reads a behaviour other than NULL and ERROR, or gives nothing
     */
    private String behaviours(Supplier<String> result) {
        String onEmpty = GIVE + "NULL";
        String onError = behaviour(result);
        if (!onError.isEmpty() && in.accept("ON", "EMPTY")) {
            onEmpty = onError;
            onError = behaviour(result);
        }
        if (onError.isEmpty()) {
            return GIVE + "NULL, " + onEmpty;
        }
        in.expect("ON", "ERROR");
        return onError + ", " + onEmpty;
    }

    private String behaviour(Supplier<String> result) {
        if (in.accept("ERROR")) {
            return FAIL;
        }
        String value = in.accept("NULL") ? "NULL" : result.get();
        return value.isEmpty() ? "" : GIVE + value;
    }

    private void returningText() {
        if (in.accept("RETURNING")) {
            if (!new TypeGrammar(in).type().equals(new Declared(DataTypes.StringType, TypeGrammar.UNLIMITED))) {
                throw in.unsupported("JSON RETURNING a type other than VARCHAR");
            }
            formatJson();
        }
    }

    private String built(Lexeme at, String function, boolean keepsNullUnlessTold, Supplier<List<String>> item) {
        List<String> arguments = new ArrayList<>();
        if (!in.isAt(")") && !in.isAt("RETURNING")) {
            in.list(item).forEach(arguments::addAll);
        }
        boolean keepsNull =
                in.accept("NULL", "ON", "NULL") || (!in.accept("ABSENT", "ON", "NULL") && keepsNullUnlessTold);
        arguments.add(0, String.valueOf(keepsNull));
        // Trino refuses a repeated key under either clause.
        if (in.accept("WITH", "UNIQUE") || in.accept("WITHOUT", "UNIQUE")) {
            in.accept("KEYS");
        }
        returningText();
        return expressions.call(at, function, arguments);
    }

    private List<String> pair() {
        if (!in.peek(1).is(":") && !in.peek(1).is("VALUE")) {
            in.accept("KEY");
        }
        String key = expressions.expression();
        in.expectAny(":", "VALUE");
        return List.of(key, member());
    }

    private String member() {
        Lexeme at = in.peek();
        int start = in.index();
        String value = expressions.expression();
        boolean givesJson = GIVE_JSON.contains(at.keyword()) && isOneCall(in.since(start));
        return expressions.call(at, formatJson() || givesJson ? "json_document" : "json_member", List.of(value));
    }

    private static boolean isOneCall(List<Lexeme> tokens) {
        int depth = 0;
        for (int at = 1; at < tokens.size(); at++) {
            depth += tokens.get(at).is("(") ? 1 : tokens.get(at).is(")") ? -1 : 0;
            if (depth == 0) {
                return at > 1 && at == tokens.size() - 1;
            }
        }
        return false;
    }
}
