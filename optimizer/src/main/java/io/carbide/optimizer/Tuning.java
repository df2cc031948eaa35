package io.carbide.optimizer;

import io.carbide.engine.statement.Setting;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.internal.SQLConf;

/** The switch for the rules that only make reports cheaper. */
public final class Tuning {
    private Tuning() {}

    /** The rule, unless {@code carbide.tune_plans} is off. */
    public static <T> UnaryOperator<T> ifWanted(UnaryOperator<T> rule) {
        return plan -> Setting.TUNE_PLANS.is("true", SQLConf.get()) ? rule.apply(plan) : plan;
    }
}
