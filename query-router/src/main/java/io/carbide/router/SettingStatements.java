package io.carbide.router;

import io.carbide.engine.Scala;
import io.carbide.engine.sql.Command;
import io.carbide.engine.sql.Result;
import io.carbide.engine.sql.StatementContext;
import io.carbide.router.session.SessionLease;
import io.carbide.router.session.SettingGuard;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.ResetCommand;
import org.apache.spark.sql.execution.command.SetCommand;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;
import scala.Tuple2;

/** SET and RESET, which change the client's session and never a Spark session that others will use. */
final class SettingStatements {
    private SettingStatements() {}

    static Optional<Command> commandOf(LogicalPlan parsed) {
        if (parsed instanceof ResetCommand reset) {
            return Optional.of(context -> {
                context.resource(SessionLease.class)
                        .changeSettings(
                                settings -> settings.keySet()
                                        .removeIf(key -> reset.config().isEmpty()
                                                || reset.config().contains(key)),
                                context);
                return Result.none();
            });
        }
        return parsed instanceof SetCommand set
                ? Optional.of(context -> set(Scala.optional(set.kv()), context))
                : Optional.empty();
    }

    private static Result set(Optional<Tuple2<String, Option<String>>> assignment, StatementContext context) {
        SQLConf conf = context.session().sessionState().conf();
        Result.Builder result = Result.table("key STRING, value STRING");
        if (assignment.isEmpty() || assignment.get()._1().equals("-v")) {
            SettingGuard.visible(conf).forEach(result::row);
            return result.build();
        }
        String key = assignment.get()._1();
        SettingGuard.checkKey(key);
        Optional<String> value = Scala.optional(assignment.get()._2());
        value.ifPresent(text -> {
            SettingGuard.apply(key, text, new SQLConf());
            context.resource(SessionLease.class).changeSettings(settings -> settings.put(key, text), context);
        });
        return result.row(key, value.orElseGet(() -> SettingGuard.valueOf(key, conf)))
                .build();
    }
}
