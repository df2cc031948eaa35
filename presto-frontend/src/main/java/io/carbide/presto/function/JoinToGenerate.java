package io.carbide.presto.function;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.state.error.ErrorCode;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Inline;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import scala.Option;

/**
 * Gives UNNEST its place among joins, where Spark's LATERAL VIEW cannot stand.
 *
 * <pre>
 * before:  t JOIN (SELECT NULL AS `unnest x`) `unnest u` ON presto_unnest(t.a)
 * after:   Generate inline(unnest(t.a)) AS u (x), over t
 * </pre>
 *
 * The stand-in only carries names. Its condition is no boolean, so nothing above is resolved until it is replaced.
 */
public final class JoinToGenerate implements UnaryOperator<LogicalPlan> {
    public static final String MARK = "unnest ";

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolveOperatorsUp(Scala.rewrite(JoinToGenerate::replace));
    }

    private static LogicalPlan replace(LogicalPlan plan) {
        if (!(plan instanceof Join join
                && join.childrenResolved()
                && join.right() instanceof SubqueryAlias standIn
                && join.condition().isDefined()
                && join.condition().get() instanceof Operation rows
                && rows.prettyName().startsWith("unnest"))) {
            return plan;
        }
        List<Attribute> names = Plans.output(standIn);
        List<DataType> types = SqlTypes.parts(((ArrayType) rows.dataType()).elementType());
        if (names.size() != types.size()) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "UNNEST gives %d columns, but %d are named", types.size(), names.size());
        }
        List<Attribute> columns = IntStream.range(0, names.size())
                .<Attribute>mapToObj(
                        i -> Expressions.attribute(names.get(i).name().substring(MARK.length()), types.get(i)))
                .toList();
        return new Generate(
                new Inline(rows),
                Scala.emptySeq(),
                join.joinType().equals(LeftOuter$.MODULE$),
                Option.apply(standIn.alias().substring(MARK.length())),
                Scala.seq(columns),
                join.left());
    }
}
