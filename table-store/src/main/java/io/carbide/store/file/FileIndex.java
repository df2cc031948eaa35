package io.carbide.store.file;

import io.carbide.store.table.DataFile;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.Key;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.carbondata.core.metadata.blocklet.BlockletInfo;
import org.apache.carbondata.core.reader.CarbonIndexFileReader;
import org.apache.carbondata.core.util.DataFileFooterConverterV3;
import org.apache.carbondata.format.BlockIndex;
import org.apache.carbondata.format.ColumnSchema;
import org.apache.carbondata.format.IndexHeader;
import org.jspecify.annotations.Nullable;

/** What a data file's {@code .carbonindex} says: its columns, and each blocklet's place and bounds. */
public final class FileIndex {
    /** @param bounds for each column, by its position in the file */
    record Blocklet(BlockletInfo info, long firstRow, @Nullable MinMax[] bounds) {
        long headerOffset(int position) {
            return at(position, info.getDimensionChunkOffsets(), info.getMeasureChunkOffsets());
        }

        int headerLength(int position) {
            return at(position, info.getDimensionChunksLength(), info.getMeasureChunksLength());
        }

        private static <T> T at(int position, List<T> dimensions, List<T> measures) {
            return position < dimensions.size() ? dimensions.get(position) : measures.get(position - dimensions.size());
        }
    }

    private final List<ColumnSchema> columns;
    private final Map<Integer, Integer> positions = new HashMap<>();
    private final List<Blocklet> blocklets = new ArrayList<>();
    private final long rows;
    private final long bytes;

    private FileIndex(IndexHeader header, List<BlockIndex> entries) {
        bytes = entries.get(0).getFile_size();
        columns = header.getTable_columns();
        columns.forEach(column -> positions.put(Integer.valueOf(column.getColumn_id()), positions.size()));
        int dimensions =
                (int) columns.stream().filter(ColumnSchema::isDimension).count();
        long firstRow = 0;
        for (BlockIndex entry : entries) {
            @Nullable MinMax[] bounds = new MinMax[columns.size()];
            for (int i = 0; i < bounds.length; i++) {
                bounds[i] = MinMax.read(columns.get(i), entry.getBlock_index().getMin_max_index(), i);
            }
            BlockletInfo info = new DataFileFooterConverterV3().getBlockletInfo(entry.getBlocklet_info(), dimensions);
            blocklets.add(new Blocklet(info, firstRow, bounds));
            firstRow += info.getNumberOfRows();
        }
        rows = firstRow;
    }

    /** The index of a committed file, from the cache if it is there. */
    public static FileIndex of(DataFile file, FileCache cache) {
        try {
            return cache.metadata(file, "index", FileIndex.class, () -> read(file, cache), FileIndex::weight);
        } catch (IOException e) {
            throw Flaw.failure(cache.table(), file, Flaw.Part.INDEX, e);
        }
    }

    private static FileIndex read(DataFile file, FileCache cache) throws IOException {
        StoredBytes index = StoredBytes.indexOf(file);
        return StoredBytes.areCached(file)
                ? index.read(
                        cache,
                        reader -> checked(reader.read(0, (int) index.size()).array(), file))
                : read(file);
    }

    /** From the storage itself. */
    static FileIndex read(DataFile file) throws IOException {
        return checked(file.indexPath().read(), file);
    }

    private static FileIndex checked(byte[] bytes, DataFile file) throws IOException {
        Checksums.of(bytes).require(file.index());
        FileIndex index = parse(bytes, file);
        if (index.rows != file.rows()) {
            throw new Checksums.Mismatch();
        }
        return index;
    }

    /** Fails unless the bytes are an index of this file. */
    public static FileIndex parse(byte[] bytes, DataFile file) throws IOException {
        try {
            CarbonIndexFileReader reader = new CarbonIndexFileReader();
            reader.openThriftReader(bytes);
            IndexHeader header = reader.readIndexHeader();
            List<BlockIndex> entries = new ArrayList<>();
            while (reader.hasNext()) {
                entries.add(reader.readBlockIndexInfo());
            }
            if (!entries.stream().allMatch(entry -> file.name().equals(entry.getFile_name()))) {
                throw new IOException("It names another data file");
            }
            return new FileIndex(header, entries);
        } catch (IOException | RuntimeException e) {
            throw new Flaw.Undecodable(e);
        }
    }

    private int weight() {
        return columns.size() * (400 + 200 * blocklets.size());
    }

    /** The ids of the columns that the table had when the file was written. */
    public Set<Integer> columnIds() {
        return Collections.unmodifiableSet(positions.keySet());
    }

    /** For a column that the file has. */
    public boolean isBoolean(int columnId) {
        return column(positionOf(columnId)).getData_type() == org.apache.carbondata.format.DataType.BOOLEAN;
    }

    /** The blocklets whose bounds allow a row that satisfies the constraint. */
    public List<FilePart> partsMatching(DataFile file, Constraint constraint) {
        List<FilePart> parts = new ArrayList<>();
        for (int number = 0; number < blocklets.size(); number++) {
            Blocklet blocklet = blocklets.get(number);
            if (constraint.mayHold(leaf -> mayHold(blocklet, leaf))) {
                parts.add(new FilePart(file, number, blocklet.info().getNumberOfRows()));
            }
        }
        return parts;
    }

    boolean mayHold(Blocklet blocklet, Constraint.Within leaf) {
        int position = positionOf(leaf.column());
        return position < 0 ? leaf.values().hasNull() : MinMax.mayHold(blocklet.bounds()[position], leaf.values());
    }

    /** How far from zero a column of whole keys, such as short decimals, gets in some files; empty if one does not say. */
    public static Optional<BigInteger> largestMagnitude(List<DataFile> files, int columnId, FileCache cache) {
        BigInteger largest = BigInteger.ZERO;
        for (DataFile file : files) {
            FileIndex index = of(file, cache);
            int position = index.positionOf(columnId);
            for (Blocklet blocklet : position < 0 ? List.<Blocklet>of() : index.blocklets) {
                MinMax bounds = blocklet.bounds()[position];
                if (bounds == null
                        || !(bounds.min() instanceof Key.Whole min && bounds.max() instanceof Key.Whole max)) {
                    return Optional.empty();
                }
                largest = largest.max(BigInteger.valueOf(min.value()).abs())
                        .max(BigInteger.valueOf(max.value()).abs());
            }
        }
        return Optional.of(largest);
    }

    public long rows() {
        return rows;
    }

    public long bytes() {
        return bytes;
    }

    /** For each blocklet, how many rows each of its pages holds. */
    public List<int[]> rowsOfPages() {
        return blocklets.stream()
                .map(blocklet -> blocklet.info().getNumberOfRowsPerPage().clone())
                .toList();
    }

    int blockletCount() {
        return blocklets.size();
    }

    Blocklet blocklet(int number) {
        return blocklets.get(number);
    }

    /** -1 for a column that was added later, and is NULL in every row. */
    int positionOf(int columnId) {
        return positions.getOrDefault(columnId, -1);
    }

    ColumnSchema column(int position) {
        return columns.get(position);
    }
}
