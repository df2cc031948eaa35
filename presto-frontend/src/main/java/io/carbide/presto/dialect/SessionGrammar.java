package io.carbide.presto.dialect;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.presto.dialect.ClientStatement.Subject;
import io.carbide.presto.dialect.Lexeme.Kind;
import io.carbide.presto.function.LikePattern;
import io.carbide.state.error.ErrorCode;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads the statements that belong to the protocol, which mean the same in either dialect. */
final class SessionGrammar {
    private final Cursor in;
    private final Environment environment;

    SessionGrammar(Cursor in, Environment environment) {
        this.in = in;
        this.environment = environment;
    }

    /** The statement, or null with the cursor unmoved if it is of another kind. */
    @Nullable
    ClientStatement statement() {
        if (in.accept("EXECUTE")) {
            return in.peek(1).kind() == Kind.STRING && in.accept("IMMEDIATE")
                    ? new ClientStatement.ExecuteImmediate(in.string(), arguments())
                    : new ClientStatement.Execute(in.name(), arguments());
        }
        if (in.accept("PREPARE")) {
            String name = in.name();
            in.expect("FROM");
            return new ClientStatement.Prepare(name, in.remainingText());
        }
        if (in.accept("DEALLOCATE", "PREPARE")) {
            return new ClientStatement.Deallocate(in.name());
        }
        if (Cursor.isName(in.peek(2)) && in.accept("DESCRIBE", "INPUT")) {
            return new ClientStatement.DescribeInput(in.name());
        }
        if (Cursor.isName(in.peek(2)) && in.accept("DESCRIBE", "OUTPUT")) {
            return new ClientStatement.DescribeOutput(in.name());
        }
        if (in.accept("USE")) {
            return new ClientStatement.Use(schema());
        }
        if (in.accept("SET", "SESSION", "AUTHORIZATION")) {
            return new ClientStatement.Authorization(Optional.of(user()));
        }
        if (in.accept("RESET", "SESSION", "AUTHORIZATION")) {
            return new ClientStatement.Authorization(Optional.empty());
        }
        if (in.accept("SET", "SESSION")) {
            String name = String.join(".", in.qualifiedName());
            in.expect("=");
            if (in.isAt(Kind.END)) {
                throw in.unexpected("a literal");
            }
            if (Literals.length(in) == 0 || in.peek(Literals.length(in)).kind() != Kind.END) {
                throw in.unsupported("SET SESSION with a value that is not a literal");
            }
            return new ClientStatement.SetSession(name, String.valueOf(Literals.value(in)));
        }
        if (in.accept("RESET", "SESSION")) {
            return new ClientStatement.ResetSession(String.join(".", in.qualifiedName()));
        }
        if (in.isAt("SET") || in.isAt("RESET")) {
            throw in.unsupported(in.peek().keyword() + " without SESSION");
        }
        if (in.accept("CALL", "system", ".", "runtime", ".", "kill_query")) {
            return killQuery();
        }
        ClientStatement transaction = transaction();
        return transaction != null || environment.sparkDialect() ? transaction : show();
    }

    private @Nullable ClientStatement transaction() {
        if (in.accept("START", "TRANSACTION")) {
            // Only reads run in a transaction, and each sees the latest commit: no stricter level can be promised.
            while (!in.isAt(Kind.END)) {
                in.refuse("REPEATABLE", "READ");
                in.refuse("SERIALIZABLE");
                in.expectAny("ISOLATION", "LEVEL", "READ", "UNCOMMITTED", "COMMITTED", "ONLY", "WRITE", ",");
            }
            return new ClientStatement.StartTransaction();
        }
        String verb = in.acceptAny("COMMIT", "ROLLBACK");
        if (verb.isEmpty()) {
            return null;
        }
        in.accept("WORK");
        return new ClientStatement.EndTransaction(verb);
    }

    private ClientStatement killQuery() {
        Map<String, String> arguments = new HashMap<>();
        in.parenthesized(() -> in.list(() -> {
            String name = arguments.isEmpty() ? "query_id" : "message";
            if (in.peek(1).is("=>")) {
                name = in.name().toLowerCase(Locale.ROOT);
                in.take();
            }
            return arguments.put(name, in.string());
        }));
        return new ClientStatement.KillQuery(arguments.getOrDefault("query_id", ""));
    }

