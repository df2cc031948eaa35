package io.carbide.store.write;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.statement.StatementContext;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Marks;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Where some rows of a table are: their numbers in each file. */
public final class RowPositions implements Serializable {
    private static final long serialVersionUID = 1L;

    /** One row. */
    public record Position(String file, int row) implements Serializable {}

    private final HashMap<String, RoaringBitmap> byFile = new HashMap<>();
    private @Nullable Position repeated;

    private RowPositions() {}

    /** @param rows whose last columns are {@link Column#POSITION}; those with NULL there are passed by */
    public static RowPositions of(LogicalPlan rows, StatementContext context) {
        LogicalPlan positions = Plans.project(columnsIn(rows), rows);
        return FewRows.of(positions, context).map(few -> of(few.iterator())).orElseGet(() -> {
            QueryExecution execution = context.prepare(positions);
            return context.run(execution, () -> execution
                    .executedPlan()
                    .execute()
                    .toJavaRDD()
                    .mapPartitions(part -> List.of(of(part)).iterator())
                    .fold(new RowPositions(), RowPositions::add));
        });
    }

    /** The file and the row, which are the last two. */
    public static List<Attribute> columnsIn(LogicalPlan rows) {
        List<Attribute> output = Plans.output(rows);
        return output.subList(output.size() - Column.POSITION.size(), output.size());
    }

    private static RowPositions of(Iterator<InternalRow> positions) {
        RowPositions found = new RowPositions();
        UTF8String file = UTF8String.EMPTY_UTF8;
        RoaringBitmap rows = new RoaringBitmap();
        while (positions.hasNext()) {
            InternalRow position = positions.next();
            if (position.isNullAt(0)) {
                continue;
            }
            if (!file.equals(position.getUTF8String(0))) {
                file = position.getUTF8String(0).copy();
                rows = found.byFile.computeIfAbsent(file.toString(), same -> new RoaringBitmap());
            }
            if (!rows.checkedAdd(position.getInt(1))) {
                found.repeated = new Position(file.toString(), position.getInt(1));
            }
        }
        found.byFile.values().forEach(RoaringBitmap::runOptimize);
        return found;
    }

    private RowPositions add(RowPositions other) {
        repeated = repeated == null ? other.repeated : repeated;
        other.byFile.forEach((file, more) -> {
            RoaringBitmap rows = byFile.computeIfAbsent(file, same -> new RoaringBitmap());
            if (RoaringBitmap.intersects(rows, more)) {
                repeated = new Position(file, RoaringBitmap.and(rows, more).first());
            }
            rows.or(more);
        });
        return this;
    }

    /** One that came more than once, if any did. */
    public Optional<Position> repeated() {
        return Optional.ofNullable(repeated);
    }

    public long count() {
        return byFile.values().stream()
                .mapToLong(RoaringBitmap::getLongCardinality)
                .sum();
    }

    /** @param files those that the rows were read from */
    public Map<DataFile, Marks> in(List<DataFile> files) {
        return files.stream()
                .filter(file -> byFile.containsKey(file.name()))
                .collect(Collectors.toMap(file -> file, file -> Marks.of(requireNonNull(byFile.get(file.name())))));
    }
}
