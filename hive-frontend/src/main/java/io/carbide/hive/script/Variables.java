package io.carbide.hive.script;

import io.carbide.state.error.ErrorCode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;

/** Hive's two kinds of variable: {@code ${hivevar:name}}, also written {@code ${name}}, and {@code ${hiveconf:key}}. */
final class Variables {
    static final String HIVEVAR = "hivevar:";
    static final String HIVECONF = "hiveconf:";
    static final Function<String, Optional<String>> NO_STAND_INS = name -> Optional.empty();

    /** The pattern and the depth are Hive's. */
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{([^}$ ]+)}");

    private static final int MAX_DEPTH = 40;
    private static final int MAX_LENGTH = 10_000_000;

    /** By their names with the prefix. */
    private final Map<String, String> values = new HashMap<>();

    private long length;

    static String withPrefix(String name) {
        return name.contains(":") ? name : HIVEVAR + name;
    }

    void set(String name, String value) {
        long longer = length + name.length() + value.length() - lengthOf(name);
        if (longer > MAX_LENGTH) {
            throw ErrorCode.INVALID_SETTING.error(
                    "Cannot set %s: a session's variables may hold %,d characters", name, MAX_LENGTH);
        }
        length = longer;
        values.put(name, value);
    }

    void removeIf(Predicate<String> byName) {
        values.keySet().removeIf(byName);
        length = values.keySet().stream().mapToLong(this::lengthOf).sum();
    }

    private long lengthOf(String name) {
        return find(name).map(value -> name.length() + value.length()).orElse(0);
    }

    Optional<String> find(String name) {
        return Optional.ofNullable(values.get(name));
    }

    /** Replaces references everywhere, in quotes and in the values themselves too. One that has no value stays. */
    String expand(String text, Function<String, Optional<String>> otherwise) {
        String current = text;
        for (int depth = 0; depth < MAX_DEPTH; depth++) {
            String next = expandOnce(current, otherwise);
            if (next.equals(current)) {
                return current;
            }
            current = next;
        }
        throw ErrorCode.INVALID_REQUEST.error(
                "Variables refer to each other more than %d times over, probably in a circle", MAX_DEPTH);
    }

    private String expandOnce(String text, Function<String, Optional<String>> otherwise) {
        Matcher reference = REFERENCE.matcher(text);
        StringBuilder expanded = new StringBuilder();
        while (reference.find()) {
            reference.appendReplacement(expanded, Matcher.quoteReplacement(valueOf(reference, otherwise)));
            if (expanded.length() > MAX_LENGTH) {
                throw ErrorCode.INVALID_REQUEST.error(
                        "With its variables the statement has more than %,d characters", MAX_LENGTH);
            }
        }
        return reference.appendTail(expanded).toString();
    }

    private String valueOf(MatchResult reference, Function<String, Optional<String>> otherwise) {
        String name = withPrefix(reference.group(1));
        return find(name).or(() -> otherwise.apply(name)).orElse(reference.group());
    }

    /** Where an offset into the expanded text comes from. One within a value is given as that of the reference. */
    int originOf(int offset, String text) {
        String next = expandOnce(text, NO_STAND_INS);
        if (next.equals(text)) {
            return offset;
        }
        int origin = originOf(offset, next);
        Matcher reference = REFERENCE.matcher(text);
        while (reference.find() && reference.start() <= origin) {
            int length = valueOf(reference, NO_STAND_INS).length();
            if (origin < reference.start() + length) {
                return reference.start();
            }
            origin += reference.group().length() - length;
        }
        return origin;
    }

    /** The names that a statement refers to outside its comments, as written. */
    static List<String> namedIn(String sql) {
        if (!sql.contains("${")) {
            return List.of();
        }
        String code = lexerOf(sql).getAllTokens().stream()
                .map(token -> token.getChannel() == Token.DEFAULT_CHANNEL ? token.getText() : " ")
                .collect(Collectors.joining());
        return REFERENCE
                .matcher(code)
                .results()
                .map(found -> found.group(1))
                .distinct()
                .toList();
    }

    static SqlBaseLexer lexerOf(String sql) {
        SqlBaseLexer lexer = new SqlBaseLexer(new UpperCaseCharStream(CharStreams.fromString(sql)));
        lexer.removeErrorListeners();
        return lexer;
    }
}
