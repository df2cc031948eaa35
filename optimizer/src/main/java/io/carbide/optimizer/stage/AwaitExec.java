package io.carbide.optimizer.stage;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ExchangeQueryStageExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.IndexedSeq;
import scala.collection.Seq;
import scala.runtime.BoxedUnit;

/**
 * Keeps a stage from starting until the plan has been made again. Spark starts a stage when all stages in it have finished, and
 * plans again whenever one has. So this has a second input, which it never reads: a stand-in for a stage that is running, or
 * is about to. As that will finish, no query waits for ever.
 */
public final class AwaitExec extends SparkPlan {
    private static final long serialVersionUID = 1L;

    private final SparkPlan rows;
    private final SparkPlan awaited;

    public AwaitExec(SparkPlan rows, SparkPlan awaited) {
        this.rows = rows;
        this.awaited = awaited;
    }

    /** Waits for nothing until {@link #giveWork}. */
    static AwaitExec before(SparkPlan rows) {
        return new AwaitExec(rows, new LocalTableScanExec(Scala.emptySeq(), Scala.emptySeq()));
    }

    /** Has all that wait do so for a stage that need not. Without one, none waits. */
    static SparkPlan giveWork(SparkPlan plan) {
        if (Plans.find(plan, AwaitExec.class).isEmpty()) {
            return plan;
        }
        Optional<SparkPlan> work = Stream.<SparkPlan>concat(
                        Plans.find(plan, ExchangeQueryStageExec.class).stream()
                                .filter(stage -> !stage.isMaterialized()),
                        Plans.find(plan, Exchange.class).stream().filter(AwaitExec::canStart))
                .findFirst();
        return work.map(stage -> replace(plan, await -> new AwaitExec(await.rows, standInFor(stage))))
                .orElseGet(() -> removeFrom(plan));
    }

    private static boolean canStart(Exchange exchange) {
        return Plans.find(exchange.child(), SparkPlan.class).stream()
                .noneMatch(node -> node instanceof Exchange
                        || node instanceof AwaitExec
                        || (node instanceof QueryStageExec stage && !stage.isMaterialized()));
    }

    /** Spark finds by the logical link where a stage belongs in the plan, and a stand-in belongs nowhere. */
    private static SparkPlan standInFor(SparkPlan work) {
        SparkPlan standIn = work instanceof ExchangeQueryStageExec stage
                ? stage.newReuseInstance(stage.id(), stage.output())
                : work.withNewChildrenInternal(work.children().toIndexedSeq());
        standIn.setTagValue(SparkPlan.LOGICAL_PLAN_TAG(), new OneRowRelation());
        return standIn;
    }

    static SparkPlan removeFrom(SparkPlan plan) {
        return replace(plan, await -> await.rows);
    }

    private static SparkPlan replace(SparkPlan plan, Function<AwaitExec, SparkPlan> rewrite) {
        return Plans.transformUp(plan, node -> node instanceof AwaitExec await ? rewrite.apply(await) : node);
    }

    /** Whether it no longer keeps its stage from starting. */
    boolean isOver() {
        return awaited instanceof QueryStageExec stage && stage.isMaterialized();
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return rows.execute();
    }

    @Override
    public Seq<Attribute> output() {
        return rows.output();
    }

    @Override
    public Partitioning outputPartitioning() {
        return rows.outputPartitioning();
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
        return rows.outputOrdering();
    }

    @Override
    public Seq<SparkPlan> children() {
        return Scala.seq(List.of(rows, awaited));
    }

    /** The stand-in would only confuse the reader of a plan. */
    @Override
    public void generateTreeString(
            int depth,
            ArrayList<Object> lastChildren,
            Function1<String, BoxedUnit> append,
            boolean verbose,
            String prefix,
            boolean addSuffix,
            int maxFields,
            boolean printNodeId,
            int indent) {
        rows.generateTreeString(
                depth,
                lastChildren,
                append,
                verbose,
                prefix + "(waits for join keys) ",
                addSuffix,
                maxFields,
                printNodeId,
                indent);
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new AwaitExec(children.apply(0), children.apply(1));
    }

    @Override
    public int productArity() {
        return 2;
    }

    @Override
    public Object productElement(int index) {
        return children().apply(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof AwaitExec;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AwaitExec that && rows.equals(that.rows) && awaited.equals(that.awaited);
    }

    @Override
    public int hashCode() {
        return rows.hashCode();
    }
}
