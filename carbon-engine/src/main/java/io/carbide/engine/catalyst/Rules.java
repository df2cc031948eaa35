package io.carbide.engine.catalyst;

import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** Makes Catalyst rules of Java functions. */
public final class Rules {
    private Rules() {}

    /** A rule for {@link SparkSessionExtensions}, named in logs after the function's class. */
    public static Function1<SparkSession, Rule<LogicalPlan>> of(UnaryOperator<LogicalPlan> rewrite) {
        return session -> logical(rewrite);
    }

    public static Rule<LogicalPlan> logical(UnaryOperator<LogicalPlan> rewrite) {
        return named(rewrite.getClass().getName(), rewrite);
    }

    private static Rule<LogicalPlan> named(String name, UnaryOperator<LogicalPlan> rewrite) {
        return new Rule<>() {
            @Override
            public LogicalPlan apply(LogicalPlan plan) {
                return rewrite.apply(plan);
            }

            @Override
            public String ruleName() {
                return name;
            }
        };
    }

    /** A check of analyzed plans, which refuses one by throwing. */
    public static Function1<SparkSession, Function1<LogicalPlan, BoxedUnit>> check(
            BiConsumer<SparkSession, LogicalPlan> check) {
        return session -> analyzed -> {
            check.accept(session, analyzed);
            return BoxedUnit.UNIT;
        };
    }

    /** The rule under its own name, with a check before each use. */
    public static Rule<LogicalPlan> preceded(Runnable check, Rule<LogicalPlan> rule) {
        return named(rule.ruleName(), plan -> {
            check.run();
            return rule.apply(plan);
        });
    }

    public static Rule<SparkPlan> ofPhysical(Function<SparkPlan, SparkPlan> rewrite) {
        return new Rule<>() {
            @Override
            public SparkPlan apply(SparkPlan plan) {
                return rewrite.apply(plan);
            }
        };
    }

    /** A rule that follows the placing of shuffles. It is given a whole plan, or each stage of an adaptive one. */
    public static ColumnarRule beforeColumnarTransitions(Function<SparkPlan, SparkPlan> rewrite) {
        return new ColumnarRule() {
            @Override
            public Rule<SparkPlan> preColumnarTransitions() {
                return ofPhysical(rewrite);
            }
        };
    }
}
