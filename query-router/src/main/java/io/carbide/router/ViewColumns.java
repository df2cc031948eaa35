package io.carbide.router;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.Identity;
import io.carbide.store.table.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The types that views have now, for listings. The metastore has those of the day a view was made, and they stand in for
 * a view that cannot be read.
 */
public final class ViewColumns {
    private final Pipeline pipeline;

    /** A client lists all columns again for each table. Only another program's changes have to wait for the expiry. */
    private final Cache<Key, Optional<StructType>> known = Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofMinutes(1))
            .build();

    private record Key(TableName view, long definitions) {}

    ViewColumns(Pipeline pipeline) {
        this.pipeline = pipeline;
    }

    /** Empty if the view, which may be a materialized one, cannot be read. */
    public Optional<StructType> of(TableName view) {
        return known.get(new Key(view, pipeline.definitionChanges()), key -> presentColumns(view));
    }

    /** @param stored some or all of the view's columns */
    public List<StructField> withPresentTypes(TableName view, List<StructField> stored) {
        Optional<StructType> present = of(view);
        return stored.stream()
                .map(column -> present.flatMap(columns -> changedType(column, columns))
                        .map(type -> column.copy(column.name(), type, column.nullable(), column.metadata()))
                        .orElse(column))
                .toList();
    }

    private static Optional<DataType> changedType(StructField stored, StructType present) {
        return Scala.optional(present.find(column -> column.name().equals(stored.name())))
                .map(StructField::dataType)
                .filter(type -> !type.sameType(stored.dataType()));
    }

    private Optional<StructType> presentColumns(TableName view) {
        Request all = Request.of("SELECT * FROM " + view.sql()).withIdentity(Identity.SERVER);
        try {
            return pipeline.inSession(
                    all, statement -> pipeline.analyze(all, statement.context()).map(LogicalPlan::schema));
        } catch (Exception broken) {
            // Spark throws checked exceptions that it does not declare.
            return Optional.empty();
        }
    }
}
