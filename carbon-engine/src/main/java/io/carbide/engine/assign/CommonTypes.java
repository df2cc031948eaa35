package io.carbide.engine.assign;

import com.google.common.collect.Streams;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.CurrentStatement;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.ErrorCode;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.TypeCoercion;
import org.apache.spark.sql.catalyst.analysis.UnresolvedInlineTable;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** The rows of a VALUES and the parts of a UNION get one type before they are written, which can change them too. */
public final class CommonTypes {
    private CommonTypes() {}

    /** Warns of each value that its column's type rounds. It is a rule of analysis, and leaves the plan as it is. */
    public static LogicalPlan checkValues(LogicalPlan plan) {
        if (!plan.resolved()) {
            Plans.find(plan, UnresolvedInlineTable.class).stream()
                    .filter(table -> table.expressionsResolved()
                            && table.rows()
                                    .forall(row -> row.size() == table.names().size()))
                    .forEach(CommonTypes::checkValues);
        }
        return plan;
    }

    private static void checkValues(UnresolvedInlineTable table) {
        for (int at = 0; at < table.names().size(); at++) {
            int column = at;
            List<Expression> cells = Scala.list(table.rows()).stream()
                    .map(row -> row.apply(column))
                    .toList();
            List<DataType> types =
                    cells.stream().map(Expression::dataType).distinct().toList();
            Scala.optional(TypeCoercion.findWiderTypeWithoutStringPromotion(Scala.seq(types)))
                    .ifPresent(common -> cells.forEach(cell -> checkCell(cell, column, common)));
        }
    }

    private static void checkCell(Expression cell, int column, DataType common) {
        if (cell.foldable() && Conversion.mayLose(cell.dataType(), common, ZoneOffset.UTC)) {
            Conversion.check(cell, (column + 1) + " of VALUES", common, CurrentStatement.context());
        }
    }

    /**
     * The same rows, with a warning for each value that a UNION rounds. They are refused if one, which goes by position,
     * may have put fields under each other's names.
     */
    public static LogicalPlan watchUnions(LogicalPlan rows, StatementContext context) {
        if (rows.output().exists(column -> column.dataType().existsRecursively(StructType.class::isInstance))) {
            Plans.findWithSubqueries(rows, Union.class).forEach(CommonTypes::checkOrderOfFields);
        }
        if (!rows.containsPattern(TreePattern.UNION())) {
            return rows;
        }
        return Plans.transformUp(
                rows, node -> node instanceof Union ? node.mapChildren(part -> watchPart(part, context)) : node);
    }

    private static void checkOrderOfFields(Union union) {
        for (LogicalPlan part : Scala.list(union.children())) {
            Streams.forEachPair(Plans.output(union).stream(), Plans.output(part).stream(), (first, other) -> {
                if (!MatchFieldsByName.wherePossible(other, first.name(), first.dataType())
                        .equals(other)) {
                    throw ErrorCode.INVALID_VALUE.error(
                            "The parts of a UNION must give the fields of %s in one order, not as %s and %s",
                            first.name(),
                            first.dataType().sql(),
                            other.dataType().sql());
                }
            });
        }
    }

    private static LogicalPlan watchPart(LogicalPlan part, StatementContext context) {
        if (!(part instanceof Project casts)) {
            return part;
        }
        List<NamedExpression> columns = Scala.list(casts.projectList());
        List<NamedExpression> watched =
                columns.stream().map(column -> watchCast(column, context)).toList();
        return watched.equals(columns) ? part : Plans.project(watched, casts.child());
    }

    private static NamedExpression watchCast(NamedExpression column, StatementContext context) {
        if (column instanceof Alias alias
                && alias.child() instanceof Cast cast
                && cast.getTagValue(Cast.USER_SPECIFIED_CAST()).isEmpty()
                && Conversion.mayLose(cast.child().dataType(), cast.dataType(), context.zone())) {
            Expression watched = Conversion.of(cast.child(), alias.name() + " of a UNION", cast.dataType(), context);
            return Expressions.alias(watched, alias.name(), alias.exprId());
        }
        return column;
    }
}
