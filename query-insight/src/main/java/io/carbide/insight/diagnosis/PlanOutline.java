package io.carbide.insight.diagnosis;

import io.carbide.engine.catalyst.ExecutedLines;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.internals.SparkMetric;
import io.carbide.engine.interop.Scala;
import io.carbide.store.scan.ReadsTable;
import io.carbide.store.scan.ScanSource;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.DataSourceScanExec;
import org.apache.spark.sql.execution.RDDScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledJoin;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.collection.Seq;

/** The plans that a statement ran, as lines that are fit to be kept. */
final class PlanOutline {
    private static final int MAX_OPERATORS = 200;
    private static final int MAX_DETAIL = 300;
    private static final Set<String> KEYS_OF_A_WRITE = Set.of("PARTITION", "BUCKET", "PREFIX");

    private final List<SparkPlan> plans;
    private final ExpressionText text;

    /** @param words the statement's names, in capitals */
    PlanOutline(List<SparkPlan> plans, Set<String> words, boolean masks) {
        this.plans = plans;
        Set<String> names = new HashSet<>(words);
        names.addAll(KEYS_OF_A_WRITE);
        all(SparkPlan.class)
                .filter(node ->
                        node instanceof ReadsTable || node instanceof DataSourceScanExec || node instanceof RDDScanExec)
                .flatMap(scan -> Scala.list(scan.output()).stream())
                .forEach(column -> names.add(column.name().toUpperCase(Locale.ROOT)));
        this.text = new ExpressionText(names, masks);
    }

    private <T> Stream<T> all(Class<T> type) {
        return plans.stream().flatMap(plan -> Plans.findExecuted(plan, type).stream());
    }

    List<Operator> operators() {
        return plans.stream()
                .flatMap(plan -> ExecutedLines.of(
                        plan, operator -> operator instanceof AQEShuffleReadExec reader && !reader.hasSkewedPartition())
                        .stream())
                .limit(MAX_OPERATORS)
                .map(line -> describe(line.operator(), line.depth()))
                .toList();
    }

    private Operator describe(SparkPlan operator, int depth) {
        return new Operator(
                depth,
                operator.getClass().getSimpleName().replaceFirst("Exec$", ""),
                StringUtils.abbreviate(detailOf(operator), MAX_DETAIL),
                SparkMetric.OUTPUT_ROWS
                        .of(operator)
                        .or(() -> SparkMetric.SHUFFLE_ROWS_WRITTEN.of(operator))
                        .map(SQLMetric::value)
                        .orElse(null));
    }

    private String detailOf(SparkPlan operator) {
        if (operator instanceof ReadsTable scan) {
            ScanSource source = scan.source();
            return source.snapshot().name()
                    + source.partitions()
                            .map(choice -> ", " + choice.kept().size() + " of " + choice.total() + " partitions")
                            .orElse("")
                    + ", files: " + source.files().size()
                    + (operator.outputPartitioning() instanceof HashPartitioning ? ", by bucket" : "")
                    + source.summaries().served().stream()
                            .map(name -> ", from " + name)
                            .collect(Collectors.joining())
                    + ", columns: " + text.of(operator.output());
        }
        if (operator instanceof DataSourceScanExec scan) {
            return Scala.optional(scan.tableIdentifier())
                            .map(name -> name.unquotedString() + ", ")
                            .orElse("") + "columns: " + text.of(operator.output());
        }
        if (operator instanceof BaseJoinExec join) {
            String keys = join.leftKeys().isEmpty()
                    ? ""
                    : " on " + text.of(join.leftKeys()) + " = " + text.of(join.rightKeys());
            String condition = join.condition().isEmpty()
                    ? ""
                    : " where " + text.of(Scala.seqOf(join.condition().get()));
            return join.joinType().sql() + keys + condition;
        }
        if (operator instanceof BaseAggregateExec aggregate) {
            return (text.of(aggregate.aggregateExpressions())
                            + (aggregate.groupingExpressions().isEmpty() ? "" : " by " + text.of(keysOf(aggregate))))
                    .strip();
        }
        if (operator instanceof AQEShuffleReadExec) {
            return "splits skewed partitions";
        }
        if (operator instanceof Exchange) {
            return operator.outputPartitioning() instanceof Expression keys ? "by " + text.of(keys.children()) : "";
        }
        return text.of(operator.expressions());
    }

    private static Seq<Expression> keysOf(BaseAggregateExec aggregate) {
        return Scala.seq(Scala.list(aggregate.groupingExpressions()).stream()
                .map(Expression.class::cast)
                .toList());
    }

    /** What a stage is doing if its tasks update the metric with this id. Joins come first. */
    Map<Long, String> work() {
        Map<Long, String> work = new LinkedHashMap<>();
        all(ShuffledJoin.class).forEach(join -> SparkMetric.OUTPUT_ROWS
                .of((SparkPlan) join)
                .ifPresent(rows -> work.put(rows.id(), "join on " + text.of(join.leftKeys()))));
        all(ShuffleExchangeExec.class)
                .filter(shuffle -> shuffle.shuffleOrigin() == ENSURE_REQUIREMENTS$.MODULE$
                        && !detailOf(shuffle).isEmpty())
                .forEach(shuffle -> SparkMetric.SHUFFLE_ROWS_READ
                        .of(shuffle)
                        .ifPresent(rows -> work.put(rows.id(), "rows shuffled " + detailOf(shuffle))));
        all(ReadsTable.class).forEach(scan -> SparkMetric.OUTPUT_ROWS
                .of((SparkPlan) scan)
                .ifPresent(rows -> work.put(
                        rows.id(), "scan of " + scan.source().snapshot().name())));
        return work;
    }
}
