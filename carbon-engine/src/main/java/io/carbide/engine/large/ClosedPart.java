package io.carbide.engine.large;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.MultiInstanceRelation;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.rules.UnknownRuleId$;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.IndexedSeq;
import scala.collection.Seq;

/** A query that the analyzer or optimizer has done with. It passes for a table, and so is not walked through again. */
final class ClosedPart extends LogicalPlan implements LeafNode, MultiInstanceRelation {
    private final LogicalPlan query;
    private final Seq<Attribute> output;

    ClosedPart(LogicalPlan query, Seq<Attribute> output) {
        this.query = query;
        this.output = output;
    }

    /** The plan with each part's query in its place, in subqueries too. */
    static LogicalPlan openAll(LogicalPlan node) {
        if (node instanceof ClosedPart part) {
            return openAll(part.opened());
        }
        if (node instanceof Union union && union.children().head() instanceof ClosedPart && union.resolved()) {
            return flattened((Union) union.mapChildren(ClosedPart::openAll));
        }
        return node.mapChildren(ClosedPart::openAll)
                .transformExpressionsUpWithPruning(
                        tree -> tree.containsPattern(TreePattern.PLAN_EXPRESSION()),
                        UnknownRuleId$.MODULE$,
                        Scala.rewrite(part -> part instanceof SubqueryExpression subquery
                                ? subquery.withNewPlan(openAll(subquery.plan()))
                                : part));
    }

    /** A union works its columns out anew from all those below it, whenever it is asked. */
    private static LogicalPlan flattened(Union union) {
        if (!(union.children().head() instanceof Union first)) {
            return union;
        }
        List<LogicalPlan> branches = new ArrayList<>(Scala.list(first.children()));
        Iterables.addAll(branches, Iterables.skip(Scala.list(union.children()), 1));
        return new Union(Scala.seq(branches), false, false);
    }

    /** The query, with the columns by which the plan around it knows it. */
    private LogicalPlan opened() {
        return output.equals(query.output())
                ? query
                : Plans.project(
                        Streams.zip(
                                        Plans.output(query).stream(),
                                        Scala.list(output).stream(),
                                        (inner, outer) -> Expressions.alias(inner, outer.name(), outer.exprId()))
                                .toList(),
                        query);
    }

    @Override
    public Seq<Attribute> output() {
        return output;
    }

    @Override
    public Seq<LogicalPlan> children() {
        return Scala.emptySeq();
    }

    @Override
    public LogicalPlan mapChildren(Function1<LogicalPlan, LogicalPlan> rewrite) {
        return this;
    }

    @Override
    public AttributeSet producedAttributes() {
        return outputSet();
    }

    @Override
    public Statistics computeStats() {
        return query.stats();
    }

    @Override
    public LogicalPlan newInstance() {
        return new ClosedPart(
                query,
                Scala.seq(
                        Scala.list(output).stream().map(Attribute::newInstance).toList()));
    }

    @Override
    public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
        return this;
    }

    /** Rules find expressions among these elements, and must not change any. */
    @Override
    public int productArity() {
        return 0;
    }

    @Override
    public Object productElement(int index) {
        throw new IndexOutOfBoundsException(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other == this;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other == this;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }
}
