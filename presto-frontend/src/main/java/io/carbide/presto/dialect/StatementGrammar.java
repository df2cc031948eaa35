package io.carbide.presto.dialect;

import io.carbide.presto.dialect.Lexeme.Kind;
import io.carbide.presto.function.ConvertForCopy;
import io.carbide.presto.function.ConvertForStorage;
import io.carbide.presto.function.SqlTypes;
import io.carbide.state.error.ErrorCode;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * Translates statements for the pipeline. Queries and the expressions of writes are translated in full. In the rest of
 * the DDL, which is Carbide's own, only names, strings and column types change their spelling.
 */
final class StatementGrammar {
    /** What may follow EXPLAIN beside a query: a write, or one of Spark's modes. */
    private static final Set<String> EXPLAINED =
            Set.of("INSERT UPDATE DELETE MERGE CREATE REPLACE COPY EXTENDED FORMATTED COST CODEGEN".split(" "));

    private final Cursor in;
    private final QueryGrammar queries;
    private final RelationGrammar relations;
    private final ExpressionGrammar expressions;

    StatementGrammar(Cursor in, QueryGrammar queries) {
        this.in = in;
        this.queries = queries;
        this.relations = queries.relations();
        this.expressions = queries.expressions();
    }

    String statement() {
        if (queries.isAtQuery() || in.isAt("(")) {
            return queries.query();
        }
        if (in.accept("EXPLAIN")) {
            return explain();
        }
        if (in.accept("INSERT")) {
            return insert();
        }
        if (in.accept("COPY")) {
            String query = in.parenthesized(queries::query);
            return "COPY (SELECT /*+ " + ConvertForCopy.HINT + " */ * FROM (" + query + ")) "
                    + respelledUntil(() -> false);
        }
        if (in.accept("MERGE", "INTO")) {
            return new MergeGrammar(in, queries).merge();
        }
        if (in.accept("DELETE", "FROM")) {
            return "DELETE FROM " + relations.table() + where();
        }
        if (in.accept("UPDATE")) {
            String table = relations.table();
            in.expect("SET");
            return "UPDATE " + table + " SET " + SparkText.commas(in.list(expressions::assignment)) + where();
        }
        if (in.isAt("CREATE", "TABLE") || in.isAt("CREATE", "OR", "REPLACE", "TABLE") || in.isAt("REPLACE", "TABLE")) {
            return createTable();
        }
        if (in.accept("RESTORE", "TABLE")) {
            String table = relations.table();
            in.expect("TO");
            return "RESTORE TABLE " + table + " TO " + relations.asOf();
        }
        if (in.isAt("CREATE", "VIEW")
                || in.isAt("CREATE", "OR", "REPLACE", "VIEW")
                || in.isAt("CREATE", "MATERIALIZED", "VIEW")) {
            return createView();
        }
        if (in.accept("ALTER", "TABLE")) {
            return alterTable();
        }
        if (in.accept("COMMENT", "ON", "COLUMN")) {
            List<String> name = in.qualifiedName();
            boolean hasCatalog = name.size() == 4 && name.get(0).equalsIgnoreCase(MetadataTable.CATALOG);
            return "COMMENT ON COLUMN " + SparkText.qualified(name.subList(hasCatalog ? 1 : 0, name.size())) + " "
                    + respelledUntil(() -> false);
        }
        if (in.accept("SHOW", "STATS", "FOR")) {
            return "SHOW BRIEF STATS FOR "
                    + (in.isAt("(") ? "(" + in.parenthesized(queries::query) + ")" : relations.table());
        }
        if (in.accept("SHOW", "CREATE", "VIEW")) {
            return "SHOW CREATE TABLE " + relations.table();
        }
        if (in.isAt("ANALYZE") && !in.peek(1).is("TABLE")) {
            in.take();
            return "ANALYZE TABLE " + relations.table() + " COMPUTE STATISTICS FOR ALL COLUMNS";
        }
        if (!in.isAt(Kind.WORD)) {
            throw in.unexpected("a statement");
        }
        return respelledUntil(() -> false);
    }

    private String explain() {
        String head = ExplainOptions.read(in);
        UnsupportedStatements.check(in);
        if (!queries.isAtQuery()
                && in.isAt(Kind.WORD)
                && !EXPLAINED.contains(in.peek().keyword())) {
            throw in.unsupported("EXPLAIN of " + in.peek().keyword());
        }
        return head + in.nested(this::statement);
    }

