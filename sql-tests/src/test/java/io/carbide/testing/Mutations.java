package io.carbide.testing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Damages valid statements, with pieces of one another and with awkward values. */
public final class Mutations {
    private static final Pattern TOKEN = Pattern.compile(
            "[xX]?'(?:[^']|'')*+'|\"[^\"]*\"|`[^`]*`|\\d+\\.?\\d*\\w*|\\w+|[<>!=]=|<>|[-=]>|\\|\\||\\S");

    private static final Map<Character, List<String>> AWKWARD = Map.of(
            '0', List.of("0", "-1", "1.5", "1e999", "2147483647", "2147483648", "9".repeat(40), "NULL", "?"),
            '\'', List.of("''", "' '", "','", "'-1'", "'0'", "'('", "'%s'", "'😀'", "'" + "9".repeat(40) + "'", "NULL"),
            'a', List.of("``", "`a.b`", "`%s`", "\"\"", "a.b.c.d", "é", "x".repeat(300), "*", "NULL"),
            '(', List.of("(", ")", "()", ",", ".", ";", "'", "`", "/*", "\0", "\\"));

    private final Random random;
    private final List<List<String>> statements;
    private final Map<Character, List<String>> byKind;

    public Mutations(List<String> corpus, Random random) {
        this.random = random;
        this.statements = corpus.stream().map(Mutations::tokensOf).toList();
        this.byKind = statements.stream().flatMap(List::stream).collect(Collectors.groupingBy(Mutations::kindOf));
    }

    private static List<String> tokensOf(String sql) {
        return TOKEN.matcher(sql).results().map(MatchResult::group).toList();
    }

    private static char kindOf(String token) {
        char first = token.charAt(0);
        if (Character.isDigit(first)) {
            return '0';
        }
        return first == '\'' ? first : Character.isLetter(first) ? 'a' : '(';
    }

    /** The statement with one change, or sometimes several. */
    public String of(String sql) {
        List<String> tokens = new ArrayList<>(tokensOf(sql));
        do {
            change(tokens);
        } while (!tokens.isEmpty() && random.nextInt(4) == 0);
        return String.join(" ", tokens).replace(" . ", ".");
    }

    private void change(List<String> tokens) {
        int at = random.nextInt(tokens.size());
        List<String> span = spanAt(tokens, at);
        char kind = kindOf(tokens.get(at));
        switch (random.nextInt(10)) {
            case 0 -> span.clear();
            case 1 -> span.addAll(List.copyOf(span));
            case 2 -> Collections.swap(tokens, at, random.nextInt(tokens.size()));
            case 3 -> tokens.subList(at, tokens.size()).clear();
            case 4 -> {
                List<String> other = any(statements);
                tokens.addAll(at, spanAt(other, random.nextInt(other.size())));
            }
            case 5, 6 -> tokens.set(at, any(AWKWARD.get(kind)));
            case 7 -> changeValue(tokens);
            default -> tokens.set(at, any(byKind.getOrDefault(kind, tokens)));
        }
    }

    /** Keeps the syntax, so that the checks behind the parser are reached. Many strings have a grammar of their own. */
    private void changeValue(List<String> tokens) {
        int start = random.nextInt(tokens.size());
        for (int step = 0; step < tokens.size(); step++) {
            int at = (start + step) % tokens.size();
            String token = tokens.get(at);
            if (kindOf(token) == '\'' && token.length() > 2) {
                int cut = 1 + random.nextInt(token.length() - 2);
                String piece = any(List.of("", "-", "0", ",", "(", ")", " ", ".", "99999999999", "%"));
                tokens.set(at, token.substring(0, cut) + piece + token.substring(cut + random.nextInt(2)));
                return;
            }
            if (kindOf(token) == '0') {
                tokens.set(at, any(AWKWARD.get('0')));
                return;
            }
        }
    }

    private List<String> spanAt(List<String> tokens, int at) {
        return tokens.subList(at, Math.min(tokens.size(), at + 1 + random.nextInt(4)));
    }

    public <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
