package io.carbide.presto.dialect;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbide.engine.sql.Tokens;
import io.carbide.state.error.ErrorCode;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads a client's text. Translations are cached, so a prepared statement is parsed once. */
public final class Translator {
    private static final Set<String> READS =
            Set.of("SELECT", "WITH", "VALUES", "TABLE", "FROM", "(", "SHOW", "DESCRIBE", "DESC", "EXPLAIN");
    private static final Set<String> TWO_WORD_VERBS =
            Set.of("CREATE", "REPLACE", "ALTER", "DROP", "TRUNCATE", "RESTORE", "UNDROP");
    private static final Set<String> WRITE_WORDS = Set.of("INSERT", "UPDATE", "DELETE", "MERGE", "CREATE");

    private record Key(String sql, Environment environment) {}

    private final Cache<Key, Translation> translations = Caffeine.newBuilder()
            .maximumWeight(4 << 20)
            .<Key, Translation>weigher((key, translation) -> key.sql.length() + 100)
            .executor(Runnable::run)
            .build();

    public ClientStatement read(String sql, Environment environment) {
        Key key = new Key(sql, environment);
        Translation known = translations.getIfPresent(key);
        if (known != null) {
            return known;
        }
        Cursor in = new Cursor(sql);
        if (!environment.sparkDialect()) {
            UnsupportedStatements.check(in);
        }
        ClientStatement statement = new SessionGrammar(in, environment).statement();
        if (statement != null) {
            in.expectEnd();
            return statement;
        }
        // A driver's own metadata queries are in Presto's dialect, whatever its user has chosen.
        Translation translation = environment.sparkDialect() && !in.contains("FROM", "system", ".", "jdbc", ".")
                ? untranslated(sql)
                : translated(sql, in, environment);
        translations.put(key, translation);
        return translation;
    }

    /** Whether this is SET or RESET in Spark's form, which lacks the word SESSION, ROLE or PATH. */
    public static boolean isSparkSetting(String sql) {
        List<Lexeme> start = Lexer.first(sql, 2);
        return !start.isEmpty()
                && (start.get(0).is("SET") || start.get(0).is("RESET"))
                && !Set.of("SESSION", "ROLE", "PATH")
                        .contains(start.get(start.size() - 1).keyword());
    }

    /** Whether this is SET or RESET SESSION AUTHORIZATION. */
    public static boolean isSessionAuthorization(String sql) {
        List<Lexeme> start = Lexer.first(sql, 3);
        return start.size() == 3
                && (start.get(0).is("SET") || start.get(0).is("RESET"))
                && start.get(1).is("SESSION")
                && start.get(2).is("AUTHORIZATION");
    }

    public static void checkCatalog(String name) {
        if (!name.equalsIgnoreCase(MetadataTable.CATALOG)) {
            throw ErrorCode.DATABASE_NOT_FOUND.error(
                    "Catalog '%s' does not exist: the only catalog is %s", name, MetadataTable.CATALOG);
        }
    }

    private static Translation translated(String sql, Cursor in, Environment environment) {
        QueryGrammar queries = new QueryGrammar(in, environment);
        String text = new StatementGrammar(in, queries).statement();
        in.expectEnd();
        List<String> words = in.since(0).stream().map(Lexeme::keyword).toList();
        return new Translation(sql, text, queries.expressions().parameterCount(), effectOf(words));
    }

    private static Translation untranslated(String sql) {
        List<String> words = new Tokens(sql)
                .all().stream()
                        .map(token -> token.getText().toUpperCase(Locale.ROOT))
                        .toList();
        return new Translation(sql, null, Collections.frequency(words, "?"), effectOf(words));
    }

    /** Whatever is not plainly a read counts as a write. Spark's dialect can put WITH or FROM before INSERT. */
    private static Translation.Effect effectOf(List<String> words) {
        String first = words.get(0);
        if (first.equals("EXPLAIN")) {
            return new Translation.Effect(
                    first, words.contains("ANALYZE") && words.stream().anyMatch(WRITE_WORDS::contains));
        }
        if (words.size() > 2 && first.equals("SHOW") && words.get(1).equals("CREATE")) {
            return new Translation.Effect("SHOW CREATE " + words.get(2), false);
        }
        if (first.equals("CHECK")) {
            return new Translation.Effect("CHECK TABLE", words.contains("REPAIR"));
        }
        if (READS.contains(first)) {
            boolean inserts = Collections.indexOfSubList(words, List.of("INSERT", "INTO")) >= 0
                    || Collections.indexOfSubList(words, List.of("INSERT", "OVERWRITE")) >= 0;
            return new Translation.Effect(inserts ? "INSERT" : first, inserts);
        }
        String object = words.stream()
                .skip(1)
                .filter(word -> !word.equals("OR") && !word.equals("REPLACE"))
                .findFirst()
                .orElse("");
        return new Translation.Effect(TWO_WORD_VERBS.contains(first) ? first + " " + object : first, true);
    }
}
