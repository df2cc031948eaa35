package io.carbide.optimizer.stage;

import com.google.common.collect.Iterables;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.store.scan.ScanExec;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.table.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ExchangeQueryStageExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/**
 * Runs the smaller side of a join first, and has the scans of the other side skip the rows that have no partner in it.
 *
 * <pre>
 * Join(Shuffle(Filter(orders)), Shuffle(lineitem))   becomes   Join(Shuffle(Filter(orders)), Shuffle(Await(lineitem)))
 *                                                   and then   Join(finished stage, Shuffle(lineitem with its keys))
 * </pre>
 *
 * The keys are those of the very rows that the join will get, so nothing runs twice. {@link KeyPaths} says which rows can be
 * left out. A side that has waited has not been shuffled yet, and never is if the first turns out small enough to broadcast.
 */
public final class SkipRowsWithoutPartner {
    /** Their numbers pass through the server's heap. */
    private static final double MAX_PARTNERS = 2_000_000;

    /** Fewer rows are shuffled sooner than another stage has run. */
    private static final long MIN_ROWS_TO_WAIT = 50_000;

    private static final double MIN_ROWS_PER_PARTNER = 2;

    /** Estimates of joins are often far too high, and waiting costs little. */
    private static final double DOUBT = 16;

    private final SparkPlan whole;
    private final boolean isOneStage;

    private SkipRowsWithoutPartner(SparkPlan whole, boolean isOneStage) {
        this.whole = whole;
        this.isOneStage = isOneStage;
    }

    /**
     * For a whole plan, each time that it is made. Spark looks for a stage to reuse before it applies a stage's own rules, so
     * keys from outside a stage must be a part of it by then.
     */
    public static SparkPlan acrossStages(SparkPlan plan) {
        if (Plans.find(plan, BaseJoinExec.class).isEmpty()
                || !SQLConf.get().exchangeReuseEnabled()
                || !StageCost.isInUse()) {
            return plan;
        }
        // Where random values are to be drawn once, Spark relies on two parts of the plan staying equal.
        boolean isDeterministic = Plans.findExecuted(plan, SparkPlan.class).stream()
                .allMatch(node -> node.expressions().forall(Expression::deterministic));
        return isDeterministic
                ? AwaitExec.giveWork(new SkipRowsWithoutPartner(plan, false).rewrite(plan, List.of()))
                : plan;
    }

    /** For a stage that is about to start, whose inputs have all finished. */
    public static SparkPlan withinStage(SparkPlan stage) {
        SparkPlan plan = AwaitExec.removeFrom(stage);
        return new SkipRowsWithoutPartner(plan, true).rewrite(plan, List.of());
    }

    private SparkPlan rewrite(SparkPlan operator, List<Demand> demands) {
        if (operator instanceof ScanExec scan) {
            return narrow(scan, demands);
        }
        List<Demand> passed = !demands.isEmpty() && isComputedOnceForSeveral(operator) ? List.of() : demands;
        List<List<Demand>> fromAbove = IntStream.range(0, operator.children().size())
                .mapToObj(position -> passed.stream()
                        .flatMap(demand -> demand.into(operator, position))
                        .toList())
                .toList();
        List<List<Demand>> own = operator instanceof BaseJoinExec join
                ? new JoinSides(join, fromAbove).demands()
                : Collections.nCopies(fromAbove.size(), List.of());
        List<SparkPlan> inputs = new ArrayList<>();
        for (SparkPlan input : Scala.list(operator.children())) {
            int position = inputs.size();
            inputs.add(rewrite(
                    input,
                    Stream.concat(fromAbove.get(position).stream(), own.get(position).stream())
                            .toList()));
        }
        for (int side = 0; side < own.size(); side++) {
            if (own.get(side).stream().anyMatch(demand -> demand.partners().isFilteredLater())
                    && !Plans.find(inputs.get(side), AwaitExec.class).isEmpty()) {
                inputs.set(1 - side, asStage(inputs.get(1 - side)));
            }
        }
        return operator.withNewChildren(Scala.seq(inputs));
    }

    /** Only a stage can be counted and read twice. Its rows stay in the partitions in which they are. */
    private static SparkPlan asStage(SparkPlan side) {
        if (side instanceof SortExec sort) {
            return sort.withNewChildren(Scala.seqOf(asStage(sort.child())));
        }
        return side.outputPartitioning() instanceof HashPartitioning hashed
                        && side.outputOrdering().isEmpty()
                ? new ShuffleExchangeExec(hashed, side, ENSURE_REQUIREMENTS$.MODULE$, Option.empty())
                : side;
    }

    private SparkPlan narrow(ScanExec scan, List<Demand> demands) {
        long rows = demands.isEmpty() ? 0 : FileSet.rowsOf(scan.source().files());
        List<ScanExec.Partnered> known = new ArrayList<>();
        boolean waits = false;
        for (Demand demand : demands) {
            Column column =
                    scan.columns().get(Iterables.indexOf(Scala.list(scan.output()), demand.column()::semanticEquals));
            boolean isFinished = demand.partners().rows().isPresent();
            double partners = demand.rows() / (isFinished ? 1 : DOUBT);
            boolean isFree = isOneStage && demand.partners().isBroadcast();
            if (demand.isFromLaterStage() != isOneStage
                    && !Column.POSITION.contains(column)
                    && partners <= Math.min(MAX_PARTNERS, rows / MIN_ROWS_PER_PARTNER)
                    && (isFree || (rows >= MIN_ROWS_TO_WAIT && demand.isWorthWaiting()))
                    && (isOneStage || isReadOnce(demand.column()))) {
                if (isFinished) {
                    known.add(new ScanExec.Partnered(
                            column, demand.partners().source(), demand.care() == Care.WHOLE_GROUPS));
                }
                waits |= !isFinished && !isOneStage;
            }
        }
        if (waits) {
            return AwaitExec.before(scan);
        }
        return known.isEmpty() ? scan : scan.partneredToo(known);
    }

    /** Spark puts a finished stage in the place of its logical plan, and one of those may stand in several places. */
    private boolean isReadOnce(Attribute column) {
        return Plans.findExecuted(whole, ScanExec.class).stream()
                        .filter(scan -> scan.outputSet().contains(column))
                        .count()
                == 1;
    }

    /** Different keys would make two stages of it. That pays only where it is a plain scan. */
    private boolean isComputedOnceForSeveral(SparkPlan operator) {
        if (!(operator instanceof Exchange)
                || Plans.find(operator.children().head(), SparkPlan.class).stream()
                        .allMatch(node -> node instanceof ScanExec
                                || node instanceof FilterExec
                                || node instanceof ProjectExec)) {
            return false;
        }
        return Plans.find(whole, SparkPlan.class).stream()
                        .filter(node -> node instanceof Exchange || node instanceof ExchangeQueryStageExec)
                        .filter(operator::sameResult)
                        .count()
                > 1;
    }
}
