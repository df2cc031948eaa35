package io.carbide.router;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.spi.Result;
import io.carbide.engine.statement.Setting;
import io.carbide.engine.statement.StatementContext;
import io.carbide.router.admission.AdmissionPermit;
import io.carbide.router.cache.ResultCache;
import io.carbide.router.command.SparkQuery;
import io.carbide.router.fallback.Fallback;
import io.carbide.router.lane.BoundShape;
import io.carbide.router.result.Answer;
import io.carbide.router.session.OpenStatement;
import io.carbide.store.scan.SessionTables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;

/** The way of a query that is no lookup: the result cache, the direct lane, admission, Spark, and then the fallback engines. */
final class ReportLane {
    private final ResultCache cache;
    private final Fallback fallback;

    ReportLane(ResultCache cache, Fallback fallback) {
        this.cache = cache;
        this.fallback = fallback;
    }

    /** Empty if the query is for Spark. */
    Optional<Answer> tryDirect(BoundShape shape, List<Literal> parameters, Submission submission) {
        Optional<ResultCache.Key> key = shape.keyIn(cache, submission.request().sql(), parameters);
        return key.flatMap(cache::find)
                .or(() -> shape.report().map(answer -> key.isPresent() ? cache.keep(key.get(), answer) : answer));
    }

    /** Empty if the query has to wait for a slot. */
    Optional<Answer> tryAnswer(
            LogicalPlan parsed, List<Literal> parameters, Submission submission, OpenStatement statement) {
        StatementContext context = statement.context();
        AdmissionPermit permit = submission.permit();
        Request request = submission.request();
        QueryExecution execution = permit.onSpark(context, () -> context.prepare(parsed));
        LogicalPlan analyzed = execution.analyzed();
        boolean mayLeaveSpark = Setting.ROUTE.is("auto", statement.conf());
        Optional<ResultCache.Key> key =
                mayLeaveSpark ? cache.keyOf(request.sql(), parameters, analyzed, statement) : Optional.empty();
        Optional<Answer> cached = key.flatMap(cache::find);
        if (cached.isPresent()) {
            submission.engines().add(Answer.CACHE);
            return cached;
        }
        if (looksAtTheServerOnly(analyzed)) {
            permit.admitWithoutSlot();
        }
        if (!permit.tryAdmit()) {
            return Optional.empty();
        }
        List<Fallback.Attempt<Answer>> attempts = new ArrayList<>();
        attempts.add(attempt(Answer.SPARK, submission, () -> onSpark(Answer.SPARK, () -> execution, permit, context)));
        attempts.add(attempt(
                Fallback.CAUTIOUS,
                submission,
                () -> context.withSettings(
                        Fallback.CAUTIOUS_SETTINGS,
                        () -> onSpark(Fallback.CAUTIOUS, () -> context.prepare(parsed), permit, context))));
        // Hive's driver would paste parameters into the text, and no other engine knows the row filters and masks.
        if (mayLeaveSpark
                && parameters.isEmpty()
                && statement.guard().restrictions().inForce().isEmpty()) {
            fallback.otherEngines(request.original(), analyzed, context)
                    .forEach(other -> attempts.add(attempt(
                            other.engine(),
                            submission,
                            () -> new Answer(other.engine(), other.answer().get(), List.of()))));
        }
        Answer answer = fallback.answer(attempts, request.original(), request.application(), context);
        if (key.isPresent() && answer.route().equals(Answer.SPARK)) {
            return Optional.of(cache.keep(key.get(), answer));
        }
        return Optional.of(answer);
    }

    /** An operator has to be able to ask why the server is busy while it is. */
    private static boolean looksAtTheServerOnly(LogicalPlan analyzed) {
        return SessionTables.readsSystemTable(analyzed)
                && Plans.findWithSubqueries(analyzed, LeafNode.class).size() == 1
                && Plans.findWithSubqueries(analyzed, Generate.class).isEmpty();
    }

    private static Fallback.Attempt<Answer> attempt(String engine, Submission submission, Supplier<Answer> answer) {
        return new Fallback.Attempt<>(engine, () -> {
            submission.engines().add(engine);
            try {
                return answer.get();
            } catch (Exception | StackOverflowError | AssertionError | OutOfMemoryError e) {
                // Spark throws checked exceptions that it does not declare.
                throw submission.permit().explain(e);
            }
        });
    }

    private static Answer onSpark(
            String route, Supplier<QueryExecution> plan, AdmissionPermit permit, StatementContext context) {
        return permit.onSpark(context, () -> {
            QueryExecution execution = plan.get();
            context.beginAttempt(execution);
            Result result = context.cancellation().compute(() -> SparkQuery.execute(execution, context));
            return Answer.of(route, result, context.executionsOfAttempt());
        });
    }
}
