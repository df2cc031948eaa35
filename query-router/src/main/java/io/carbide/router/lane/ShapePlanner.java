package io.carbide.router.lane;

import io.carbide.engine.catalyst.Barrier;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.catalyst.Slot;
import io.carbide.engine.catalyst.TimePrecision;
import io.carbide.engine.sql.Clock;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.StatementContext;
import io.carbide.governance.usage.PlanUsage;
import io.carbide.router.cache.Repeatable;
import io.carbide.router.direct.DirectPlan;
import io.carbide.router.lookup.LookupPlan;
import io.carbide.router.lookup.PlannedTable;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.report.RollupScan;
import io.carbide.store.scan.SessionTables;
import io.carbide.store.scan.TableScan;
import io.carbide.store.snapshot.AsOf;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.AesEncrypt;
import org.apache.spark.sql.catalyst.expressions.CallMethodViaReflection;
import org.apache.spark.sql.catalyst.expressions.CurrentUser;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.optimizer.ReplaceExpressions;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;
import org.apache.spark.sql.catalyst.plans.logical.SetOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has Catalyst analyze and optimize a shape, and gives the plan to each lane that can run it. */
final class ShapePlanner {
    private static final Logger LOG = LoggerFactory.getLogger(ShapePlanner.class);

    /** A lookup is a chain of these. */
    private static final List<Class<?>> OF_LOOKUPS = List.of(
            TableScan.class,
            Project.class,
            Filter.class,
            Barrier.class,
            GlobalLimit.class,
            LocalLimit.class,
            Offset.class,
            Sort.class,
            SubqueryAlias.class,
            View.class,
            WithCTE.class,
            CTERelationDef.class,
            CTERelationRef.class);

    /** What else the optimizer may turn into a direct report. */
    private static final List<Class<?>> OF_REPORTS = List.of(
            Aggregate.class,
            Distinct.class,
            Expand.class,
            Join.class,
            Union.class,
            SetOperation.class,
            ResolvedHint.class,
            LocalRelation.class,
            OneRowRelation.class);

    private ShapePlanner() {}

    /** Empty after a failure, which may pass, and so is not to be remembered. */
    static Optional<Planned> plan(Shape shape, StatementContext context) {
        try {
            return Optional.of(planOrFail(shape, context));
        } catch (Exception e) {
            if (e instanceof CarbideException denied && denied.code() == ErrorCode.PERMISSION_DENIED) {
                throw denied;
            }
            // Spark will run the statement as it was typed, and report any mistake at its true position.
            LOG.debug("A statement's shape cannot be planned", e);
            return Optional.empty();
        }
    }

    private static Planned planOrFail(Shape shape, StatementContext context) {
        List<Expression> marks = new ArrayList<>();
        Set<Integer> slots = new HashSet<>();
        for (Object mark : shape.marks()) {
            if (mark instanceof DataType type) {
                slots.add(slots.size() + 1);
                marks.add(Slot.of(slots.size(), type));
            } else {
                marks.add((Literal) mark);
            }
        }
        LogicalPlan analyzed = context.analyze(SparkGrammar.parse(new Tokens(shape.text()), marks));
        if (!isWithinReach(analyzed) || Clock.wasRead(shape.text(), analyzed)) {
            return new Planned.ForSpark();
        }
        LogicalPlan spelledOut =
                Plans.withClock(ReplaceExpressions.apply(analyzed), Slot.of(Slot.NOW, DataTypes.TimestampType));
        Operands operands = Operands.of(Clock.withChecks(spelledOut), slots.size());
        if (!operands.misplaced().isEmpty()) {
            return new Planned.NeedsValues(operands.misplaced());
        }
        LogicalPlan optimized = context.optimizeForReuse(operands.plan())
                .map(Clock::withoutChecks)
                .orElse(null);
        if (optimized == null || optimized.containsPattern(TreePattern.CTE())) {
            return new Planned.ForSpark();
        }
        if (!slots.isEmpty() && filtersIn(optimized).anyMatch(Comparisons::spreadValues)) {
            return new Planned.NeedsValues(slots);
        }
        Optional<LookupPlan> lookup = isChain(analyzed) && isChain(optimized)
                ? Optional.of(new LookupPlan(optimized, TimePrecision.schemaOf(analyzed)))
                : Optional.empty();
        Optional<DirectPlan> report = DirectPlan.of(optimized, TimePrecision.schemaOf(analyzed));
        if (lookup.isEmpty() && report.isEmpty()) {
            return new Planned.ForSpark();
        }
        return new Planned.Ready(
                operands.formulas(),
                PlanUsage.of(analyzed),
                Plans.find(analyzed, TableScan.class).stream()
                        .map(scan -> PlannedTable.of(scan.source().snapshot(), scan.output()))
                        .toList(),
                Plans.find(analyzed, View.class).stream().map(View::desc).toList(),
                Repeatable.is(Clock.withoutChecks(operands.plan()))
                        && operands.formulas().stream()
                                .noneMatch(formula -> Slot.indexesIn(formula).contains(Slot.NOW)),
                lookup,
                report);
    }

    private static Stream<Expression> filtersIn(LogicalPlan optimized) {
        return Stream.concat(
                Plans.find(optimized, Filter.class).stream().map(Filter::condition),
                Plans.find(optimized, RollupScan.class).stream()
                        .map(scan -> Expressions.and(scan.aggregation().filter())));
    }

    private static boolean isChain(LogicalPlan plan) {
        return Plans.find(plan, LogicalPlan.class).stream().allMatch(node -> isAmong(OF_LOOKUPS, node));
    }

    private static boolean isAmong(List<Class<?>> kinds, LogicalPlan node) {
        return kinds.stream().anyMatch(kind -> kind.isInstance(node)) && !(node instanceof Sort sort && !sort.global());
    }

    private static boolean isWithinReach(LogicalPlan analyzed) {
        List<TableScan> scans = Plans.find(analyzed, TableScan.class);
        return !scans.isEmpty()
                && scans.stream().noneMatch(ShapePlanner::travelsByTime)
                && !SessionTables.readsSystemTable(analyzed)
                && Plans.find(analyzed, LogicalPlan.class).stream()
                        .allMatch(node -> isAmong(OF_LOOKUPS, node) || isAmong(OF_REPORTS, node))
                && Plans.expressions(analyzed).stream()
                        .allMatch(expression -> expression.deterministic() && !isOutOfReach(expression));
    }

    /** Analysis has fixed the time, which may have been read from the clock. */
    private static boolean travelsByTime(TableScan scan) {
        return scan.source()
                .snapshot()
                .travel()
                .filter(travel -> travel.asOf() instanceof AsOf.Time)
                .isPresent();
    }

    /** What needs a job or a task, and what the optimizer would fix for every later run. */
    private static boolean isOutOfReach(Expression expression) {
        return expression instanceof SubqueryExpression
                || expression instanceof CurrentUser
                || expression instanceof UserDefinedExpression
                || expression instanceof CallMethodViaReflection
                || expression instanceof AesEncrypt;
    }
}
