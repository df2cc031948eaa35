package io.carbide.table.ddl;

import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.mapping.Mappings;
import io.carbide.store.TableStore;
import io.carbide.store.Transaction;
import io.carbide.store.table.Column;
import io.carbide.store.table.Index;
import io.carbide.store.table.TableDefinition;
import io.carbide.table.write.Alteration;
import io.carbide.table.write.TableWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Gives a table other partitions, or none, by writing all its rows again in one commit.
 *
 * <pre>
 * ALTER TABLE t REPARTITION BY ([column, ...]) [TBLPROPERTIES ('key'='value', ...)]
 * </pre>
 */
public record RepartitionStatement(TableStore store) implements StatementParser {
    @Override
    public Optional<Command> parse(Tokens tokens) {
        if (!tokens.accept("ALTER", "TABLE")) {
            return Optional.empty();
        }
        List<String> table = tokens.qualifiedName();
        if (!tokens.accept("REPARTITION")) {
            return Optional.empty();
        }
        tokens.expect("BY");
        List<String> columns = tokens.accept("(", ")") ? List.of() : tokens.parenthesized(tokens::name);
        Map<String, String> properties = tokens.accept("TBLPROPERTIES") ? properties(tokens) : Map.of();
        tokens.expectEnd();
        return Alteration.revealing(
                store, table, (transaction, context) -> repartition(columns, properties, transaction, context));
    }

    private static Map<String, String> properties(Tokens tokens) {
        List<Map.Entry<String, String>> given = tokens.parenthesized(() -> {
            String key = tokens.string();
            tokens.expect("=");
            return Map.entry(key, tokens.isAtInteger() ? String.valueOf(tokens.integer()) : tokens.string());
        });
        return TableOptions.distinct(given);
    }

    private static void repartition(
            List<String> columns, Map<String, String> properties, Transaction transaction, StatementContext context) {
        TableDefinition table = TableDefiner.repartition(transaction.definition(), columns, properties, context);
        for (Index index : Mappings.learnedInVain(table)) {
            Column column = table.column(index.column());
            table = Mappings.drop(table, column);
            context.warn("The learned mapping on " + column.name() + " has nothing left to prune, and was dropped");
        }
        if (table.equals(transaction.definition())) {
            return;
        }
        transaction.define(table);
        LongStrings.checkShortened(transaction, context);
        new TableWriter(transaction, context).rewrite(transaction.keptFiles());
    }
}
