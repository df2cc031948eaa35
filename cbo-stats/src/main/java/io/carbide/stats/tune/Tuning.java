package io.carbide.stats.tune;

import io.carbide.engine.Rules;
import io.carbide.engine.Setting;
import io.carbide.engine.sql.Statements;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.internal.SQLConf;

/** Rules that make reports cheaper. They follow those that prune, and {@code carbide.tune_plans} turns them off. */
public final class Tuning implements Statements {
    @Override
    public void addRules(SparkSessionExtensions rules) {
        // In this order, since the second puts in expressions that the first does not know.
        rules.injectPreCBORule(Rules.of(ifWanted(new ScanInOneTask())));
        rules.injectPreCBORule(Rules.of(ifWanted(new SumDecimalsAsLongs())));
        rules.injectColumnar(session -> Rules.beforeColumnarTransitions(ifWanted(new AggregateInArrays())));
    }

    private static <T> UnaryOperator<T> ifWanted(UnaryOperator<T> rule) {
        return plan -> Setting.TUNE_PLANS.is("true", SQLConf.get()) ? rule.apply(plan) : plan;
    }
}
