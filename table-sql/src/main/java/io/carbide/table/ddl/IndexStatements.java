package io.carbide.table.ddl;

import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.Privilege;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.TableStore;
import io.carbide.store.table.Column;
import io.carbide.store.table.Index;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import io.carbide.store.values.Domain;
import io.carbide.table.write.Alteration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Indexes for lookups by a second key. CarbonData's {@code AS 'provider'} is accepted, and every provider gets the same
 * index.
 *
 * <pre>
 * CREATE INDEX [IF NOT EXISTS] name ON [TABLE] t (column) [AS 'provider']
 * DROP INDEX [IF EXISTS] name ON [TABLE] t
 * SHOW INDEXES ON [TABLE] t
 * </pre>
 */
public final class IndexStatements implements StatementParser {
    private final TableStore store;

    public IndexStatements(TableStore store) {
        this.store = store;
    }

    @Override
    public Optional<Command> parse(Tokens tokens) {
        if (tokens.accept("CREATE", "INDEX")) {
            return create(tokens);
        }
        if (tokens.accept("DROP", "INDEX")) {
            return drop(tokens);
        }
        if (!tokens.accept("SHOW", "INDEXES")) {
            return Optional.empty();
        }
        List<String> name = Clauses.onTable(tokens);
        tokens.expectEnd();
        return Optional.of(Command.needing(Privilege.SELECT, name, context -> {
            TableDefinition table =
                    store.pins(context).get(TableName.of(name, context)).definition();
            Result.Builder result = Result.table("name STRING, column STRING");
            indexesOf(table)
                    .forEach(index -> result.row(
                            index.name(), table.column(index.column()).name()));
            return result.build();
        }));
    }

    private Optional<Command> create(Tokens tokens) {
        boolean ifNotExists = tokens.accept("IF", "NOT", "EXISTS");
        String name = tokens.name();
        List<String> table = Clauses.onTable(tokens);
        String column = Clauses.oneColumn(tokens);
        if (tokens.accept("AS")) {
            tokens.string();
        }
        tokens.expectEnd();
        return Alteration.of(store, table, (transaction, context) -> {
            if (!ifNotExists || find(transaction.definition(), name).isEmpty()) {
                BuildIndex.run(transaction, define(transaction.definition(), name, column), context);
            }
        });
    }

    private Optional<Command> drop(Tokens tokens) {
        boolean ifExists = tokens.accept("IF", "EXISTS");
        String name = tokens.name();
        List<String> table = Clauses.onTable(tokens);
        tokens.expectEnd();
        return Alteration.of(store, table, (transaction, context) -> {
            TableDefinition definition = transaction.definition();
            List<Index> indexes = new ArrayList<>(definition.indexes());
            if (!find(definition, name).map(indexes::remove).orElse(ifExists)) {
                throw ErrorCode.INVALID_STATEMENT.error("Table %s has no index %s", definition.name(), name);
            }
            transaction.define(definition.withIndexes(indexes));
        });
    }

    static Index define(TableDefinition table, String name, String columnName) {
        Column column = table.column(columnName);
        if (find(table, name).isPresent() || table.hasIndex(Index.Kind.ROWS, column.id())) {
            throw ErrorCode.ALREADY_EXISTS.error(
                    "Table %s already has an index named %s, or one on %s", table.name(), name, column.name());
        }
        if (!Domain.exists(column.type())) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                    "Column %s is %s, which cannot be indexed",
                    column.name(), column.type().sql());
        }
        return new Index(name.toLowerCase(Locale.ROOT), Index.Kind.ROWS, column.id());
    }

    static List<Index> indexesOf(TableDefinition table) {
        return table.indexes().stream()
                .filter(index -> index.kind() == Index.Kind.ROWS)
                .toList();
    }

    private static Optional<Index> find(TableDefinition table, String name) {
        return indexesOf(table).stream()
                .filter(index -> index.name().equalsIgnoreCase(name))
                .findAny();
    }
}