    private String createView() {
        boolean isMaterialized = in.isAt("CREATE", "MATERIALIZED");
        String head = respelledUntil(() -> isAtAsQuery()
                || in.isAt("SECURITY", "DEFINER")
                || in.isAt("SECURITY", "INVOKER")
                || in.isAt("GRACE", "PERIOD")
                || in.isAt("WHEN", "STALE")
                || in.isAt("WITH", "(")
                || (isMaterialized && isAtComment()));
        // A materialized view is never stale, and every view is read with its reader's rights.
        if (isMaterialized && in.accept("GRACE", "PERIOD")) {
            expressions.expression();
        }
        if (isMaterialized && in.accept("WHEN", "STALE")) {
            in.expectAny("INLINE", "FAIL");
        }
        if (in.accept("SECURITY")) {
            in.expectAny("DEFINER", "INVOKER");
        }
        if (in.isAt("WITH", "(") || (isMaterialized && isAtComment())) {
            throw in.unsupported(in.peek().keyword() + " on a " + (isMaterialized ? "materialized view" : "view"));
        }
        in.expect("AS");
        return head + " AS " + queries.query();
    }

    private boolean isAtComment() {
        return in.isAt("COMMENT") && in.peek(1).kind() == Kind.STRING;
    }

    private String insert() {
        String mode = in.expectAny("INTO", "OVERWRITE");
        in.accept("TABLE");
        String table = relations.table();
        String partition = in.accept("PARTITION")
                ? " PARTITION (" + SparkText.commas(in.parenthesized(() -> in.list(this::partitionValue))) + ")"
                : "";
        return "INSERT " + mode + " TABLE " + table + partition + relations.columnList() + " "
                + hinted(ConvertForStorage.INSERT_HINT, queries.insertedQuery());
    }

    private static String hinted(String hint, String query) {
        return "SELECT /*+ " + hint + " */ * FROM (" + query + ")";
    }

    private String partitionValue() {
        return respelledUntil(() -> in.isAt(",") || in.isAt(")"));
    }

    private String where() {
        return in.accept("WHERE") ? " WHERE " + expressions.expression() : "";
    }

    private String createTable() {
        StringBuilder text = new StringBuilder(in.expectAny("CREATE", "REPLACE"));
        text.append(in.accept("OR", "REPLACE") ? " OR REPLACE TABLE " : " TABLE ");
        in.expect("TABLE");
        text.append(in.accept("IF", "NOT", "EXISTS") ? "IF NOT EXISTS " : "").append(relations.table());
        boolean hasOnlyNames = in.isAt("(") && (in.peek(2).is(",") || in.peek(2).is(")"));
        String names = hasOnlyNames ? relations.columnList() : "";
        if (in.isAt("(")) {
            text.append(columns());
        }
        while (!in.isAt(Kind.END) && !isAtAsQuery()) {
            if (in.isAt("WITH", "(")) {
                in.take();
                text.append(in.parenthesized(() -> TableProperties.read(in)).asClauses());
            } else if (in.accept("PARTITIONED", "BY")) {
                text.append(" PARTITIONED BY").append(columns());
            } else {
                text.append(' ')
                        .append(respelledUntil(
                                () -> isAtAsQuery() || in.isAt("PARTITIONED", "BY") || in.isAt("WITH", "(")));
            }
        }
        if (in.isAt(Kind.END) && !hasOnlyNames) {
            return text.toString();
        }
        in.expect("AS");
        String query = hinted(ConvertForStorage.HINT, queries.query()) + (hasOnlyNames ? " AS `named`" + names : "");
        in.accept("WITH", "DATA");
        return text + " AS " + query + (in.accept("WITH", "NO", "DATA") ? " LIMIT 0" : "");
    }

    private String alterTable() {
        String head = "ALTER TABLE " + (in.accept("IF", "EXISTS") ? "IF EXISTS " : "") + relations.table() + " ";
        if (in.accept("SET", "PROPERTIES")) {
            return head
                    + (in.isAt("(") ? in.parenthesized(() -> TableProperties.read(in)) : TableProperties.read(in))
                            .asChange();
        }
        if (in.accept("EXECUTE", "OPTIMIZE")) {
            return head + "COMPACT 'major'";
        }
        if (in.accept("ADD", "COLUMN") || in.accept("ADD", "COLUMNS")) {
            head += "ADD COLUMNS" + (in.accept("IF", "NOT", "EXISTS") ? " IF NOT EXISTS" : "");
            head += (in.isAt("(") ? columns() : " (" + column() + ")") + " ";
            in.accept("LAST");
        }
        String change = respelledUntil(() -> in.isAt("SET", "DEFAULT") || in.isAt("SET", "DATA", "TYPE"));
        if (in.accept("SET", "DATA", "TYPE")) {
            return head + change + " TYPE " + columnType();
        }
        return head + change + (in.accept("SET") ? " SET " + withPlainDefault(() -> false) : "");
    }

