package io.carbide.router;

import io.carbide.router.fallback.Fallback;
import io.carbide.router.fallback.HiveFallback;
import io.carbide.router.fallback.HiveStatement;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import io.carbide.engine.sql.SqlDialect;
import io.carbide.engine.sql.StatementContext;
import java.util.function.Supplier;
import io.carbide.store.table.TableName;
import io.carbide.store.TableStore;
/** The way of a Hive client's statement: the usual one, with the team's Hive behind it. */
record HiveRoute(Fallback fallback, TableStore store) {
    /** @param onCarbide gives nothing if the statement has to wait for a place */
    Optional<Answer> tryAnswer(Submission submission, StatementContext context, Supplier<Optional<Answer>> onCarbide) {
        Request request = submission.request();
        Optional<HiveFallback> behind = request.original().dialect() == SqlDialect.HIVE
                ? fallback.toHive(request.original(), request.application(), store, gateOf(submission, context))
                : Optional.empty();
        if (behind.isEmpty()) {
            return onCarbide.get();
        }
        HiveFallback hive = behind.get();
        Optional<Answer> straight = hive.beforeSpark().map(HiveRoute::answerOf);
        if (straight.isPresent()) {
            return straight;
        }
        submission.ticket().needPlace();
 try { Optional<Answer> answer = onCarbide.get();
            answer.ifPresent(any -> hive.sparkAnswered());
            return answer;
        } catch (Exception | StackOverflowError | AssertionError | LinkageError e) {
            // Spark throws checked exceptions that it does not declare, and errors for a SerDe or UDF that it lacks.
            if (!submission.engines().contains(Answer.SPARK)) {
                submission.engines().add(Answer.SPARK);
            }
            return Optional.of(answerOf(hive.afterSpark(submission.ticket().explain(e))));
        }
    }

    private static Answer answerOf(HiveFallback.Answered answered) {
        return new Answer(answered.engine(), answered.result(), List.of());
    }

    private static HiveFallback.Gate gateOf(Submission submission, StatementContext context) {
        return new HiveFallback.Gate() {
            @Override
            public boolean allows(HiveStatement statement, Set<TableName> read) {
                return true;
            }

            @Override
            public boolean enter(String engine) {
                if (submission.engines().contains(engine)) {
                    return false;
                }
                submission.ticket().limitTime(context.session().sessionState().conf());
                submission.ticket().admitWithoutPlace();
 submission.engines().add(engine);
                return true;
            }
        };
    }
}
