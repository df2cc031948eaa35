package io.carbide.governance.access;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.CurrentStatement;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.CurrentUser;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.collection.IndexedSeq;
import scala.collection.Seq;

/**
 * The sender of a statement, where Spark would give the account that the server runs under.
 *
 * <pre>
 * current_user()   becomes   'ann'
 * </pre>
 *
 * It is no plain literal but counts as user-defined, so neither a plan nor a result that holds it is kept for others.
 */
public final class SignedInUser extends Expression implements UserDefinedExpression, Serializable {
    private static final long serialVersionUID = 1L;

    private final String user;

    public SignedInUser(String user) {
        this.user = user;
    }

    public static LogicalPlan putInto(LogicalPlan plan) {
        if (!plan.containsPattern(TreePattern.CURRENT_LIKE())) {
            return plan;
        }
        return plan.resolveExpressions(Scala.rewrite(expression -> expression instanceof CurrentUser
                ? new SignedInUser(
                        CurrentStatement.context().guard().viewer().identity().user())
                : expression));
    }

    @Override
    public String name() {
        return "current_user";
    }

    @Override
    public String prettyName() {
        return name();
    }

    @Override
    public DataType dataType() {
        return DataTypes.StringType;
    }

    @Override
    public boolean nullable() {
        return false;
    }

    @Override
    public boolean foldable() {
        return true;
    }

    @Override
    public Object eval(InternalRow unused) {
        return UTF8String.fromString(user);
    }

    @Override
    public ExprCode doGenCode(CodegenContext context, ExprCode result) {
        return Expressions.literalOf(user).doGenCode(context, result);
    }

    @Override
    public Seq<Expression> children() {
        return Scala.emptySeq();
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> none) {
        return this;
    }

    @Override
    public int productArity() {
        return 1;
    }

    @Override
    public Object productElement(int index) {
        return user;
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof SignedInUser;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SignedInUser that && user.equals(that.user);
    }

    @Override
    public int hashCode() {
        return user.hashCode();
    }
}
