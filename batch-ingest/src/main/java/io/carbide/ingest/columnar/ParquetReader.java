package io.carbide.ingest.columnar;

import com.google.common.base.Strings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Reads Parquet. It bypasses Spark's data source, which knows fewer types and cannot tell a row's number. */
public final class ParquetReader implements ColumnarReader {
    private static final String MARK = "PAR1";
    private static final String ENCRYPTED_MARK = "PARE";
    private static final int TAIL_BYTES = 8;

    private final Source source;
    private final FileMetaData footer;
    private final Map<String, String> properties = new HashMap<>();
    private final ParquetNode root;
    private final ParquetOrigin origin;
    private final List<ParquetLeaf> leaves;
    private final ParquetDecoders decoders;

    public ParquetReader(Source source, RowAllowance allowance) throws IOException {
        this.source = source;
        this.footer = footerOf(source);
        if (footer.isSetKey_value_metadata()) {
            footer.getKey_value_metadata()
                    .forEach(note -> properties.put(note.getKey(), Strings.nullToEmpty(note.getValue())));
        }
        this.root = ParquetNode.rootOf(footer.getSchema());
        this.origin = new ParquetOrigin(footer, properties, root);
        this.leaves = Arrays.asList(new ParquetLeaf[root.endLeaf()]);
        this.decoders = new ParquetDecoders(new ParquetScalars(origin), leaves, allowance);
        if (footer.getRow_groups().stream()
                .anyMatch(group -> group.getNum_rows() != 0 && group.getColumnsSize() != leaves.size())) {
            throw Unreadable.damaged("its row groups do not match its schema");
        }
    }

    /** The binary bytes beside the mark tell it from a header that starts with the same letters. */
    public static boolean recognizes(String head, String tail) {
        return head.matches("(?s)PAR1[\\x00-\\x1f].*")
                || tail.endsWith("\0" + MARK)
                || tail.endsWith("\0" + ENCRYPTED_MARK);
    }

    private static FileMetaData footerOf(Source source) throws IOException {
        long end = source.size() - TAIL_BYTES;
        if (end < 0 || !source.hasAt(end + Integer.BYTES, MARK)) {
            throw source.hasAt(end + Integer.BYTES, ENCRYPTED_MARK)
                    ? new Unreadable("it is encrypted")
                    : Unreadable.cutShort("a Parquet file");
        }
        int length = Sizes.require("its footer", source.read(end, Integer.BYTES).getInt(), Sizes.FOOTER_BYTES);
        // No list or text in the footer can be longer than the footer.
        return Util.readFileMetaData(source.stream(end - length, length), Math.max(length, 1));
    }

    @Override
    public List<StoredColumn> columns() {
        return root.children().stream()
                .map(column -> StoredColumn.of(column.name(), () -> {
                    requireStoredHere(column);
                    return decoders.of(column).type();
                }))
                .toList();
    }

    private void requireStoredHere(ParquetNode column) {
        for (RowGroup group : footer.getRow_groups()) {
            for (int i = column.firstLeaf(); i < column.endLeaf() && group.getNum_rows() > 0; i++) {
                ColumnChunk chunk = group.getColumns().get(i);
                if (chunk.isSetCrypto_metadata()) {
                    throw new Unreadable("it is encrypted");
                }
                if (!Strings.isNullOrEmpty(chunk.getFile_path())) {
                    throw new Unreadable("its values are in another file, " + chunk.getFile_path());
                }
            }
        }
    }

    @Override
    public Map<String, String> properties() {
        return properties;
    }

    @Override
    public List<Block> blocks() {
        List<Block> blocks = new ArrayList<>();
        for (RowGroup group : footer.getRow_groups()) {
            blocks.add(new Block(List.of((long) blocks.size()), group.getNum_rows(), group.getTotal_byte_size()));
        }
        return blocks;
    }

    @Override
    public Rows read(Block block, List<Integer> wanted) {
        RowGroup group = footer.getRow_groups().get(block.places().get(0).intValue());
        ParquetDecoders.Decoder[] columns =
                new ParquetDecoders.Decoder[root.children().size()];
        List<ParquetLeaf> opened = new ArrayList<>();
        return new Rows() {
            @Override
            public void advance() {}

            @Override
            public @Nullable Object value(int position) {
                // Opened here, so that a failure is known to be this column's.
                if (columns[position] == null) {
                    ParquetNode column = root.children().get(position);
                    column.leaves().forEach(leaf -> opened.add(open(leaf, group)));
                    columns[position] = decoders.of(column);
                }
                return columns[position].values().get();
            }

            @Override
            public void finish() {
                opened.forEach(ParquetLeaf::requireEnd);
            }
        };
    }

    private ParquetLeaf open(ParquetNode node, RowGroup group) {
        ColumnChunk chunk = group.getColumns().get(node.firstLeaf());
        ParquetLeaf leaf = new ParquetLeaf(node, chunk.getMeta_data(), source, origin.version());
        leaves.set(node.firstLeaf(), leaf);
        return leaf;
    }
}