    private @Nullable ClientStatement show() {
        boolean describes = (in.isAt("DESCRIBE") || in.isAt("DESC"))
                && (in.peek(2).is(".") || in.peek(2).kind() == Kind.END);
        if (describes || in.accept("SHOW", "COLUMNS")) {
            in.expectAny("DESCRIBE", "DESC", "FROM", "IN");
            return shown(
                    Subject.COLUMNS,
                    new QueryGrammar(in, environment).relations().name());
        }
        if (in.accept("SHOW", "TABLES")) {
            return shown(
                    Subject.TABLES, List.of(in.acceptAny("FROM", "IN").isEmpty() ? environment.schema() : schema()));
        }
        if (in.accept("SHOW", "SCHEMAS")) {
            if (!in.acceptAny("FROM", "IN").isEmpty()) {
                Translator.checkCatalog(in.name());
            }
            return shown(Subject.SCHEMAS, List.of());
        }
        for (Subject subject : List.of(Subject.CATALOGS, Subject.FUNCTIONS, Subject.SESSION)) {
            if (in.accept("SHOW", subject.name())) {
                return shown(subject, List.of());
            }
        }
        return null;
    }

    private ClientStatement shown(Subject subject, List<String> scope) {
        if (!in.accept("LIKE")) {
            return new ClientStatement.Show(subject, scope, name -> true);
        }
        String pattern = in.string();
        return new ClientStatement.Show(
                subject,
                scope,
                LikePattern.compile(pattern, in.accept("ESCAPE") ? in.string() : null)
                        .asMatchPredicate());
    }

    /** The name goes back to the client in a header. */
    private String user() {
        Lexeme at = in.peek();
        String name = in.isAt(Kind.STRING) ? in.string() : in.name();
        if (name.isBlank() || !StringUtils.isAsciiPrintable(name)) {
            throw in.error(ErrorCode.INVALID_STATEMENT, "A user's name must be printable ASCII, and not empty", at);
        }
        return name;
    }

    private String schema() {
        String name = in.name();
        if (in.accept(".")) {
            Translator.checkCatalog(name);
            name = in.name();
        }
        return name.toLowerCase(Locale.ROOT);
    }

    private List<Argument> arguments() {
        return in.accept("USING") ? in.list(this::argument) : List.of();
    }

    private Argument argument() {
        int length = Literals.length(in);
        if (length > 0 && (in.peek(length).is(",") || in.peek(length).kind() == Kind.END)) {
            int digits = Literals.digitsOfSecond(in);
            Object value = Literals.value(in);
            if (value instanceof ZonedDateTime zoned) {
                return environment.sparkDialect()
                        ? new Argument.Value(zoned.toInstant())
                        : new Argument.Computed(Literals.text(zoned, digits, environment.flavor()));
            }
            return new Argument.Value(value, digits > MicroTimestamp.PLAIN_DIGITS);
        }
        Argument widened = environment.sparkDialect() ? widened() : null;
        if (widened != null) {
            return widened;
        }
        // Drivers send a NULL of a type that Carbide lacks for setObject(i, null), and any type will do.
        for (String type : List.of("VARCHAR", "CHAR", "TIME", "DECIMAL")) {
            if (in.accept("CAST", "(", "NULL", "AS", type, ")")) {
                return new Argument.Value(null);
            }
        }
        ExpressionGrammar expressions = new QueryGrammar(in, environment).expressions();
        Translation text = new Translation(
                "", expressions.expression(), expressions.parameterCount(), new Translation.Effect("", false));
        return new Argument.Computed(text.bind(List.of(), table -> {
                    throw in.unsupported("A subquery as a parameter");
                })
                .sql());
    }

    /** The pipeline has no parameters of the narrowest types, or typed NULL; Spark's dialect takes the nearest. */
    private @Nullable Argument widened() {
        if (in.accept("CAST", "(", "NULL", "AS")) {
            new TypeGrammar(in).type();
            in.expect(")");
            return new Argument.Value(null);
        }
        String type = in.acceptAny("TINYINT", "SMALLINT", "REAL");
        if (type.isEmpty()) {
            return null;
        }
        String text = in.string();
        Object value = type.equals("REAL") ? (Object) Doubles.tryParse(text) : (Object) Ints.tryParse(text);
        if (value == null) {
            throw ErrorCode.INVALID_VALUE.error("'%s' is not a valid %s", text, type);
        }
        return new Argument.Value(value);
    }
}
