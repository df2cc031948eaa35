package io.carbide.service.cli;

import io.carbide.engine.sql.Script;
import io.carbide.presto.dialect.PrestoScript;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The dialect that a session is in, which decides where its text's quotes and comments, and so its statements, end. */
enum SessionDialect {
    SPARK,
    PRESTO,
    TRINO;

    private static final Pattern CHANGE = Pattern.compile("(?i)\\s*(?:"
            + "SET\\s+(?:SESSION\\s+)?carbide\\.dialect\\s*=\\s*'?(spark|presto|trino)'?"
            + "|RESET(?:\\s+(?:SESSION\\s+)?carbide\\.dialect)?)\\s*");

    Script parse(String text) {
        return this == SPARK ? Script.parse(text) : PrestoScript.parse(text);
    }

    /** The dialect once this statement has run. */
    SessionDialect after(String statement) {
        Matcher change = CHANGE.matcher(statement);
        if (!change.matches()) {
            return this;
        }
        return change.group(1) == null ? SPARK : valueOf(change.group(1).toUpperCase(Locale.ROOT));
    }

    /** A script's statements, each cut by the rules of the dialect that those before it have left the session in. */
    List<Script.Statement> statementsOf(String script) {
        List<Script.Statement> statements = new ArrayList<>();
        for (Script.Statement statement : (this == SPARK ? Script.parseAsBeeline(script) : parse(script)).all()) {
            statements.add(statement);
            SessionDialect next = after(statement.sql());
            if (next != this) {
                int lineStart = StringUtils.ordinalIndexOf(script, "\n", statement.line() - 1) + 1;
                int end = script.indexOf(statement.sql(), lineStart)
                        + statement.sql().length();
                // The line breaks stay, so that the later statements keep their numbers.
                statements.addAll(next.statementsOf(
                        "\n".repeat(StringUtils.countMatches(script.substring(0, end), '\n')) + script.substring(end)));
                break;
            }
        }
        return statements;
    }
}
