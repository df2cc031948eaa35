package io.carbide.ingest.carbon;

import io.carbide.ingest.file.InputFile;
import io.carbide.ingest.file.Line;
import io.carbide.ingest.file.Lines;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.apache.carbondata.core.constants.CarbonCommonConstants;
import org.apache.carbondata.core.metadata.blocklet.DataFileFooter;
import org.apache.carbondata.core.metadata.encoder.Encoding;
import org.apache.carbondata.core.metadata.schema.table.column.ColumnSchema;
import org.apache.carbondata.core.mutate.DeleteDeltaBlockDetails;
import org.apache.carbondata.core.mutate.DeleteDeltaBlockletDetails;
import org.jspecify.annotations.Nullable;

/** The rows of a {@link BlockletPart} that have not been deleted, in the columns that the table has now. */
final class BlockletLines implements Lines {
    private final BlockletPart part;
    private final BlockletReader reader;
    private final List<StockColumn> columns;
    private final int[] positions;
    private final @Nullable Object[] defaults;
    private final BitSet deleted;
    private final StockValues values;
    private final Line line = new Line();
    private int read;

    /** The reader holds no file and no memory until its first row, so a failure here leaves nothing to close. */
    BlockletLines(BlockletPart part) throws IOException {
        this.part = part;
        this.reader = new BlockletReader(part.file(), part.blocklet());
        this.columns = part.schema().columns();
        this.positions = columns.stream().mapToInt(this::positionOf).toArray();
        this.defaults = columns.stream().map(StockColumn::defaultValue).toArray();
        DataFileFooter footer = reader.footer();
        int[] pages = footer.getBlockletList().get(part.blocklet()).getNumberOfRowsPerPage();
        if (pages == null || footer.getColumnInTable().stream().anyMatch(BlockletLines::hasGlobalDictionary)) {
            throw Refusals.tooOld(part.file().data().name());
        }
        this.deleted = deletedRows(pages);
        String version = footer.getCarbonDataFileWrittenVersion();
        this.values =
                new StockValues(version == null || version.compareTo(CarbonCommonConstants.CARBON_SPARK3_VERSION) < 0);
    }

    private static boolean hasGlobalDictionary(ColumnSchema column) {
        return column.hasEncoding(Encoding.DICTIONARY)
                && !column.getDataType().isComplexType()
                && !column.getDataType().getName().equals("DATE");
    }

    private int positionOf(StockColumn column) {
        int position = column.positionIn(reader.columns());
        if (position < 0 && !part.schema().added().contains(column.id())) {
            throw ErrorCode.INVALID_FILE.error(
                    "%s lacks the column %s, which its table has always had. It was written for another table",
                    part.file().data().name(), column.name());
        }
        return position;
    }

    /** A delta counts rows within a page, and pages within a blocklet. */
    private BitSet deletedRows(int[] pages) {
        BitSet rows = new BitSet();
        for (InputFile delta : part.file().deltas()) {
            List<DeleteDeltaBlockletDetails> entries =
                    Refusals.parseJson(delta, DeleteDeltaBlockDetails.class).getBlockletDetails();
            try {
                for (DeleteDeltaBlockletDetails entry : entries) {
                    if (entry.getBlockletKey().startsWith(part.blocklet() + "_")) {
                        int page = entry.getPageId();
                        int first = Arrays.stream(pages, 0, page).sum();
                        entry.getDeletedRows().forEach(row -> rows.set(first + Objects.checkIndex(row, pages[page])));
                    }
                }
            } catch (RuntimeException e) {
                throw Refusals.unreadable(delta, e);
            }
        }
        return rows;
    }

    @Override
    public @Nullable Line next() {
        try {
            for (@Nullable Object[] row = reader.next(); row != null; row = reader.next()) {
                if (!deleted.get(read++)) {
                    fill(row);
                    return line;
                }
            }
            if (read != part.rows()) {
                throw new IOException("a blocklet has %d rows, and the index says %d".formatted(read, part.rows()));
            }
            return null;
        } catch (IOException | RuntimeException e) {
            throw Refusals.unreadable(part.file().data(), e);
        }
    }

    private void fill(@Nullable Object[] row) throws IOException {
        line.begin(part.firstRow() + read - 1);
        for (int i = 0; i < positions.length; i++) {
            StockColumn column = columns.get(i);
            String flaw = positions[i] < 0
                    ? values.write(defaults[i], column, column, line.add())
                    : values.write(row[positions[i]], reader.columns().get(positions[i]), column, line.add());
            if (flaw != null) {
                line.setFlaw("column " + column.name() + ": " + flaw);
            }
        }
    }

    @Override
    public double shareRead() {
        return read / Math.max(1.0, part.rows());
    }

    @Override
    public void close() {
        try {
            reader.close();
        } catch (IOException e) {
            throw Refusals.unreadable(part.file().data(), e);
        }
    }
}
