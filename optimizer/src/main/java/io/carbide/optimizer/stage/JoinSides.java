package io.carbide.optimizer.stage;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.store.scan.ReadsTable;
import io.carbide.store.scan.ScanExec;
import io.carbide.store.snapshot.FileSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;

/** Chooses the side of a join that runs first, and says what that demands of the other. Only speed rests on the choice. */
final class JoinSides {
    /** Spark takes a filter on groups to keep them all. */
    private static final double SHARE_AFTER_HAVING = 0.1;

    private static final double SMALL_SHARE = 0.5;
    private static final double LARGE_SHARE = 0.9;

    private final BaseJoinExec join;
    private final List<SparkPlan> sides;
    private final List<List<Demand>> fromAbove;

    /** @param fromAbove for each side, what the joins above demand of it */
    JoinSides(BaseJoinExec join, List<List<Demand>> fromAbove) {
        this.join = join;
        this.sides = List.of(join.left(), join.right());
        this.fromAbove = fromAbove;
    }

    /** For the left and the right side. At most one has any. */
    List<List<Demand>> demands() {
        List<Demand> onLeft = demandsOn(0);
        List<Demand> onRight = demandsOn(1);
        boolean leftGoesFirst = onLeft.isEmpty()
                || (!onRight.isEmpty()
                        && Comparator.comparing((Demand demand) ->
                                                demand.partners().rows().isEmpty())
                                        .thenComparing(demand -> !demand.isWorthWaiting())
                                        .thenComparingDouble(Demand::rows)
                                        .compare(onRight.get(0), onLeft.get(0))
                                <= 0);
        return leftGoesFirst ? List.of(List.of(), onRight) : List.of(onLeft, List.of());
    }

    private List<Demand> demandsOn(int side) {
        int other = 1 - side;
        boolean isBroadcast = join instanceof BroadcastHashJoinExec hashed
                && side == (hashed.buildSide() == BuildLeft$.MODULE$ ? 0 : 1);
        if (isBroadcast || !KeyPaths.dropsRowsWithoutPartner(join, side)) {
            return List.of();
        }
        List<Demand> demands = new ArrayList<>();
        List<Expression> keys = KeyPaths.keysOf(join, side);
        for (int pair = 0; pair < keys.size(); pair++) {
            Optional<Partners> partners = Partners.of(sides.get(other), KeyPaths.keysOf(join, other), pair);
            KeyPaths.columnIn(keys.get(pair))
                    .flatMap(column -> partners.map(found -> demand(column, side, found)))
                    .ifPresent(demands::add);
        }
        return demands;
    }

    private Demand demand(Attribute column, int side, Partners partners) {
        double narrowed = fromAbove.get(1 - side).stream()
                .mapToDouble(Demand::share)
                .reduce(partners.isFilteredLater() ? SHARE_AFTER_HAVING : 1, (left, right) -> left * right);
        double rows = partners.rows().orElseGet(() -> narrowed * rowsOf(sides.get(1 - side)));
        double keys = Math.min(
                rows, narrowed * valuesOf(partners.key(), partners.exchange()).orElse(Double.POSITIVE_INFINITY));
        Optional<Double> share = valuesOf(column, sides.get(side)).map(values -> Math.min(1, keys / values));
        // Partners that have been counted show a filter's effect, and to read their keys takes a job.
        boolean isInVain = partners.rows().isPresent()
                && share.filter(all -> all > LARGE_SHARE).isPresent();
        return new Demand(
                column,
                partners,
                rows,
                share.orElse(1.0),
                !isInVain && (Math.min(share.orElse(1.0), narrowed) <= SMALL_SHARE || isFiltered(partners.exchange())),
                false,
                Care.under(KeyPaths.keysOf(join, side)));
    }

    private static Optional<Double> valuesOf(Expression key, SparkPlan rows) {
        return KeyPaths.columnIn(key)
                .flatMap(column -> Stages.estimate(rows)
                        .flatMap(known -> Scala.optional(known.attributeStats().get(column))))
                .flatMap(known -> Scala.optional(known.distinctCount()))
                .map(values -> Math.max(1, values.doubleValue()));
    }

    /** Without statistics, as many as its largest table has. */
    private static double rowsOf(SparkPlan side) {
        double largest = Plans.findExecuted(side, ReadsTable.class).stream()
                .mapToDouble(scan -> FileSet.rowsOf(scan.source().files()))
                .max()
                .orElse(Double.POSITIVE_INFINITY);
        return Math.min(largest, Stages.rowsIn(Stages.estimate(side)).orElse(largest));
    }

    private static boolean isFiltered(SparkPlan exchange) {
        return Plans.findExecuted(exchange, SparkPlan.class).stream()
                .anyMatch(node -> Stages.isRealFilter(node)
                        || (node instanceof ScanExec scan && !scan.partnered().isEmpty()));
    }
}
