package io.carbide.router.lane;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.catalyst.Slot;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * The parts of a plan that Spark would fold into constants if it saw the statement's values and the time.
 *
 * <pre>
 * before:  day &gt;= CAST(value 1 AS DATE) AND ts &lt; now() - INTERVAL 1 DAY
 * after:   day &gt;= operand 0 AND ts &lt; operand 1
 * </pre>
 *
 * Each run computes all of them first, with the interpreter as Spark's folding does, so they fail whether or not a row
 * reaches them. A statement's value is taken only into an operand of a comparison that is {@link Comparisons#isBlind}, and
 * that stands in a filter under nothing but AND, OR and NOT.
 *
 * @param plan has a slot for each operand, numbered from 0
 * @param formulas of the time and the statement's values
 * @param misplaced the slots of values that stand anywhere else. The rest is of use only if there are none
 */
record Operands(LogicalPlan plan, List<Expression> formulas, Set<Integer> misplaced) {
    /** @param values how many the statement has */
    static Operands of(LogicalPlan analyzed, int values) {
        Finder finder = new Finder();
        LogicalPlan plan = Plans.transformUp(
                analyzed, node -> node.mapExpressions(node instanceof Filter ? finder::inCondition : finder::anywhere));
        Set<Integer> taken = new HashSet<>();
        finder.formulas.forEach(formula -> taken.addAll(Slot.indexesIn(formula)));
        for (int slot = Slot.NOW + 1; slot <= values; slot++) {
            // The analyzer has consumed it.
            if (!taken.contains(slot)) {
                finder.misplaced.add(slot);
            }
        }
        finder.misplaced.remove(Slot.NOW);
        return new Operands(plan, List.copyOf(finder.formulas), Set.copyOf(finder.misplaced));
    }

    /** Empty if one is NULL, around which Spark rewrites much of a plan. */
    static Optional<Object[]> compute(List<Expression> formulas, long now, List<Literal> values) {
        Object[] operands = new Object[formulas.size()];
        for (int i = 0; i < operands.length; i++) {
            Expression constant = Slot.fill(
                    formulas.get(i),
                    (slot, type) -> slot == Slot.NOW ? Expressions.literal(now, type) : values.get(slot - 1));
            Object value = constant.eval(null);
            if (value == null) {
                return Optional.empty();
            }
            operands[i] = value;
        }
        return Optional.of(operands);
    }

    private static final class Finder {
        private final List<Expression> formulas = new ArrayList<>();
        private final Set<Integer> misplaced = new HashSet<>();

        Expression inCondition(Expression condition) {
            if (condition instanceof And || condition instanceof Or || condition instanceof Not) {
                return condition.mapChildren(this::inCondition);
            }
            return Comparisons.isBlind(condition)
                    ? condition.mapChildren(
                            side -> isOperand(side) ? take(Comparisons.checked(side, condition)) : anywhere(side))
                    : anywhere(condition);
        }

        /** Only the time may stand anywhere, since the analyzer never sees it as a literal. */
        Expression anywhere(Expression expression) {
            if (!isConstant(expression)) {
                return expression.mapChildren(this::anywhere);
            }
            misplaced.addAll(Slot.indexesIn(expression));
            return take(expression);
        }

        private static boolean isOperand(Expression side) {
            return isConstant(side) && Plans.find(side, Predicate.class).isEmpty();
        }

        private static boolean isConstant(Expression expression) {
            return expression.references().isEmpty()
                    && !Slot.indexesIn(expression).isEmpty()
                    && Slot.fill(expression, (slot, type) -> Expressions.literal(null, type))
                            .foldable();
        }

        /** What is constant even so is folded here. Each run copies the rest, so runs share nothing that keeps state. */
        private Expression take(Expression operand) {
            Expression formula = Plans.transformDown(
                    operand, part -> part.foldable() ? Expressions.literal(part.eval(null), part.dataType()) : part);
            // A key of a grouping must stay equal to its uses.
            if (!formulas.contains(formula)) {
                formulas.add(formula);
            }
            return Slot.of(formulas.indexOf(formula), operand.dataType());
        }
    }
}
