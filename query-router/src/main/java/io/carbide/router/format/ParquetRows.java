package io.carbide.router.format;

import static java.util.Objects.requireNonNull;

import io.carbide.router.result.ResultColumn;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** One Parquet file, of which a row group at a time is in memory. After a failure it has no footer, so no reader opens it. */
public final class ParquetRows {
    private static final long ROW_GROUP_BYTES = 32 << 20;

    /** The library would let 10,000 rows pass between two looks at its memory, however long their values have become. */
    private static final int MOST_ROWS_UNCHECKED = 16;

    private ParquetRows() {}

    /** Refuses columns that Parquet cannot hold. */
    public static void check(List<ResultColumn> columns) {
        ParquetField.of(columns);
    }

    /** See {@link RowsWriter#write}. With no columns there is no file. */
    public static void write(List<ResultColumn> columns, Iterator<List<@Nullable Object>> rows, OutputStream out)
            throws IOException {
        if (columns.isEmpty()) {
            return;
        }
        List<ParquetField> fields = ParquetField.of(columns);
        Builder builder = new Builder(new Sink(out), fields)
                .withConf(new Configuration(false))
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .withRowGroupSize(ROW_GROUP_BYTES)
                .withMinRowCountForPageSizeCheck(1)
                .withMaxRowCountForPageSizeCheck(MOST_ROWS_UNCHECKED)
                .withStatisticsEnabled(false);
        // Each row group's bounds stay in memory until the footer, so only values of a fixed size get any.
        for (Type type : ParquetField.typesOf(fields)) {
            if (type.isPrimitive() && type.asPrimitiveType().getPrimitiveTypeName() != PrimitiveTypeName.BINARY) {
                builder.withStatisticsEnabled(type.getName(), true);
            }
        }
        // Closing writes the footer, so it must not follow a failure.
        ParquetWriter<List<@Nullable Object>> writer = builder.build();
        while (rows.hasNext()) {
            writer.write(rows.next());
        }
        writer.close();
    }

    private static final class Builder extends ParquetWriter.Builder<List<@Nullable Object>, Builder> {
        private final List<ParquetField> fields;

        Builder(OutputFile file, List<ParquetField> fields) {
            super(file);
            this.fields = fields;
        }

        @Override
        protected Builder self() {
            return this;
        }

        @Override
        @SuppressWarnings("deprecation") // The library has deprecated the methods that it makes one implement.
        protected WriteSupport<List<@Nullable Object>> getWriteSupport(Configuration unused) {
            return new WriteSupport<>() {
                private @Nullable RecordConsumer records;

                @Override
                public WriteContext init(Configuration alsoUnused) {
                    return new WriteContext(new MessageType("schema", ParquetField.typesOf(fields)), Map.of());
                }

                @Override
                public void prepareForWrite(RecordConsumer rowGroup) {
                    records = rowGroup;
                }

                @Override
                public void write(List<@Nullable Object> row) {
                    RecordConsumer out = requireNonNull(records);
                    out.startMessage();
                    try {
                        ParquetField.writeAll(fields, row, out);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                    out.endMessage();
                }
            };
        }
    }

    /** A stream as the file that the library wants. Flushing and closing do not reach it. */
    private static final class Sink extends PositionOutputStream implements OutputFile {
        private final OutputStream out;
        private long position;

        Sink(OutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int value) throws IOException {
            out.write(value);
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
            position += length;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public PositionOutputStream create(long blockSize) {
            return this;
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSize) {
            return this;
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }
    }
}
