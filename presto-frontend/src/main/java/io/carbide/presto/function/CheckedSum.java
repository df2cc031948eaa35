package io.carbide.presto.function;

import io.carbide.engine.Plans;
import io.carbide.engine.Scala;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInSum;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.LongType;
import scala.collection.Seq;

/** A sum that fails on overflow, where Spark's wraps around or gives NULL. */
public final class CheckedSum extends Sum {
    private static final long serialVersionUID = 1L;

    public CheckedSum(Expression child) {
        super(child);
    }

    @Override
    public Seq<Expression> updateExpressions() {
        return checked(super.updateExpressions());
    }

    @Override
    public Seq<Expression> mergeExpressions() {
        return checked(super.mergeExpressions());
    }

    @Override
    public Expression evaluateExpression() {
        return checked(Scala.seqOf(super.evaluateExpression())).head();
    }

    private static Seq<Expression> checked(Seq<Expression> steps) {
        return Scala.seq(Scala.list(steps).stream()
                .map(step -> Plans.transformUp(step, CheckedSum::checkedStep))
                .toList());
    }

    private static Expression checkedStep(Expression step) {
        if (step instanceof Add add && add.dataType() instanceof LongType) {
            return new Add(add.left(), add.right(), true);
        }
        return step instanceof CheckOverflowInSum total
                ? new CheckOverflowInSum(total.child(), total.dataType(), false)
                : step;
    }
}
