package io.carbide.table.ddl;

import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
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
import org.apache.spark.sql.types.StringType;

/**
 * Indexes for lookups by a second key, and for searches in text. The providers {@code text} and {@code lucene} give a text index.
 * CarbonData's other providers and its properties are accepted with a warning.
 *
 * <pre>
 * CREATE INDEX [IF NOT EXISTS] name ON [TABLE] t (column) [AS 'provider'] [PROPERTIES ('key'='value', ...)]
 * DROP INDEX [IF EXISTS] name ON [TABLE] t
 * SHOW INDEXES ON [TABLE] t [EXTENDED]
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
        return tokens.accept("SHOW", "INDEXES") ? Optional.of(show(tokens)) : Optional.empty();
    }

    /** Released clients count on the two columns of the plain form. */
    private Command show(Tokens tokens) {
        List<String> name = Clauses.onTable(tokens);
        boolean isExtended = tokens.accept("EXTENDED");
        tokens.expectEnd();
        return Command.needing(Privilege.SELECT, name, context -> {
            TableDefinition table =
                    store.pins(context).get(TableName.of(name, context)).definition();
            Result.Builder result = Result.table("name STRING, column STRING" + (isExtended ? ", kind STRING" : ""));
            for (Index index : indexesOf(table)) {
                String column = table.column(index.column()).name();
                if (isExtended) {
                    result.row(index.name(), column, index.kind() == Index.Kind.TEXT ? "text" : "lookup");
                } else {
                    result.row(index.name(), column);
                }
            }
            return result.build();
        });
    }

    private Optional<Command> create(Tokens tokens) {
        boolean ifNotExists = tokens.accept("IF", "NOT", "EXISTS");
        String name = tokens.name();
        List<String> table = Clauses.onTable(tokens);
        List<String> columns = tokens.parenthesized(tokens::name);
        if (columns.size() != 1) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "An index covers one column. Create one index for each of %s", String.join(", ", columns));
        }
        String column = columns.get(0);
        Optional<String> provider = tokens.accept("AS") ? Optional.of(tokens.string()) : Optional.empty();
        List<String> properties =
                tokens.accept("PROPERTIES") ? tokens.parenthesized(() -> propertyKey(tokens)) : List.of();
        tokens.expectEnd();
        return Alteration.of(store, table, (transaction, context) -> {
            if (!ifNotExists || find(transaction.definition(), name).isEmpty()) {
                TableDefinition definition = transaction.definition();
                Index.Kind kind = provider.map(given -> kindOf(given, definition.column(column), context))
                        .orElse(Index.Kind.ROWS);
                properties.forEach(key -> context.warn("The index's property '" + key + "' makes no difference"));
                BuildIndex.run(transaction, define(definition, name, kind, column), context);
            }
        });
    }

    private static String propertyKey(Tokens tokens) {
        String key = tokens.string();
        tokens.expect("=");
        tokens.string();
        return key;
    }

    private static Index.Kind kindOf(String provider, Column column, StatementContext context) {
        // Earlier releases took 'lucene' on any column.
        if (provider.equalsIgnoreCase("text") || (provider.equalsIgnoreCase("lucene") && isText(column))) {
            return Index.Kind.TEXT;
        }
        context.warn(
                "The provider '%s' makes no difference: the index on %s serves = and IN. Searches in a STRING column need AS 'text'"
                        .formatted(provider, column.name()));
        return Index.Kind.ROWS;
    }

    private static boolean isText(Column column) {
        return column.type() instanceof StringType;
    }

    /** What the table's property for an index of this kind begins with. */
    static String prefixOf(Index.Kind kind) {
        return kind == Index.Kind.TEXT ? "TEXT_INDEX." : "INDEX.";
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

    static Index define(TableDefinition table, String name, Index.Kind kind, String columnName) {
        Column column = table.column(columnName);
        if (find(table, name).isPresent() || table.hasIndex(kind, column.id())) {
            throw ErrorCode.ALREADY_EXISTS.error(
                    "Table %s already has an index named %s, or one on %s", table.name(), name, column.name());
        }
        if (kind == Index.Kind.TEXT && !isText(column)) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                    "Column %s is %s, and a text index needs a STRING",
                    column.name(), column.type().sql());
        }
        if (!Domain.exists(column.type())) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                    "Column %s is %s, which cannot be indexed",
                    column.name(), column.type().sql());
        }
        return new Index(name.toLowerCase(Locale.ROOT), kind, column.id());
    }

    static List<Index> indexesOf(TableDefinition table) {
        return table.indexes().stream()
                .filter(index -> index.kind() != Index.Kind.VALUES)
                .toList();
    }

    private static Optional<Index> find(TableDefinition table, String name) {
        return indexesOf(table).stream()
                .filter(index -> index.name().equalsIgnoreCase(name))
                .findAny();
    }
}
