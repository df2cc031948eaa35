package io.carbide.presto.dialect;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** Trino writes up to twelve digits of a second, and Carbide reads six. */
public final class CutLiterals {
    private static final Pattern FINER = Pattern.compile(":\\d\\d\\.\\d{6}0*+[1-9]");

    private CutLiterals() {}

    /** The warning for the first timestamp in a statement that loses a digit. */
    public static Optional<String> warningFor(String sql) {
        List<Lexeme> tokens = FINER.matcher(sql).find() ? Lexer.read(sql) : List.of();
        return IntStream.range(1, tokens.size())
                .filter(at -> (tokens.get(at - 1).is("TIMESTAMP")
                                || tokens.get(at - 1).is("TIME"))
                        && tokens.get(at).kind() == Lexeme.Kind.STRING)
                .mapToObj(at -> tokens.get(at).text())
                .filter(FINER.asPredicate())
                .findFirst()
                .map(text -> "Timestamps cut to microseconds, such as '" + StringUtils.abbreviate(text, 100) + "'");
    }
}
