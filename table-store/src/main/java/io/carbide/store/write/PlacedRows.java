package io.carbide.store.write;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Sizes;
import io.carbide.engine.meter.Meter;
import io.carbide.engine.statement.StatementContext;
import io.carbide.store.file.CarbonValues;
import io.carbide.store.file.Destination;
import io.carbide.store.file.SideKind;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedOrdering;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** A few rows in memory that have been checked and given their partitions, so that they can be written with those of other writes. */
public final class PlacedRows {
    public static final PlacedRows NONE = new PlacedRows(List.of());

    /** The table's columns in their stored types, then the partition's id and the bucket. */
    private final List<InternalRow> rows;

    private PlacedRows(List<InternalRow> rows) {
        this.rows = rows;
    }

    /**
     * Empty unless the rows are {@linkplain FewRows few}.
     *
     * @param rows with the table's columns, in order and of their types
     */
    public static Optional<PlacedRows> of(
            LogicalPlan rows, Placing placing, TableDefinition table, StatementContext context) {
        return FewRows.of(new FileOrder(table).withKeysAndBucket(rows, placing.keys()), context)
                .map(stored -> place(stored, placing, table.columns()));
    }

    private static PlacedRows place(List<InternalRow> stored, Placing placing, List<Column> columns) {
        GroupKeys keys = new GroupKeys(
                columns.size(),
                placing.keys().stream().map(Expression::dataType).toList());
        UnsafeProjection keyOf = keys.newInterpretedProjection();
        Map<UnsafeRow, Long> ids = placing.assign()
                .map(assign -> assign.apply(
                        stored.stream().map(row -> keyOf.apply(row).copy()).collect(Collectors.toSet())))
                .orElse(null);
        DataType[] types = columns.stream().map(Column::storedType).toArray(DataType[]::new);
        List<InternalRow> placed = new ArrayList<>();
        for (InternalRow row : stored) {
            @Nullable Object[] values = new Object[types.length + 2];
            for (int i = 0; i < types.length; i++) {
                values[i] = row.isNullAt(i) ? null : row.get(i, types[i]);
                CarbonValues.check(columns.get(i), values[i]);
            }
            values[types.length] = WriteTask.partitionOf(keyOf.apply(row), ids);
            values[types.length + 1] = row.getInt(keys.end());
            placed.add(Expressions.row(values));
        }
        return new PlacedRows(placed);
    }

    public PlacedRows plus(PlacedRows more) {
        return new PlacedRows(Stream.concat(rows.stream(), more.rows.stream()).toList());
    }

    public int count() {
        return rows.size();
    }

    /** On the heap. */
    public long bytes() {
        return rows.stream().mapToLong(Sizes::of).sum();
    }

    public Stream<Long> partitions() {
        return rows.stream().map(row -> row.getLong(row.numFields() - 2)).distinct();
    }

    /** @param filesBefore how many files the same write has made already */
    public List<DataFile> write(
            TableDefinition table, List<SideKind> sideKinds, Destination destination, int filesBefore) {
        int width = table.columns().size();
        List<Expression> order = new ArrayList<>(List.of(
                new BoundReference(width, DataTypes.LongType, false),
                new BoundReference(width + 1, DataTypes.IntegerType, false)));
        order.addAll(new FileOrder(table)
                .sortKeys(IntStream.range(0, width)
                        .mapToObj(at ->
                                new BoundReference(at, table.columns().get(at).storedType(), true))
                        .toList()));
        Iterator<InternalRow> sorted = (table.layout().isZOrdered() ? inZOrder(table) : rows.stream())
                .sorted(new InterpretedOrdering(FileOrder.ascending(order)))
                .iterator();
        WriteTask task = new WriteTask(
                table, sideKinds, destination, new GroupKeys(width, List.of(DataTypes.LongType)), null, Meter.NONE);
        try {
            // The stamp stands for the number of a Spark task, none of which is as large.
            return task.write(sorted, destination.stamp() * WriteTask.FILES_PER_TASK + filesBefore, () -> {});
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write to table " + table.name(), e);
        }
    }

    /** Sorting by partition and bucket afterwards is stable, and so keeps this order. */
    private Stream<InternalRow> inZOrder(TableDefinition table) {
        int width = table.columns().size();
        return rows.stream()
                .collect(Collectors.groupingBy(row -> Map.entry(row.getLong(width), row.getInt(width + 1))))
                .values()
                .stream()
                .flatMap(file -> ZOrder.arrange(file, table).stream());
    }
}
