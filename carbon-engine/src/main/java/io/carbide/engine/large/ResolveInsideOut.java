package io.carbide.engine.large;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SetOperation;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import scala.Option;

/**
 * Resolves subqueries in FROM, tables of WITH and sides of set operations one at a time, each after those that it reads.
 *
 * <pre>
 * WITH a AS (q), b AS (SELECT k + 1 k FROM a) SELECT k FROM b
 *     becomes, with q and b resolved,   SELECT k FROM (SELECT k + 1 k FROM (q) a) b
 * </pre>
 *
 * Spark resolves a level or less in each pass over the whole plan. The rules here are the same, and what they cannot
 * resolve is left for Spark to finish or to report.
 */
public final class ResolveInsideOut implements UnaryOperator<LogicalPlan> {
    /** Up to here Spark's own way is as quick. */
    private static final int FEW_LEVELS = 8;

    private final UnaryOperator<LogicalPlan> resolution;

    /** @param resolution runs the analyzer's rules of resolution to their fixed point */
    public ResolveInsideOut(UnaryOperator<LogicalPlan> resolution) {
        this.resolution = resolution;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return levelsOf(plan) > FEW_LEVELS ? ClosedPart.openAll(new Pass().resolveParts(plan)) : plan;
    }

    private static int levelsOf(LogicalPlan node) {
        int below = 0;
        for (LogicalPlan child : Scala.list(node.children())) {
            below = Math.max(below, child.analyzed() ? 0 : levelsOf(child));
        }
        return below + (node instanceof WithCTE with ? with.cteDefs().size() : hasSeparateInputs(node) ? 1 : 0);
    }

    /** Whether queries lie below it of which nothing but their columns can be seen from above. */
    private static boolean hasSeparateInputs(LogicalPlan node) {
        return (node instanceof SubqueryAlias || node instanceof Union || node instanceof SetOperation)
                && node.children().exists(ResolveInsideOut::isQuery);
    }

    /** A table has hidden columns, also under an alias. */
    private static boolean isQuery(LogicalPlan node) {
        return !(node instanceof LeafNode || node instanceof SubqueryAlias || node instanceof View);
    }

    private final class Pass {
        /** The resolved tables of WITH clauses, by id. */
        private final Map<Long, CTERelationDef> tables = new HashMap<>();

        private final Set<Long> inlined = new HashSet<>();

        LogicalPlan resolveParts(LogicalPlan node) {
            if (node.analyzed() || node instanceof View) {
                return node;
            }
            if (node instanceof WithCTE with) {
                return resolveTables(with);
            }
            if (node instanceof CTERelationRef use && inlined.contains(use.cteId())) {
                return requireNonNull(tables.get(use.cteId())).child();
            }
            LogicalPlan linked = linked(node.mapChildren(this::resolveParts));
            return hasSeparateInputs(linked) ? linked.mapChildren(this::resolve) : linked;
        }

        private LogicalPlan resolve(LogicalPlan query) {
            // Above a mistake nothing can be resolved, and each try would walk down to it.
            if (!isQuery(query) || query.exists(Pass::hasFailed)) {
                return query;
            }
            LogicalPlan resolved = resolution.apply(query);
            return resolved.resolved() ? new ClosedPart(resolved, resolved.output()) : resolved;
        }

        private static boolean hasFailed(LogicalPlan node) {
            return hasSeparateInputs(node) || (node instanceof CTERelationRef && !node.resolved());
        }

        private LogicalPlan resolveTables(WithCTE with) {
            // A subquery in an expression is analyzed to its end by itself, so no part may lie closed in it.
            Multiset<Long> inFrom = idsOf(Plans.find(with, CTERelationRef.class));
            Multiset<Long> anywhere = idsOf(Plans.findWithSubqueries(with, CTERelationRef.class));
            List<CTERelationDef> kept = new ArrayList<>();
            for (CTERelationDef written : Scala.list(with.cteDefs())) {
                LogicalPlan parts = resolveParts(written);
                // One that is only a name or a list of values has no part to resolve.
                CTERelationDef table = (CTERelationDef)
                        (parts.resolved() || parts.exists(Pass::hasFailed) ? parts : resolution.apply(parts));
                if (table.resolved()) {
                    tables.put(table.id(), table);
                }
                if (table.resolved() && inFrom.count(table.id()) == 1 && anywhere.count(table.id()) == 1) {
                    inlined.add(table.id());
                } else {
                    kept.add(table);
                }
            }
            LogicalPlan body = resolveParts(with.plan());
            return kept.isEmpty() ? body : new WithCTE(body, Scala.seq(kept));
        }

        private static Multiset<Long> idsOf(List<CTERelationRef> uses) {
            return HashMultiset.create(uses.stream().map(CTERelationRef::cteId).toList());
        }

        /** Gives the uses of resolved tables their columns, in one operator and the subqueries of its expressions. */
        private LogicalPlan linked(LogicalPlan node) {
            if (node instanceof CTERelationRef use && tables.containsKey(use.cteId())) {
                return new CTERelationRef(
                                use.cteId(), true, tables.get(use.cteId()).output(), false, Option.empty())
                        .newInstance();
            }
            return node.transformExpressionsUp(Scala.rewrite(part -> part instanceof SubqueryExpression subquery
                    ? subquery.withNewPlan(Plans.transformUp(subquery.plan(), this::linked))
                    : part));
        }
    }
}
