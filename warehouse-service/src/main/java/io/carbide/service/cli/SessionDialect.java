package io.carbide.service.cli;

import com.google.common.base.CharMatcher;
import io.carbide.engine.sql.Script;
import io.carbide.engine.statement.Setting;
import io.carbide.presto.dialect.PrestoScript;
import io.carbide.service.client.RemoteResult;
import io.carbide.service.client.RemoteSession;
import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The dialect that a session is in, which decides where its text's quotes and comments, and so its statements, end. */
enum SessionDialect {
    SPARK,
    PRESTO,
    TRINO;

    private static final CharMatcher NO_LINE_FEED = CharMatcher.isNot('\n');
    private static final Pattern SET =
            Pattern.compile("(?i)\\s*SET\\s+(?:SESSION\\s+)?carbide\\.dialect\\s*=\\s*'?(spark|presto|trino)'?\\s*");
    private static final Pattern RESET = Pattern.compile("(?i)\\s*RESET(?:\\s+(?:SESSION\\s+)?carbide\\.dialect)?\\s*");

    private Script parse(String text) {
        return this == SPARK ? Script.parse(text) : PrestoScript.parse(text);
    }

    /** Puts a session that is in Spark's dialect, as a new one is, into this one. */
    void choose(RemoteSession session) {
        if (this == SPARK) {
            return;
        }
        try (RemoteResult set = session.query("SET " + Setting.DIALECT.key() + "=" + name().toLowerCase(Locale.ROOT))) {
            // A blocked setting is only a warning, but the statements would mean something else without this one.
            if (set.toList().isEmpty()) {
                throw ErrorCode.INVALID_SETTING.error("The server does not let clients set %s", Setting.DIALECT.key());
            }
        }
    }

    /** RESET leads back to the dialect that a session was started in, which the server does not know. */
    void chooseAgainAfter(String statement, RemoteSession session) {
        if (RESET.matcher(statement).matches()) {
            choose(session);
        }
    }

    /** The dialect once this statement has run, in a session that began in {@code first}. */
    SessionDialect after(String statement, SessionDialect first) {
        Matcher set = SET.matcher(statement);
        if (set.matches()) {
            return valueOf(set.group(1).toUpperCase(Locale.ROOT));
        }
        return RESET.matcher(statement).matches() ? first : this;
    }

    private Script parseAsScript(String text) {
        return this == SPARK ? Script.parseAsBeeline(text) : parse(text);
    }

    /** The statements of a script that starts its session. */
    List<Script.Statement> statementsOf(String script) {
        return cut(script, this, SessionDialect::parseAsScript).all();
    }

    /** What was entered in the shell of a session that began in {@code first}. */
    Script cutEntered(String text, SessionDialect first) {
        return cut(text, first, SessionDialect::parse);
    }

    /** Cuts each statement by the rules of the dialect that those before it have left the session in. */
    private Script cut(String text, SessionDialect first, BiFunction<SessionDialect, String, Script> parser) {
        Script script = parser.apply(this, text);
        List<Script.Statement> ended = new ArrayList<>();
        for (Script.Statement statement : script.ended()) {
            ended.add(statement);
            SessionDialect next = after(statement.sql(), first);
            if (next != this) {
                int end = statement.start() + statement.sql().length();
                // Blanks stand in for what has been read, so that the later statements keep their positions.
                String blanks = NO_LINE_FEED.replaceFrom(text.substring(0, end), ' ');
                Script later = next.cut(blanks + text.substring(end), first, parser);
                ended.addAll(later.ended());
                return new Script(ended, later.rest());
            }
        }
        return script;
    }
}
