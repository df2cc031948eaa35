package io.carbide.ingest.columnar;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.reader.tree.BatchReader;
import org.apache.orc.impl.reader.tree.TypeReader;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Reads ORC. */
public final class OrcReader implements ColumnarReader {
    private static final String MARK = "ORC";
    /** The most that the header of a compressed chunk can count. */
    private static final int CHUNK_BYTES = 8 << 20;

    private static final List<String> TRANSACTIONAL =
            List.of("operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row");

    private final Source source;
    private final Reader file;
    private final TypeDescription schema;
    private final OrcDecoders decoders;
    private final OrcStripes stripes;

    public OrcReader(Source source, RowAllowance allowance) throws IOException {
        checkTail(source);
        this.source = source;
        this.decoders = new OrcDecoders(allowance);
        this.file = OrcFile.createReader(
                source.path(),
                OrcFile.readerOptions(new Configuration(false))
                        .filesystem(source.fileSystem())
                        .maxLength(source.size()));
        this.schema = file.getSchema();
        this.stripes = new OrcStripes(file, source);
    }

    /** A header of text may start with the same letters, but has no NUL after them. */
    public static boolean recognizes(String head, String tail) {
        return head.startsWith(MARK) && (head.contains("\0") || tail.matches("(?s).*\u0003ORC."));
    }

    /** The library allocates what the last bytes claim. Hive leaves a file of no bytes for an empty bucket. */
    private static void checkTail(Source source) throws IOException {
        if (source.size() == 0) {
            return;
        }
        long last = source.size() - 1;
        if (!source.hasAt(0, MARK) || !source.hasAt(last - MARK.length(), MARK)) {
            throw Unreadable.cutShort("an ORC file");
        }
        int length = Byte.toUnsignedInt(source.read(last, 1).get());
        OrcProto.PostScript tail =
                OrcProto.PostScript.parseFrom(source.read(last - length, length).array());
        for (long claimed :
                List.of(tail.getFooterLength(), tail.getMetadataLength(), tail.getStripeStatisticsLength())) {
            source.require(0, Sizes.require("its footer", claimed, Sizes.FOOTER_BYTES));
        }
        Sizes.require("a compressed chunk", tail.getCompressionBlockSize(), CHUNK_BYTES);
    }

    @Override
    public List<StoredColumn> columns() {
        if (schema.getCategory() != TypeDescription.Category.STRUCT) {
            throw new Unreadable("it holds single values of the type " + schema + ", and no columns");
        }
        List<String> names = schema.getFieldNames();
        if (names.equals(TRANSACTIONAL)) {
            throw new Unreadable(
                    "it belongs to a transactional (ACID) table of Hive, whose files hold changes as well as rows."
                            + " Copy that table to a plain one in Hive first");
        }
        return IntStream.range(0, names.size())
                .mapToObj(i -> StoredColumn.of(
                        names.get(i), () -> typeOf(schema.getChildren().get(i))))
                .toList();
    }

    private DataType typeOf(TypeDescription column) {
        // Without the key, the library would give the masked values that are stored beside the real ones.
        if (file.getFileTail().getFooter().getEncryption().getVariantsList().stream()
                .anyMatch(
                        variant -> variant.getRoot() >= column.getId() && variant.getRoot() <= column.getMaximumId())) {
            throw new Unreadable("it is encrypted");
        }
        return decoders.of(column, 0).type();
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }

    @Override
    public List<Block> blocks() {
        List<Block> blocks = new ArrayList<>();
        for (StripeInformation stored : file.getStripes()) {
            for (long part : List.of(stored.getIndexLength(), stored.getDataLength(), stored.getFooterLength())) {
                Sizes.require("a stripe", part, Sizes.BATCH_BYTES);
            }
            source.require(stored.getOffset(), stored.getLength());
            blocks.add(new Block(List.of((long) blocks.size()), stored.getNumberOfRows(), stored.getLength()));
        }
        if (blocks.stream().mapToLong(Block::rows).sum() != file.getNumberOfRows()) {
            throw Unreadable.damaged("its stripes do not have the rows that its footer counts");
        }
        return blocks;
    }

    @Override
    public Rows read(Block block, List<Integer> wanted) throws IOException {
        boolean[] included = new boolean[schema.getMaximumId() + 1];
        included[0] = true;
        OrcDecoders.Decoder[] columns =
                new OrcDecoders.Decoder[schema.getChildren().size()];
        for (int position : wanted) {
            TypeDescription column = schema.getChildren().get(position);
            Arrays.fill(included, column.getId(), column.getMaximumId() + 1, true);
            columns[position] = decoders.of(column, 0);
        }
        BatchReader batches =
                stripes.open(file.getStripes().get(block.places().get(0).intValue()), included);
        VectorizedRowBatch batch = schema.createRowBatch();
        return new Rows() {
            private long unread = block.rows();
            private int row = -1;

            @Override
            public void advance() throws IOException {
                if (++row == batch.size) {
                    batches.nextBatch(batch, (int) Math.min(unread, batch.getMaxSize()), TypeReader.ReadPhase.ALL);
                    unread -= batch.size;
                    row = 0;
                }
            }

            @Override
            public @Nullable Object value(int column) {
                return columns[column].valueAt(batch.cols[column], row);
            }
        };
    }

    @Override
    public void close() throws IOException {
        try (file) {
            stripes.close();
        }
    }
}
