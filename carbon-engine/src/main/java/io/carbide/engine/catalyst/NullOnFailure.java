package io.carbide.engine.catalyst;

import io.carbide.engine.interop.Scala;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.ConditionalExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.IndexedSeq;
import scala.collection.Seq;

/**
 * An expression's value, or NULL where that fails. Spark would compute a repeated part of its own {@code TryEval} once,
 * before and outside of it. It takes no part out of a conditional expression.
 */
public final class NullOnFailure extends Expression implements ConditionalExpression, Serializable {
    private static final long serialVersionUID = 1L;

    private final TryEval attempt;

    public NullOnFailure(Expression child) {
        this.attempt = new TryEval(child);
    }

    public Expression child() {
        return attempt.child();
    }

    @Override
    public Seq<Expression> children() {
        return Scala.seqOf(child());
    }

    @Override
    public DataType dataType() {
        return child().dataType();
    }

    @Override
    public boolean nullable() {
        return true;
    }

    @Override
    public boolean foldable() {
        return child().foldable();
    }

    @Override
    public @Nullable Object eval(InternalRow row) {
        return attempt.eval(row);
    }

    @Override
    public ExprCode doGenCode(CodegenContext context, ExprCode result) {
        return attempt.doGenCode(context, result);
    }

    @Override
    public Seq<Expression> alwaysEvaluatedInputs() {
        return Scala.emptySeq();
    }

    @Override
    public Seq<Seq<Expression>> branchGroups() {
        return Scala.emptySeq();
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return new NullOnFailure(children.head());
    }

    @Override
    public int productArity() {
        return 1;
    }

    @Override
    public Object productElement(int index) {
        return List.of(child()).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof NullOnFailure;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NullOnFailure guarded && attempt.equals(guarded.attempt);
    }

    @Override
    public int hashCode() {
        return attempt.hashCode();
    }
}
