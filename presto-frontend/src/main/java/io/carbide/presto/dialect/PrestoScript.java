package io.carbide.presto.dialect;

import io.carbide.engine.sql.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** Cuts text into statements by Presto's rules, in which a backslash escapes nothing and comments do not nest. */
public final class PrestoScript {
    private PrestoScript() {}

    public static Script parse(String text) {
        List<Script.Statement> ended = new ArrayList<>();
        int start = -1;
        int line = 1;
        int counted = 0;
        for (Lexeme token : Lexer.all(text)) {
            if (!token.is(";") && start < 0) {
                start = token.start();
                line += StringUtils.countMatches(text.substring(counted, start), '\n');
                counted = start;
            } else if (token.is(";") && start >= 0) {
                ended.add(new Script.Statement(text.substring(start, token.start()), line, start));
                start = -1;
            }
        }
        return new Script(
                ended,
                start < 0 ? Optional.empty() : Optional.of(new Script.Statement(text.substring(start), line, start)));
    }
}
