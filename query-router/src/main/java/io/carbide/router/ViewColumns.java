package io.carbide.router;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.engine.catalyst.TimePrecision;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.Identity;
import io.carbide.store.table.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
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
                .map(column -> present.flatMap(columns ->
                                Scala.optional(columns.find(same -> same.name().equals(column.name()))))
                        .map(now -> withTypeOf(now, column))
                        .orElse(column))
                .toList();
    }

    private static StructField withTypeOf(StructField present, StructField stored) {
        StructField column = present.dataType().sameType(stored.dataType())
                ? stored
                : stored.copy(stored.name(), present.dataType(), stored.nullable(), stored.metadata());
        return MicroTimestamp.isMarked(present.metadata()) ? MicroTimestamp.mark(column) : column;
    }

    private Optional<StructType> presentColumns(TableName view) {
        Request all = Request.of("SELECT * FROM " + view.sql()).withIdentity(Identity.SERVER);
        try {
            return pipeline.inSession(
                    all, statement -> pipeline.analyze(all, statement.context()).map(TimePrecision::schemaOf));
        } catch (Exception broken) {
            // Spark throws checked exceptions that it does not declare.
            return Optional.empty();
        }
    }
}
