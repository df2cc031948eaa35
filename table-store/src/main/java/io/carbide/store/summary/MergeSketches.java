package io.carbide.store.summary;

import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import io.carbide.store.rollup.Sketch;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.IndexedSeq;
import scala.collection.Seq;

/** The aggregate that merges sketches of one precision, and gives their estimate. */
public final class MergeSketches extends DeclarativeAggregate {
    private static final long serialVersionUID = 1L;

    private record Merge(Sketch sketch) implements Apply.Body {
        @Override
        public Object apply(Object both) {
            return sketch.merged(((ArrayData) both).getBinary(0), ((ArrayData) both).getBinary(1));
        }
    }

    private record Estimate(Sketch sketch) implements Apply.Body {
        @Override
        public Object apply(Object merged) {
            return sketch.estimate((byte[]) merged);
        }
    }

    private final Expression value;
    private final Sketch sketch;
    private final AttributeReference merged =
            Expressions.attribute("sketch", DataTypes.BinaryType).withNullability(false);

    public MergeSketches(Expression value, Sketch sketch) {
        this.value = value;
        this.sketch = sketch;
    }

    @Override
    public Seq<AttributeReference> aggBufferAttributes() {
        return Scala.seqOf(merged);
    }

    @Override
    public Seq<Expression> initialValues() {
        return Scala.seqOf(Expressions.literal(sketch.empty(), DataTypes.BinaryType));
    }

    @Override
    public Seq<Expression> updateExpressions() {
        return Scala.seqOf(new If(new IsNull(value), merged, mergedWith(value)));
    }

    @Override
    public Seq<Expression> mergeExpressions() {
        return Scala.seqOf(mergedWith(inputAggBufferAttributes().head()));
    }

    private Expression mergedWith(Expression other) {
        return new Apply(
                "merge", new CreateArray(Scala.seq(List.of(merged, other))), DataTypes.BinaryType, new Merge(sketch));
    }

    @Override
    public Expression evaluateExpression() {
        return new Apply("estimate", merged, DataTypes.LongType, new Estimate(sketch));
    }

    @Override
    public Seq<Expression> children() {
        return Scala.seqOf(value);
    }

    @Override
    public DataType dataType() {
        return DataTypes.LongType;
    }

    @Override
    public boolean nullable() {
        return false;
    }

    @Override
    public String prettyName() {
        return "merge_sketches";
    }

    @Override
    public scala.collection.Iterator<Object> flatArguments() {
        return Scala.scalaIterator(List.<Object>of(value).iterator());
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return new MergeSketches(children.head(), sketch);
    }

    @Override
    public int productArity() {
        return 2;
    }

    @Override
    public Object productElement(int index) {
        return List.of(value, sketch).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof MergeSketches;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MergeSketches that && value.equals(that.value) && sketch.equals(that.sketch);
    }

    @Override
    public int hashCode() {
        return value.hashCode();
    }
}
