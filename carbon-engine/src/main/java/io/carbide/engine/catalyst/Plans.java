package io.carbide.engine.catalyst;

import com.google.common.collect.Streams;
import io.carbide.engine.interop.Scala;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.expressions.AesEncrypt;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CallMethodViaReflection;
import org.apache.spark.sql.catalyst.expressions.CurrentCatalog;
import org.apache.spark.sql.catalyst.expressions.CurrentDatabase;
import org.apache.spark.sql.catalyst.expressions.CurrentDate;
import org.apache.spark.sql.catalyst.expressions.CurrentTimeZone;
import org.apache.spark.sql.catalyst.expressions.CurrentTimestampLike;
import org.apache.spark.sql.catalyst.expressions.CurrentUser;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LocalTimestamp;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SparkVersion;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.types.DataTypes;
import scala.runtime.BoxedUnit;

/** Walks and rewrites Catalyst trees with Java lambdas. A rewrite leaves a node alone by returning it. */
public final class Plans {
    private Plans() {}

    /** The nodes of a tree that have a type, parents first. */
    public static <N extends TreeNode<N>, T> List<T> find(N tree, Class<T> type) {
        List<T> found = new ArrayList<>();
        tree.foreach(node -> {
            if (type.isInstance(node)) {
                found.add(type.cast(node));
            }
            return BoxedUnit.UNIT;
        });
        return found;
    }

    /** Like {@link #find}, but looks into subqueries too. */
    public static <T> List<T> findWithSubqueries(LogicalPlan plan, Class<T> type) {
        List<T> found = find(plan, type);
        Scala.list(plan.subqueriesAll()).forEach(subquery -> found.addAll(find(subquery, type)));
        return found;
    }

    /** The operators of a physical plan that have a type, through adaptive stages, reused exchanges and subqueries. */
    public static <T> List<T> findExecuted(SparkPlan plan, Class<T> type) {
        List<T> found = new ArrayList<>();
        if (type.isInstance(plan)) {
            found.add(type.cast(plan));
        }
        List<SparkPlan> inputs =
                plan instanceof ReusedExchangeExec reused ? List.of(reused.child()) : executedInputs(plan);
        inputs.forEach(input -> found.addAll(findExecuted(input, type)));
        return found;
    }

    /** An operator's children and subqueries, and what an adaptive plan or stage has inside. */
    public static List<SparkPlan> executedInputs(SparkPlan plan) {
        List<SparkPlan> inputs = new ArrayList<>(Scala.list(plan.children()));
        inputs.addAll(Scala.list(plan.subqueries()));
        if (plan instanceof AdaptiveSparkPlanExec adaptive) {
            inputs.add(adaptive.executedPlan());
        } else if (plan instanceof QueryStageExec stage) {
            inputs.add(stage.plan());
        }
        return inputs;
    }

    /** Whether an operator tells only how its input is run, and so nothing to the reader of a plan. */
    public static boolean isWrapper(SparkPlan operator) {
        return operator instanceof AdaptiveSparkPlanExec
                || operator instanceof QueryStageExec
                || operator instanceof WholeStageCodegenExec
                || operator instanceof InputAdapter
                || operator instanceof ColumnarToRowExec;
    }

    public static <N extends TreeNode<N>> N transformUp(N tree, UnaryOperator<N> rewrite) {
        return tree.transformUp(Scala.rewrite(rewrite));
    }

    public static <N extends TreeNode<N>> N transformDown(N tree, UnaryOperator<N> rewrite) {
        return tree.transformDown(Scala.rewrite(rewrite));
    }

    public static List<Attribute> output(LogicalPlan plan) {
        return Scala.list(plan.output());
    }

    /** The rows under other column names, or as they are if the names are not as many. */
    public static LogicalPlan renamed(LogicalPlan rows, List<String> names) {
        return names.size() == rows.output().size()
                ? project(
                        Streams.zip(output(rows).stream(), names.stream(), Expressions::alias)
                                .toList(),
                        rows)
                : rows;
    }

    public static LogicalPlan project(List<? extends NamedExpression> columns, LogicalPlan input) {
        return new Project(Scala.seq(columns), input);
    }

    public static LogicalPlan filter(List<Expression> conditions, LogicalPlan rows) {
        return conditions.isEmpty() ? rows : new Filter(Expressions.and(conditions), rows);
    }

    /** Rewrites every expression of a plan, those inside subqueries too, children first. */
    public static LogicalPlan transformExpressions(LogicalPlan plan, UnaryOperator<Expression> rewrite) {
        return transformUp(
                plan,
                node -> node.transformExpressionsUp(Scala.rewrite(expression -> rewrite.apply(
                        expression instanceof SubqueryExpression subquery
                                ? subquery.withNewPlan(transformExpressions(subquery.plan(), rewrite))
                                : expression))));
    }

    /** The expression nodes of a plan, those inside subqueries too. */
    public static List<Expression> expressions(LogicalPlan plan) {
        return findWithSubqueries(plan, LogicalPlan.class).stream()
                .flatMap(node -> Scala.list(node.expressions()).stream())
                .flatMap(expression -> find(expression, Expression.class).stream())
                .toList();
    }

    /** Whether an expression is one of the functions that give the current date or time. */
    public static boolean readsClock(Expression expression) {
        return expression instanceof CurrentTimestampLike
                || expression instanceof CurrentDate
                || expression instanceof LocalTimestamp;
    }

    /** Whether a node gives the same for the same arguments, whoever evaluates it and whenever. */
    public static boolean dependsOnItsArgumentsAlone(Expression node) {
        return node.deterministic()
                && !readsClock(node)
                && Stream.of(
                                CurrentUser.class,
                                CurrentTimeZone.class,
                                CurrentDatabase.class,
                                CurrentCatalog.class,
                                SparkVersion.class,
                                AesEncrypt.class,
                                CallMethodViaReflection.class,
                                UserDefinedExpression.class,
                                SubqueryExpression.class)
                        .noneMatch(kind -> kind.isInstance(node));
    }

    /** Replaces the current date and time in an analyzed plan, so that running it twice gives the same rows. */
    public static LogicalPlan atInstant(LogicalPlan plan, Instant now) {
        return withClock(plan, Expressions.literal(DateTimeUtils.instantToMicros(now), DataTypes.TimestampType));
    }

    /** Takes the current date and time of an analyzed plan from an expression of the type TIMESTAMP. */
    public static LogicalPlan withClock(LogicalPlan plan, Expression now) {
        return transformExpressions(plan, expression -> {
            if (!readsClock(expression)) {
                return expression;
            }
            return expression instanceof TimeZoneAwareExpression local
                    ? Expressions.cast(now, expression.dataType(), local.zoneId())
                    : now;
        });
    }

    /** An expression of a projection's output as an expression of its input. */
    public static Expression inline(Expression expression, List<? extends NamedExpression> projection) {
        return transformUp(expression, node -> projection.stream()
                .filter(column -> column instanceof Alias
                        && node instanceof Attribute used
                        && used.exprId().equals(column.exprId()))
                .map(column -> ((Alias) column).child())
                .findAny()
                .orElse(node));
    }

    /** Whether Spark has got as far as a physical plan. Asking for one that it has failed to make would try again. */
    public static boolean isPlanned(QueryExecution execution) {
        return execution.tracker().phases().contains(QueryPlanningTracker.PLANNING());
    }
}
