package io.carbide.store.text;

import io.carbide.store.values.Constraint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * The words that a text must have for one of Java's regular expressions to be found in it.
 *
 * <pre>
 * (read|write) failed: \d+ bytes?   gives   (read OR write) AND " failed: " AND " byte"
 * </pre>
 *
 * An expression that is wrong, or has any syntax that is not known here, implies nothing.
 */
final class RegexWords {
    private static final int MAX_LENGTH = 1000;

    /** Not the flag x, under which spaces and comments mean nothing. */
    private static final String FLAGS = "[idmsuU-]*";

    private static final Pattern SETTING = Pattern.compile("\\(\\?" + FLAGS + "\\)");
    private static final Pattern GROUP =
            Pattern.compile("\\((?!\\?)|\\(\\?(?:" + FLAGS + ":|>|<[a-zA-Z][a-zA-Z0-9]*>)");
    private static final Pattern LOOKAROUND = Pattern.compile("\\(\\?<?[=!]");
    private static final Pattern MAY_IGNORE_CASE = Pattern.compile("\\(\\?[a-zA-Z-]*i");
    private static final Pattern CLASS = Pattern.compile("\\[\\^?+(?:[^\\[\\]\\\\]|\\\\[^Qc])++]");
    private static final Pattern WILDCARD = Pattern.compile("[.^$]|\\\\[dDsSwWhHvVRbBAzZtnrf]|\\\\[pP]\\{[^}]*}");
    private static final Pattern QUOTED = Pattern.compile("(?s)\\\\Q(?!\\\\E)(.+?)(?:\\\\E|\\z)");
    private static final Pattern LITERAL = Pattern.compile("([^\\\\\\[(){*+?])|\\\\([\\p{Punct} ])");
    private static final Pattern OPTIONAL = Pattern.compile("(?:[*?]|\\{0+(?:,\\d*)?})[?+]?");
    private static final Pattern REPEATED = Pattern.compile("(?:\\+|\\{\\d+(?:,\\d*)?})[?+]?");

    private final SearchedColumn column;
    private final String regex;
    private final Matcher token;
    private int at;
    private boolean isUnknown;

    private RegexWords(SearchedColumn column, String regex) {
        this.column = MAY_IGNORE_CASE.matcher(regex).find() ? column.inAnyCase() : column;
        this.regex = regex;
        this.token = LITERAL.matcher(regex);
    }

    static Constraint of(SearchedColumn column, String regex) {
        if (regex.length() > MAX_LENGTH || !isValid(regex)) {
            return Constraint.TRUE;
        }
        RegexWords reader = new RegexWords(column, regex);
        Constraint words = reader.alternatives();
        return reader.isUnknown || reader.at < regex.length() ? Constraint.TRUE : words;
    }

    private static boolean isValid(String regex) {
        try {
            Pattern.compile(regex);
            return true;
        } catch (PatternSyntaxException e) {
            return false;
        }
    }

    private Constraint alternatives() {
        List<Constraint> branches = new ArrayList<>();
        do {
            branches.add(sequence());
        } while (accept('|'));
        return Constraint.anyOf(branches);
    }

    private Constraint sequence() {
        List<Constraint> parts = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        while (!isUnknown && at < regex.length() && regex.charAt(at) != '|' && regex.charAt(at) != ')') {
            Optional<String> literal = literal();
            Constraint other = literal.isPresent() ? Constraint.TRUE : otherAtom();
            literal.ifPresent(word::append);
            boolean isOptional = accept(OPTIONAL);
            if (isOptional && literal.isPresent()) {
                word.setLength(word.offsetByCodePoints(word.length(), -1));
            }
            if (isOptional || accept(REPEATED) || literal.isEmpty()) {
                parts.add(column.containing(word));
                parts.add(isOptional ? Constraint.TRUE : other);
                word.setLength(0);
            }
        }
        return Constraint.allOf(parts).and(column.containing(word));
    }

    private Optional<String> literal() {
        if (isAt(WILDCARD) || !(accept(QUOTED) || accept(LITERAL))) {
            return Optional.empty();
        }
        return Optional.of(token.group(1) != null ? token.group(1) : token.group(2));
    }

    private Constraint otherAtom() {
        if (accept(WILDCARD) || accept(CLASS) || accept(SETTING)) {
            return Constraint.TRUE;
        }
        boolean isLookaround = accept(LOOKAROUND);
        if (!isLookaround && !accept(GROUP)) {
            isUnknown = true;
            return Constraint.TRUE;
        }
        Constraint inside = alternatives();
        isUnknown |= !accept(')');
        return isLookaround ? Constraint.TRUE : inside;
    }

    private boolean isAt(Pattern syntax) {
        return token.usePattern(syntax).region(at, regex.length()).lookingAt();
    }

    private boolean accept(Pattern syntax) {
        boolean found = isAt(syntax);
        at = found ? token.end() : at;
        return found;
    }

    private boolean accept(char symbol) {
        boolean found = at < regex.length() && regex.charAt(at) == symbol;
        at += found ? 1 : 0;
        return found;
    }
}
