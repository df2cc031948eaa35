package io.carbide.store.write;

import io.carbide.engine.interop.Scala;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.PartitionIdPassthrough;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.PairFlatMapFunction;
import org.apache.spark.executor.TempShuffleReadMetrics;
import org.apache.spark.rdd.RDD;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.ByteArrayMethods;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;

/**
 * Shuffles rows in blocks, since Spark's streams cost more for each record than for its bytes. A block travels as the bytes of
 * a row with no fields.
 *
 * @param target gives a row's partition of the shuffle
 */
record RowBlocks(Expression target, int partitions)
        implements PairFlatMapFunction<Iterator<InternalRow>, Object, InternalRow> {
    private static final int BLOCK_BYTES = 64 * 1024;
    private static final int BYTES_PER_TASK = 8 << 20;

    /** Rows that are equal in some columns go to the same partition. */
    static ShuffleDependency<Object, InternalRow, InternalRow> shuffle(
            RDD<InternalRow> rows, List<BoundReference> columns, int partitions) {
        Expression target = new HashPartitioning(Scala.seq(columns), partitions).partitionIdExpression();
        return new ShuffleDependency<>(
                rows.toJavaRDD()
                        .mapPartitionsToPair(new RowBlocks(target, partitions))
                        .rdd(),
                new PartitionIdPassthrough(partitions),
                new UnsafeRowSerializer(0, null),
                Option.empty(),
                Option.empty(),
                false,
                new ShuffleWriteProcessor(),
                Scala.tag(Object.class),
                Scala.tag(InternalRow.class),
                Scala.tag(InternalRow.class));
    }

    /** The rows in some blocks. Each is overwritten by the next. */
    static Iterator<InternalRow> rowsIn(Iterator<InternalRow> blocks, int fields) {
        UnsafeRow row = new UnsafeRow(fields);
        TempShuffleReadMetrics read = TaskContext.get().taskMetrics().createTempShuffleReadMetrics();
        return new Iterator<>() {
            private byte[] bytes = {};
            private int offset;
            private int end;

            @Override
            public boolean hasNext() {
                return end - offset >= Long.BYTES || blocks.hasNext();
            }

            @Override
            public InternalRow next() {
                if (end - offset < Long.BYTES) {
                    UnsafeRow block = (UnsafeRow) blocks.next();
                    bytes = (byte[]) block.getBaseObject();
                    offset = (int) (block.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET);
                    end = offset + block.getSizeInBytes();
                } else {
                    // Spark counts a block as one record, and skew is judged by these.
                    read.incRecordsRead(1);
                }
                offset = RowBuffer.point(row, bytes, offset);
                return row;
            }
        };
    }

    @Override
    public Iterator<Tuple2<Object, InternalRow>> call(Iterator<InternalRow> rows) {
        return new Packer(rows);
    }

    /** Spark writes each block before it asks for the next, so their buffers are used again. */
    private final class Packer extends com.google.common.collect.AbstractIterator<Tuple2<Object, InternalRow>> {
        private final Iterator<InternalRow> rows;
        private final UnsafeProjection targetOf = UnsafeProjection.create(Scala.seqOf(target));
        private final int blockBytes = padded(Math.min(BLOCK_BYTES, BYTES_PER_TASK / partitions));
        private final @Nullable RowBuffer[] buffers = new RowBuffer[partitions];
        /** A row that found its block full. */
        private @Nullable UnsafeRow waiting;

        private int finished;

        Packer(Iterator<InternalRow> rows) {
            this.rows = rows;
        }

        @Override
        protected @Nullable Tuple2<Object, InternalRow> computeNext() {
            while (waiting != null || (finished == 0 && rows.hasNext())) {
                UnsafeRow row = waiting == null ? (UnsafeRow) rows.next() : waiting;
                waiting = null;
                int partition = targetOf.apply(row).getInt(0);
                RowBuffer buffer = bufferOf(partition);
                if (buffer.hasRoomFor(row)) {
                    buffer.add(row);
                } else if (buffer.end() > 0) {
                    waiting = row;
                    return take(buffer, partition);
                } else {
                    RowBuffer own = new RowBuffer(padded(RowBuffer.bytesOf(row)));
                    own.add(row);
                    return take(own, partition);
                }
            }
            while (finished < partitions) {
                RowBuffer buffer = buffers[finished++];
                if (buffer != null && buffer.end() > 0) {
                    return take(buffer, finished - 1);
                }
            }
            return endOfData();
        }

        private RowBuffer bufferOf(int partition) {
            RowBuffer buffer = buffers[partition];
            if (buffer == null) {
                buffer = new RowBuffer(blockBytes);
                buffers[partition] = buffer;
            }
            return buffer;
        }
    }

    private static Tuple2<Object, InternalRow> take(RowBuffer buffer, int partition) {
        UnsafeRow block = new UnsafeRow(0);
        block.pointTo(buffer.bytes(), padded(buffer.end()));
        buffer.clear();
        return new Tuple2<>(partition, block);
    }

    /** Spark's rows are of whole words. Less than a word at a block's end is no row. */
    private static int padded(int bytes) {
        return ByteArrayMethods.roundNumberOfBytesToNearestWord(bytes);
    }
}
