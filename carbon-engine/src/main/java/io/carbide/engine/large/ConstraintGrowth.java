package io.carbide.engine.large;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Tells the plans for which Spark must not infer constraints. It keeps every form of every condition, under each alias
 * of each column and for each column known to be equal, so their number can grow exponentially.
 */
public final class ConstraintGrowth {
    private static final int MAX_CONDITIONS = 300;
    private static final int MAX_EQUAL_COLUMNS = 10;
    private static final int MAX_DOUBLINGS = 7;

    /** For each column, those that conditions make equal to it. */
    private final Map<ExprId, Set<ExprId>> equalColumns = new HashMap<>();

    /** For each alias of a bare column, the first column in its line. */
    private final Map<ExprId, ExprId> origins = new HashMap<>();

    /** The columns of each expression that has many. */
    private final Set<Set<ExprId>> wideExpressions = new HashSet<>();

    private ConstraintGrowth() {}

    public static boolean isTooFastIn(LogicalPlan plan) {
        ConstraintGrowth growth = new ConstraintGrowth();
        // The tables of a WITH clause come before what reads them, as children do.
        return Streams.stream(Traverser.<LogicalPlan>forTree(node -> Scala.list(node.children()))
                        .depthFirstPostOrder(plan))
                .anyMatch(growth::explodesAt);
    }

    private boolean explodesAt(LogicalPlan node) {
        if (node instanceof Filter || node instanceof Join) {
            List<Expression> conditions = Scala.list(node.expressions()).stream()
                    .flatMap(condition -> Expressions.conjuncts(condition).stream())
                    .toList();
            conditions.forEach(this::noteWidth);
            return conditions.size() > MAX_CONDITIONS || conditions.stream().anyMatch(this::equatesTooMany);
        }
        List<Alias> columns = ColumnWeights.aliasesOf(node).stream()
                .filter(column -> !column.containsPattern(TreePattern.AGGREGATE_EXPRESSION()))
                .toList();
        List<Expression> computed = new ArrayList<>();
        for (Alias column : columns) {
            Expression value =
                    ColumnWeights.isIdleCast(column.child()) ? ((Cast) column.child()).child() : column.child();
            if (value instanceof Attribute source) {
                origins.put(column.exprId(), originOf(source));
            }
            if (!(value instanceof Attribute source && source.name().equals(column.name()))) {
                computed.add(value);
            }
        }
        boolean explodes = computed.size() > MAX_CONDITIONS || doublesTooOften(computed);
        computed.forEach(this::noteWidth);
        return explodes;
    }

    /** Each alias of a part of an expression doubles the forms of that expression. */
    private boolean doublesTooOften(List<Expression> aliased) {
        List<Set<ExprId>> parts =
                aliased.stream().map(this::columnsOf).distinct().toList();
        return wideExpressions.stream()
                .anyMatch(whole -> parts.stream().filter(whole::containsAll).count() > MAX_DOUBLINGS);
    }

    private void noteWidth(Expression expression) {
        Set<ExprId> columns = columnsOf(expression);
        if (columns.size() > MAX_DOUBLINGS) {
            wideExpressions.add(columns);
        }
    }

    private boolean equatesTooMany(Expression condition) {
        if (!(condition instanceof EqualTo)) {
            return false;
        }
        Set<ExprId> merged = new HashSet<>();
        if (condition.children().forall(side -> side instanceof Attribute || side instanceof Cast)) {
            columnsOf(condition).forEach(column -> merged.addAll(equalColumns.getOrDefault(column, Set.of(column))));
        }
        merged.forEach(column -> equalColumns.put(column, merged));
        return merged.size() > MAX_EQUAL_COLUMNS;
    }

    private Set<ExprId> columnsOf(Expression expression) {
        return Plans.find(expression, Attribute.class).stream()
                .map(this::originOf)
                .collect(Collectors.toSet());
    }

    private ExprId originOf(Attribute column) {
        return origins.getOrDefault(column.exprId(), column.exprId());
    }
}
