package io.carbide.router;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Lists;
import io.carbide.engine.Expressions;
import io.carbide.engine.Scala;
import io.carbide.engine.sql.Cancellation;
import io.carbide.engine.sql.Identity;
import io.carbide.engine.sql.Result;
import io.carbide.engine.sql.SqlText;
import io.carbide.engine.sql.StatementContext;
import io.carbide.store.table.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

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

    /** @param stored some or all of the view's columns */
    public List<StructField> withPresentTypes(TableName view, List<StructField> stored) {
        Request all = Request.of("SELECT * FROM " + view.sql()).withIdentity(Identity.SERVER);
        Optional<StructType> present = known.get(
                new Key(view, pipeline.definitionChanges()),
                key -> unlessBroken(() -> pipeline.inSession(
                        all,
                        context -> pipeline.analyze(all, context).orElseThrow().schema())));
        return stored.stream()
                .map(column -> present.flatMap(columns -> changedType(column, columns))
                        .map(type -> column.copy(column.name(), type, column.nullable(), column.metadata()))
                        .orElse(column))
                .toList();
    }

    /** Spark's answer to DESCRIBE, with the present types if it is about a view. */
    static Result described(List<String> name, Result answer, StatementContext context) {
        SessionCatalog catalog = context.session().sessionState().catalog();
        if (!catalog.isView(Scala.seq(name))) {
            return answer;
        }
        String view = name.stream().map(SqlText::identifier).collect(Collectors.joining("."));
        List<InternalRow> rows = Lists.newArrayList(answer.rows());
        unlessBroken(() -> context.session().table(view).schema()).ifPresent(present -> {
            StructField[] columns = CharVarcharUtils.getRawSchema(present).fields();
            for (int at = 0; at < Math.min(columns.length, rows.size()); at++) {
                InternalRow row = rows.get(at);
                rows.set(
                        at,
                        Expressions.row(
                                row.getUTF8String(0),
                                UTF8String.fromString(columns[at].dataType().simpleString()),
                                row.isNullAt(2) ? null : row.getUTF8String(2)));
            }
        });
        return Result.of(answer.schema(), rows.iterator());
    }

    private static Optional<DataType> changedType(StructField stored, StructType present) {
        return Scala.optional(present.find(column -> column.name().equals(stored.name())))
                .map(StructField::dataType)
                .filter(type -> !type.sameType(stored.dataType()));
    }

    private static Optional<StructType> unlessBroken(Supplier<StructType> analysis) {
        try {
            return Optional.of(analysis.get());
        } catch (Exception brokenOrNotGranted) {
            // Spark throws checked exceptions that it does not declare.
            Cancellation.check();
            return Optional.empty();
        }
    }
}
