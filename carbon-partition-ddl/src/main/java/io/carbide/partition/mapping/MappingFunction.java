package io.carbide.partition.mapping;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.catalyst.TimePrecision;
import io.carbide.engine.statement.StatementContext;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.Domain;
import io.carbide.store.values.MonotonicFunction;
import io.carbide.store.values.ValueSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** A declared mapping, analyzed: it computes the partition column, and carries sets of values over to it. */
public final class MappingFunction {
    /** Beyond this many values, only an order-preserving expression derives anything. */
    private static final int MAX_EVALUATIONS = 20_000;

    private record Signature(DeclaredMapping mapping, Domain source, Domain target) {}

    private record Cached(List<MappingFunction> functions) {}

    private static final Cache<Signature, MappingFunction> ANALYZED =
            Caffeine.newBuilder().maximumSize(1000).build();

    private final DeclaredMapping mapping;
    private final Expression bound;
    private final Domain from;
    private final Domain to;
    private final Optional<MonotonicFunction> monotonic;

    private MappingFunction(Signature signature, StatementContext context) {
        mapping = signature.mapping();
        from = signature.source();
        bound = MappingAnalyzer.analyze(mapping, from.type(), signature.target().type(), context);
        to = new Domain(bound.dataType(), signature.target().holdsMicros());
        monotonic = MonotonicFunction.between(bound, from, to);
    }

    public static List<MappingFunction> of(Snapshot snapshot, StatementContext context) {
        return snapshot.derived(Cached.class, table -> new Cached(of(table, context)))
                .functions();
    }

    public static List<MappingFunction> of(TableDefinition table, StatementContext context) {
        return DeclaredMapping.of(table).stream()
                .map(mapping ->
                        new Signature(mapping, table.domainOf(mapping.column()), table.domainOf(mapping.target())))
                .map(signature -> ANALYZED.get(signature, same -> new MappingFunction(signature, context)))
                .toList();
    }

    public DeclaredMapping mapping() {
        return mapping;
    }

    /** Whether it gives microseconds to a plain TIMESTAMP column, so that rows which have some would break it. */
    public boolean isFinerThanItsTarget() {
        StructField source = MicroTimestamp.field(
                mapping.columnName(), from.holdsMicros() ? MicroTimestamp.declare(from.type()) : from.type(), true);
        return to.type() instanceof TimestampType
                && !to.holdsMicros()
                && new TimePrecision()
                        .hasMicros(applyTo(Expressions.attribute(source.name(), source.dataType(), source.metadata())));
    }

    public boolean preservesOrder() {
        return monotonic.isPresent();
    }

    /** The expression on a value of the mapped column. Its type is the partition column's, or another integer type. */
    public Expression applyTo(Expression value) {
        return Plans.transformUp(bound, node -> node instanceof BoundReference ? value : node);
    }

    /** The values that the partition column can have where the mapped column has one of these. */
    public ValueSet image(ValueSet values) {
        if (monotonic.isPresent()) {
            return monotonic.get().image(values);
        }
        return values.intersect(from.all())
                .keys(MAX_EVALUATIONS)
                .map(keys -> {
                    List<ValueSet> results = new ArrayList<>(keys.stream()
                            .map(key -> evaluate(from.valueOf(key)))
                            .toList());
                    results.add(values.hasNull() ? evaluate(null) : ValueSet.NONE);
                    return ValueSet.unionOf(results);
                })
                .orElse(ValueSet.ALL);
    }

    /** Some of Catalyst's expressions keep state between rows. */
    private synchronized ValueSet evaluate(@Nullable Object value) {
        try {
            Object result = bound.eval(Expressions.row(value));
            return result == null ? ValueSet.NULL : ValueSet.of(to.keyOf(result));
        } catch (RuntimeException noRowCanHaveThisValue) {
            return ValueSet.ALL;
        }
    }
}
