package io.carbide.ingest.file;

import static java.util.Objects.requireNonNull;

import io.carbide.ingest.columnar.Block;
import io.carbide.ingest.columnar.ColumnarReader;
import io.carbide.ingest.columnar.PandasIndex;
import io.carbide.ingest.columnar.RowAllowance;
import io.carbide.ingest.columnar.StoredColumn;
import io.carbide.ingest.value.Field;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** The rows of a {@link ColumnarPart}. Their values are spelled out, so that they pass the same checks as any file's. */
final class ColumnarLines implements Lines {
    private static final int NO_COLUMN = -1;

    private final ColumnarPart part;
    private final RowAllowance allowance = new RowAllowance(Limits.ROW_CHARS);
    private final ColumnarFile.Opened file;
    private final List<Integer> wanted;
    private final @Nullable DataType[] targets;
    private final Iterator<Block> blocks;
    private final long rows;
    private final Line line = new Line();
    private ColumnarReader.@Nullable Rows block;
    private long leftInBlock;
    private long number;
    private int column = NO_COLUMN;

    ColumnarLines(ColumnarPart part, Map<Integer, DataType> types) {
        this.part = part;
        this.blocks = part.blocks().iterator();
        this.rows = part.blocks().stream().mapToLong(Block::rows).sum();
        this.number = part.firstRow();
        this.targets = new DataType[part.header().names().size() - (part.index() == null ? 0 : 1)];
        this.wanted = types.keySet().stream()
                .filter(field -> field < targets.length)
                .sorted()
                .toList();
        wanted.forEach(field -> targets[field] = requireNonNull(types.get(field)));
        try {
            this.file = part.file().open(allowance);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            throw part.file().unreadable("", e);
        }
        try {
            List<StoredColumn> stored = file.reader().columns();
            wanted.forEach(
                    field -> targets[field] = targetOf(field, stored.get(field), requireNonNull(targets[field])));
        } catch (RuntimeException e) {
            close();
            throw part.file().unreadable("", e);
        }
    }

    private DataType targetOf(int field, StoredColumn stored, DataType type) {
        String file = part.header().file();
        String name = part.header().names().get(field);
        if (stored.objection() != null) {
            throw ErrorCode.INVALID_FILE.error(
                    "Cannot read the column %s of %s: %s. A load into a table without that column can leave it out with --ignore-extra",
                    name, file, stored.objection());
        }
        return SpellingTypes.of(stored.type(), type)
                .orElseThrow(() -> ErrorCode.INVALID_FILE.error(
                        "%s stores %s as %s, which cannot be loaded into a column of type %s",
                        file, name, stored.type().sql(), type.sql()));
    }

    @Override
    public @Nullable Line next() {
        try {
            if (leftInBlock == 0) {
                if (!blocks.hasNext()) {
                    return null;
                }
                Block next = blocks.next();
                block = file.reader().read(next, wanted);
                leftInBlock = next.rows();
            }
            fill(requireNonNull(block));
            if (--leftInBlock == 0) {
                block.finish();
            }
            number++;
            return line;
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            String name = column == NO_COLUMN
                    ? ""
                    : ", column " + part.header().names().get(column);
            throw part.file().unreadable("row " + number + name + ": ", e);
        }
    }

    private void fill(ColumnarReader.Rows values) throws IOException {
        values.advance();
        line.begin(number);
        long chars = 0;
        allowance.settle(chars);
        for (column = 0; column < targets.length; column++) {
            Field field = line.add();
            DataType target = targets[column];
            if (target == null) {
                field.set("", Field.Kind.NULL);
            } else {
                TypedFields.set(field, values.value(column), target);
                chars += field.length();
                allowance.settle(chars);
            }
        }
        column = NO_COLUMN;
        PandasIndex index = part.index();
        if (index != null) {
            line.add().set(Long.toString(index.valueAt(number)), Field.Kind.TYPED);
        }
    }

    @Override
    public double shareRead() {
        return (number - part.firstRow()) / Math.max(1.0, rows);
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
