package io.carbide.router.lane;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.router.cache.ResultCache;
import io.carbide.router.direct.DirectLane;
import io.carbide.router.result.Answer;
import io.carbide.router.session.OpenStatement;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A shape's plan with one statement's values. A lane gives no answer after a failure: Spark, which sees the values, may never
 * evaluate what failed, or else words the error.
 */
public final class BoundShape {
    private static final Logger LOG = LoggerFactory.getLogger(BoundShape.class);

    private final Planned.Ready plan;
    private final Object[] slots;
    private final DirectLane reports;
    private final OpenStatement statement;

    private BoundShape(Planned.Ready plan, Object[] slots, DirectLane reports, OpenStatement statement) {
        this.plan = plan;
        this.slots = slots;
        this.reports = reports;
        this.statement = statement;
    }

    static Optional<BoundShape> of(
            Planned.Ready plan, List<Literal> values, DirectLane reports, OpenStatement statement) {
        statement.guard().read(plan.usage());
        long now = DateTimeUtils.instantToMicros(Instant.now());
        return unlessItFails(() -> Operands.compute(plan.operands(), now, values), statement)
                .map(slots -> new BoundShape(plan, slots, reports, statement));
    }

    public Optional<Answer> lookUp() {
        return plan.lookup().flatMap(lookup -> unlessItFails(() -> lookup.run(slots, statement), statement));
    }

    public boolean mayBeReport() {
        return plan.report().isPresent();
    }

    public Optional<Answer> report() {
        return plan.report().flatMap(report -> unlessItFails(() -> reports.run(report, slots, statement), statement));
    }

    /** Empty if the result must not be kept. */
    public Optional<ResultCache.Key> keyIn(ResultCache cache, String sql, List<Literal> parameters) {
        if (!plan.isRepeatable() || !cache.isOnFor(statement)) {
            return Optional.empty();
        }
        Stream<Literal> operands = IntStream.range(0, slots.length)
                .mapToObj(slot -> Expressions.literal(
                        slots[slot], plan.operands().get(slot).dataType()));
        return Optional.of(new ResultCache.Key(
                sql,
                statement.lease().state(),
                Stream.concat(parameters.stream(), operands).toList(),
                plan.views(),
                plan.tables().stream()
                        .map(table -> table.snapshotIn(statement.pins()).orElseThrow())
                        .toList(),
                statement.guard().restrictions().inForce()));
    }

    private static <T> Optional<T> unlessItFails(Supplier<Optional<T>> work, OpenStatement statement) {
        try {
            return work.get();
        } catch (Exception | StackOverflowError | AssertionError e) {
            // Spark throws checked exceptions that it does not declare.
            statement.context().cancellation().check();
            LOG.debug("A lane failed, and leaves the statement to Spark", e);
            return Optional.empty();
        }
    }
}
