package io.carbide.router.result;

import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.CloseableRows;
import io.carbide.state.error.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.BlockData;
import org.apache.spark.storage.BlockId;
import org.apache.spark.storage.BlockManager;
import org.apache.spark.storage.BroadcastBlockId;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.util.io.ChunkedByteBuffer;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * A result of any size, computed by one parallel job and read in bounded memory. A task returns a small result itself,
 * and leaves a large one as blocks on its executor's disk, which are fetched one at a time.
 */
public final class SpooledRows extends com.google.common.collect.AbstractIterator<InternalRow>
        implements CloseableRows {
    private static final int BLOCK_BYTES = 1 << 20;
    /** Shared among a job's tasks. */
    private static final int RETURNED_BYTES = 4 << 20;
    /** Blocks are filed as pieces of a broadcast, which can be removed together, under numbers that Spark never reaches. */
    private static final AtomicLong NEXT_SPOOL = new AtomicLong(1L << 48);

    /** Rows, each after its length: either here, or in the block of this name. */
    private record Chunk(byte @Nullable [] bytes, String name) implements Serializable {}

    private final long spool;
    private final int columns;
    private final Iterator<Chunk> chunks;
    private boolean hasBlocks;
    private ByteBuffer current = ByteBuffer.allocate(0);

    private SpooledRows(long spool, int columns, List<Chunk> chunks) {
        this.spool = spool;
        this.columns = columns;
        this.chunks = chunks.iterator();
        this.hasBlocks = chunks.stream().anyMatch(chunk -> chunk.bytes() == null);
    }

    public static SpooledRows compute(RDD<InternalRow> rows, StructType schema) {
        long spool = NEXT_SPOOL.incrementAndGet();
        boolean isComplete = false;
        try {
            Spool task = new Spool(spool, schema, RETURNED_BYTES / Math.max(1, rows.getNumPartitions()));
            List<Chunk> chunks = Scala.runJob(rows, task, Chunk[].class).stream()
                    .flatMap(Arrays::stream)
                    .toList();
            isComplete = true;
            return new SpooledRows(spool, schema.size(), chunks);
        } finally {
            if (!isComplete) {
                remove(spool);
            }
        }
    }

    private record Spool(long spool, StructType schema, int returnedBytes)
            implements Function<Iterator<InternalRow>, Chunk[]> {
        @Override
        public Chunk[] call(Iterator<InternalRow> rows) throws IOException {
            Supplier<UnsafeProjection> toUnsafe =
                    com.google.common.base.Suppliers.memoize(() -> UnsafeProjection.create(schema));
            List<Chunk> chunks = new ArrayList<>();
            byte[] scratch = new byte[4096];
            while (rows.hasNext()) {
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                DataOutputStream out = new DataOutputStream(bytes);
                while (out.size() < BLOCK_BYTES && rows.hasNext()) {
                    InternalRow next = rows.next();
                    UnsafeRow row = next instanceof UnsafeRow unsafe
                            ? unsafe
                            : toUnsafe.get().apply(next);
                    out.writeInt(row.getSizeInBytes());
                    row.writeToStream(out, scratch);
                }
                TaskContext.get().killTaskIfInterrupted();
                String name = TaskContext.get().taskAttemptId() + "_" + chunks.size();
                boolean isReturned = chunks.isEmpty() && out.size() <= returnedBytes;
                if (!isReturned
                        && !SparkEnv.get()
                                .blockManager()
                                .putBytes(
                                        new BroadcastBlockId(spool, name),
                                        new ChunkedByteBuffer(ByteBuffer.wrap(bytes.toByteArray())),
                                        StorageLevel.DISK_ONLY(),
                                        true,
                                        Scala.tag(byte[].class))) {
                    throw new IOException("Cannot keep part of a result on disk");
                }
                chunks.add(new Chunk(isReturned ? bytes.toByteArray() : null, name));
            }
            return chunks.toArray(Chunk[]::new);
        }
    }

    @Override
    protected @Nullable InternalRow computeNext() {
        while (!current.hasRemaining()) {
            if (!chunks.hasNext()) {
                close();
                return endOfData();
            }
            Chunk chunk = chunks.next();
            current = ByteBuffer.wrap(Objects.requireNonNullElseGet(
                    chunk.bytes(), () -> fetch(new BroadcastBlockId(spool, chunk.name()))));
        }
        int size = current.getInt();
        UnsafeRow row = new UnsafeRow(columns);
        row.pointTo(current.array(), Platform.BYTE_ARRAY_OFFSET + current.position(), size);
        current.position(current.position() + size);
        return row;
    }

    private static byte[] fetch(BlockId block) {
        BlockManager blocks = SparkEnv.get().blockManager();
        Option<BlockData> local = blocks.getLocalBytes(block);
        if (local.isEmpty()) {
            return Scala.optional(blocks.getRemoteBytes(block))
                    .orElseThrow(() -> ErrorCode.UNAVAILABLE.error(
                            "Part of the result was lost with its executor; run the query again"))
                    .toArray();
        }
        try {
            return local.get()
                    .toChunkedByteBuffer(size -> ByteBuffer.allocate((Integer) size))
                    .toArray();
        } finally {
            blocks.releaseLockAndDispose(block, local.get(), Option.empty());
        }
    }

    @Override
    public void close() {
        if (hasBlocks) {
            hasBlocks = false;
            remove(spool);
        }
    }

    private static void remove(long spool) {
        Optional.ofNullable(SparkEnv.get())
                .ifPresent(spark -> spark.blockManager().master().removeBroadcast(spool, true, false));
    }
}
