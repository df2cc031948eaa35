package io.carbide.optimizer.stage;

import com.google.common.collect.Iterables;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.store.scan.PartnerKeys;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;
import org.apache.spark.sql.types.IntegralType;
import scala.collection.Seq;

/**
 * Follows a key down a plan. If an operator's rows are wanted only for some values of the key, which of its input's rows can
 * be left out? Each answer here leaves the rows of the wanted values as they were, and changes only others.
 */
final class KeyPaths {
    private KeyPaths() {}

    /** The columns of one input that need hold only the wanted values. */
    static Stream<Attribute> into(SparkPlan operator, int position, Attribute key, Care care) {
        SparkPlan input = operator.children().apply(position);
        return candidates(operator, position, key, care)
                .filter(input.outputSet()::contains)
                .distinct();
    }

    private static Stream<Attribute> candidates(SparkPlan operator, int position, Attribute key, Care care) {
        if (!operator.expressions().forall(Expression::deterministic)) {
            return Stream.empty();
        }
        if (operator instanceof ProjectExec project) {
            return copiedBy(key, project.projectList()).stream();
        }
        if (operator instanceof BaseAggregateExec aggregate) {
            return groupedBy(key, aggregate).stream();
        }
        if (operator instanceof WindowExec window) {
            return among(key, window.partitionSpec()).stream();
        }
        if (operator instanceof WindowGroupLimitExec window) {
            return among(key, window.partitionSpec()).stream();
        }
        // One input may be filtered and another not.
        if (operator instanceof UnionExec && care != Care.WHOLE_GROUPS) {
            int column = Iterables.indexOf(Scala.list(operator.output()), key::semanticEquals);
            return Stream.of(operator.children().apply(position).output().apply(column));
        }
        if (operator instanceof BaseJoinExec join) {
            return throughJoin(join, position, key, care);
        }
        boolean passesRowsOn = operator instanceof FilterExec
                || operator instanceof SortExec
                || operator instanceof BroadcastExchangeExec
                // Another shuffle may be what has a named query computed only once.
                || (operator instanceof ShuffleExchangeExec shuffle
                        && shuffle.shuffleOrigin() == ENSURE_REQUIREMENTS$.MODULE$);
        return passesRowsOn ? Stream.of(key) : Stream.empty();
    }

    private static Stream<Attribute> throughJoin(BaseJoinExec join, int position, Attribute key, Care care) {
        boolean isOwn =
                ((SparkPlan) join).children().apply(position).outputSet().contains(key);
        if (isOwn) {
            JoinType type = join.joinType();
            boolean isNeverPadded = type instanceof InnerLike
                    || (position == 0
                            ? type != RightOuter$.MODULE$ && type != FullOuter$.MODULE$
                            : type == RightOuter$.MODULE$);
            return isNeverPadded ? Stream.of(key) : Stream.empty();
        }
        boolean keepsUnmatchedRows = !dropsRowsWithoutPartner(join, 1 - position);
        if (!dropsRowsWithoutPartner(join, position) || (keepsUnmatchedRows && care != Care.NONE)) {
            return Stream.empty();
        }
        return IntStream.range(0, join.leftKeys().size())
                .filter(pair -> columnIn(keysOf(join, 1 - position).get(pair))
                        .filter(key::semanticEquals)
                        .isPresent())
                .boxed()
                .flatMap(pair -> columnIn(keysOf(join, position).get(pair)).stream());
    }

    /** Whether a row of one side, 0 or 1, has no effect unless the other side has its keys. */
    static boolean dropsRowsWithoutPartner(BaseJoinExec join, int side) {
        JoinType type = join.joinType();
        if (join instanceof BroadcastHashJoinExec hashed && hashed.isNullAwareAntiJoin()) {
            return false;
        }
        return type instanceof InnerLike
                || type == LeftSemi$.MODULE$
                || (side == 0
                        ? type == RightOuter$.MODULE$
                        : type == LeftOuter$.MODULE$ || type == LeftAnti$.MODULE$ || type instanceof ExistenceJoin);
    }

    static List<Expression> keysOf(BaseJoinExec join, int side) {
        return Scala.list(side == 0 ? join.leftKeys() : join.rightKeys());
    }

    /** The column whose values a key has. A whole number keeps its value in a wider type. */
    static Optional<Attribute> columnIn(Expression key) {
        if (key instanceof Cast cast
                && cast.dataType() instanceof IntegralType
                && cast.child().dataType() instanceof IntegralType
                && Cast.canUpCast(cast.child().dataType(), cast.dataType())) {
            return columnIn(cast.child());
        }
        return key instanceof Attribute column && PartnerKeys.existFor(column.dataType())
                ? Optional.of(column)
                : Optional.empty();
    }

    static Optional<Attribute> copiedBy(Attribute key, Seq<NamedExpression> columns) {
        return columnIn(Plans.inline(key, Scala.list(columns)));
    }

    static Optional<Attribute> groupedBy(Attribute key, BaseAggregateExec aggregate) {
        return copiedBy(key, aggregate.resultExpressions())
                .flatMap(group -> among(group, aggregate.groupingExpressions()));
    }

    private static Optional<Attribute> among(Attribute key, Seq<?> expressions) {
        return Scala.list(expressions).stream().anyMatch(each -> key.semanticEquals((Expression) each))
                ? Optional.of(key)
                : Optional.empty();
    }
}
