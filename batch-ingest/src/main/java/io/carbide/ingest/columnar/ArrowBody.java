package io.carbide.ingest.columnar;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.google.common.io.ByteStreams;
import com.google.common.io.LittleEndianDataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;

/**
 * The vectors of one Arrow message, taken in the order of the schema. Those that are passed over are not read. The library's
 * own loader reads all, and trusts the sizes that they claim.
 */
final class ArrowBody implements AutoCloseable {
    private static final int NOT_COMPRESSED = -1;
    private static final int COPY_BYTES = 64 * 1024;

    private final ArrowMessage message;
    private final RecordBatch batch;
    private final Source source;
    private final BufferAllocator allocator;
    private final List<FieldVector> vectors = new ArrayList<>();
    private int nextNode;
    private int nextBuffer;
    private int nextView;

    ArrowBody(ArrowMessage message, Source source, BufferAllocator allocator) {
        this.message = message;
        this.batch = message.batch();
        this.source = source;
        this.allocator = allocator;
    }

    int rows() {
        return message.rows();
    }

    /** The next field's own vector, without its children. */
    FieldVector take(ArrowType type) throws IOException {
        FieldNode node = batch.nodes(Objects.checkIndex(nextNode++, batch.nodesLength()));
        FieldVector vector = FieldType.nullable(type).createNewSingleVector("", allocator, null);
        vectors.add(vector);
        List<ArrowBuf> buffers = new ArrayList<>();
        try {
            for (long left = buffersOf(type); left > 0; left--) {
                read(batch.buffers(Objects.checkIndex(nextBuffer++, batch.buffersLength())), buffers);
            }
            vector.loadFieldBuffers(new ArrowFieldNode(node.length(), node.nullCount()), buffers);
            return vector;
        } finally {
            buffers.forEach(ArrowBuf::close);
        }
    }

    void skip(Field field) {
        nextNode++;
        if (field.getDictionary() != null) {
            nextBuffer += TypeLayout.getTypeBufferCount(field.getDictionary().getIndexType());
        } else {
            nextBuffer += Math.toIntExact(buffersOf(field.getType()));
            field.getChildren().forEach(this::skip);
        }
    }

    private long buffersOf(ArrowType type) {
        boolean isView = type instanceof ArrowType.Utf8View || type instanceof ArrowType.BinaryView;
        return TypeLayout.getTypeBufferCount(type)
                + (isView
                        ? batch.variadicBufferCounts(Objects.checkIndex(nextView++, batch.variadicBufferCountsLength()))
                        : 0);
    }

    private void read(Buffer stored, List<ArrowBuf> into) throws IOException {
        if (stored.offset() < 0 || stored.length() > message.head().bodyLength() - stored.offset()) {
            throw Unreadable.damaged("a buffer lies outside its batch");
        }
        InputStream in = source.stream(message.body() + stored.offset(), stored.length());
        if (batch.compression() == null || stored.length() == 0) {
            copy(in, stored.length(), into);
            return;
        }
        long size = new LittleEndianDataInputStream(in).readLong();
        if (size == NOT_COMPRESSED || size == 0) {
            copy(in, size == 0 ? 0 : stored.length() - Long.BYTES, into);
            return;
        }
        try (InputStream unpacking =
                switch (batch.compression().codec()) {
                    case CompressionType.LZ4_FRAME -> new FramedLZ4CompressorInputStream(in);
                    case CompressionType.ZSTD -> new ZstdInputStreamNoFinalizer(in);
                    default -> throw new Unreadable("it is compressed in a way that is newer than this reader");
                }) {
            copy(unpacking, size, into);
        }
    }

    private void copy(InputStream in, long size, List<ArrowBuf> into) throws IOException {
        Sizes.require("a batch", size, Sizes.BATCH_BYTES);
        Sizes.require("a batch", size + allocator.getAllocatedMemory(), Sizes.BATCH_BYTES);
        // The allocator rounds up. Cut to size, the buffer refuses a read of memory that the file has not filled.
        ArrowBuf buffer =
                size == 0 ? allocator.getEmpty() : allocator.buffer(size).slice(0, size);
        into.add(buffer);
        byte[] chunk = new byte[(int) Math.min(size, COPY_BYTES)];
        for (long filled = 0; filled < size; filled += chunk.length) {
            int count = (int) Math.min(chunk.length, size - filled);
            ByteStreams.readFully(in, chunk, 0, count);
            buffer.setBytes(filled, chunk, 0, count);
        }
        if (size > 0 && in.read() >= 0) {
            throw Unreadable.damaged("a buffer holds more than it claims");
        }
    }

    @Override
    public void close() {
        vectors.forEach(FieldVector::close);
    }
}
