package io.carbide.optimizer.aggregate;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.internals.SparkMetric;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.IndexedSeq;
import scala.collection.Seq;

/**
 * The partial step of an aggregation, with its groups in plain arrays. When those are full it passes the groups on and
 * starts again, so any number of groups gives the right rows in bounded memory.
 */
public final class FewGroupsExec extends SparkPlan implements CodegenSupport {
    private static final long serialVersionUID = 1L;
    private static final String ROWS = SparkMetric.OUTPUT_ROWS.key();

    private final Seq<NamedExpression> keys;
    private final Seq<AggregateExpression> aggregates;
    private final Seq<Attribute> output;
    private final SparkPlan child;
    private final SQLMetric rows = SQLMetrics.createMetric(sparkContext(), "number of output rows");

    private transient @Nullable CodegenSupport parent;
    private transient @Nullable FewGroupsCode code;

    /** @param output the keys, then each function's buffer */
    public FewGroupsExec(
            Seq<NamedExpression> keys, Seq<AggregateExpression> aggregates, Seq<Attribute> output, SparkPlan child) {
        this.keys = keys;
        this.aggregates = aggregates;
        this.output = output;
        this.child = child;
    }

    @Override
    public String doProduce(CodegenContext context) {
        code = new FewGroupsCode(context, Scala.list(output));
        String flush =
                code.addFlush(row -> metricTerm(context, ROWS) + ".add(1);\n" + consume(context, Scala.seq(row), null));
        return ((CodegenSupport) child).produce(context, this) + "\n" + flush;
    }

    @Override
    public String doConsume(CodegenContext context, Seq<ExprCode> input, ExprCode row) {
        return requireNonNull(code)
                .update(
                        Scala.list(keys),
                        Scala.list(aggregates).stream()
                                .map(call -> (DeclarativeAggregate) call.aggregateFunction())
                                .toList(),
                        Scala.list(child.output()),
                        Scala.list(input));
    }

    @Override
    public boolean needCopyResult() {
        return true;
    }

    @Override
    public Seq<RDD<InternalRow>> inputRDDs() {
        return ((CodegenSupport) child).inputRDDs();
    }

    /** Where code cannot be generated, Spark's own operator does the work. */
    @Override
    public RDD<InternalRow> doExecute() {
        return new HashAggregateExec(
                        Option.empty(),
                        false,
                        Option.empty(),
                        keys,
                        aggregates,
                        Scala.emptySeq(),
                        0,
                        Scala.seq(Scala.list(output)),
                        child)
                .execute();
    }

    @Override
    public @Nullable CodegenSupport parent() {
        return parent;
    }

    @Override
    public void parent_$eq(CodegenSupport consumer) {
        parent = consumer;
    }

    @Override
    public Seq<Attribute> output() {
        return output;
    }

    @Override
    public AttributeSet producedAttributes() {
        return outputSet().filter(column -> !child.outputSet().contains(column));
    }

    @Override
    public Partitioning outputPartitioning() {
        return child.outputPartitioning();
    }

    @Override
    public Seq<SparkPlan> children() {
        return Scala.seqOf(child);
    }

    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        return Scala.scalaMap(Map.of(ROWS, rows));
    }

    @Override
    public String simpleString(int maxFields) {
        return nodeName() + "(keys=" + keys.mkString("[", ", ", "]") + ", functions="
                + aggregates.mkString("[", ", ", "])");
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return legacyWithNewChildren(children);
    }

    @Override
    public int productArity() {
        return 4;
    }

    @Override
    public Object productElement(int index) {
        return List.of(keys, aggregates, output, child).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof FewGroupsExec;
    }

    /** Spark reuses one exchange for equal plans. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FewGroupsExec that
                && keys.equals(that.keys)
                && aggregates.equals(that.aggregates)
                && output.equals(that.output)
                && child.equals(that.child);
    }

    @Override
    public int hashCode() {
        return Objects.hash(keys, aggregates, output, child);
    }
}
