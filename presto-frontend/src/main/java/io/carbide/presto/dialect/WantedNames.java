package io.carbide.presto.dialect;

import io.carbide.presto.dialect.Lexeme.Kind;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The schema and table to which a query limits a metadata table, so that no others are read. Tools ask for one table's columns again and
 * again, and to list all would analyze every view each time.
 *
 * <pre>
 * SELECT ... FROM information_schema.columns WHERE table_schema = 'sales' AND table_name = ? [ORDER BY ...]
 * </pre>
 *
 * Any other shape of query wants all. The query's own filter stays.
 */
public record WantedNames(Optional<String> schema, Optional<String> table) {
    public static final WantedNames ALL = new WantedNames(Optional.empty(), Optional.empty());

    /** @param arguments one for each mark of the statement */
    public static WantedNames by(String sql, List<Argument> arguments) {
        Cursor in = new Cursor(sql);
        if (!in.accept("SELECT")) {
            return ALL;
        }
        while (!in.accept("FROM")) {
            if (in.isAt("SELECT") || in.isAt("?") || in.isAt(Kind.END)) {
                return ALL;
            }
            in.take();
        }
        while (Cursor.isName(in.peek()) && in.peek(1).is(".")) {
            in.take();
            in.take();
        }
        if (!Cursor.isName(in.take()) || !in.accept("WHERE") || in.contains("FROM")) {
            return ALL;
        }
        Iterator<Argument> values = arguments.iterator();
        Map<String, String> equal = new HashMap<>();
        do {
            if (!Cursor.isName(in.peek()) || !in.peek(1).is("=")) {
                return ALL;
            }
            String column = in.name().toLowerCase(Locale.ROOT);
            in.take();
            if (in.isAt(Kind.STRING)) {
                equal.put(column, in.string());
            } else if (in.accept("?")
                    && values.next() instanceof Argument.Value given
                    && given.value() instanceof String text) {
                equal.put(column, text);
            } else {
                return ALL;
            }
        } while (in.accept("AND"));
        return in.isAt(Kind.END) || in.isAt("ORDER", "BY")
                ? new WantedNames(
                        Optional.ofNullable(equal.getOrDefault("table_schema", equal.get("schema_name"))),
                        Optional.ofNullable(equal.get("table_name")))
                : ALL;
    }

    public boolean hasSchema(String name) {
        return schema.map(name::equals).orElse(true);
    }

    public boolean hasTable(String name) {
        return table.map(name::equals).orElse(true);
    }
}
