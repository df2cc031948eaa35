package io.carbide.engine.large;

import io.carbide.engine.interop.Scala;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.IndexedSeq;
import scala.collection.Seq;

/**
 * Its argument's value. Spark takes it for an expression without generated code, and so neither compiles its operator
 * into one method with the others, nor searches the argument for repeated parts. The argument is compiled all the same.
 */
final class Apart extends Expression implements CodegenFallback, Serializable {
    private static final long serialVersionUID = 1L;

    private final Expression argument;

    Apart(Expression argument) {
        this.argument = argument;
    }

    @Override
    public Seq<Expression> children() {
        return Scala.seqOf(argument);
    }

    @Override
    public boolean nullable() {
        return argument.nullable();
    }

    @Override
    public DataType dataType() {
        return argument.dataType();
    }

    @Override
    public @Nullable Object eval(InternalRow row) {
        return argument.eval(row);
    }

    @Override
    public ExprCode doGenCode(CodegenContext context, ExprCode result) {
        return argument.genCode(context);
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return new Apart(children.head());
    }

    @Override
    public int productArity() {
        return 1;
    }

    @Override
    public Object productElement(int index) {
        return List.of(argument).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof Apart;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Apart apart && argument.equals(apart.argument);
    }

    @Override
    public int hashCode() {
        return argument.hashCode();
    }
}
