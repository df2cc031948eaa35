package io.carbide.testing;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.spi.Result;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.Tokens;
import io.carbide.router.Request;
import io.carbide.router.result.Reply;
import io.carbide.scripts.SqlScript;
import io.carbide.store.scan.ScanExec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;

/** A query's rows, as sorted text, and the plan as it was when the last job had finished. */
public record Run(List<String> rows, SparkPlan plan) {
    public static final Map<String, String> NO_BROADCASTS = Map.of("spark.sql.autoBroadcastJoinThreshold", "-1");

    public static Run of(String sql, Map<String, String> settings) {
        List<SparkPlan> plans = new ArrayList<>();
        try (Reply reply = TestWarehouse.shared().execute(Request.of(sql).withSettings(settings), context -> {
            QueryExecution execution = context.prepare(SparkGrammar.parse(new Tokens(sql), List.of()));
            plans.add(execution.executedPlan());
            return Result.of(
                    execution.analyzed().schema(),
                    context.run(
                                    execution,
                                    () -> List.of(execution.executedPlan().executeCollect()))
                            .iterator());
        })) {
            return new Run(
                    Streams.stream(reply.rows()).map(SqlScript::format).sorted().toList(), plans.get(0));
        }
    }

    public static Map<String, String> with(Map<String, String> settings, String key, String value) {
        Map<String, String> more = new HashMap<>(settings);
        more.put(key, value);
        return more;
    }

    public <T> List<T> find(Class<T> type) {
        return Plans.findExecuted(plan, type);
    }

    public int shuffles() {
        return find(ShuffleExchangeExec.class).size();
    }

    /** The tables that each join has below it, the first join to run first. */
    public List<Set<String>> joins() {
        return Lists.reverse(find(BaseJoinExec.class)).stream()
                .map(join -> tablesBelow((SparkPlan) join))
                .toList();
    }

    public static Set<String> tablesBelow(SparkPlan plan) {
        return Plans.findExecuted(plan, ScanExec.class).stream()
                .map(scan -> scan.source().snapshot().name().table())
                .collect(Collectors.toSet());
    }
}
