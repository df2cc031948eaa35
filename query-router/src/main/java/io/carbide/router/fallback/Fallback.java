package io.carbide.router.fallback;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.carbide.engine.failure.MemoryFailures;
import io.carbide.engine.spi.Result;
import io.carbide.engine.sql.StatementText;
import io.carbide.engine.statement.Setting;
import io.carbide.engine.statement.StatementContext;
import io.carbide.router.masking.MaskedStatement;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.TableStore;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a query to one engine after another, until one answers or the failure is not the engine's. Only queries come
 * here, and every engine has its whole result before the first row is sent, so nothing is ever done or sent twice.
 */
public final class Fallback implements AutoCloseable {
    public static final String CAUTIOUS = "spark-cautious";

    /** No broadcast, and none of the rewrites that are only there for speed. */
    public static final Map<String, String> CAUTIOUS_SETTINGS = Map.ofEntries(
            Map.entry("spark.sql.autoBroadcastJoinThreshold", "-1"),
            Map.entry("spark.sql.optimizer.disableHints", "true"),
            Map.entry("spark.sql.optimizer.dynamicPartitionPruning.enabled", "false"),
            Map.entry("spark.sql.adaptive.enabled", "false"),
            Map.entry("spark.sql.cbo.enabled", "false"),
            Map.entry("spark.sql.cbo.joinReorder.enabled", "false"),
            Map.entry("spark.sql.sources.bucketing.enabled", "false"),
            Map.entry("spark.sql.codegen.wholeStage", "false"),
            // Spark's default, under which Carbide leaves joins to sort, and so to spill, instead of hashing.
            Map.entry("spark.sql.execution.removeRedundantSorts", "true"),
            Map.entry(Setting.DERIVE_PREDICATES.key(), "false"),
            Map.entry(Setting.USE_SUMMARIES.key(), "false"),
            Map.entry(Setting.TUNE_PLANS.key(), "false"));

    private static final Logger LOG = LoggerFactory.getLogger(Fallback.class);

    /** A way to answer a query, which fails with a {@link CarbideException}. */
    public record Attempt<T>(String engine, Supplier<T> answer) {}

    private final Blacklist blacklist;
    private final List<JdbcEngine> engines;

    public Fallback(FallbackConfig config, Blacklist blacklist, Path temporary) {
        this.blacklist = blacklist;
        this.engines = config.engines().stream()
                .map(engine -> new JdbcEngine(engine, temporary))
                .toList();
    }

    /** The JDBC engines that would give the answer which the client asked for. */
    public List<Attempt<Result>> otherEngines(StatementText text, LogicalPlan analyzed, StatementContext context) {
        return engines.stream()
                .filter(engine -> engine.canAnswer(text, analyzed, context))
                .map(engine -> new Attempt<>(
                        engine.name(),
                        () -> engine.run(
                                engine.newCall(text, given -> analyzed.schema(), context), context.cancellation())))
                .toList();
    }

    /** Makes the attempts in order, those that the blacklist bars last. If all fail, the first one's failure is reported. */
    public <T> T answer(List<Attempt<T>> attempts, StatementText text, String application, StatementContext context) {
        Blacklist.Shape shape = shapeOf(text, application);
        Map<Boolean, List<Attempt<T>>> byBarred = attempts.stream()
                .collect(Collectors.partitioningBy(attempt -> blacklist.bars(shape, attempt.engine())));
        Map<String, CarbideException> failures = new LinkedHashMap<>();
        for (Attempt<T> attempt :
                Iterables.concat(requireNonNull(byBarred.get(false)), requireNonNull(byBarred.get(true)))) {
            try {
                context.cancellation().check();
                T answer = attempt.answer().get();
                failures.forEach((engine, failure) -> {
                    LOG.warn(
                            "Shape {} failed on {}; {} answered",
                            shape.fingerprint(),
                            engine,
                            attempt.engine(),
                            failure);
                    context.warn("The query failed on " + engine + ": " + failure.getMessage());
                });
                blacklist.note(shape, failures.keySet(), attempt.engine());
                return answer;
            } catch (CarbideException failure) {
                if (!isEnginesFault(attempt.engine(), failure)) {
                    throw failure;
                }
                failures.put(attempt.engine(), failure);
            }
        }
        CarbideException first = requireNonNull(failures.remove(attempts.get(0).engine()));
        failures.forEach(
                (engine, failure) -> LOG.warn("Shape {} failed on {} too", shape.fingerprint(), engine, failure));
        throw first;
    }

    /** Empty if there is no Hive, or the session keeps to Spark. */
    public Optional<HiveFallback> toHive(
            StatementText text,
            String application,
            TableStore store,
            HiveFallback.Gate gate,
            StatementContext context) {
        List<JdbcEngine> hives = engines.stream().filter(JdbcEngine::isHive).toList();
        return hives.isEmpty()
                        || !Setting.ROUTE.is(
                                "auto", context.session().sessionState().conf())
                        || !JdbcEngine.isUtc(context)
                ? Optional.empty()
                : Optional.of(
                        new HiveFallback(hives, blacklist, shapeOf(text, application), text, store, gate, context));
    }

    private static Blacklist.Shape shapeOf(StatementText text, String application) {
        MaskedStatement masked = MaskedStatement.of(text);
        return new Blacklist.Shape(masked.fingerprint(application), application, masked.text());
    }

    private static boolean isEnginesFault(String engine, CarbideException failure) {
        // Without derived predicates a query may read more partitions than its table allows, through no fault of its
        // own.
        return failure.code() == ErrorCode.INTERNAL_ERROR
                // Any other lack of memory would only come again.
                || (!engine.equals(CAUTIOUS) && MemoryFailures.isOfJoinTable(failure))
                || (engine.equals(CAUTIOUS) && failure.code() == ErrorCode.TOO_MANY_PARTITIONS);
    }

    @Override
    public void close() {
        engines.forEach(JdbcEngine::close);
    }
}
