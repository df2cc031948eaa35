package io.carbide.engine.tuning;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.carbide.engine.catalyst.Passage;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.statement.CurrentStatement;
import io.carbide.engine.statement.Setting;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.internal.SQLConf;
import scala.collection.IndexedSeq;

/**
 * Computes a named query once if it aggregates, is read several times, and one of its readers needs all its rows. Spark
 * would write it out at each place, and share the work only where the copies end up exactly alike.
 *
 * <pre>
 * WITH t AS (SELECT k, sum(v) s ... GROUP BY k) SELECT * FROM t JOIN names USING (k) WHERE s = (SELECT max(s) FROM t)
 * </pre>
 *
 * Here t is shuffled once and read twice, as Spark does by itself for one that draws random values. Where every reader has a filter
 * or a join, the copies stay, since each may then read far less than the whole.
 */
public final class ComputeCommonTablesOnce implements UnaryOperator<LogicalPlan> {
    private final Rule<LogicalPlan> inline;

    /** @param inline Spark's rule that writes them out */
    public ComputeCommonTablesOnce(Rule<LogicalPlan> inline) {
        this.inline = inline;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (!plan.containsPattern(TreePattern.CTE())
                || plan instanceof Subquery
                || !Setting.TUNE_PLANS.is("true", SQLConf.get())
                || CurrentStatement.context().plansForReuse()
                || !(plan instanceof WithCTE with)) {
            return inline.apply(plan);
        }
        WholeReads wholeReads = new WholeReads(with.plan());
        Multiset<Long> reads = HashMultiset.create();
        Plans.findWithSubqueries(with.plan(), CTERelationRef.class).forEach(read -> reads.add(read.cteId()));
        LogicalPlan inlined = inline.apply(with.mapChildren(child -> child instanceof CTERelationDef table
                        && reads.count(table.id()) > 1
                        && aggregates(table.child())
                        && wholeReads.cover(table)
                ? table.mapChildren(Kept::new)
                : child));
        return inlined instanceof WithCTE
                ? inlined.mapChildren(child -> child instanceof CTERelationDef
                        ? child.mapChildren(query -> query instanceof Kept kept ? kept.child() : query)
                        : child)
                : inlined;
    }

    private static boolean aggregates(LogicalPlan query) {
        return query instanceof Project || query instanceof Filter
                ? aggregates(query.children().head())
                : query instanceof Aggregate;
    }

    /** Spark keeps a named query that it takes for random. */
    public static final class Kept extends Passage {
        public Kept(LogicalPlan child) {
            super(child);
        }

        @Override
        public boolean deterministic() {
            return false;
        }

        @Override
        public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
            return new Kept(children.head());
        }
    }
}
