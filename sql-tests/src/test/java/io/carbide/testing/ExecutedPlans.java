package io.carbide.testing;

import io.carbide.engine.spi.Result;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.Tokens;
import io.carbide.router.Request;
import io.carbide.router.command.SparkQuery;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;

/** Runs a query on Spark, and gives the plan as it was when the last job had finished. */
public final class ExecutedPlans {
    private ExecutedPlans() {}

    public static SparkPlan of(Request request) {
        List<SparkPlan> plans = new ArrayList<>();
        TestWarehouse.shared()
                .execute(request, context -> {
                    Result result =
                            new SparkQuery(SparkGrammar.parse(new Tokens(request.sql()), List.of())).run(context);
                    plans.add(context.executions().get(0).executedPlan());
                    return result;
                })
                .close();
        return plans.get(0);
    }

    public static String textOf(Request request) {
        SparkPlan plan = of(request);
        return plan instanceof AdaptiveSparkPlanExec adaptive
                ? "AdaptiveSparkPlan\n" + adaptive.executedPlan()
                : plan.toString();
    }
}
