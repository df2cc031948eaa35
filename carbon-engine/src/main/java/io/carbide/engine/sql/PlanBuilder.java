package io.carbide.engine.sql;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.Cancellation;
import io.carbide.state.error.ErrorCode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableValuedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParserUtils;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.connector.catalog.TableCatalog;

/** Makes the plan of one statement's syntax tree as Spark does, with the parameters in place of their marks. */
final class PlanBuilder extends TypeBuilder {
    private static final Set<Integer> DATES_AND_TIMES =
            Set.of(SqlBaseLexer.DATE, SqlBaseLexer.TIMESTAMP, SqlBaseLexer.TIMESTAMP_LTZ, SqlBaseLexer.TIMESTAMP_NTZ);

    private final Map<Integer, Expression> parameters;
    private final Cancellation cancellation;
    private final Set<Integer> used = new HashSet<>();
    private final ExpressionLimits limits = new ExpressionLimits();

    /** @param parameters by the position of their marks in the text */
    PlanBuilder(Map<Integer, Expression> parameters, Cancellation cancellation) {
        this.cancellation = cancellation;
        this.parameters = Map.copyOf(parameters);
    }

    boolean hasUsedAllParameters() {
        return used.size() == parameters.size();
    }

    @Override
    public Expression expression(ParserRuleContext text) {
        cancellation.check();
        Expression expression = super.expression(text);
        limits.check(expression, text.getSourceInterval().length());
        return expression;
    }

    /** Spark would try to evaluate the subquery as a constant, and report a fault of its own. */
    @Override
    public LogicalPlan visitTableValuedFunction(SqlBaseParser.TableValuedFunctionContext text) {
        LogicalPlan table = super.visitTableValuedFunction(text);
        for (UnresolvedTableValuedFunction call : Plans.find(table, UnresolvedTableValuedFunction.class)) {
            if (call.name().last().equalsIgnoreCase("range")
                    && call.subqueries().nonEmpty()) {
                throw ErrorCode.INVALID_STATEMENT.error("The arguments of range must be constants, not subqueries");
            }
        }
        return NamedFiles.putInto(table);
    }

    @Override
    public LogicalPlan visitTableName(SqlBaseParser.TableNameContext text) {
        return NamedFiles.putInto(super.visitTableName(text));
    }

    @Override
    public LogicalPlan visitTable(SqlBaseParser.TableContext text) {
        return NamedFiles.putInto(super.visitTable(text));
    }

    @Override
    public LogicalPlan visitMergeIntoTable(SqlBaseParser.MergeIntoTableContext text) {
        MergeIntoTable merge = (MergeIntoTable) super.visitMergeIntoTable(text);
        return text.source == null
                ? merge
                : merge.withNewChildren(
                        Scala.seq(List.of(merge.targetTable(), NamedFiles.putInto(merge.sourceTable()))));
    }

    @Override
    public Object visitConstantDefault(SqlBaseParser.ConstantDefaultContext constant) {
        int start = constant.getStart().getStartIndex();
        Expression value = parameters.get(start);
        if (value == null) {
            return super.visitConstantDefault(constant);
        }
        used.add(start);
        return value;
    }

    /** A value in a PARTITION clause is taken as it was typed, which for {@code DATE '...'} would include the keyword. */
    @Override
    public String visitStringConstant(SqlBaseParser.ConstantContext constant, boolean nullIsText, boolean keepsText) {
        if (constant instanceof SqlBaseParser.TypeConstructorContext typed
                && DATES_AND_TIMES.contains(typed.getStart().getType())) {
            // This refuses a text that is no date or time.
            expression(typed);
            return ParserUtils.unescapeSQLString(typed.stringLit().getText());
        }
        if (constant instanceof SqlBaseParser.TypeConstructorContext
                || constant instanceof SqlBaseParser.IntervalLiteralContext) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "A partition's value cannot be written with %s; write a string, a number, a date or a time",
                    constant.getStart().getText());
        }
        return super.visitStringConstant(constant, nullIsText, keepsText);
    }

    /** Spark reserves the property {@code external}, which Hive's scripts set and which means nothing to it. */
    @Override
    public <V> scala.collection.immutable.Map<String, V> cleanTableProperties(
            ParserRuleContext clause, scala.collection.immutable.Map<String, V> properties) {
        if (clause instanceof SqlBaseParser.CreateTableLikeContext) {
            // Spark never runs it, and Carbide checks a stored table's properties itself.
            return properties;
        }
        Map<String, V> others = new HashMap<>(Scala.map(properties));
        V external = others.remove(TableCatalog.PROP_EXTERNAL);
        return external == null
                ? super.cleanTableProperties(clause, properties)
                : super.cleanTableProperties(clause, Scala.scalaMap(others))
                        .updated(TableCatalog.PROP_EXTERNAL, external);
    }
}
