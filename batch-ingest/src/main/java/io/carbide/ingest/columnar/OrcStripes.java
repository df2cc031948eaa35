package io.carbide.ingest.columnar;

import java.io.Closeable;
import java.io.IOException;
import java.util.function.Consumer;
import org.apache.hadoop.hive.common.io.DiskRangeList;
import org.apache.orc.DataReader;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.impl.DataReaderProperties;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.OrcCodecPool;
import org.apache.orc.impl.PositionProvider;
import org.apache.orc.impl.ReaderImpl;
import org.apache.orc.impl.RecordReaderUtils;
import org.apache.orc.impl.SchemaEvolution;
import org.apache.orc.impl.StreamName;
import org.apache.orc.impl.TreeReaderFactory;
import org.apache.orc.impl.reader.StripePlanner;
import org.apache.orc.impl.reader.tree.BatchReader;
import org.apache.orc.impl.reader.tree.TypeReader;
import org.jspecify.annotations.Nullable;

/**
 * Opens the stripes of an ORC file for the library's decoders. Its own record reader allocates whatever a stripe claims, and
 * where a stream ends early it spins for minutes and then makes values up.
 */
final class OrcStripes implements Closeable {
    private final Reader file;
    private final DataReader data;

    OrcStripes(Reader file, Source source) {
        this.file = file;
        this.data = RecordReaderUtils.createDefaultDataReader(DataReaderProperties.builder()
                .withFileSystem(source.fileSystem())
                .withPath(source.path())
                .withCompression(InStream.options()
                        .withCodec(OrcCodecPool.getCodec(file.getCompressionKind()))
                        .withBufferSize(file.getCompressionSize()))
                .build());
    }

    /** @param included by the id of each type */
    BatchReader open(StripeInformation stripe, boolean[] included) throws IOException {
        check(stripe);
        StripePlanner streams =
                new StripePlanner(
                        file.getSchema(),
                        ((ReaderImpl) file).getEncryption(),
                        data,
                        file.getWriterVersion(),
                        true,
                        Sizes.BATCH_BYTES) {
                    @Override
                    public @Nullable InStream getStream(StreamName name) throws IOException {
                        InStream stream = super.getStream(name);
                        return stream == null ? null : new Strict(stream, name);
                    }
                };
        streams.parseStripe(stripe, included).readData(null, null, false, TypeReader.ReadPhase.ALL);
        BatchReader batches = TreeReaderFactory.createRootReader(
                file.getSchema(),
                new TreeReaderFactory.ReaderContext()
                        .setSchemaEvolution(new SchemaEvolution(
                                file.getSchema(), null, file.options().include(included)))
                        .fileFormat(file.getFileVersion())
                        .useUTCTimestamp(true)
                        .setProlepticGregorian(isProleptic(), true));
        batches.startStripe(streams, TypeReader.ReadPhase.ALL);
        return batches;
    }

    private void check(StripeInformation stripe) throws IOException {
        OrcProto.StripeFooter footer = data.readStripeFooter(stripe);
        long room = stripe.getIndexLength() + stripe.getDataLength();
        for (OrcProto.Stream stream : footer.getStreamsList()) {
            if (stream.getLength() < 0 || stream.getLength() > room) {
                throw Unreadable.damaged("a stripe's columns are longer than the stripe");
            }
            room -= stream.getLength();
        }
        for (OrcProto.ColumnEncoding column : footer.getColumnsList()) {
            Sizes.require("a dictionary", (long) column.getDictionarySize() * Integer.BYTES, Sizes.PAGE_BYTES);
        }
    }

    /** Of the files that name no calendar, only those written in Java count early days in the Julian one. */
    private boolean isProleptic() {
        OrcProto.Footer footer = file.getFileTail().getFooter();
        return footer.hasCalendar()
                ? footer.getCalendar() == OrcProto.CalendarKind.PROLEPTIC_GREGORIAN
                : OrcFile.WriterImplementation.from(footer.getWriter()) != OrcFile.WriterImplementation.ORC_JAVA;
    }

    @Override
    public void close() throws IOException {
        data.close();
    }

    /** A decoder knows how much it needs, so reaching the end is damage. */
    private static final class Strict extends InStream {
        private final InStream stream;

        Strict(InStream stream, StreamName name) {
            super(name, 0, 0);
            this.stream = stream;
        }

        @Override
        public int read() throws IOException {
            return beforeEnd(stream.read());
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            return length == 0 ? 0 : beforeEnd(stream.read(target, offset, length));
        }

        private static int beforeEnd(int result) {
            if (result < 0) {
                throw Unreadable.damaged("a column has fewer values than its stripe has rows");
            }
            return result;
        }

        @Override
        public int available() throws IOException {
            return stream.available();
        }

        @Override
        public void seek(PositionProvider index) throws IOException {
            stream.seek(index);
        }

        @Override
        public void changeIv(Consumer<byte[]> modifier) {
            stream.changeIv(modifier);
        }

        @Override
        protected void setCurrent(DiskRangeList range, boolean isJump) {
            throw new UnsupportedOperationException("The wrapped stream holds the ranges");
        }

        @Override
        public void close() {
            stream.close();
        }
    }
}