    private String columns() {
        return " (" + SparkText.commas(in.parenthesized(() -> in.list(this::column))) + ")";
    }

    private String column() {
        in.refuse("LIKE");
        in.refuse("CONSTRAINT");
        in.refuse("PRIMARY", "KEY");
        if (in.isAt("UNIQUE", "(")) {
            in.refuse("UNIQUE");
        }
        String name = SparkText.origin(in.peek()) + SparkText.qualified(in.qualifiedName());
        if (in.isAt(",") || in.isAt(")")) {
            return name;
        }
        BooleanSupplier isAtEnd =
                () -> Stream.of(",", ")", "WITH", "GENERATED", "AS").anyMatch(in::isAt)
                        || (in.isAt("LAST") && in.peek(1).kind() == Kind.END);
        String text = name + " " + columnType() + " "
                + respelledUntil(() -> isAtEnd.getAsBoolean() || in.isAt("DEFAULT")) + " " + withPlainDefault(isAtEnd);
        if (in.isAt("WITH")) {
            throw in.unsupported("WITH on a column");
        }
        if (in.isAt("GENERATED") || in.isAt("AS")) {
            throw in.unsupported("A column that is GENERATED ALWAYS AS an expression");
        }
        return text;
    }

    private String columnType() {
        Lexeme at = in.peek();
        TypeGrammar.Declared declared = new TypeGrammar(in).type();
        // A zoned value is stored as its instant, here as in CREATE TABLE AS.
        DataType stored = (declared.type().equals(SqlTypes.ZONED)
                        ? new TypeGrammar.Declared(DataTypes.TimestampType, declared.limit())
                        : declared)
                .ofColumn()
                .orElseThrow(() -> in.error(
                        ErrorCode.NOT_SUPPORTED,
                        "A timestamp column holds milliseconds, or as timestamp(6) microseconds",
                        at));
        boolean limited = declared.type().equals(DataTypes.StringType) && declared.limit() != TypeGrammar.UNLIMITED;
        return limited ? "VARCHAR(" + declared.limit() + ")" : stored.sql();
    }

    /** A default is stored in Spark's dialect, and only a constant or the clock means the same in both. */
    private String withPlainDefault(BooleanSupplier stop) {
        if (in.isAt("DEFAULT")) {
            boolean hasPrefix =
                    in.peek(1).is("-") || in.peek(1).is("DATE") || in.peek(1).is("TIMESTAMP");
            Lexeme next = in.peek(hasPrefix ? 3 : 2);
            if (in.peek(1).is("LOCALTIMESTAMP")
                    || !(next.kind() == Kind.END
                            || Stream.of(",", ")", "NOT", "COMMENT").anyMatch(next::is))) {
                throw in.unsupported("A default that is not a constant, current_date or current_timestamp");
            }
        }
        return respelledUntil(stop);
    }

    private boolean isAtAsQuery() {
        return in.isAt("AS")
                && Set.of("SELECT", "WITH", "VALUES", "TABLE", "(")
                        .contains(in.peek(1).keyword());
    }

    /** Copies tokens in Spark's spelling, and without Carbide's catalog before a table's or schema's name. */
    private String respelledUntil(BooleanSupplier stop) {
        StringBuilder text = new StringBuilder();
        int previousEnd = in.peek().start();
        boolean atSchema = false;
        while (!in.isAt(Kind.END) && !stop.getAsBoolean()) {
            text.append(in.peek().start() > previousEnd ? " " : "");
            if (Cursor.isName(in.peek())
                    && in.peek().text().equalsIgnoreCase(MetadataTable.CATALOG)
                    && in.peek(1).is(".")
                    && (atSchema || in.peek(3).is("."))) {
                in.take();
                in.take();
            }
            if (in.isAt("?")) {
                throw in.unsupported("A parameter in this statement");
            }
            Lexeme token = in.take();
            atSchema |= token.is("SCHEMA");
            previousEnd = token.end();
            text.append(SparkText.origin(token))
                    .append(
                            switch (token.kind()) {
                                case STRING -> SparkText.string(token.text());
                                case BINARY -> "X" + SparkText.string(token.text());
                                case QUOTED_NAME -> SparkText.name(token.text());
                                default -> token.text();
                            });
        }
        return text.toString();
    }
}
