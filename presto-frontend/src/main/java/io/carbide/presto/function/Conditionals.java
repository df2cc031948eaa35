package io.carbide.presto.function;

import com.google.common.collect.Lists;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;
import scala.Tuple2;

/** Functions that choose among values, all of which must have a common type. */
final class Conditionals {
    private Conditionals() {}

    /** Takes conditions and results in turn, then perhaps the ELSE. */
    static Expression caseWhen(Call call) {
        List<List<Expression>> branches = Lists.partition(call.arguments(), 2);
        DataType type = call.commonType(branches.stream()
                .map(branch -> branch.get(branch.size() - 1).dataType())
                .toList());
        List<Tuple2<Expression, Expression>> conditional = new ArrayList<>();
        Expression otherwise = null;
        for (List<Expression> branch : branches) {
            Expression result = call.convert(branch.get(branch.size() - 1), type);
            if (branch.size() == 1) {
                otherwise = result;
            } else {
                call.require(call.with(branch.get(0)).is(0, BooleanType.class::isInstance));
                conditional.add(new Tuple2<>(call.convert(branch.get(0), DataTypes.BooleanType), result));
            }
        }
        return new CaseWhen(Scala.seq(conditional), Option.apply(otherwise));
    }

    /** {@code CASE x WHEN}: takes x, then values and results in turn, then perhaps the ELSE. */
    static Expression caseOf(Call call) {
        List<Expression> arguments = new ArrayList<>(call.arguments().subList(1, call.size()));
        for (int when = 0; when + 1 < arguments.size(); when += 2) {
            arguments.set(when, Comparisons.equal(call.named("equal").with(call.get(0), arguments.get(when))));
        }
        return caseWhen(new Call("case", call.dialect(), arguments));
    }

    static Expression attempt(Call call) {
        return new Try(call.require(call.size() == 1).get(0));
    }

    static Expression coalesce(Call call) {
        return new Coalesce(Scala.seq(call.require(call.size() > 0).unified().arguments()));
    }

    static Expression nullIf(Call call) {
        call.require(call.size() == 2);
        return new If(Comparisons.equal(call), Expressions.literal(null, call.type(0)), call.get(0));
    }

    static Expression greatest(Call call) {
        return call.require(call.size() > 0 && SqlTypes.isOrderable(call.commonType()))
                .unified()
                .compute(call.commonType(), values -> Collections.max(values.all(), ValueOrder::compare));
    }

    static Expression least(Call call) {
        return call.require(call.size() > 0 && SqlTypes.isOrderable(call.commonType()))
                .unified()
                .compute(call.commonType(), values -> Collections.min(values.all(), ValueOrder::compare));
    }

    static Expression typeOf(Call call) {
        DataType type = call.require(call.size() == 1).type(0);
        Flavor flavor = call.dialect().flavor();
        String name = SqlTypes.name(type, flavor, call.dialect().digits());
        if (!SqlTypes.name(type, flavor).equals(SqlTypes.name(type, flavor, MicroTimestamp.DIGITS))) {
            // It keeps its argument, for KeepMicroseconds to look at.
            return call.computeWithNulls(DataTypes.StringType, values -> name);
        }
        return Expressions.literal(UTF8String.fromString(name), DataTypes.StringType);
    }
}
