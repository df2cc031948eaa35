package io.carbide.router.lane;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbide.engine.statement.Setting;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.policy.InForce;
import io.carbide.governance.policy.Restrictions;
import io.carbide.router.direct.DirectLane;
import io.carbide.router.result.Answer;
import io.carbide.router.session.OpenStatement;
import io.carbide.router.session.SessionState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;

/**
 * The ways past Spark's jobs: lookups and direct reports. Catalyst plans each shape of statement once and evaluates all its
 * expressions, so the answer is the one that Spark would give.
 */
public final class Lanes {
    private static final int MAX_PLANS = 2000;

    /** A report's plan follows the statistics, which change. */
    private static final Duration PLANS_KEPT = Duration.ofMinutes(10);

    /** @param scope equal for statements in which names and settings mean the same */
    private record Key(SessionState scope, long generation, Shape shape) {}

    /** Users share a plan if the same row filters and masks are on its tables for them. */
    private record Variant(Key key, InForce restrictions) {}

    private final AtomicLong generation = new AtomicLong();
    private final DirectLane reports = new DirectLane();
    private final Cache<Variant, Planned> plans = newCache();

    /** Known for the shapes that a user has sent who may be restricted. */
    private final Cache<Key, Set<DataName>> tablesRead = newCache();

    private static <K, V> Cache<K, V> newCache() {
        return Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumSize(MAX_PLANS)
                .expireAfterWrite(PLANS_KEPT)
                .build();
    }

    /** Finds the statement's plan, and checks its grants. Empty if it is for Spark. */
    public Optional<BoundShape> bind(List<Token> tokens, List<Literal> parameters, OpenStatement statement) {
        SQLConf conf = statement.conf();
        // A shape reads constants as Spark's parser does by default.
        if (!Setting.ROUTE.is("auto", conf)
                || conf.escapedStringLiterals()
                || !conf.timestampType().equals(DataTypes.TimestampType)) {
            return Optional.empty();
        }
        return Shape.of(tokens, parameters, statement.context().zone()).flatMap(filled -> bind(filled, statement));
    }

    /** Runs the query that EXPLAIN has, to see whether a lane takes it. */
    public Optional<Answer> tryExplained(List<Token> explain, List<Literal> parameters, OpenStatement statement) {
        return bind(
                        explain.stream()
                                .dropWhile(token -> !Shape.beginsQuery(token))
                                .toList(),
                        parameters,
                        statement)
                .flatMap(shape -> shape.lookUp().or(shape::report));
    }

    private Optional<BoundShape> bind(Shape.Filled filled, OpenStatement statement) {
        Key key = new Key(statement.lease().state(), generation.get(), filled.shape());
        // Planned outside the cache's locks, so that other lookups do not wait.
        Planned planned =
                findPlan(key, statement).or(() -> plan(key, statement)).orElse(null);
        if (planned instanceof Planned.NeedsValues needs) {
            return bind(filled.keeping(needs.slots()), statement);
        }
        return planned instanceof Planned.Ready ready
                ? BoundShape.of(ready, filled.values(), reports, statement)
                : Optional.empty();
    }

    private Optional<Planned> findPlan(Key key, OpenStatement statement) {
        Restrictions restrictions = statement.guard().restrictions();
        Set<DataName> tables = statement.guard().mayRestrict() ? tablesRead.getIfPresent(key) : Set.of();
        if (tables == null) {
            return Optional.empty();
        }
        InForce inForce = restrictions.on(tables, statement.pins());
        return Optional.ofNullable(plans.getIfPresent(new Variant(key, inForce)))
                .filter(planned -> !(planned instanceof Planned.Ready old)
                        || (old.tables().stream().allMatch(table -> table.isCurrent(statement.pins()))
                                // Another program may have changed a view between the two caches' entries.
                                && inForce.includes(
                                        restrictions.on(old.usage().tables().keySet(), statement.pins()))));
    }

    private Optional<Planned> plan(Key key, OpenStatement statement) {
        Optional<Planned> planned = ShapePlanner.plan(key.shape(), statement.context());
        if (planned.isPresent()) {
            Restrictions restrictions = statement.guard().restrictions();
            plans.put(new Variant(key, restrictions.inForce()), planned.get());
            if (statement.guard().mayRestrict()) {
                tablesRead.put(key, restrictions.tablesMet());
            }
        }
        return planned;
    }

    /** To be called once a table or view has been created, altered or dropped. */
    public void forgetPlans() {
        generation.incrementAndGet();
        plans.invalidateAll();
        tablesRead.invalidateAll();
    }

    /** The number of shapes that have been planned and are still remembered. */
    public long planCount() {
        return plans.estimatedSize();
    }
}
