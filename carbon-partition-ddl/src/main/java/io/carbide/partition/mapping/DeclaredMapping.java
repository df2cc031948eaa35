package io.carbide.partition.mapping;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.sql.DoubledQuotes;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.SqlText;
import io.carbide.engine.sql.Tokens;
import io.carbide.partition.scheme.Level;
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
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;

/**
 * The promise that in every row one column equals an expression of another. It prunes while the first is a partition column.
 *
 * @param columnName the name by which the expression knows the column, which may since have been renamed
 * @param expression as Spark's own parser reads it. Release 0.1.0 placed rows by {@code 'a''b'} as by {@code 'ab'}
 * @param zone in which the expression is evaluated, whatever a session's is
 * @param target the id of the column that is computed. Release 0.1.0 stored none, for the one partition column
 */
public record DeclaredMapping(int column, String columnName, String expression, String zone, int target) {
    private static final int NO_TARGET = 0;
    private static final String ATTACHMENT = "mappings";

    public static List<DeclaredMapping> of(TableDefinition table) {
        return table.attachment(ATTACHMENT, DeclaredMapping[].class).stream()
                .flatMap(Stream::of)
                .map(stored -> stored.target == NO_TARGET
                        ? stored.withTarget(Scheme.of(table).orElseThrow().column())
                        : stored)
                .toList();
    }

    /** The same table, with mappings that no longer rely on its scheme for their target. */
    public static TableDefinition withTargetsStored(TableDefinition table) {
        return of(table).isEmpty() ? table : attach(of(table), table);
    }

    /** Then nothing needs to name its target. */
    public boolean computesTheOnlyPartitionColumn(TableDefinition table) {
        return Level.columnsOf(table).equals(List.of(target));
    }

    DeclaredMapping withTarget(int id) {
        return new DeclaredMapping(column, columnName, expression, zone, id);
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
                Plans.find(SparkGrammar.parseAsSpark(expression), UnresolvedAttribute.class).stream()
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

    /** Whether a declared mapping gives the column, so that a write may leave it out. */
    public static boolean computes(TableDefinition table, Column column) {
        return of(table).stream().anyMatch(mapping -> mapping.target == column.id());
    }
}
