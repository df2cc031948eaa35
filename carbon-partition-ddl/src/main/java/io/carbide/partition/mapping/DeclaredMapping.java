package io.carbide.partition.mapping;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.sql.DoubledQuotes;
import io.carbide.engine.sql.SqlText;
import io.carbide.engine.sql.Tokens;
import io.carbide.partition.scheme.Scheme;
import io.carbide.state.error.CarbideException;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;

/**
 * The promise that in every row the partition column equals an expression of another column.
 *
 * @param columnName the name by which the expression knows the column, which may since have been renamed
 * @param expression as Spark's own parser reads it. Release 0.1.0 placed rows by {@code 'a''b'} as by {@code 'ab'}
 * @param zone in which the expression is evaluated, whatever a session's is
 */
public record DeclaredMapping(int column, String columnName, String expression, String zone) {
    private static final String ATTACHMENT = "mappings";

    public static List<DeclaredMapping> of(TableDefinition table) {
        return table.attachment(ATTACHMENT, DeclaredMapping[].class)
                .map(List::of)
                .orElse(List.of());
    }

    public static TableDefinition attach(List<DeclaredMapping> mappings, TableDefinition table) {
        return table.withAttachment(ATTACHMENT, mappings);
    }

    /** The expression as a statement would write it, with the column's present name. */
    public String expressionIn(TableDefinition table) {
        String name = table.column(column).name();
        if (name.equals(columnName)) {
            return DoubledQuotes.parted(expression);
        }
        Map<Integer, String> renamed = new TreeMap<>(Comparator.reverseOrder());
        Set<CarbideException.Position> uses =
                Plans.find(new CatalystSqlParser().parseExpression(expression), UnresolvedAttribute.class).stream()
                        .map(use -> new CarbideException.Position(
                                (Integer) use.origin().line().get(),
                                (Integer) use.origin().startPosition().get()))
                        .collect(Collectors.toSet());
        for (Token token : new Tokens(expression).all()) {
            if (uses.contains(new CarbideException.Position(token.getLine(), token.getCharPositionInLine()))) {
                renamed.put(expression.offsetByCodePoints(0, token.getStartIndex()), token.getText());
            }
        }
        StringBuilder text = new StringBuilder(expression);
        renamed.forEach((start, old) -> text.replace(start, start + old.length(), SqlText.identifier(name)));
        return DoubledQuotes.parted(text.toString());
    }

    /** Whether the column is the partition column of a table with a declared mapping, which a write may leave out. */
    public static boolean computes(TableDefinition table, Column column) {
        return !of(table).isEmpty() && Scheme.of(table).orElseThrow().column() == column.id();
    }
}
