package io.carbide.insight.diagnosis;

import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryOperator;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CheckOverflow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;

/**
 * Writes expressions for a plan that is kept.
 *
 * <pre>
 * msisdn IN ('861', '862') AND charge &gt; 2   becomes   (msisdn IN (?) AND (charge &gt; ?))
 * </pre>
 *
 * Spark's own text is of no use for this: it has values in literals, in sets and in the names that it makes up for
 * columns. So this writes only the names of functions, and names that the tables or the statement have.
 */
final class ExpressionText {
    private static final int MAX_DEPTH = 10;
    private static final int MAX_ITEMS = 12;

    private final Set<String> names;
    private final boolean masks;

    /** @param names in capitals */
    ExpressionText(Set<String> names, boolean masks) {
        this.names = names;
        this.masks = masks;
    }

    String of(Seq<? extends Expression> expressions) {
        return list(Scala.list(expressions), 0);
    }

    private String list(List<? extends Expression> expressions, int depth) {
        return expressions.stream()
                .limit(MAX_ITEMS)
                .map(expression -> text(expression, depth))
                .collect(Collectors.joining(", ", "", expressions.size() > MAX_ITEMS ? ", ..." : ""));
    }

    private String text(Expression expression, int depth) {
        if (depth > MAX_DEPTH) {
            return "...";
        }
        if (expression instanceof Literal literal) {
            return masks ? "?" : literal.toString();
        }
        if (expression instanceof Attribute attribute) {
            return nameOf(attribute);
        }
        if (expression instanceof PlanExpression<?>) {
            return "subquery";
        }
        if (expression instanceof AggregateExpression call) {
            return text(call.aggregateFunction(), depth) + (call.isDistinct() ? " DISTINCT" : "");
        }
        List<Expression> arguments = Scala.list(expression.children());
        if (expression instanceof BinaryOperator operator) {
            return "(" + text(arguments.get(0), depth + 1) + " " + operator.sqlOperator() + " "
                    + text(arguments.get(1), depth + 1) + ")";
        }
        String suffix = suffixOf(expression, depth);
        return suffix == null
                ? expression.prettyName() + "(" + list(arguments, depth + 1) + ")"
                : text(arguments.get(0), depth + 1) + suffix;
    }

    /** What follows the first argument, for expressions that are not written as calls. */
    private @Nullable String suffixOf(Expression expression, int depth) {
        if (expression instanceof Alias alias) {
            return " AS " + nameOf(alias);
        }
        if (expression instanceof SortOrder order) {
            return " " + order.direction().sql();
        }
        if (expression instanceof In in) {
            return " IN (" + (masks && in.inSetConvertible() ? "?" : list(Scala.list(in.list()), depth + 1)) + ")";
        }
        if (expression instanceof InSet set) {
            return " IN (" + (masks ? "?" : set.hset().mkString(", ")) + ")";
        }
        if (expression instanceof Cast cast) {
            return "::" + cast.dataType().typeName();
        }
        // These only tell Spark how to treat their argument.
        return expression instanceof CheckOverflow
                        || (expression instanceof Apply apply && apply.body().isPartOfItsCaller())
                ? ""
                : null;
    }

    private String nameOf(NamedExpression column) {
        return !masks || names.contains(column.name().toUpperCase(Locale.ROOT))
                ? column.name()
                : "#" + column.exprId().id();
    }
}
