package io.carbide.presto.function;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SetOperation;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.NullType;

/**
 * Converts or refuses where a set operation, USING or {@code IN (subquery)} brings a type that Spark lacks together with
 * another. Spark would refuse a timestamp beside one with a zone, and take any two structs of one shape for the same.
 *
 * <pre>
 * before:  SELECT ts ... UNION SELECT now()
 * after:   SELECT CAST(ts AS timestamp with time zone) ... UNION SELECT now()
 * </pre>
 */
public final class UniteTypes implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolveOperatorsUp(Scala.rewrite(node -> node.childrenResolved() ? unite(node) : node));
    }

    private static LogicalPlan unite(LogicalPlan node) {
        if (node instanceof SetOperation || (node instanceof Union union && !union.byName())) {
            List<LogicalPlan> inputs = Scala.list(node.children());
            List<List<Expression>> columns = united(
                    node.nodeName().toUpperCase(Locale.ROOT),
                    inputs.stream().map(UniteTypes::columnsOf).toList());
            List<LogicalPlan> converted = new ArrayList<>();
            inputs.forEach(input -> converted.add(withColumns(input, columns.get(converted.size()))));
            return node.withNewChildren(Scala.seq(converted));
        }
        return node instanceof Join || node.containsPattern(TreePattern.IN_SUBQUERY())
                ? node.transformExpressionsUp(Scala.rewrite(UniteTypes::unite))
                : node;
    }

    private static Expression unite(Expression test) {
        if (test instanceof EqualTo equal && equal.childrenResolved()) {
            List<List<Expression>> sides = united("equal", List.of(List.of(equal.left()), List.of(equal.right())));
            return equal.withNewChildren(
                    Scala.seq(List.of(sides.get(0).get(0), sides.get(1).get(0))));
        }
        if (test instanceof InSubquery in && in.childrenResolved()) {
            LogicalPlan rows = in.query().plan();
            List<List<Expression>> sides = united("IN", List.of(Scala.list(in.values()), columnsOf(rows)));
            return new InSubquery(Scala.seq(sides.get(0)), in.query().withNewPlan(withColumns(rows, sides.get(1))));
        }
        return test;
    }

    private static List<List<Expression>> united(String operation, List<List<Expression>> rows) {
        int width = rows.get(0).size();
        if (rows.stream().anyMatch(row -> row.size() != width)) {
            return rows;
        }
        List<List<Expression>> united =
                rows.stream().<List<Expression>>map(ArrayList::new).toList();
        for (int column = 0; column < width; column++) {
            int position = column;
            List<Expression> values =
                    rows.stream().map(row -> row.get(position)).toList();
            if (needsConverting(values)) {
                Call call = ForeignTypes.converted(new Call(operation, Dialect.ofSession(Flavor.PRESTO), values))
                        .unified();
                for (int row = 0; row < rows.size(); row++) {
                    united.get(row).set(column, call.get(row));
                }
            }
        }
        return united;
    }

    private static boolean needsConverting(List<Expression> values) {
        return values.stream()
                        .map(Expression::dataType)
                        .filter(type -> !(type instanceof NullType))
                        .map(SqlTypes::ownTypesIn)
                        .distinct()
                        .count()
                > 1;
    }

    private static List<Expression> columnsOf(LogicalPlan rows) {
        return List.copyOf(Plans.output(rows));
    }

    private static LogicalPlan withColumns(LogicalPlan rows, List<Expression> values) {
        if (values.equals(columnsOf(rows))) {
            return rows;
        }
        List<NamedExpression> columns = new ArrayList<>();
        for (Attribute column : Plans.output(rows)) {
            Expression value = values.get(columns.size());
            columns.add(value == column ? column : Expressions.alias(value, column.name()));
        }
        return Plans.project(columns, rows);
    }
}
