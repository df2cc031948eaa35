package io.carbide.store.write;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.catalyst.Sizes;
import io.carbide.engine.statement.StatementContext;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeMap$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.storage.StorageLevel;
import scala.Option;
import scala.math.BigInt;

/**
 * The rows of a plan, computed once and kept until the statement ends, for a write that looks at them several times. They are
 * never computed again, which could give others: if an executor loses them, the statement fails.
 *
 * @param plan gives them under the same attributes, all of which allow NULL
 */
public record HeldRows(LogicalPlan plan, long count) {
    /** Held rows are in Spark's compact form, and several times as large once they are taken apart. */
    private static final long BYTES_WORTH_FETCHING = FewRows.MAX_BYTES / 4;

    private record Size(long rows, long bytes) implements Serializable {
        static Iterator<Size> of(Iterator<InternalRow> rows) {
            long count = 0;
            long bytes = 0;
            for (; rows.hasNext(); count++) {
                bytes += Sizes.of(rows.next());
            }
            return List.of(new Size(count, bytes)).iterator();
        }

        Size plus(Size other) {
            return new Size(rows + other.rows, bytes + other.bytes);
        }
    }

    public static HeldRows of(LogicalPlan rows, StatementContext context) {
        List<Attribute> output = Plans.output(rows).stream()
                .map(column -> column.withNullability(true))
                .toList();
        return FewRows.of(rows, context)
                .map(few -> inMemory(output, few, context))
                .orElseGet(() -> {
                    QueryExecution execution = context.prepare(rows);
                    return context.run(execution, () -> onExecutors(execution, output, context));
                });
    }

    private static HeldRows inMemory(List<Attribute> output, List<InternalRow> rows, StatementContext context) {
        return new HeldRows(MemoryRows.planOf(rows, output, context.session()), rows.size());
    }

    private static HeldRows onExecutors(QueryExecution execution, List<Attribute> output, StatementContext context) {
        JavaRDD<InternalRow> kept =
                execution.executedPlan().execute().toJavaRDD().map(InternalRow::copy);
        kept.rdd().persist(StorageLevel.MEMORY_AND_DISK()).localCheckpoint();
        context.onClose(() -> kept.unpersist(false));
        Size size = kept.mapPartitions(Size::of).collect().stream().reduce(new Size(0, 0), Size::plus);
        if (size.rows() <= FewRows.MAX_ROWS && size.bytes() <= BYTES_WORTH_FETCHING) {
            return inMemory(output, size.rows() == 0 ? List.of() : kept.collect(), context);
        }
        Statistics known = new Statistics(
                BigInt.apply(size.bytes()),
                Option.apply(BigInt.apply(size.rows())),
                AttributeMap$.MODULE$.empty(),
                false);
        return new HeldRows(MemoryRows.planOf(kept.rdd(), output, known, context.session()), size.rows());
    }

    /** The rows of a query on held ones, whose result is small. */
    public static List<InternalRow> collect(LogicalPlan query, StatementContext context) {
        return FewRows.of(query, context).orElseGet(() -> context.collect(query));
    }
}
