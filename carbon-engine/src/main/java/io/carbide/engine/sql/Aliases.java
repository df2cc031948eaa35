package io.carbide.engine.sql;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.IterativeParseTreeWalker;
import org.antlr.v4.runtime.tree.ParseTree;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser;
import org.apache.spark.sql.catalyst.parser.SqlBaseParserBaseListener;

/** Finds the aliases of a statement that have no AS before them, and to which nothing in the statement refers. */
final class Aliases extends SqlBaseParserBaseListener {
    /** What an alias names. The last value of a VALUES list ends where the alias of its table begins. */
    enum Kind {
        COLUMN,
        TABLE,
        /** The table of a DELETE that has no WHERE. */
        EMPTIED_TABLE,
        VALUES
    }

    /**
     * @param columns how many names of columns follow the name
     * @param next the token after them
     */
    record Alias(Kind kind, Token name, int columns, Token next) {}

    private final List<Token> tokens;
    private final List<Alias> found = new ArrayList<>();
    private final Set<String> tablesUsed = new HashSet<>();
    private final Set<String> columnsUsed = new HashSet<>();

    private Aliases(List<Token> tokens) {
        this.tokens = tokens;
    }

    /** @param tokens those from which the tree was made */
    static List<Alias> bareAndUnused(ParseTree tree, List<Token> tokens) {
        Aliases aliases = new Aliases(tokens);
        // A long chain of operators is too deep for recursion.
        new IterativeParseTreeWalker().walk(aliases, tree);
        return aliases.found.stream().filter(alias -> !aliases.isUsed(alias)).toList();
    }

    static String wordOf(Token token) {
        return token.getText().toUpperCase(Locale.ROOT);
    }

    private boolean isUsed(Alias alias) {
        return (alias.kind() == Kind.COLUMN ? columnsUsed : tablesUsed).contains(wordOf(alias.name()));
    }

    @Override
    public void enterTableAlias(SqlBaseParser.TableAliasContext alias) {
        if (alias.strictIdentifier() != null) {
            SqlBaseParser.IdentifierListContext columns = alias.identifierList();
            add(
                    kindOfTableIn(alias.getParent()),
                    alias.strictIdentifier(),
                    columns == null ? 0 : columns.identifierSeq().ident.size(),
                    alias);
        }
    }

    private static Kind kindOfTableIn(ParserRuleContext owner) {
        if (owner instanceof SqlBaseParser.DeleteFromTableContext delete && delete.whereClause() == null) {
            return Kind.EMPTIED_TABLE;
        }
        return owner instanceof SqlBaseParser.InlineTableContext ? Kind.VALUES : Kind.TABLE;
    }

    @Override
    public void enterUnpivotClause(SqlBaseParser.UnpivotClauseContext unpivot) {
        if (unpivot.identifier() != null) {
            add(Kind.TABLE, unpivot.identifier(), 0, unpivot);
        }
    }

    @Override
    public void enterLateralView(SqlBaseParser.LateralViewContext view) {
        if (view.colName.isEmpty()) {
            add(Kind.TABLE, view.tblName, 0, view);
        } else if (view.colName.size() == 1) {
            add(Kind.COLUMN, view.colName.get(0), 0, view);
        }
    }

    @Override
    public void enterSelectClause(SqlBaseParser.SelectClauseContext select) {
        for (SqlBaseParser.NamedExpressionContext column :
                select.namedExpressionSeq().namedExpression()) {
            if (column.name != null) {
                add(Kind.COLUMN, column.name, 0, column);
            }
        }
    }

    private void add(Kind kind, ParserRuleContext name, int columns, ParserRuleContext whole) {
        if (tokens.get(name.getStart().getTokenIndex() - 1).getType() != SqlBaseLexer.AS) {
            found.add(new Alias(kind, name.getStart(), columns, after(whole)));
        }
    }

    @Override
    public void enterColumnReference(SqlBaseParser.ColumnReferenceContext column) {
        use(column, columnsUsed);
        if (after(column).getType() == SqlBaseLexer.DOT
                || column.getParent() instanceof SqlBaseParser.HintStatementContext) {
            use(column, tablesUsed);
        }
    }

    @Override
    public void enterDereference(SqlBaseParser.DereferenceContext field) {
        use(field.fieldName, columnsUsed);
    }

    @Override
    public void enterStar(SqlBaseParser.StarContext star) {
        if (star.qualifiedName() != null) {
            use(star.qualifiedName().identifier(0), tablesUsed);
        }
    }

    @Override
    public void enterAssignment(SqlBaseParser.AssignmentContext assignment) {
        if (assignment.key.parts.size() > 1) {
            use(assignment.key.parts.get(0), tablesUsed);
        }
    }

    /** The tree, unlike the token, has a name without its quotes. */
    private static void use(ParserRuleContext name, Set<String> used) {
        used.add(name.getText().toUpperCase(Locale.ROOT));
    }

    private Token after(ParserRuleContext part) {
        return tokens.get(part.getStop().getTokenIndex() + 1);
    }
}
