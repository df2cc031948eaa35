package io.carbide.presto.function;

import com.google.common.collect.Lists;
import io.carbide.engine.assign.PendingValues;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedInlineTable;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.NullType;
import scala.collection.Seq;

/**
 * Lets each value of an INSERT's VALUES reach its column as it would in a row of its own. A common type would turn 7
 * beside 2.25 into 7.00.
 *
 * <pre>
 * before:  VALUES (7), (2.25), (presto_operand(NULL))
 * after:   VALUES (kept_apart(7)), (kept_apart(2.25))
 * </pre>
 *
 * The translator adds the last row, which never resolves, so that Spark leaves the others alone until this rule meets them.
 */
public final class KeepValuesApart implements UnaryOperator<LogicalPlan> {
    /** Makes the array of the rows, where they are not constant. */
    public static final String ROWS = "inserted_rows";

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolved()
                ? plan
                : plan.resolveOperatorsUp(
                        Scala.rewrite(node -> node instanceof UnresolvedInlineTable table ? release(table) : node));
    }

    private static LogicalPlan release(UnresolvedInlineTable table) {
        if (!table.rows().last().exists(KeepValuesApart::isMark)) {
            return table;
        }
        List<Seq<Expression>> all = Scala.list(table.rows());
        List<List<Expression>> rows =
                all.stream().limit(all.size() - 1L).map(Scala::list).toList();
        boolean isReady = !rows.isEmpty()
                && rows.stream()
                        .allMatch(row -> row.size() == table.names().size()
                                && row.stream().allMatch(Expression::resolved));
        return isReady
                ? new UnresolvedInlineTable(
                        table.names(),
                        Scala.seq(apart(rows).stream()
                                .<Seq<Expression>>map(Scala::seq)
                                .toList()))
                : table;
    }

    private static boolean isMark(Expression cell) {
        return cell instanceof UnresolvedFunction call
                && call.nameParts().head().equals(Flavor.PRESTO.sparkName(ResolveCalls.OPERAND));
    }

    static Expression rows(Call call) {
        call.require(call.size() > 0
                && call.arguments().stream()
                        .allMatch(row -> row instanceof CreateNamedStruct
                                && SqlTypes.haveSameShape(row.dataType(), call.type(0))));
        List<Expression> names = Scala.list(((CreateNamedStruct) call.get(0)).nameExprs());
        List<List<Expression>> rows =
                Lists.transform(call.arguments(), row -> Scala.list(((CreateNamedStruct) row).valExprs()));
        return Containers.array(call.with(
                apart(List.copyOf(rows)).stream().map(row -> struct(names, row)).toArray(Expression[]::new)));
    }

    private static Expression struct(List<Expression> names, List<Expression> values) {
        return new CreateNamedStruct(Scala.seq(IntStream.range(0, names.size())
                .boxed()
                .flatMap(at -> List.of(names.get(at), values.get(at)).stream())
                .toList()));
    }

    private static List<List<Expression>> apart(List<List<Expression>> rows) {
        List<List<Expression>> apart =
                rows.stream().<List<Expression>>map(row -> new ArrayList<>()).toList();
        for (int column = 0; column < rows.get(0).size(); column++) {
            int position = column;
            List<Expression> cells = rows.stream()
                    .map(row -> Functions.resolve(Flavor.PRESTO, Casts.ASSIGNED, List.of(row.get(position))))
                    .toList();
            // The widest of these changes none.
            boolean areIntegers = cells.stream()
                    .map(Expression::dataType)
                    .allMatch(type -> SqlTypes.isInteger(type) || type instanceof NullType);
            List<Expression> kept = areIntegers ? cells : PendingValues.keptApart(cells);
            IntStream.range(0, rows.size()).forEach(row -> apart.get(row).add(kept.get(row)));
        }
        return apart;
    }
}
