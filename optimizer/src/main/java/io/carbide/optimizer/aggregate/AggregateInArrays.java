package io.carbide.optimizer.aggregate;

import com.google.common.collect.Iterables;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.stats.EstimateGroups;
import io.carbide.stats.sketch.StatisticsCache;
import io.carbide.store.file.FileBounds;
import io.carbide.store.scan.ScanExec;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.StringType;

/**
 * Keeps the groups of a report in arrays where the statistics show that they are few, or where rows come in the order of their key,
 * so that a group is complete before the arrays are full. Spark's hash map spends most of a
 * scan's time on hashing keys and on updating rows of bytes.
 *
 * <pre>
 * HashAggregate(Shuffle(HashAggregate(partial, Scan)))   becomes   HashAggregate(Shuffle(FewGroups(Scan)))
 * </pre>
 *
 * Each function adds the same rows with its own expressions. A wrong estimate costs only time.
 */
public final class AggregateInArrays implements UnaryOperator<SparkPlan> {
    private static final int MAX_GROUPS = GroupSlots.CAPACITY / 4;
    /** All is evaluated in one method, which the JVM does not compile if it is very long. */
    private static final int MAX_EXPRESSION_NODES = 160;

    private static final int MAX_COLUMNS = 24;
    private static final long MIN_ROWS_IN_TURN = 100_000;

    /** A task reads several smaller ones, and so would meet each group several times. */
    private static final long ROWS_OF_A_LARGE_FILE = 1_000_000;

    private static final List<Class<?>> FUNCTIONS =
            List.of(Count.class, Sum.class, Average.class, Min.class, Max.class, WideSum.class);

    private final StatisticsCache cache;

    public AggregateInArrays(StatisticsCache cache) {
        this.cache = cache;
    }

    @Override
    public SparkPlan apply(SparkPlan plan) {
        return Plans.transformUp(
                plan,
                node -> node instanceof HashAggregateExec aggregate
                                && fits(aggregate)
                                && (hasFewGroups(aggregate) || meetsGroupsInTurn(aggregate))
                        ? new FewGroupsExec(
                                aggregate.groupingExpressions(),
                                aggregate.aggregateExpressions(),
                                aggregate.output(),
                                aggregate.child())
                        : node);
    }

    private static boolean fits(HashAggregateExec aggregate) {
        List<AggregateExpression> calls = Scala.list(aggregate.aggregateExpressions());
        List<Expression> keys = Scala.list(aggregate.groupingExpressions()).stream()
                .map(Expression.class::cast)
                .toList();
        List<Expression> nodes = Stream.concat(keys.stream(), calls.stream())
                .flatMap(root -> Plans.find(root, Expression.class).stream())
                .toList();
        return SQLConf.get().wholeStageEnabled()
                && !calls.isEmpty()
                && calls.stream().allMatch(AggregateInArrays::fits)
                && !keys.isEmpty()
                && keys.size() <= GroupSlots.MAX_KEYS
                && keys.stream()
                        .map(Expression::dataType)
                        .allMatch(type -> type instanceof StringType
                                || (CodeGenerator.isPrimitiveType(type) && !(type instanceof FractionalType)))
                && aggregate.output().size() <= MAX_COLUMNS
                && nodes.size() <= MAX_EXPRESSION_NODES
                && nodes.stream()
                        .allMatch(node -> node.deterministic()
                                && !(node instanceof CodegenFallback)
                                && !(node instanceof PlanExpression));
    }

    private static boolean fits(AggregateExpression call) {
        AggregateFunction function = call.aggregateFunction();
        return call.mode() == Partial$.MODULE$
                && call.filter().isEmpty()
                && FUNCTIONS.contains(function.getClass())
                && function.children().size() == 1
                && Scala.list(function.aggBufferAttributes()).stream()
                        .allMatch(buffer -> CodeGenerator.isPrimitiveType(buffer.dataType()));
    }

    private boolean hasFewGroups(HashAggregateExec aggregate) {
        List<ScanExec> scans = Plans.findExecuted(aggregate, ScanExec.class);
        return Scala.list(aggregate.groupingExpressions()).stream()
                        .mapToDouble(key -> scans.stream()
                                .mapToDouble(scan -> distinctValues(key.toAttribute(), scan))
                                .min()
                                .orElse(Double.POSITIVE_INFINITY))
                        .reduce(1, (left, right) -> left * right)
                <= MAX_GROUPS;
    }

    private static boolean meetsGroupsInTurn(HashAggregateExec aggregate) {
        SparkPlan input = aggregate.child();
        while (input instanceof ProjectExec || input instanceof FilterExec) {
            input = input.children().head();
        }
        if (!(input instanceof ScanExec scan) || aggregate.groupingExpressions().size() != 1) {
            return false;
        }
        List<DataFile> files = scan.source().files();
        long rows = FileSet.rowsOf(files);
        return rows >= MIN_ROWS_IN_TURN
                && (files.size() == 1 || rows / files.size() >= ROWS_OF_A_LARGE_FILE)
                && columnOf(aggregate.groupingExpressions().head().toAttribute(), scan)
                        .filter(key -> new FileBounds(
                                        files.get(0), scan.source().snapshot().cache())
                                .isInOrderOf(key.id()))
                        .isPresent();
    }

    private static Optional<Column> columnOf(Attribute key, ScanExec scan) {
        int position = Iterables.indexOf(
                Scala.list(scan.output()), column -> column.exprId().equals(key.exprId()));
        return position < 0
                ? Optional.empty()
                : Optional.of(scan.columns().get(position)).filter(column -> !Column.POSITION.contains(column));
    }

    /** Infinite unless the key is a column of the scan, and most of its rows have been analyzed. */
    private double distinctValues(Attribute key, ScanExec scan) {
        return columnOf(key, scan)
                .flatMap(column -> EstimateGroups.of(
                                scan.source().snapshot(), scan.source().files(), cache)
                        .map(groups -> groups.valuesOf(column)))
                .orElse(Double.POSITIVE_INFINITY);
    }
}
