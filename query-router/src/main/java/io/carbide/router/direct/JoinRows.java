package io.carbide.router.direct;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Join;

/** A join, by a hash table of its right side. One without equal keys tries every pair, until the budget ends. */
record JoinRows(JoinType type, List<Expression> leftKeys, List<Expression> rightKeys, Expression condition) {
    static boolean canRun(Join join) {
        return !(join.joinType() instanceof ExistenceJoin);
    }

    static Step.Recipe of(Join join, Step.Recipe left, Step.Recipe right) {
        JoinRows joining = Scala.optional(ExtractEquiJoinKeys.unapply(join))
                .map(parts -> new JoinRows(
                        join.joinType(),
                        Scala.list(parts._2()),
                        Scala.list(parts._3()),
                        Scala.optional(parts._4()).orElse(Literal.TrueLiteral())))
                .orElseGet(() -> new JoinRows(
                        join.joinType(),
                        List.of(),
                        List.of(),
                        Scala.optional(join.condition()).orElse(Literal.TrueLiteral())));
        List<Attribute> output = Plans.output(join);
        return binder -> new Step(output, joining.new Program(left.build(binder), right.build(binder), binder)::run);
    }

    private final class Program {
        private final Step left;
        private final Step right;
        private final UnsafeProjection leftKey;
        private final UnsafeProjection rightKey;
        private final Predicate<InternalRow> matches;
        private final InternalRow noLeft;
        private final InternalRow noRight;

        Program(Step left, Step right, Binder binder) {
            this.left = left;
            this.right = right;
            this.leftKey = binder.identity(leftKeys, left.output());
            this.rightKey = binder.identity(rightKeys, right.output());
            this.matches = binder.condition(
                    condition,
                    Stream.concat(left.output().stream(), right.output().stream())
                            .toList());
            this.noLeft = new GenericInternalRow(left.output().size());
            this.noRight = new GenericInternalRow(right.output().size());
        }

        List<InternalRow> run(Run run) {
            Budget budget = run.budget();
            List<InternalRow> lefts = left.run(run);
            List<InternalRow> rights = right.run(run);
            Map<UnsafeRow, List<Integer>> byKey = index(rights, budget);
            BitSet matchedRights = new BitSet();
            boolean givesPairs = type != LeftSemi$.MODULE$ && type != LeftAnti$.MODULE$;
            List<InternalRow> rows = new ArrayList<>();
            for (InternalRow row : lefts) {
                budget.evaluate(1);
                boolean hasPartner = false;
                for (int partner : byKey.getOrDefault(leftKey.apply(row), List.of())) {
                    budget.evaluate(1);
                    JoinedRow pair = new JoinedRow(row, rights.get(partner));
                    if (matches.test(pair)) {
                        hasPartner = true;
                        matchedRights.set(partner);
                        if (!givesPairs) {
                            break;
                        }
                        budget.hold(pair, rows);
                    }
                }
                if (!givesPairs && hasPartner == (type == LeftSemi$.MODULE$)) {
                    rows.add(row);
                } else if (!hasPartner && (type == LeftOuter$.MODULE$ || type == FullOuter$.MODULE$)) {
                    budget.hold(new JoinedRow(row, noRight), rows);
                }
            }
            if (type == RightOuter$.MODULE$ || type == FullOuter$.MODULE$) {
                matchedRights.flip(0, rights.size());
                matchedRights.stream().forEach(alone -> budget.hold(new JoinedRow(noLeft, rights.get(alone)), rows));
            }
            return rows;
        }

        /** A NULL key has no partner. */
        private Map<UnsafeRow, List<Integer>> index(List<InternalRow> rows, Budget budget) {
            Map<UnsafeRow, List<Integer>> byKey = new HashMap<>();
            for (int position = 0; position < rows.size(); position++) {
                budget.evaluate(1);
                UnsafeRow key = rightKey.apply(rows.get(position));
                if (!key.anyNull()) {
                    budget.hold(key);
                    byKey.computeIfAbsent(key.copy(), first -> new ArrayList<>(1))
                            .add(position);
                }
            }
            return byKey;
        }
    }
}
