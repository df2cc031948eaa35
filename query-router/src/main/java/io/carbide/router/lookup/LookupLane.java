package io.carbide.router.lookup;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbide.engine.spi.Result;
import io.carbide.engine.statement.Setting;
import io.carbide.router.session.OpenStatement;
import io.carbide.router.session.SessionState;
import io.carbide.store.scan.ScanSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;

/**
 * Answers selective queries on one table straight from its files, with no Spark job. Catalyst plans each shape of
 * statement once and evaluates all its expressions, so the answer is the one that Spark would give.
 */
public final class LookupLane {
    private static final int MAX_PLANS = 2000;

    /** A lookup's rows, and what was read for them. */
    public record Found(Result result, ScanSource scan) {}

    /** @param scope equal for statements in which names and settings mean the same */
    private record Key(SessionState scope, long generation, Shape shape) {}

    private final AtomicLong generation = new AtomicLong();
    private final Cache<Key, Planned> plans =
            Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_PLANS).build();

    /** Empty if the statement is for Spark. */
    public Optional<Found> tryAnswer(List<Token> tokens, List<Literal> parameters, OpenStatement statement) {
        SQLConf conf = statement.conf();
        // A shape reads constants as Spark's parser does by default.
        if (!Setting.ROUTE.is("auto", conf)
                || conf.escapedStringLiterals()
                || !conf.timestampType().equals(DataTypes.TimestampType)) {
            return Optional.empty();
        }
        return Shape.of(tokens, parameters, statement.context().zone()).flatMap(filled -> tryAnswer(filled, statement));
    }

    private Optional<Found> tryAnswer(Shape.Filled filled, OpenStatement statement) {
        Key key = new Key(statement.lease().state(), generation.get(), filled.shape());
        // Planned outside the cache's locks, so that other lookups do not wait.
        Planned planned = plans.getIfPresent(key);
        if (planned == null || (planned instanceof LookupPlan old && !old.isCurrent(statement.pins()))) {
            planned = LookupPlanner.plan(filled.shape(), statement.context()).orElse(null);
            if (planned != null) {
                plans.put(key, planned);
            }
        }
        if (planned instanceof Planned.NeedsValues needs) {
            return tryAnswer(filled.keeping(needs.slots()), statement);
        }
        return planned instanceof LookupPlan plan ? plan.run(filled.values(), statement) : Optional.empty();
    }

    /** To be called once a table or view has been created, altered or dropped. */
    public void forgetPlans() {
        generation.incrementAndGet();
        plans.invalidateAll();
    }

    /** The number of shapes that have been planned and are still remembered. */
    public long planCount() {
        return plans.estimatedSize();
    }
}
