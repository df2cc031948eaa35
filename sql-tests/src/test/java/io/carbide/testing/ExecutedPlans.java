package io.carbide.testing;

import com.google.common.collect.Lists;
import io.carbide.engine.spi.Result;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.Tokens;
import io.carbide.router.Request;
import io.carbide.router.command.SparkQuery;
import io.carbide.router.result.Reply;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;

/** Runs a query on Spark, and gives the plan as it was when the last job had finished. */
public final class ExecutedPlans {
    private ExecutedPlans() {}

    public record Run(List<List<Object>> rows, SparkPlan plan) {}

    public static SparkPlan of(Request request) {
        List<SparkPlan> plans = new ArrayList<>();
        start(request, plans).close();
        return plans.get(0);
    }

    public static Run run(Request request) {
        List<SparkPlan> plans = new ArrayList<>();
        try (Reply reply = start(request, plans)) {
            return new Run(Lists.newArrayList(reply.rows()), plans.get(0));
        }
    }

    private static Reply start(Request request, List<SparkPlan> plans) {
        return TestWarehouse.shared().execute(request, context -> {
            Result result = new SparkQuery(SparkGrammar.parse(new Tokens(request.sql()), List.of())).run(context);
            plans.add(context.executions().get(0).executedPlan());
            return result;
        });
    }

    public static String textOf(Request request) {
        SparkPlan plan = of(request);
        return plan instanceof AdaptiveSparkPlanExec adaptive
                ? "AdaptiveSparkPlan\n" + adaptive.executedPlan()
                : plan.toString();
    }
}
