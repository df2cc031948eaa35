package io.carbide.service.cli;

import io.carbide.engine.sql.SqlText;
import io.carbide.service.client.ClientException;
import io.carbide.service.client.RemoteResult;
import io.carbide.service.client.RemoteSession;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jspecify.annotations.Nullable;

/** Completes keywords, databases, tables, and the columns of the tables that a statement names. */
final class ShellCompleter implements Completer {
    private static final List<String> KEYWORDS = List.of(
            """
            ADVICE ALTER ANALYZE AND AS BETWEEN BLACKLIST BY CANCEL CASE CAST COLUMNS COMPACT COMPUTE CREATE DATABASE
            DATABASES DELETE DESC DESCRIBE DISTINCT DROP ELSE END EXISTS EXPLAIN FOR FROM GRANT GRANTS GROUP HAVING INDEX
            INDEXES INSERT INTERVAL INTO JOIN LEFT LIKE LIMIT MAPPING MAPPINGS NOT NULL ON ORDER OVERWRITE PARTITION
            PARTITIONED PARTITIONS QUERY REVOKE SELECT SET SHOW STATISTICS STATS TABLE TABLES TBLPROPERTIES THEN TRUNCATE
            UNION UPDATE USE VALUES VIEW WHEN WHERE WITH"""
                    .split("\\s+"));

    private static final Pattern NAME = Pattern.compile("(?U)(?:(\\w+)\\.)?(\\w+)");
    private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_]\\w*");

    private final RemoteSession session;
    private final Map<String, List<String>> answers = new HashMap<>();

    ShellCompleter(RemoteSession session) {
        this.session = session;
    }

    /** To be called after each statement, which may have changed them or the current database. */
    void forgetNames() {
        answers.clear();
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        List<String> databases = ask("SHOW DATABASES", 0);
        String beforeWord =
                line.line().substring(0, line.cursor() - line.wordCursor()).toLowerCase(Locale.ROOT);
        Optional<String> qualifier = databases.stream()
                .filter(database -> beforeWord.endsWith(database + "."))
                .max(Comparator.comparingInt(String::length));
        Set<String> names = new TreeSet<>(tablesIn(qualifier.orElse(null)));
        if (qualifier.isEmpty()) {
            names.addAll(databases);
            NAME.matcher(line.line().toLowerCase(Locale.ROOT))
                    .results()
                    .filter(name -> (name.group(1) == null || databases.contains(name.group(1)))
                            && tablesIn(name.group(1)).contains(name.group(2)))
                    .forEach(table -> names.addAll(ask("DESCRIBE " + table.group(), 0)));
            KEYWORDS.forEach(keyword -> candidates.add(new Candidate(keyword)));
        }
        names.stream()
                .filter(name -> !name.isEmpty()
                        && !name.startsWith("#")
                        && Terminal.printable(name).equals(name))
                .forEach(name -> candidates.add(new Candidate(
                        PLAIN_NAME.matcher(name).matches() ? name : SqlText.identifier(name),
                        name,
                        null,
                        null,
                        null,
                        null,
                        !databases.contains(name))));
    }

    /** @param database null for the current one */
    private List<String> tablesIn(@Nullable String database) {
        return ask(database == null ? "SHOW TABLES" : "SHOW TABLES IN " + SqlText.identifier(database), 1);
    }

    private List<String> ask(String sql, int column) {
        return answers.computeIfAbsent(sql, key -> {
            try (RemoteResult result = session.querySpark(sql)) {
                return result.toList().stream()
                        .map(row -> row.path(column).asText())
                        .toList();
            } catch (ClientException refusedOrUnreachable) {
                return List.of();
            }
        });
    }
}
