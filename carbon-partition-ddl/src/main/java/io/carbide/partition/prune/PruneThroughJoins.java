package io.carbide.partition.prune;

import io.carbide.engine.catalyst.Barrier;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.CurrentStatement;
import io.carbide.engine.statement.Setting;
import io.carbide.partition.mapping.Mappings;
import io.carbide.store.scan.PartitionChoice;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.scan.TableScan;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.Domain;
import io.carbide.store.values.MonotonicFunction;
import io.carbide.store.values.ValueSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Runs the small, filtered side of a join first, and lets its keys prune the other side.
 *
 * <pre>
 * cdr JOIN cells ON cdr.cell_id = cells.cell_id WHERE cells.site = 'x'   derives   cdr.cell_id IN (17, 4711)
 * </pre>
 *
 * Only rows that have no partner are left out, and only where the join drops such rows. Unlike Spark's
 * dynamic partition pruning, this leaves adaptive execution on.
 */
public final class PruneThroughJoins implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return Setting.DERIVE_PREDICATES.is("true", SQLConf.get())
                ? Plans.transformUp(plan, PruneThroughJoins::rewrite)
                : plan;
    }

    private static LogicalPlan rewrite(LogicalPlan node) {
        if (node instanceof Filter filter) {
            LogicalPlan input = filter.child();
            for (Expression conjunct : Expressions.conjuncts(filter.condition())) {
                if (conjunct instanceof InSubquery in
                        && in.values().size() == 1
                        && in.query().children().isEmpty()) {
                    input = narrow(
                            input,
                            in.values().head(),
                            in.query().plan(),
                            in.query().plan().output().head());
                }
            }
            return filter.withNewChildren(Scala.seqOf(input));
        }
        if (!(node instanceof Join join) || join.condition().isEmpty()) {
            return node;
        }
        JoinType type = join.joinType();
        boolean dropsBoth = type instanceof InnerLike || type == LeftSemi$.MODULE$;
        LogicalPlan left = join.left();
        LogicalPlan right = join.right();
        for (Expression conjunct : Expressions.conjuncts(join.condition().get())) {
            if (conjunct instanceof EqualTo equal) {
                boolean isInOrder = isFrom(equal.left(), left);
                Expression leftKey = isInOrder ? equal.left() : equal.right();
                Expression rightKey = isInOrder ? equal.right() : equal.left();
                if (isFrom(leftKey, left) && isFrom(rightKey, right)) {
                    left = dropsBoth || type == RightOuter$.MODULE$
                            ? narrow(left, leftKey, join.right(), rightKey)
                            : left;
                    right = dropsBoth || type == LeftOuter$.MODULE$
                            ? narrow(right, rightKey, join.left(), leftKey)
                            : right;
                }
            }
        }
        return join.withNewChildren(Scala.seq(List.of(left, right)));
    }

    private static boolean isFrom(Expression key, LogicalPlan plan) {
        return key.deterministic()
                && !key.references().isEmpty()
                && key.references().subsetOf(plan.outputSet());
    }

    /** Follows the key down to its scan, through operators for which a row's absence changes no other row. */
    private static LogicalPlan narrow(LogicalPlan node, Expression key, LogicalPlan small, Expression smallKey) {
        // What rand() or a row number gives depends on which rows came before.
        if (!isFrom(key, node) || !node.expressions().forall(Expression::deterministic)) {
            return node;
        }
        if (node instanceof TableScan scan) {
            JoinKeys partners = new JoinKeys(small, smallKey);
            return canPrune(scan, key) && partners.areWorthFetching()
                    ? partners.fetch().map(keys -> narrow(scan, key, keys)).orElse(scan)
                    : scan;
        }
        Expression below = node instanceof Project project ? Plans.inline(key, Scala.list(project.projectList())) : key;
        if (node instanceof Filter
                || node instanceof Project
                || node instanceof Barrier
                || (node instanceof Join join && join.joinType() instanceof InnerLike)) {
            return node.mapChildren(child -> narrow(child, below, small, smallKey));
        }
        if (node instanceof Join join
                && (join.joinType() == LeftOuter$.MODULE$
                        || join.joinType() == LeftSemi$.MODULE$
                        || join.joinType() == LeftAnti$.MODULE$)) {
            return join.withNewChildren(Scala.seq(List.of(narrow(join.left(), key, small, smallKey), join.right())));
        }
        return node;
    }

    private static TableScan narrow(TableScan scan, Expression key, List<Object> partners) {
        Domain domain = new Domain(key.dataType());
        ValueSet values =
                ValueSet.unionOf(partners.stream().map(domain::equalTo).toList());
        Constraint implied = Pruner.constraintsOn(scan).within(key, values);
        ScanSource source = scan.source();
        Column column = scan.columnOf(key.references().toSeq().head()).orElseThrow();
        List<String> derived = new ArrayList<>(
                source.partitions().map(PartitionChoice::derivedPredicates).orElse(List.of()));
        derived.add(PredicateText.of(
                column,
                implied.valuesOf(column.id()),
                CurrentStatement.context().zone()));
        // PrunePartitions fills in the partitions.
        PartitionChoice pending = new PartitionChoice(List.of(), 0, derived);
        return scan.withSource(new ScanSource(
                source.snapshot(),
                source.files(),
                source.constraint().and(implied),
                Optional.of(pending),
                Optional.empty()));
    }

    private static boolean canPrune(TableScan scan, Expression key) {
        Snapshot snapshot = scan.source().snapshot();
        // Subqueries are optimized twice.
        boolean isDone =
                scan.source().partitions().filter(choice -> choice.total() > 0).isPresent();
        Expression input = key instanceof Attribute
                ? key
                : MonotonicFunction.of(key).map(MonotonicFunction::input).orElse(key);
        return !isDone
                && Domain.exists(key.dataType())
                && scan.columnOf(input)
                        .filter(column -> Mappings.prunes(snapshot.definition(), column.id()))
                        .isPresent();
    }
}
