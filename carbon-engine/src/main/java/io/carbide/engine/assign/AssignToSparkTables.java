package io.carbide.engine.assign;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.CurrentStatement;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.ErrorCode;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.execution.command.AlterTableAddColumnsCommand;
import org.apache.spark.sql.execution.command.AlterTableChangeColumnCommand;
import org.apache.spark.sql.execution.datasources.CreateTable;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import scala.Option;

/**
 * Lets an INSERT into one of Spark's own tables match fields by name and warn of lost digits, as one into Carbide's does.
 *
 * <pre>
 * before:  InsertInto t (n INT, pos STRUCT&lt;lat, lon&gt;), [x, p]
 * after:   InsertInto t, Project [store_as_int(x), by_name(p)]
 * </pre>
 *
 * Whatever Spark would refuse is left to it. Spark alone fills in a default, by position, so one whose fields are out of
 * order is refused where it is declared.
 */
public final class AssignToSparkTables implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolveOperatorsUp(Scala.rewrite(node -> {
            declaredBy(node).forEach(AssignToSparkTables::checkDefault);
            if (node instanceof CreateTable && node.childrenResolved()) {
                return node.mapChildren(AssignToSparkTables::copy);
            }
            return node instanceof InsertIntoStatement insert
                            && insert.table().resolved()
                            && insert.query().resolved()
                    ? assign(insert, CurrentStatement.context())
                    : node;
        }));
    }

    private static LogicalPlan assign(InsertIntoStatement insert, StatementContext context) {
        LogicalPlan rows = CommonTypes.watchUnions(insert.query(), context);
        List<Attribute> unfixed = new ArrayList<>(Plans.output(insert.table()));
        Scala.map(insert.partitionSpec()).forEach((name, value) -> find(name, unfixed)
                .filter(column -> value.isDefined())
                .ifPresent(column -> {
                    unfixed.remove(column);
                    Conversion.check(Expressions.literalOf(value.get()), column.name(), column.dataType(), context);
                }));
        List<Attribute> given = Plans.output(insert.query());
        List<NamedExpression> values = IntStream.range(0, given.size())
                .mapToObj(at -> targetOf(at, insert, unfixed)
                        .map(column -> assign(given.get(at), column, insert, context))
                        .orElse(given.get(at)))
                .toList();
        return insert.withNewChildren(Scala.seqOf(values.equals(given) ? rows : Plans.project(values, rows)));
    }

    private static LogicalPlan copy(LogicalPlan rows) {
        Plans.output(rows).forEach(column -> MatchFieldsByName.wherePossible(column, column.name(), column.dataType()));
        LogicalPlan watched = CommonTypes.watchUnions(rows, CurrentStatement.context());
        List<Attribute> columns = Plans.output(watched);
        return columns.stream().anyMatch(column -> MicroTimestamp.isMarked(column.metadata()))
                ? Plans.project(columns.stream().map(AssignToSparkTables::plain).toList(), watched)
                : watched;
    }

    /** Only a CarbonData table has a precision, and Spark would keep the mark in the new table's schema. */
    private static NamedExpression plain(Attribute column) {
        return new Alias(
                column,
                column.name(),
                NamedExpression.newExprId(),
                Scala.emptySeq(),
                Option.apply(MicroTimestamp.withoutMark(column.metadata())),
                Scala.emptySeq());
    }

    private static Optional<Attribute> targetOf(int position, InsertIntoStatement insert, List<Attribute> columns) {
        if (insert.byName()) {
            return find(insert.query().output().apply(position).name(), columns);
        }
        List<String> listed = Scala.list(insert.userSpecifiedCols());
        if (insert.query().output().size() != (listed.isEmpty() ? columns.size() : listed.size())) {
            return Optional.empty();
        }
        return listed.isEmpty() ? Optional.of(columns.get(position)) : find(listed.get(position), columns);
    }

    private static Optional<Attribute> find(String name, List<Attribute> columns) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findAny();
    }

    private static NamedExpression assign(
            Attribute given, Attribute column, InsertIntoStatement insert, StatementContext context) {
        if (PendingValues.isPending(given.dataType())) {
            return Expressions.alias(
                    PendingValues.convert(given, column.dataType(), value -> convert(value, column, context)),
                    given.name());
        }
        Expression value = insert.byName()
                ? MatchFieldsByName.always(given, column.name(), column.dataType())
                : MatchFieldsByName.wherePossible(given, column.name(), column.dataType());
        if (SQLConf.get().storeAssignmentPolicy().equals(SQLConf.StoreAssignmentPolicy$.MODULE$.ANSI())
                && Cast.canANSIStoreAssign(value.dataType(), column.dataType())
                && Conversion.mayLose(value.dataType(), column.dataType(), context.zone())) {
            value = Conversion.of(value, column.name(), column.dataType(), context);
        }
        return value.equals(given) ? given : Expressions.alias(value, given.name());
    }

    private static Expression convert(Expression given, Attribute column, StatementContext context) {
        Expression value = MatchFieldsByName.wherePossible(given, column.name(), column.dataType());
        boolean isLegacy =
                SQLConf.get().storeAssignmentPolicy().equals(SQLConf.StoreAssignmentPolicy$.MODULE$.LEGACY());
        if (!Cast.canANSIStoreAssign(value.dataType(), column.dataType())
                && !(isLegacy && Cast.canCast(value.dataType(), column.dataType()))) {
            throw Conversion.refusal(given.dataType(), column.name(), column.dataType());
        }
        return Conversion.of(value, column.name(), column.dataType(), context);
    }

    private static List<StructField> declaredBy(LogicalPlan node) {
        if (node instanceof CreateTable create) {
            return List.of(create.tableDesc().schema().fields());
        }
        if (node instanceof AlterTableAddColumnsCommand add) {
            return Scala.list(add.colsToAdd());
        }
        return node instanceof AlterTableChangeColumnCommand change ? List.of(change.newColumn()) : List.of();
    }

    private static void checkDefault(StructField column) {
        String text = Scala.optional(column.getCurrentDefaultValue()).orElse("");
        if (text.isEmpty()) {
            return;
        }
        // Spark would narrow a number or a text to the column's type there and then. To a STRING it only adds a cast.
        DataType type = column.dataType() instanceof AtomicType ? DataTypes.StringType : column.dataType();
        Expression coerced = ResolveDefaultColumns.analyze(column.name(), type, text, "DEFAULT");
        Expression value = coerced instanceof Cast cast ? cast.child() : coerced;
        if (Conversion.mayLose(value.dataType(), column.dataType(), ZoneOffset.UTC)) {
            Conversion.check(value, column.name(), column.dataType(), CurrentStatement.context());
        }
        if (!MatchFieldsByName.wherePossible(value, column.name(), column.dataType())
                .equals(value)) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                    "The DEFAULT of column %s must have its fields in the order of %s",
                    column.name(), column.dataType().sql());
        }
    }
}
