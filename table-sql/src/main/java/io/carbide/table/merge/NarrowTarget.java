package io.carbide.table.merge;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.StatementContext;
import io.carbide.store.values.Domain;
import io.carbide.store.write.HeldRows;
import io.carbide.store.write.MemoryRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DoubleType;

/**
 * Lets the keys of a merge's source prune its target, as a filter would: by partitions, mappings, buckets, sort order and indexes.
 *
 * <pre>
 * ON t.id = s.id   puts on t   id IN (7, 4711)   or, for many keys,   id BETWEEN 7 AND 4711
 * </pre>
 *
 * It leaves out only rows that have no partner.
 */
final class NarrowTarget {
    private static final int MAX_KEYS = 50_000;

    private final HeldRows source;
    private final StatementContext context;

    private NarrowTarget(HeldRows source, StatementContext context) {
        this.source = source;
        this.context = context;
    }

    static LogicalPlan of(LogicalPlan target, HeldRows source, Expression on, StatementContext context) {
        NarrowTarget narrow = new NarrowTarget(source, context);
        List<Expression> filters = new ArrayList<>();
        for (Expression conjunct : Expressions.conjuncts(on)) {
            if (conjunct instanceof EqualTo || conjunct instanceof EqualNullSafe) {
                List<Expression> sides = Scala.list(conjunct.children());
                int own = isKeyOf(sides.get(0), target) ? 0 : 1;
                Expression key = sides.get(own);
                if (isKeyOf(key, target) && isKeyOf(sides.get(1 - own), source.plan())) {
                    Expression among = narrow.among(key, sides.get(1 - own));
                    filters.add(conjunct instanceof EqualTo ? among : new Or(among, new IsNull(key)));
                }
            }
        }
        return Plans.filter(filters, target);
    }

    /** A set tells the zeros of a floating-point number apart, which a join does not. */
    private static boolean isKeyOf(Expression key, LogicalPlan rows) {
        return key.deterministic()
                && !SubqueryExpression.hasSubquery(key)
                && !key.references().isEmpty()
                && key.references().subsetOf(rows.outputSet())
                && Domain.exists(key.dataType())
                && !(key.dataType() instanceof DoubleType);
    }

    private Expression among(Expression key, Expression partner) {
        if (MemoryRows.in(source.plan()).isPresent()) {
            Set<Object> values =
                    HeldRows.collect(Plans.project(List.of(Expressions.alias(partner, "key")), source.plan()), context)
                            .stream()
                            .filter(row -> !row.isNullAt(0))
                            .map(row -> row.get(0, key.dataType()))
                            .collect(Collectors.toSet());
            if (values.size() <= MAX_KEYS) {
                return values.isEmpty()
                        ? Literal.FalseLiteral()
                        : new InSet(key, Scala.seq(List.copyOf(values)).toSet());
            }
        }
        List<NamedExpression> ends = List.of(
                Expressions.alias(new Min(partner).toAggregateExpression(), "least"),
                Expressions.alias(new Max(partner).toAggregateExpression(), "greatest"));
        InternalRow range = context.collect(new Aggregate(Scala.emptySeq(), Scala.seq(ends), source.plan()))
                .get(0);
        return range.isNullAt(0)
                ? Literal.FalseLiteral()
                : new And(
                        new GreaterThanOrEqual(key, Expressions.literal(range.get(0, key.dataType()), key.dataType())),
                        new LessThanOrEqual(key, Expressions.literal(range.get(1, key.dataType()), key.dataType())));
    }
}
