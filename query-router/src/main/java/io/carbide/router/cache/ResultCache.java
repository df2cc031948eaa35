package io.carbide.router.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.CloseableRows;
import io.carbide.engine.spi.Result;
import io.carbide.engine.statement.Setting;
import io.carbide.governance.policy.InForce;
import io.carbide.router.result.Answer;
import io.carbide.router.session.OpenStatement;
import io.carbide.router.session.SessionState;
import io.carbide.store.TableStore;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.scan.TableScan;
import io.carbide.store.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.PivotFirst;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Keeps the results of repeatable queries on Carbide's tables. A query is analyzed before the cache is asked, and the key
 * holds all that its names turned out to mean, so no result can be stale. One that can no longer be asked for is dropped
 * at once, since it may hold deleted values.
 */
public final class ResultCache {
    /** One result may take at most this part of the cache. */
    private static final int SHARES = 16;

    private static final int ENTRY_BYTES = 4096;
    private static final int OBJECT_BYTES = 80;

    /**
     * @param session the database, the settings and the temporary views
     * @param values the parameters and the plan's constants, among which {@code DATE 'today'} has become a day
     * @param restrictions the reader's on those tables and views
     */
    public record Key(
            String sql,
            SessionState session,
            List<Literal> values,
            List<CatalogTable> views,
            List<Snapshot> tables,
            InForce restrictions) {}

    private record Entry(List<InternalRow> rows, StructType schema, List<ScanSource> scans, int bytes) {}

    private final TableStore store;
    private final long maxEntryBytes;
    private final Cache<Key, Entry> results;

    public ResultCache(TableStore store, long bytes) {
        this.store = store;
        this.maxEntryBytes = Math.min(bytes / SHARES, Integer.MAX_VALUE);
        this.results = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(bytes)
                .<Key, Entry>weigher((key, entry) -> entry.bytes())
                .build();
        store.onChange(() -> results.asMap().keySet().removeIf(this::isOutdated));
    }

    public boolean isOnFor(OpenStatement statement) {
        return maxEntryBytes > 0 && Setting.RESULT_CACHE.is("true", statement.conf());
    }

    /** Empty if the query must run. */
    public Optional<Key> keyOf(String sql, List<Literal> parameters, LogicalPlan analyzed, OpenStatement statement) {
        if (!isOnFor(statement)) {
            return Optional.empty();
        }
        List<Snapshot> tables = Plans.findWithSubqueries(analyzed, TableScan.class).stream()
                .map(scan -> scan.source().snapshot())
                .toList();
        if (tables.isEmpty() || !Repeatable.is(analyzed)) {
            return Optional.empty();
        }
        return Optional.of(new Key(
                sql,
                statement.lease().state(),
                Stream.concat(parameters.stream(), constantsOf(analyzed)).toList(),
                Plans.findWithSubqueries(analyzed, View.class).stream()
                        .map(View::desc)
                        .toList(),
                tables,
                statement.guard().restrictions().inForce()));
    }

    /** The analyzer computes the bounds of {@code range} and the values of PIVOT, and keeps them as no literals. */
    private static Stream<Literal> constantsOf(LogicalPlan analyzed) {
        Stream<Literal> bounds = Plans.findWithSubqueries(analyzed, Range.class).stream()
                .flatMap(range -> Stream.of(range.start(), range.end(), range.step()))
                .map(Expressions::literalOf);
        return Stream.concat(bounds, Plans.expressions(analyzed).stream().flatMap(expression -> {
            if (expression instanceof PivotFirst pivot) {
                return Scala.list(pivot.pivotColumnValues()).stream()
                        .map(value ->
                                Expressions.literal(value, pivot.pivotColumn().dataType()));
            }
            return expression instanceof Literal constant ? Stream.of(constant) : Stream.empty();
        }));
    }

    public Optional<Answer> find(Key key) {
        return Optional.ofNullable(results.getIfPresent(key))
                .map(entry -> new Answer(
                        Answer.CACHE, Result.of(entry.schema(), entry.rows().iterator()), entry.scans()));
    }

    /** Keeps the answer if it is small, and gives it back unread. The caller must still hold its snapshots. */
    public Answer keep(Key key, Answer answer) {
        StructType schema = answer.result().schema();
        Iterator<InternalRow> source = answer.result().rows();
        Supplier<UnsafeProjection> toUnsafe =
                com.google.common.base.Suppliers.memoize(() -> UnsafeProjection.create(schema));
        List<InternalRow> rows = new ArrayList<>();
        long bytes = bytesBesideRows(key, answer);
        while (bytes <= maxEntryBytes && source.hasNext()) {
            InternalRow next = source.next();
            UnsafeRow row =
                    (next instanceof UnsafeRow unsafe ? unsafe : toUnsafe.get().apply(next)).copy();
            rows.add(row);
            bytes += OBJECT_BYTES + row.getSizeInBytes();
        }
        if (bytes <= maxEntryBytes) {
            results.put(key, new Entry(rows, schema, answer.scans(), (int) bytes));
            // In this order no commit is missed: an earlier one is seen here, and a later one finds the entry.
            if (isOutdated(key)) {
                results.invalidate(key);
            }
        }
        return new Answer(answer.route(), Result.of(schema, new Resumed(rows.iterator(), source)), answer.scans());
    }

    private static long bytesBesideRows(Key key, Answer answer) {
        return ENTRY_BYTES
                + 2L * key.sql().length()
                + key.values().stream()
                        .mapToLong(value -> OBJECT_BYTES + lengthOf(value))
                        .sum()
                + answer.scans().stream()
                        .mapToLong(scan -> (long) Long.BYTES * scan.files().size())
                        .sum();
    }

    private static int lengthOf(Literal constant) {
        if (constant.value() instanceof UTF8String text) {
            return text.numBytes();
        }
        return constant.value() instanceof byte[] bytes ? bytes.length : 0;
    }

    private boolean isOutdated(Key key) {
        return !key.tables().stream().allMatch(store::isCurrent);
    }

    public long size() {
        return results.estimatedSize();
    }

    /** The rows that were read ahead, and then the rest. */
    private record Resumed(Iterator<InternalRow> first, Iterator<InternalRow> rest) implements CloseableRows {
        @Override
        public boolean hasNext() {
            return first.hasNext() || rest.hasNext();
        }

        @Override
        public InternalRow next() {
            return first.hasNext() ? first.next() : rest.next();
        }

        @Override
        public void close() {
            if (rest instanceof CloseableRows held) {
                held.close();
            }
        }
    }
}
