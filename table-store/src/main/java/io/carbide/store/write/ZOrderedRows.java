package io.carbide.store.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import io.carbide.store.file.DataFileWriter;
import io.carbide.store.table.TableDefinition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** Puts a task's rows in Z-order, as many at a time as a file takes. So each partition and bucket gets cells that fit its own values. */
final class ZOrderedRows extends com.google.common.collect.AbstractIterator<InternalRow> {
    private final PeekingIterator<InternalRow> input;
    private final TableDefinition table;
    private final UnsafeProjection keyOf;
    private final int bucketAt;
    private Iterator<InternalRow> ready = Collections.emptyIterator();

    /** @param input as {@link WriteTask} takes it */
    ZOrderedRows(Iterator<InternalRow> input, TableDefinition table, GroupKeys keys) {
        this.input = Iterators.peekingIterator(input);
        this.table = table;
        this.keyOf = keys.newProjection();
        this.bucketAt = keys.end();
    }

    @Override
    protected @Nullable InternalRow computeNext() {
        if (!ready.hasNext() && input.hasNext()) {
            try {
                ready = nextFile();
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot order the rows of table " + table.name(), e);
            }
        }
        return ready.hasNext() ? ready.next() : endOfData();
    }

    private Iterator<InternalRow> nextFile() throws IOException {
        InternalRow first = requireNonNull(input.peek());
        UnsafeRow key = keyOf.apply(first).copy();
        int bucket = first.getInt(bucketAt);
        SpillingRows rows = SpillingRows.ofWidth(first.numFields());
        ZOrder order = new ZOrder(table);
        long count = 0;
        do {
            InternalRow row = requireNonNull(input.next());
            order.add(row);
            rows.add(row);
        } while (++count < DataFileWriter.FILE_ROWS
                && input.hasNext()
                && input.peek().getInt(bucketAt) == bucket
                && keyOf.apply(input.peek()).equals(key));
        return rows.moveTo(order.placesOf(rows.read()));
    }
}
