package io.carbide.engine.catalyst;

import io.carbide.engine.interop.Scala;
import io.carbide.state.error.ErrorCode;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.Inline;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.IndexedSeq;
import scala.collection.Seq;

/**
 * A Java function as a Catalyst expression, which works in generated code too. NULL gives NULL without a call.
 * Arguments and results are in Catalyst's representation.
 */
public final class Apply extends Expression implements Serializable {
    private static final long serialVersionUID = 1L;

    /** A deterministic function that can be sent to executors. */
    @FunctionalInterface
    public interface Body extends Serializable {
        Object apply(Object value);

        /** Whether it only prepares a value for one of Spark's functions. Then it is folded with it, and has no SQL. */
        default boolean isPartOfItsCaller() {
            return false;
        }
    }

    private final String name;
    private final Expression argument;
    private final DataType type;
    private final Body body;

    /** @param name what plans show */
    public Apply(String name, Expression argument, DataType type, Body body) {
        this.name = name;
        this.argument = argument;
        this.type = type;
        this.body = body;
    }

    /** An expression of any type that fails the statement; {@code %s} in the message stands for the detail's text. */
    public static Expression failure(DataType type, ErrorCode code, String message, Expression detail) {
        return new Apply("fail", detail, type, value -> {
            throw code.error(message, value);
        });
    }

    public Body body() {
        return body;
    }

    public Expression child() {
        return argument;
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
        return type;
    }

    /** Folding would raise a failure on a branch that no row takes. */
    @Override
    public boolean foldable() {
        return body.isPartOfItsCaller() && argument.foldable();
    }

    @Override
    public @Nullable Object eval(InternalRow row) {
        Object value = argument.eval(row);
        return value == null ? null : body.apply(value);
    }

    @Override
    public ExprCode doGenCode(CodegenContext context, ExprCode result) {
        String function = context.addReferenceObj("function", body, Body.class.getName());
        ExprCode input = argument.genCode(context);
        String code = "%s\nboolean %s = %s;\n%s %s = %s;\nif (!%s) { %s = (%s) %s.apply(%s); }"
                .formatted(
                        input.code(),
                        result.isNull(),
                        input.isNull(),
                        CodeGenerator.javaType(type),
                        result.value(),
                        CodeGenerator.defaultValue(type, false),
                        result.isNull(),
                        result.value(),
                        CodeGenerator.boxedType(type),
                        function,
                        input.value());
        // A block reads escapes in its text, but not in its inputs.
        CodeBlock block = new CodeBlock(Scala.seq(List.of("", "")), Scala.seqOf(new Inline(code)));
        return new ExprCode(block, result.isNull(), result.value());
    }

    @Override
    public String prettyName() {
        return name;
    }

    @Override
    public String sql() {
        return body.isPartOfItsCaller() ? argument.sql() : super.sql();
    }

    @Override
    public String toString() {
        return name + "(" + argument + ")";
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return legacyWithNewChildren(children);
    }

    @Override
    public int productArity() {
        return 4;
    }

    @Override
    public Object productElement(int index) {
        return List.of(name, argument, type, body).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof Apply;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Apply apply
                && body.equals(apply.body)
                && type.equals(apply.type)
                && argument.equals(apply.argument);
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, argument);
    }
}
