package io.carbide.store.summary;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.ElementAt;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExtractValue;
import org.apache.spark.sql.catalyst.expressions.GetArrayStructFields;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.types.DataType;
import scala.collection.Seq;

/**
 * Tells whether a summary's query means the same after its structs have gained fields. It does if it takes the same fields
 * out of them, and computes nothing of a whole one.
 *
 * <pre>
 * s.a, list[0].a, size(list), count(s), s IS NULL   mean the same
 * GROUP BY s, to_json(s), s.*, a field by position  do not, unless that is still the same field
 * </pre>
 */
public final class SameMeaning {
    private static final List<Class<?>> BLIND_TO_OTHER_FIELDS = List.of(
            Alias.class, ExtractValue.class, ElementAt.class, IsNull.class, IsNotNull.class, Size.class, Count.class);

    private SameMeaning() {}

    public static boolean holds(Summary before, Summary after, SparkSession session) {
        return allPairs(stepsOf(before, session), stepsOf(after, session), SameMeaning::isSameStep);
    }

    /** Those of the query's own text, without how the table is read. */
    private static List<LogicalPlan> stepsOf(Summary summary, SparkSession session) {
        List<LogicalPlan> steps =
                Plans.find(SummaryQuery.analyze(summary, SummaryQuery.standInFor(summary), session), LogicalPlan.class);
        int belowTable = Iterables.indexOf(Lists.reverse(steps), SubqueryAlias.class::isInstance);
        return steps.subList(0, steps.size() - belowTable);
    }

    private static boolean isSameStep(LogicalPlan before, LogicalPlan after) {
        if (before instanceof Aggregate groups
                && !(after instanceof Aggregate later
                        && haveSameTypes(groups.groupingExpressions(), later.groupingExpressions()))) {
            return false;
        }
        return areSame(before.expressions(), after.expressions());
    }

    private static boolean areSame(Seq<Expression> before, Seq<Expression> after) {
        return allPairs(Scala.list(before), Scala.list(after), SameMeaning::isSame);
    }

    private static boolean isSame(Expression before, Expression after) {
        return before.getClass() == after.getClass()
                && fieldOf(before).equals(fieldOf(after))
                && areSame(before.children(), after.children())
                && (BLIND_TO_OTHER_FIELDS.stream().anyMatch(kind -> kind.isInstance(before))
                        || haveSameTypes(before.children(), after.children()));
    }

    private static Optional<String> fieldOf(Expression value) {
        if (value instanceof GetStructField get) {
            return Optional.of(get.childSchema().fields()[get.ordinal()].name());
        }
        return value instanceof GetArrayStructFields get
                ? Optional.of(get.field().name())
                : Optional.empty();
    }

    private static boolean haveSameTypes(Seq<Expression> before, Seq<Expression> after) {
        return allPairs(
                Scala.list(before),
                Scala.list(after),
                (one, other) -> DataType.equalsIgnoreNullability(one.dataType(), other.dataType()));
    }

    private static <T> boolean allPairs(List<T> before, List<T> after, BiPredicate<T, T> test) {
        return before.size() == after.size()
                && IntStream.range(0, before.size()).allMatch(at -> test.test(before.get(at), after.get(at)));
    }
}
