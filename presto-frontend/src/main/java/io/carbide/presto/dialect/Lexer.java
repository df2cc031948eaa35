package io.carbide.presto.dialect;

import io.carbide.presto.dialect.Lexeme.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a statement into tokens. It never fails, since the text may turn out to be in Spark's dialect. */
final class Lexer {
    private static final Pattern NUMBER = Pattern.compile("(\\d+(\\.\\d*)?|\\.\\d+)([eE][+-]?\\d+)?");
    private static final Pattern UNICODE_ESCAPE = Pattern.compile("\\\\(?:\\\\|\\+(\\p{XDigit}{6})|(\\p{XDigit}{4}))?");
    private static final List<String> PAIRS = List.of("<>", "!=", "<=", ">=", "||", "->", "=>");

    private final String sql;
    private int at;

    private Lexer(String sql) {
        this.sql = sql;
    }

    /** The tokens without comments. */
    static List<Lexeme> all(String sql) {
        return first(sql, Integer.MAX_VALUE);
    }

    static List<Lexeme> first(String sql, int count) {
        Lexer lexer = new Lexer(sql);
        List<Lexeme> tokens = new ArrayList<>();
        while (tokens.size() < count && lexer.skipBlanks()) {
            tokens.add(lexer.next());
        }
        return tokens;
    }

    /** The tokens without comments and closing semicolons, and then {@code END}. */
    static List<Lexeme> read(String sql) {
        List<Lexeme> tokens = all(sql);
        while (!tokens.isEmpty() && tokens.get(tokens.size() - 1).is(";")) {
            tokens.remove(tokens.size() - 1);
        }
        int end = tokens.isEmpty() ? 0 : tokens.get(tokens.size() - 1).end();
        tokens.add(new Lexeme(Kind.END, "", end, end));
        return tokens;
    }

    private boolean skipBlanks() {
        while (at < sql.length()) {
            if (Character.isWhitespace(sql.charAt(at)) || (at == 0 && sql.charAt(0) == '\uFEFF')) {
                at++;
            } else if (sql.startsWith("--", at)) {
                while (at < sql.length() && sql.charAt(at) != '\n' && sql.charAt(at) != '\r') {
                    at++;
                }
            } else if (sql.startsWith("/*", at) && sql.indexOf("*/", at + 2) >= 0) {
                at = sql.indexOf("*/", at + 2) + 2;
            } else {
                return true;
            }
        }
        return false;
    }

    private Lexeme next() {
        int start = at;
        char first = sql.charAt(at);
        if (first == '\'') {
            return quoted(Kind.STRING, start);
        }
        if (first == '"' || first == '`') {
            return quoted(Kind.QUOTED_NAME, start);
        }
        if (sql.regionMatches(true, at, "X'", 0, 2)) {
            at++;
            return quoted(Kind.BINARY, start);
        }
        if (sql.regionMatches(true, at, "U&'", 0, 3)) {
            at += 2;
            return unescapeUnicode(quoted(Kind.STRING, start));
        }
        if (sql.startsWith("/*", at)) {
            at = sql.length();
            return new Lexeme(Kind.INVALID, "A comment is not closed", start, at);
        }
        if (Character.isLetter(first) || first == '_') {
            skipWord();
            return taken(Kind.WORD, start);
        }
        if (Character.isDigit(first) || first == '.') {
            Matcher number = NUMBER.matcher(sql).region(at, sql.length());
            if (number.lookingAt()) {
                at = number.end();
                skipWord();
                return at == number.end()
                        ? taken(Kind.NUMBER, start)
                        : new Lexeme(Kind.INVALID, "A name that starts with a digit needs double quotes", start, at);
            }
        }
        at += PAIRS.stream().anyMatch(pair -> sql.startsWith(pair, start)) ? 2 : 1;
        return Character.isISOControl(first)
                ? new Lexeme(Kind.INVALID, "A control character stands outside a string", start, at)
                : taken(Kind.SYMBOL, start);
    }

    private void skipWord() {
        while (at < sql.length() && (Character.isLetterOrDigit(sql.charAt(at)) || sql.charAt(at) == '_')) {
            at++;
        }
    }

    private Lexeme taken(Kind kind, int start) {
        return new Lexeme(kind, sql.substring(start, at), start, at);
    }

    private Lexeme quoted(Kind kind, int start) {
        char quote = sql.charAt(at++);
        StringBuilder text = new StringBuilder();
        while (at < sql.length()) {
            char next = sql.charAt(at++);
            if (next == quote && (at == sql.length() || sql.charAt(at) != quote)) {
                boolean badName = kind == Kind.QUOTED_NAME
                        && (text.isEmpty() || text.chars().anyMatch(Character::isISOControl));
                return badName
                        ? new Lexeme(Kind.INVALID, "A name is empty or holds a control character", start, at)
                        : new Lexeme(kind, text.toString(), start, at);
            }
            text.append(next);
            if (next == quote) {
                at++;
            }
        }
        return new Lexeme(Kind.INVALID, "The quote " + quote + " is not closed", start, at);
    }

    private static Lexeme unescapeUnicode(Lexeme string) {
        StringBuilder text = new StringBuilder();
        Matcher escape = UNICODE_ESCAPE.matcher(string.text());
        while (escape.find()) {
            String digits = escape.group(1) == null ? escape.group(2) : escape.group(1);
            int codePoint = digits == null ? '\\' : Integer.parseInt(digits, 16);
            if (escape.group().length() == 1 || !Character.isValidCodePoint(codePoint)) {
                return new Lexeme(Kind.INVALID, "Invalid Unicode escape", string.start(), string.end());
            }
            escape.appendReplacement(text, Matcher.quoteReplacement(Character.toString(codePoint)));
        }
        return new Lexeme(string.kind(), escape.appendTail(text).toString(), string.start(), string.end());
    }
}
