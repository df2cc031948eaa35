package io.carbide.router.command;

import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.statement.StatementContext;
import io.carbide.governance.settings.SettingPolicy;
import io.carbide.router.session.SessionLease;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.ResetCommand;
import org.apache.spark.sql.execution.command.SetCommand;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;
import scala.Tuple2;

/** SET and RESET, which change the client's session and never a Spark session that others will use. */
public final class SettingStatements {
    private SettingStatements() {}

    public static Optional<Command> commandOf(LogicalPlan parsed, SettingPolicy policy, SessionLease lease) {
        if (parsed instanceof ResetCommand reset) {
            return Optional.of(context -> {
                lease.changeSettings(
                        settings -> settings.keySet()
                                .removeIf(key -> reset.config().isEmpty()
                                        || reset.config().contains(key)),
                        context);
                return Result.none();
            });
        }
        return parsed instanceof SetCommand set
                ? Optional.of(context -> set(Scala.optional(set.kv()), policy, lease, context))
                : Optional.empty();
    }

    private static Result set(
            Optional<Tuple2<String, Option<String>>> assignment,
            SettingPolicy policy,
            SessionLease lease,
            StatementContext context) {
        SQLConf conf = context.session().sessionState().conf();
        Result.Builder result = Result.table("key STRING, value STRING");
        if (assignment.isEmpty() || assignment.get()._1().equals("-v")) {
            policy.visible(conf).forEach(result::row);
            return result.build();
        }
        String key = assignment.get()._1();
        if (assignment.get()._2().isEmpty()) {
            return result.row(key, policy.valueOf(key, conf)).build();
        }
        policy.review(key, unquoted(key, assignment.get()._2().get()), conf, context::warn)
                .ifPresent(used -> {
                    lease.changeSettings(settings -> settings.put(key, used), context);
                    result.row(key, used);
                });
        return result.build();
    }

    /** Spark takes quotes for a part of the value. None of Carbide's own settings has a value with quotes. */
    private static String unquoted(String key, String value) {
        return key.startsWith("carbide.") ? StringUtils.unwrap(StringUtils.unwrap(value, '\''), '"') : value;
    }
}
