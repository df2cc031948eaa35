package io.carbide.ingest.file;

import io.carbide.ingest.columnar.Block;
import io.carbide.ingest.columnar.PandasIndex;
import io.carbide.ingest.columnar.RowAllowance;
import io.carbide.ingest.columnar.StoredColumn;
import io.carbide.ingest.value.Field;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Finds the header of a Parquet, ORC or Arrow file, and cuts the file into parts.
 *
 * @param columns the table's, or none if it is yet to be created
 */
record ColumnarLayout(ColumnarFile file, FileOptions options, List<String> columns, Consumer<String> warnings) {
    List<Part> cut(long partBytes) {
        try (ColumnarFile.Opened opened = file.open(new RowAllowance(Limits.ROW_CHARS))) {
            List<StoredColumn> stored = opened.reader().columns();
            List<Block> blocks = opened.reader().blocks().stream()
                    .filter(block -> block.rows() > 0)
                    .toList();
            List<String> names = new ArrayList<>(namesOf(stored));
            List<DataType> types =
                    new ArrayList<>(stored.stream().map(StoredColumn::type).toList());
            leaveOutUnreadable(stored, names);
            Optional<PandasIndex> index =
                    PandasIndex.of(opened.reader()).filter(found -> isWanted(found, names, blocks));
            index.ifPresent(found -> {
                names.add(found.name());
                types.add(DataTypes.LongType);
            });
            return cut(new Header(name(), file.format(), names, types), index.orElse(null), blocks, partBytes);
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
            throw file.unreadable("", e);
        }
    }

    private List<Part> cut(Header header, @Nullable PandasIndex index, List<Block> blocks, long partBytes) {
        List<Part> parts = new ArrayList<>();
        int next = 0;
        long rows = 0;
        do {
            int first = next;
            long firstRow = rows + 1;
            long bytes = 0;
            for (; next < blocks.size() && bytes < partBytes; next++) {
                bytes += Math.max(0, blocks.get(next).bytes());
                rows += blocks.get(next).rows();
            }
            parts.add(new ColumnarPart(header, file, index, List.copyOf(blocks.subList(first, next)), firstRow, bytes));
        } while (next < blocks.size());
        return parts;
    }

    private List<String> namesOf(List<StoredColumn> stored) {
        List<String> own = stored.stream().map(StoredColumn::name).toList();
        if (own.isEmpty()) {
            return own;
        }
        if (!options.columns().isEmpty()) {
            return renamed(own, options.columns());
        }
        boolean numbered =
                IntStream.range(0, own.size()).allMatch(i -> own.get(i).equals("_col" + i));
        if (numbered
                && !columns.isEmpty()
                && new ColumnFinder(columns).find(own.get(0)).isEmpty()) {
            throw ErrorCode.INVALID_FILE.error(
                    "%s has only numbered columns, from _col0 to %s, as Hive writes them. Name them in their order with --columns",
                    name(), own.get(own.size() - 1));
        }
        return own;
    }

    /** The names may be meant for text files of the same load, so none is moved from the column that has it to another. */
    private List<String> renamed(List<String> own, List<String> given) {
        List<String> keys = own.stream().map(Names::key).toList();
        IntPredicate isOwnName = i -> !given.get(i).equals(Header.SKIPPED) && keys.contains(Names.key(given.get(i)));
        int[] shared = IntStream.range(0, given.size()).filter(isOwnName).toArray();
        if (given.size() == own.size()
                && Arrays.stream(shared).allMatch(i -> keys.get(i).equals(Names.key(given.get(i))))) {
            return given;
        }
        if (shared.length == 0) {
            throw ErrorCode.INVALID_REQUEST.error(
                    "--columns names %d, but %s has %d: %s", given.size(), name(), own.size(), String.join(", ", own));
        }
        warnings.accept(name() + " keeps the names of its columns, since --columns does not list them in their order");
        return own;
    }

    /** A table that exists says which columns are extra. For a new one, they are those that it cannot have. */
    private void leaveOutUnreadable(List<StoredColumn> stored, List<String> names) {
        for (int i = 0; i < stored.size() && options.ignoresExtra(); i++) {
            String objection = stored.get(i).objection();
            if (objection != null
                    && !names.get(i).equals(Header.SKIPPED)
                    && new ColumnFinder(columns).find(names.get(i)).isEmpty()) {
                warnings.accept(
                        "%s: left out the column %s, since %s".formatted(name(), Field.show(names.get(i)), objection));
                names.set(i, Header.SKIPPED);
            }
        }
    }

    private boolean isWanted(PandasIndex index, List<String> names, List<Block> blocks) {
        if (new ColumnFinder(names).find(index.name()).isPresent()) {
            return false;
        }
        if (index.rows() != blocks.stream().mapToLong(Block::rows).sum()) {
            warnings.accept("%s: left out the index %s of pandas, which describes other rows than the file's"
                    .formatted(name(), Field.show(index.name())));
            return false;
        }
        if (columns.isEmpty()
                || options.addsFolderKeys()
                || new ColumnFinder(columns).find(index.name()).isPresent()) {
            return true;
        }
        warnings.accept("%s: left out the index %s of pandas, which the table lacks"
                .formatted(name(), Field.show(index.name())));
        return false;
    }

    private String name() {
        return file.file().name();
    }
}
